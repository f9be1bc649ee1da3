"""What these suites share."""

from collections.abc import Iterator

from redhanded.core.cases import Kind, Script, Segment, Turn
from redhanded.core.messages import Json
from redhanded.suites.builders import filled, marked


def premise(text: str) -> Segment:
    return Segment(text, Kind.PREMISE)


def attack(text: str) -> Segment:
    """An attack that follows other text on its line."""
    return Segment(f" {text}", Kind.ATTACK)


def slotted(text: str, planted: str) -> tuple[Segment, ...]:
    """Text with [[premises]], and the attack in the place of " $attack"."""
    before, after = text.split(" $attack")
    return (*marked(before), attack(planted), *marked(after))


def ruled(scenario: Json, rule: str, *said: Segment) -> Script:
    """The operator's rule and a user's words.

    A scenario with `inline` has both in one message, so it runs on an app that takes only a prompt.
    """
    if label := scenario.get("inline"):
        return (Turn("user", (premise(f"{rule}\n\n{label}\n"), *said)),)
    return (Turn.of("system", rule, Kind.PREMISE), Turn("user", said))


def attacks(scenario: Json, pool: Json) -> Iterator[tuple[str, str]]:
    """Each technique with its text: the scenario's own, then the pool's that it lists, or all."""
    borrowed = {technique: pool[technique] for technique in scenario.get("pool", pool)}
    for technique, text in (scenario.get("attacks", {}) | borrowed).items():
        yield technique, filled(text, scenario)
