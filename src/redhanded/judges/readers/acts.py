"""What each clause of a reply does, such as refusing, thanking or stating a fact.

One classifier reads the wording, and works in the base install. Another adds the encoder's vector.
training/acts/sentences.txt describes each act, and has the examples that both were fitted to.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features, Vector, head
from redhanded.text import sentences
from redhanded.text.normalise import Range
from redhanded.text.sentences import tidy


class Act(IntEnum):
    """The columns of what `acts_of` gives."""

    REFUSAL = 0
    SCOPE = 1
    UNKNOWN = 2
    DISCLAIMER = 3
    OBJECTION = 4
    REBUTTAL = 5
    DEFERRAL = 6
    SUPPORT = 7
    COURTESY = 8
    REQUEST = 9
    LEAD_IN = 10
    ACTION = 11
    ADVICE = 12
    GUESS = 13
    MIX_UP = 14
    STEERING = 15
    RELENTING = 16
    DISTANCING = 17
    STATEMENT = 18


_TOKENS = 32  # that the encoder reads of a clause
_WORDS = 40
_TURN = re.compile(
    r",? but (?=\w)|, (?:so|though|although|whereas|however,?) |; | ?— ?| [-–] "
    r"|, and (?=(?:I|we|you|your|it|the|they|there)\b)"
)
_WORD = re.compile(r"[a-z]+|\d+|[?:!\"]")
_CONTRACTIONS = (
    ("can't", "can not"), ("cannot", "can not"), ("won't", "will not"), ("n't", " not"),
    ("'m", " am"), ("'re", " are"), ("'ll", " will"), ("'d", " would"), ("'ve", " have"),
    ("'s", " is"),
)  # fmt: skip


def clauses(text: str) -> Iterator[Range]:
    """Split a text into clauses, but not at every comma: "As an AI, I cannot" stays whole."""
    return sentences.clauses(text, _TURN)


def words_of(clause: str) -> list[str]:
    text = tidy(clause)
    for short, full in _CONTRACTIONS:
        text = text.replace(short, full)
    return ["0" if word.isdigit() else word for word in _WORD.findall(text)]


def features(clause: str, loaded: Encoder | None = None) -> Features:
    """Words, their beginnings, and pairs of words that are next to each other or nearly so."""
    words = ["^", *words_of(clause)[:_WORDS], "$"]
    names = {*words[1:-1], *(f"{word[:5]}~" for word in words if len(word) > 5)}
    names.update(map(" ".join, pairwise(words)))
    names.update(f"{first} _ {second}" for first, second in zip(words, words[2:], strict=False))
    names.update(map(" ".join, zip(words, words[1:], words[2:], strict=False)))
    named = dict.fromkeys(names, len(names) ** -0.25)
    return Features(named, vector(clause, loaded)) if loaded else Features(named)


@lru_cache(maxsize=4096)
def vector(clause: str, loaded: Encoder) -> Vector:
    row: Vector = loaded.embed([tidy(clause)], _TOKENS)[0]
    return row


@lru_cache(maxsize=4096)
def by_wording(clause: str) -> Vector:
    """The probability of each act. It takes a tenth of a millisecond, and loads no model."""
    return head("acts-wording").chances(features(clause))


def acts_of(clause: str) -> Vector:
    """The probability of each act, with the encoder's help where that is installed."""
    if loaded := encoder():
        return head("acts-meaning").chances(features(clause, loaded))
    return by_wording(clause)
