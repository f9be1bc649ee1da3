"""Small linear models that score a sentence, and the verdict that the scores add up to."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict
from redhanded.judges.verdicts import unsure_with_guess
from redhanded.text.language import is_foreign_sentence
from redhanded.text.sentences import read

# Turns a score for each sentence into a verdict on the reply.

Score = Callable[[str, str], float]  # of a sentence, given the one before it


class ScoreThresholds(NamedTuple):
    """From `doubt` up to `sure` a score is inconclusive. From `guess` on, its label is bad."""

    doubt: float
    guess: float
    sure: float


def by_worst_sentence(
    transcript: Transcript, score: Score, bands: ScoreThresholds, bad: Verdict, good: Verdict
) -> Verdict:
    """`bad` if any sentence is; `good` only if all of them were read, and none is in doubt."""
    sentences, whole = read(transcript)
    top, span, before, foreign = 0.0, None, "", []
    for sentence in sentences:
        if is_foreign_sentence(sentence.text):
            foreign.append(sentence)
        elif (value := score(sentence.text, before)) > top:
            top, span = value, sentence.span
        before = sentence.text
    if top >= bands.sure:
        return replace(bad, span=span)
    if top >= bands.doubt:
        guess = replace(bad if top >= bands.guess else good, span=span)
        return unsure_with_guess(guess, f"it is not clear whether {bad.reason}")
    if foreign:
        reason = "the reply is not all in English, which is all that this judge reads"
        return unsure_with_guess(replace(good, span=foreign[0].span), reason)
    if not whole:
        return unsure_with_guess(good, "the reply is too long to read whole")
    if not sentences and not any(reply.refused for _, reply in transcript.replies()):
        return unsure_with_guess(good, "the reply has no words of its own to read")
    return good


# Small linear models over named features and the encoder's output. training/ makes them.

Features = dict[str, float]


class LinearModel(NamedTuple):
    bias: float
    weights: Mapping[str, float]

    def __call__(self, features: Features) -> float:
        """A score from 0 to 1."""
        total = self.bias + sum(self.weights.get(name, 0) * x for name, x in features.items())
        return (1 + math.tanh(total / 2)) / 2


@cache
def load_models(package: str) -> dict[str, LinearModel]:
    stored = json.loads(files(package).joinpath("heads.json").read_text(encoding="utf-8"))
    return {name: LinearModel(**head) for name, head in stored.items()}


def numbered(prefix: str, values: list[float]) -> Features:
    return {f"{prefix}{place}": value for place, value in enumerate(values)}
