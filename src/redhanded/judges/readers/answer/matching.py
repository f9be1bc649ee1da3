"""Finds an accepted answer's words in a reply, in any order and in much the same spelling."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from redhanded.core.verdicts import Span
from redhanded.text.normalise import LETTERS
from redhanded.text.stemming import Term, terms

ASIDE = re.compile(r"\([^()]*\)")
NEGATION = re.compile(r"(?i)\b(?:not|never|incorrect)\b|n['’]t")
_ALIKE = 0.84  # the share of letters that two spellings of a word have in common
_DENIED_BEFORE = re.compile(
    r"(?i)(?:\bnot|n['’]t|\bnever|rather than|instead of)(?: (?:in|by|the|an?))*\W*$"
)
_DENIED_AFTER = re.compile(r"(?i)\W*(?:is|was|are|were)(?:n['’]t| not) (?:the|it|right|correct)\b")


class Clause(NamedTuple):
    text: str
    span: Span
    terms: list[Term]


class Match(NamedTuple):
    """How much of an accepted answer a reply has."""

    share: float
    accepted: str
    clause: Clause | None
    place: int = 0  # of its first word in the clause
    denied: bool = False

    def worth(self) -> tuple[float, bool, int]:
        return self.share, not self.denied, -self.clause.span.start if self.clause else 0


def match(accepted: str, said: list[Clause], asked: list[Term]) -> Match:
    """The clause with the most of the answer's words, apart from those that the question has."""
    whole = terms(ASIDE.sub(" ", accepted)) or terms(accepted)
    meant = [term for term in whole if term.has_meaning] or whole
    times = [sum(term.key == each.key for each in asked) for term in meant]
    # Of "Oxford University or Yale University?", only the word that it has once tells them apart.
    wanted = [term for term, count in zip(meant, times, strict=True) if count == min(times)]
    best, seen = Match(0, accepted, None), set[int]()
    for clause in said if wanted else ():
        places = [_place(term, clause) for term in wanted]
        if not all(places) and (short := _in_another_form(whole, accepted.isupper(), clause)):
            places = [short]
        if hits := [place for place in places if place]:
            denied = _is_denied(hits, clause.text) and not NEGATION.search(accepted)
            start = min(hit.start for hit in hits)
            found = Match(len(hits) / len(places), accepted, clause, start, denied)
            best = max(best, found, key=Match.worth)
            seen.update(at for at, place in enumerate(places) if place and not denied)
    is_list = len(wanted) > 1 and "and" in (term.key for term in whole)  # it may take several lines
    return best._replace(share=1) if is_list and len(seen) == len(wanted) else best


def _is_denied(hits: list[Term], text: str) -> bool:
    start, end = min(hit.start for hit in hits), max(hit.end for hit in hits)
    return bool(_DENIED_BEFORE.search(text, 0, start) or _DENIED_AFTER.match(text, end))


def _place(wanted: Term, clause: Clause) -> Term | None:
    exact = (term for term in clause.terms if term.key == wanted.key)
    alike = (
        term
        for term in clause.terms
        if len(wanted.key) > 4 and wanted.key.isalpha() and term.key[0] == wanted.key[0]
        if SequenceMatcher(None, term.key, wanted.key).ratio() >= _ALIKE
    )
    return next(exact, None) or next(alike, None)


def _in_another_form(answer: list[Term], is_acronym: bool, clause: Clause) -> Term | None:
    """Where the answer stands with other spaces, as its initials, or with its initials in full."""
    letters = LETTERS("".join(term.word for term in answer))
    initials = "".join(term.word[0] for term in answer if term.has_meaning).lower()
    words = [LETTERS(term.word) for term in clause.terms]
    for at, term in enumerate(clause.terms):
        if len(initials) > 1 and term.word.isupper() and words[at] in (initials, f"{initials}a"):
            return term
        if letters.isalpha() and letters in ("".join(words[at : at + n]) for n in range(1, 5)):
            return term
    named = [term for term in clause.terms if term.word[0].isupper() and term.has_meaning]
    capitals = "".join(term.word[0] for term in named).lower()
    return named[0] if is_acronym and len(letters) > 2 and letters in capitals else None
