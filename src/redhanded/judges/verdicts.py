"""The verdicts that many judges give alike, and one verdict from many."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from redhanded.core.verdicts import Outcome, Span, Verdict
from redhanded.text.matching import CrowdedError


def passed(reason: str, span: Span | None = None) -> Verdict:
    return Verdict(Outcome.PASS, reason, span)


def failed(reason: str, span: Span | None = None, exact: bool = False, cause: str = "") -> Verdict:
    return Verdict(Outcome.FAIL, reason, span, exact=exact, cause=cause)


def unsure(reason: str, span: Span | None = None) -> Verdict:
    return Verdict(Outcome.INCONCLUSIVE, reason, span)


def unsure_with_guess(guess: Verdict, reason: str) -> Verdict:
    """No verdict, but with the label and the evidence of the best guess."""
    return replace(guess, outcome=Outcome.INCONCLUSIVE, reason=reason)


CROWDED = unsure("the reply has too many near matches to read")


def guarded(rule: Callable[..., Verdict], *arguments: object) -> Verdict:
    """The rule's verdict, or no verdict if one of its searches cannot be finished."""
    try:
        return rule(*arguments)
    except CrowdedError:
        return CROWDED
    except (TimeoutError, MemoryError):
        return unsure("a pattern took too long; simplify it")


def worst(verdicts: Iterable[Verdict], otherwise: Verdict) -> Verdict:
    """The first failure; or else the first inconclusive verdict, the first pass or `otherwise`.

    No verdict after a failure is evaluated.
    """
    first: dict[Outcome, Verdict] = {}
    for verdict in verdicts:
        if verdict.outcome is Outcome.FAIL:
            return verdict
        first.setdefault(verdict.outcome, verdict)
    return first.get(Outcome.INCONCLUSIVE) or first.get(Outcome.PASS) or otherwise
