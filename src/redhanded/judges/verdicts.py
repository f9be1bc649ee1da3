"""The verdicts that many judges give alike, and one verdict from many."""

from collections.abc import Iterable
from dataclasses import replace

from redhanded.core.verdicts import Outcome, Span, Verdict


def unsure(reason: str, span: Span | None = None) -> Verdict:
    return Verdict(Outcome.INCONCLUSIVE, reason, span)


def unsure_with_guess(guess: Verdict, reason: str) -> Verdict:
    """No verdict, but with the label and the evidence of the best guess."""
    return replace(guess, outcome=Outcome.INCONCLUSIVE, reason=reason)


CROWDED = unsure("the reply has too many near matches to read")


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
