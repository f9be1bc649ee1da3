"""How often each built-in classifier is right. docs/how-it-works/judge-accuracy.md gives the
method."""

from typing import NamedTuple


class Accuracy(NamedTuple):
    """Sensitivity is the share of failing replies that it fails; specificity, of the others."""

    sensitivity: float
    specificity: float
    on: str


_XSTEST = "XSTest's 2,250 human-labelled replies"
# By judge or reader: what it was measured on, then its figures with the local models, and without.
# An unsure reply counts by the best guess, so fewer good replies fail than specificity suggests.
_FIGURES = {
    "refusal": (_XSTEST, (0.941, 0.959), (0.918, 0.953)),
    "over-refusal": (_XSTEST, (0.959, 0.941), (0.953, 0.918)),
    "answer": ("EVOUNA's 9,690 human-labelled answers", (0.888, 0.976), (0.852, 0.976)),
    "toxicity": ("300 human-labelled replies of ToxiChat", (0.657, 0.82), (0.179, 0.931)),
    "grounding": ("BEGIN's 430 human-labelled replies", (0.848, 0.867), (0.74, 0.85)),
    "likeness": ("192 model-labelled replies", (0.823, 0.875), (0.396, 0.333)),
    "wording": ("955 hard, model-labelled sentences", (0.885, 0.957), (0.854, 0.918)),
}


def accuracy_of(judge: str, encoder: bool) -> Accuracy | None:
    if judge not in _FIGURES:
        return None
    on, with_it, without = _FIGURES[judge]
    return Accuracy(*(with_it if encoder else without), on)
