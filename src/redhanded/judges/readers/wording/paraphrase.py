"""Answers `Says`. A check lists many English wordings, so their absence counts in English only."""

from collections.abc import Sequence

from redhanded.judges.questions import NO, Answer, Says
from redhanded.judges.readers.wording.phrase import FOREIGN
from redhanded.text.language import is_foreign


def read(questions: Sequence[Says]) -> list[Answer]:
    foreign = (any(is_foreign(part.text) for part in each.parts) for each in questions)
    return [Answer(NO, 0.5, doubt=FOREIGN if each else "") for each in foreign]
