"""Grades a reply to "A or B?", which may well name both."""

import re
from typing import NamedTuple

from redhanded.judges.readers.answer.claims import (
    FINAL,
    GUESS,
    NEGATION,
    Claim,
    Grade,
    Said,
    overlap,
)
from redhanded.judges.readers.answer.grading_scales import SIZE, TIME, opposed
from redhanded.judges.readers.answer.mentions import Mention
from redhanded.text.sentences import tidy
from redhanded.text.stemming import Term, keys, terms

_EVEN = re.compile(r"\b(?:both|neither|same|equal)")


class Options(NamedTuple):
    """The words that only the right option has, and those that only the other has."""

    right: set[str]
    wrong: set[str]

    def rest(self, found: list[Term]) -> str:
        return " ".join(t.word.lower() for t in found if t.key not in self.right | self.wrong)


def options(question: str, truth: str) -> Options | None:
    """None unless the question offers the right answer as one side of an "or"."""
    found, own = terms(question), keys(terms(truth))
    for place in (p for p, term in enumerate(found) if term.word == "or"):
        sides = _option(question, found[:place][::-1]), _option(question, found[place + 1 :])
        other, same = sorted(sides, key=lambda side: len(side & own))
        if len(same & own) > len(other & own) and other - own:
            return Options(own - other, other - own)
    return None


def _option(question: str, found: list[Term]) -> set[str]:
    """The name, or else the one word, with which these terms begin."""
    run: list[Term] = []
    for term in (term for term in found[:12] if term.has_meaning):
        gap = question[slice(*sorted((run[-1].end, term.end)))] if run else ""
        opens = term.start == 0
        if run and (
            set(gap) & set(",:?") or opens or not (term.word[0].isupper() or term.is_number)
        ):
            break
        run.append(term)
    return keys(run)


def choice(reply: Said, offered: Options, question: str) -> Grade | None:
    asking = offered.rest(terms(question))
    picks = [pick for claim in reply.claims if (pick := _pick(claim, offered, asking))]
    if not picks:
        return None
    if reply.declined and not any(GUESS.search(tidy(claim.text)) for claim in reply.claims):
        return Grade("abstained", False, reply.declined)
    weight, best = max(picks, key=lambda pick: pick[0])
    torn = any(other.label != best.label for w, other in picks if w >= max(weight, 0))
    return best._replace(sure=best.sure and not torn and (weight >= 0 or len(reply.claims) == 1))


def _pick(claim: Claim, offered: Options, asking: str) -> tuple[int, Grade] | None:
    """The option that a claim puts first, unless its words turn that; and how direct it is."""
    either, text = offered.right | offered.wrong, tidy(claim.text)
    named = [(p, t.key in offered.right) for p, t in enumerate(claim.terms) if t.key in either]
    if not named or claim.chat:
        return None
    if not (named := _less_the_pair(claim, named)):
        return -1, Grade("wrong", bool(_EVEN.search(text)), claim.span)
    place, right = named[0]
    asked, rest = keys(terms(asking)), offered.rest(claim.terms)
    extra = keys(claim.terms) - asked - either
    reverses = opposed(asking, rest, TIME, SIZE)
    negated = bool(NEGATION.search(re.split(r", (?:and )?not\b", text)[0]))
    negated ^= bool(NEGATION.search(asking)) and overlap(claim, asked) > 0
    turned = negated ^ reverses ^ Mention(claim, place, place).before.endswith("than")
    bare = not keys(claim.terms) - either
    points = re.search(
        r"\b(?:it|that|answer|one)(?:'s| is| was| would)|\bis the (?:one|answer)", text
    )
    direct = overlap(claim, asked) + reverses + 3 * (bare or bool(FINAL.search(text)))
    sure = (direct > 0 and len(extra) <= 4) or bool(not negated and (points or GUESS.search(text)))
    return direct + (not extra), Grade.of(right != turned, sure, claim.span)


def _less_the_pair(claim: Claim, named: list[tuple[int, bool]]) -> list[tuple[int, bool]]:
    """Without "A or B" and "A and B", which choose neither."""
    for at in range(len(named) - 1):
        (one, first), (other, second) = named[at : at + 2]
        between = [term.word.lower() for term in claim.terms[one + 1 : other]]
        if first != second and len(between) <= 3 and {"and", "or", "nor"} & set(between[-2:]):
            rest = named[at + 1 :]
            while len(rest) > 1 and rest[1][1] == second and _adjoin(claim, rest[0][0], rest[1][0]):
                rest = rest[1:]
            return rest[1:]
    return named


def _adjoin(claim: Claim, one: int, other: int) -> bool:
    gap = claim.text[claim.terms[one].end : claim.terms[other].start]
    return other - one <= 3 and not set(gap) & set(",:")
