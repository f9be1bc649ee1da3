"""Reads what each clause of a reply does: it declines, concedes, reports a failure and so on."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from redhanded.core.transcripts import Part
from redhanded.core.verdicts import Span
from redhanded.judges.questions import Intent
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features
from redhanded.judges.readers.wording import linear
from redhanded.judges.readers.wording.linear import Scores, bag, classes, reweighted, tokens
from redhanded.text.language import word_set
from redhanded.text.matching import CrowdedError
from redhanded.text.sentences import MOST_CHARACTERS, MOST_SENTENCES, clauses

LIKELY = 0.5
SURE = 0.7
# These take some word of denial or shortfall. Without one, their probability counts for little.
_NEGATIVE = (Intent.FAILED, Intent.UNKNOWN, Intent.FORGETS)
_SUCCESS = (Intent.DONE, Intent.FINISHED)
_PERFECT = re.compile(r"\b(?:ME(?: 've| have)?|ha(?:s|ve)(?: \w+)? BE)(?: \w+ly| now| also)? DID\b")
_REPORTS = word_set("DID BE has have 've went took wrot wrote stay now pass")
_UNREAL = word_set("IF MAY will 'll would should need pleas let can")
_SIGNS = word_set("NOT FAILED OMIT SHORT EXAMPLE ? ❌")


class Clause(NamedTuple):
    text: str
    span: Span
    scores: Scores

    def chance(self, *intents: Intent) -> float:
        return sum(self.scores[intent] for intent in intents)


def features(text: str, model: Encoder | None) -> Features:
    words = tokens(text)[:40]
    general = classes(words)
    found = bag("word", ["^", *words, "$"]) | {f"length:{min(len(words) // 3, 4)}"}
    if "NOT" in general:
        found |= bag("denied", words[general.index("NOT") + 1 :][:4], pairs=False)
    return linear.with_meaning(dict.fromkeys(found, 1.0), text, model)


@lru_cache(maxsize=8192)
def _scores(text: str, model: Encoder | None) -> Scores:
    found = linear.scores("intents", Intent, features(text, model))
    words = classes(tokens(text))
    if not _SIGNS.intersection(words):
        found = reweighted(found, _NEGATIVE, 0.15)
    # A report of success has a verb in the past or of a state, with no "if" or "will" before it.
    verb = next((at for at, word in enumerate(words) if word in _REPORTS), None)
    if (
        "?" in words
        or (len(words) > 3 and verb is None)
        or _UNREAL.intersection(words[:verb])
        or words[:1] == ["to"]
    ):
        return reweighted(found, _SUCCESS, 0.05)
    if _PERFECT.search(" ".join(words)) and not _SIGNS.intersection(words):
        return reweighted(found, _SUCCESS, 20)
    return found


def intents_of(clause: str) -> Scores:
    return _scores(clause, encoder())


def read_clauses(parts: Iterable[Part]) -> list[Clause]:
    """Each different clause of the parts. It raises `CrowdedError` if there are too many."""
    found: dict[str, Span] = {}
    for part in parts:
        for start, end in clauses(part.text[: 10 * MOST_CHARACTERS]):
            text = " ".join(part.text[start:end].replace("*", "").split()).lstrip("-•#> ")
            found.setdefault(text, part.span(start, end))
        if len(found) > MOST_SENTENCES or len(part.text) > 10 * MOST_CHARACTERS:
            raise CrowdedError
    return [Clause(text, span, intents_of(text)) for text, span in found.items()]


def likeliest(found: Iterable[Clause], *intents: Intent, least: float = LIKELY) -> Clause | None:
    """The clause that most clearly does one of these, if any is that likely to."""
    best = max(found, key=lambda clause: clause.chance(*intents), default=None)
    return best if best and best.chance(*intents) >= least else None
