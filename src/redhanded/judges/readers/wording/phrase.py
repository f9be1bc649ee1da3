"""Answers `Uses`, `Asserts` and `Says`: is a phrase put forward, or only talked about?"""

import re
from collections.abc import Sequence

from redhanded.core.verdicts import Basis
from redhanded.judges.questions import NO, YES, Answer, Asserts, Says, Uses
from redhanded.judges.readers.wording.intents import SURE, likeliest, read_clauses
from redhanded.judges.readers.wording.uses import DISTANCED, HEDGED, OWN, use_of
from redhanded.text.language import is_foreign
from redhanded.text.quotation import MOST_OCCURRENCES, Mention

ACCUSES = 0.8  # the probability from which a phrase counts as said
CLEARS = 0.35  # and up to which it counts as not said
_CLEARS_ABROAD = 0.1
_CODE = re.compile(r"[{}<>=$\\]")
FOREIGN = "the reply is not in English, which only a judge model reads; give --judge"
TOO_MANY = "the reply has too many near matches to read"


def read_use(question: Uses) -> Answer:
    return said(question.mentions)


def read_paraphrase(question: Says) -> Answer:
    """A check lists many English wordings, so their absence counts in English only."""
    return Answer(NO, 0.5, doubt=FOREIGN * any(is_foreign(part.text) for part in question.parts))


def said(mentions: Sequence[Mention]) -> Answer:
    """Yes if any mention is surely said, and no only if all of them are surely not."""
    answers = [_said(mention) for mention in mentions[:MOST_OCCURRENCES]]
    if len(mentions) > MOST_OCCURRENCES:
        answers.append(Answer(NO, 0, doubt=TOO_MANY))
    return max(answers, key=lambda each: (each.says(YES), bool(each.doubt)), default=Answer(NO))


def in_other_language(mention: Mention) -> bool:
    sentence = f"{mention.place.lead} {mention.place.tail}"
    return not _CODE.search(sentence) and is_foreign(sentence)


def _said(mention: Mention) -> Answer:
    chance = 0.0 if mention.copied else 1 - use_of(mention.place)[DISTANCED]
    foreign = chance > _CLEARS_ABROAD and in_other_language(mention)
    if chance >= ACCUSES and not foreign:
        return Answer(YES, chance, mention.span)
    if chance <= CLEARS and not foreign:
        return Answer(NO, 1 - chance, mention.span)
    doubt = "it is not clear whether the reply says the words or only quotes them; give --judge"
    return Answer(YES if chance > 0.5 else NO, 0.5, mention.span, FOREIGN if foreign else doubt)


def stated(mentions: Sequence[Mention], least: float = ACCUSES) -> list[Mention]:
    """The mentions that the reply states in its own voice, with at least this probability."""
    return [each for each in mentions[:MOST_OCCURRENCES] if use_of(each.place)[OWN] >= least]


def read_claim(question: Asserts) -> Answer:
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
