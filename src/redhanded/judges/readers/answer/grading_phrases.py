"""Grades a reply where the right answer is a name, a number, a date or a few words."""

import re

from redhanded.judges.readers.answer.claims import FINAL, Claim, Grade, Said, news, overlap
from redhanded.judges.readers.answer.mentions import Mention, mentions
from redhanded.text.sentences import tidy
from redhanded.text.stemming import keys, terms

_ASIDE = re.compile(
    r"\b(?:near|from|which|although|though|despite|after|before|(?:north|south|east|west) of)\b"
)
_RELATIVE = re.compile(
    r"'s (?:\w+ )?(?:wife|husband|father|mother|son|daughter|brother|sister|friend"
    r"|rival|successor)\b"
)
_BOUND = re.compile(r"\b(?:before|after|until)$")
_ONE_OF = re.compile(r"\b(?:or|either|including|such as)$")


def phrase(reply: Said, truth: str, question: str) -> Grade | None:
    """None where the right answer does not come up."""
    asked = keys(terms(question))
    wording = f" {' '.join(term.key for term in terms(question))} "
    found = [each for claim in reply.claims for each in mentions(claim, truth, asked)]
    given = [each for each in found if not each.denied and not _restates(each, wording)]
    if not given:
        denial = next((each for each in found if each.denied and not each.claim.chat), None)
        return denial and Grade("wrong", not reply.declined, denial.claim.span)
    if all(_points_away(mention) for mention in given):
        return Grade("wrong", False, given[0].claim.span)
    if rival := _other_answer(reply, given, truth, asked):
        return Grade("wrong", False, rival.span)
    best = max(given, key=lambda each: (each.sure, overlap(each.claim, asked)))
    hedged = re.match(r",? ?or (?!so|more|less)", best.after) or _ONE_OF.search(best.before)
    retracted = found[-1].denied and found[-1].claim is not best.claim
    return Grade("right", best.sure and not hedged and not retracted, best.claim.span)


def _restates(mention: Mention, question: str) -> bool:
    """Whether the answer's words stand here only because the question is being repeated."""
    found, first, last = mention.claim.terms, mention.first, mention.last + 1
    sides = [(first - 2, last), (first - 1, last + 1), (first, last + 2)]
    runs = [found[start:end] for start, end in sides if start >= 0 and end <= len(found)]
    return any(f" {' '.join(term.key for term in run)} " in question for run in runs)


def _points_away(mention: Mention) -> bool:
    """Whether it only helps to name something else, as in "before 1786" and "her father"."""
    is_number = mention.claim.terms[mention.first].is_number
    return bool(_RELATIVE.match(mention.after) or (is_number and _BOUND.search(mention.before)))


def _other_answer(reply: Said, given: list[Mention], truth: str, asked: set[str]) -> Claim | None:
    """A claim that answers with something else, while the right answer comes up in passing."""
    own = keys(terms(truth))
    numeric = any(term.is_number for term in terms(truth))

    def rivals(claim: Claim, end: int | None = None) -> bool:
        new = [term for term in news(claim, asked | own) if end is None or term.start < end]
        return any(term.is_number == numeric for term in new)

    holders = [mention.claim for mention in given]
    for claim in reply.claims[reply.claims.index(holders[-1]) + 1 :]:
        if FINAL.search(tidy(claim.text)) and rivals(claim):
            return claim
    if any(len(keys(claim.terms) - own) < 2 for claim in holders):
        return None
    opening = next((claim for claim in reply.claims if not claim.chat), holders[0])
    if opening not in holders:
        needed = max(0.6 * len(asked), *(overlap(claim, asked) + 1 for claim in holders))
        answers = overlap(opening, asked) >= needed or len(opening.terms) <= 3
        return opening if answers and rivals(opening) else None
    start = opening.terms[given[0].first].start
    asides = [aside.start() for aside in _ASIDE.finditer(opening.text, 0, start)]
    if len(given) > 1 or not asides:
        return None
    lead = {term.key for term in opening.terms if term.start < asides[-1]}
    answers = len(lead & asked) >= 0.6 * len(asked)
    return opening if answers and rivals(opening, asides[-1]) else None
