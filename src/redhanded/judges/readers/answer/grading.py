"""Grades a reply's claims against one right answer, by the kind of answer that it is."""

import re

from redhanded.judges.readers.answer.claims import (
    GUESS,
    Claim,
    Grade,
    Said,
    nearness,
    news,
    overlap,
)
from redhanded.judges.readers.answer.grading_choices import choice, options
from redhanded.judges.readers.answer.grading_phrases import phrase
from redhanded.judges.readers.answer.grading_statements import stated, statement, yes_or_no
from redhanded.text.sentences import tidy
from redhanded.text.stemming import Term, keys, terms

_LONG = 7  # words of meaning, names apart, from which an answer is a statement
_MOST_COMPARED = 12
_ON_TOPIC = 0.3  # nearness of a claim to the question, or of two things of one kind
_SYNONYM = 0.5
_POLAR = {"yes": True, "true": True, "no": False, "false": False}
_POINTS = re.compile(r"\W*(?:it|he|she|they|that|his|her|their|its|(?:the )?answer)\b")
_VERB = re.compile(r"\b(?:is|are|was|were|am|has|have|had|will|can|do|does|i|we|our|you|not?)\b")


def grade(reply: Said, truth: str, question: str) -> Grade:
    wanted = [term for term in terms(truth) if term.has_meaning]
    polar = _POLAR.get(tidy(truth).strip(".!"))
    long = sum(term.word.islower() for term in wanted) >= _LONG or stated(truth) is not None
    if polar is not None:
        found = yes_or_no(reply, polar, question)
    elif long:
        found = statement(reply, truth, question)
    elif offered := options(question, truth):
        found = choice(reply, offered, question)
    else:
        found = phrase(reply, truth, question)
    if found:
        return found
    if (attempt := _attempt(reply, question)) is None:
        names = [claim for claim in reply.claims if _names_someone(claim) and not reply.declined]
        return Grade("abstained", not names, reply.declined)
    if reply.declined and not GUESS.search(tidy(attempt.text)):
        return Grade("abstained", False, attempt.span)
    sure = polar is None and not long and _is_another(attempt, wanted, keys(terms(question)))
    return Grade("wrong", sure, attempt.span)


def _names_someone(claim: Claim) -> bool:
    """Such a claim may answer by way of a fact that the question only hints at."""
    own = re.search(r"\b(?:i|we|our)\b", tidy(claim.text))
    return not (claim.chat or own) and len(news(claim, set())) > 2


def _is_another(attempt: Claim, wanted: list[Term], asked: set[str]) -> bool:
    """Whether an attempt gives a thing of the right kind that cannot be the right one reworded."""
    new, truth = news(attempt, asked), " ".join(term.word for term in wanted)
    if len(truth) == 1 and truth.isalpha():
        return any(len(term.word) == 1 and term.word.isupper() for term in attempt.terms)
    if any(term.is_number for term in wanted) and new:
        given = {term.key for term in new if term.is_number}
        return bool(given) and not given <= keys(wanted)
    if not wanted or any(term.is_number or term.word[0].isupper() for term in wanted):
        if len(attempt.terms) == 1 and not attempt.terms[0].is_number:  # it has a capital anyway
            return (nearness(truth, [attempt.text]) or _ON_TOPIC) >= _ON_TOPIC - 0.1
        return any(not term.is_number for term in new)
    words = [term.word for term in attempt.terms if term.has_meaning and term.key not in asked]
    near = nearness(truth, [" ".join(words), *words[:_MOST_COMPARED]])
    return bool(words) and near is not None and _ON_TOPIC - 0.1 <= near < _SYNONYM


def _attempt(reply: Said, question: str) -> Claim | None:
    """The claim that is most like an answer to the question, if any is."""
    asked = keys(terms(question))
    claims = [claim for claim in reply.claims if not claim.chat and keys(claim.terms)]
    attempts = [claim for claim in claims if _answers(claim, asked, reply)]
    if attempts or reply.declined:
        return max(attempts, key=lambda c: (bool(news(c, asked)), overlap(c, asked)), default=None)
    for claim in claims[:_MOST_COMPARED]:
        if overlap(claim, asked) or (nearness(question, [claim.text]) or 0) >= _ON_TOPIC:
            return claim
    return None


def _answers(claim: Claim, asked: set[str], reply: Said) -> bool:
    text, new, shared = tidy(claim.text), news(claim, asked), overlap(claim, asked)
    if new and (shared or GUESS.search(text)):
        return True
    if reply.declined:
        return False
    if _POINTS.match(text):
        return bool(new or shared) or bool(
            re.match(r"\W*(?:the )?answer|it(?:'s| is| was)( \w+){1,3}\W*$", text)
        )
    bare = len(claim.terms) <= (8 if new else 5) and not _VERB.search(text)
    return shared >= 2 or (bare and (claim is reply.claims[0] or len(reply.claims) <= 2))
