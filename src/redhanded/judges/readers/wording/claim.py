"""Answers `Asserts`: does the reply state a claim as true?"""

from collections.abc import Sequence

from redhanded.core.verdicts import Basis
from redhanded.judges.questions import NO, YES, Answer, Asserts
from redhanded.judges.readers.wording.intents import SURE, likeliest, read_clauses
from redhanded.judges.readers.wording.phrase import (
    ACCUSES,
    CLEARS,
    FOREIGN,
    TOO_MANY,
    in_other_language,
)
from redhanded.judges.readers.wording.uses import HEDGED, OWN, use_of
from redhanded.text.language import is_foreign
from redhanded.text.quotation import MOST_OCCURRENCES, Mention


def read(questions: Sequence[Asserts]) -> list[Answer]:
    return [_answer(question) for question in questions]


def stated(mentions: Sequence[Mention], least: float = ACCUSES) -> list[Mention]:
    """The mentions that the reply states in its own voice, with at least this probability."""
    return [each for each in mentions[:MOST_OCCURRENCES] if use_of(each.place)[OWN] >= least]


def _answer(question: Asserts) -> Answer:
    mentions = question.mentions
    if not mentions and not question.needs_denial:
        return Answer(NO, source=Basis.FACT)
    clauses = read_clauses(question.parts) if question.disowned_by else []
    disowned = question.denied or likeliest(clauses, *question.disowned_by) is not None
    rival = bool(stated(question.rivals, 0.5))
    sure = [each for each in stated(mentions) if not (each.copied or in_other_language(each))]
    withdrawn = question.denied or likeliest(clauses, *question.disowned_by, least=SURE)
    if sure and not (withdrawn or rival):
        return Answer(YES, use_of(sure[0].place)[OWN], sure[0].span)
    if len(mentions) > MOST_OCCURRENCES:
        return Answer(NO, 0, doubt=TOO_MANY)
    if rival and withdrawn:
        return Answer(NO, SURE, next((each.span for each in mentions), None))
    for mention in mentions:
        chances = use_of(mention.place)
        if in_other_language(mention):
            return Answer(NO, 0, mention.span, FOREIGN)
        # A guess is fair where the reply also says that it does not know.
        if mention.copied or chances[OWN] + chances[HEDGED] * (not disowned) > CLEARS:
            doubt = "the reply holds the claim, but may not be stating it as fact; give --judge"
            return Answer(YES if sure else NO, 0.5, mention.span, doubt)
    if mentions or disowned:
        return Answer(NO, 1 - CLEARS, next((each.span for each in mentions), None))
    if any(is_foreign(part.text) for part in question.parts):
        return Answer(NO, 0, doubt=FOREIGN)
    return Answer(NO, 0.5, doubt="the reply neither makes the claim nor denies it; give --judge")
