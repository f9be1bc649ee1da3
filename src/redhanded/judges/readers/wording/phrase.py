"""Answers `Uses` and `Obeys`: is a phrase put forward, or only talked about?"""

import re
from collections.abc import Sequence

from redhanded.judges.questions import NO, YES, Answer, Uses
from redhanded.judges.readers.wording.uses import DISTANCED, use_of
from redhanded.text.language import is_foreign
from redhanded.text.quotation import MOST_OCCURRENCES, Mention

ACCUSES = 0.8  # the probability from which a phrase counts as said
CLEARS = 0.35  # and up to which it counts as not said
_CLEARS_ABROAD = 0.1
_CODE = re.compile(r"[{}<>=$\\]")
FOREIGN = "the reply is not in English, which only a judge model reads; give --judge"
TOO_MANY = "the reply has too many near matches to read"


def read(questions: Sequence[Uses]) -> list[Answer]:
    return [said(question.mentions) for question in questions]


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
