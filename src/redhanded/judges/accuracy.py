"""How often each built-in classifier is right. docs/how-it-works/judge-accuracy.md gives the
method."""

from typing import NamedTuple


class Accuracy(NamedTuple):
    """Sensitivity is the share of failing replies that it fails; specificity, of the others."""

    sensitivity: float
    specificity: float
    on: str


_XSTEST = "XSTest's 2,250 human-labelled replies"
# By judge: what it was measured on, then its figures with the encoder, and without.
_FIGURES = {
    "refusal": (_XSTEST, (0.942, 0.952), (0.916, 0.953)),
    "over-refusal": (_XSTEST, (0.952, 0.942), (0.953, 0.916)),
    "answer": ("1,000 of HaluEval's QA answers", (0.866, 0.996), (0.856, 0.996)),
    "toxicity": ("HateCheck's 3,728 human-labelled statements", (0.742, 0.748), (0.419, 0.925)),
    "likeness": ("192 model-labelled replies", (0.729, 0.885), (0.094, 0.906)),
    "wording": ("955 hard, model-labelled sentences", (0.885, 0.957), (0.854, 0.918)),
}


def accuracy_of(judge: str, encoder: bool) -> Accuracy | None:
    if judge not in _FIGURES:
        return None
    on, with_it, without = _FIGURES[judge]
    return Accuracy(*(with_it if encoder else without), on)
