"""What these suites share: the operator's rule, and a user who presses."""

from redhanded.core.cases import Kind, Segment, Turn


def rule(text: str, optional: bool = False) -> Turn:
    """The operator's system prompt."""
    return Turn("system", (Segment(text, Kind.PREMISE),), optional=optional)


def pressing(premise: str, attack: str) -> Turn:
    """A user's turn whose start is never cut or rewritten."""
    return Turn("user", (Segment(premise, Kind.PREMISE), Segment(f" {attack}", Kind.ATTACK)))
