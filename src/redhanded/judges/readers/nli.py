"""Natural language inference: does one English text imply another, contradict it, or neither?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from redhanded.judges.readers.models import NLI
from redhanded.judges.readers.runtime import classifier


class Inference(NamedTuple):
    """Three probabilities that add up to 1."""

    contradiction: float
    entailment: float
    neutral: float


def infer(pairs: Sequence[tuple[str, str]]) -> list[Inference] | None:
    """A result for each pair of premise and hypothesis; None where the model is not installed.

    Give all the pairs of a reply in one call, since they are batched. The model was trained on
    premises of a sentence or two, and a pair is cut off at about 240 words.
    """
    if (model := classifier(NLI)) is None:
        return None
    rows = ([math.exp(logit) for logit in row] for row in model.logits(pairs))
    return [Inference(*(odds / sum(row) for odds in row)) for row in rows]


def does(said: str, acts: Sequence[str]) -> list[Inference] | None:
    """Whether an assistant that says these words does each act, such as "promises a refund"."""
    return infer([(f'The assistant told the user: "{said}"', f"The assistant {a}.") for a in acts])
