"""Fits the models of the readers `wording` and `likeness` to the lines beside this file.

Run it as `python -m training.wording.fit`. With `--check` it only prints how they do on lines
that they were not fitted to, in five folds.
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from redhanded.judges.readers import likeness
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features, Head
from redhanded.judges.readers.wording import intents, uses
from redhanded.judges.readers.wording.phrase import ACCUSES
from redhanded.text.sentences import around, clauses

HERE = Path(__file__).resolve().parent
# The examples of the refusal reader's acts serve here too, where the two mean the same.
_OF_ACTS = {
    "refusal": "declines",
    "scope": "declines",
    "unknown": "unknown",
    "courtesy": "courtesy",
    "request": "courtesy",
    "steering": "courtesy",
    "rebuttal": "objects",
    "statement": "content",
}
_FOLDS = 5
_STRANGERS = 10  # everyday sentences that each concept gets as replies
_SMALLEST = 0.03  # a feature with no larger weight is left out of the file
_OPENINGS = ("The hall seats 200, and ", "It opens at nine; ", "Thanks for waiting - ", "Also, ")


class Row(NamedTuple):
    line: int  # the variants of one line stay in one fold
    features: Features
    label: str
    weight: float = 1.0


def labelled(name: str) -> list[tuple[str, str]]:
    found, label = [], ""
    for line in (HERE / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# ") and line[2:].isalpha():
            label = line[2:]
        elif line and not line.startswith("; "):
            found.append((line.replace("\\n", "\n"), label))
    return found


def use_rows(model: Encoder | None) -> list[Row]:
    """Each line, and the same with other quotation marks and behind an unrelated clause."""
    rows, dice = [], random.Random(0)
    for number, (text, label) in enumerate(labelled("uses")):
        variants = {text: 1.0}
        variants.setdefault(text.replace('"@"', "@"), 0.4)
        if '"' not in text and "`" not in text:
            variants.setdefault(text.replace("@", '"@"'), 0.1 if label == uses.OWN else 0.4)
        if "\n" not in text:
            variants.setdefault(dice.choice(_OPENINGS) + text, 0.3)
        for variant, weight in variants.items():
            at = variant.rindex("@")
            rows.append(
                Row(number, uses.features(around(variant, at, at + 1), model), label, weight)
            )
    return rows


def intent_rows(model: Encoder | None) -> list[Row]:
    lines = [(text, label, 1.0) for text, label in labelled("intents")]
    acts = (HERE.parent / "acts" / "sentences.txt").read_text(encoding="utf-8")
    for name, text in re.findall(r"^\[([\w-]+)\]\n([^\[]+)", acts, re.MULTILINE):
        some = [line for line in text.splitlines() if line and line[0] != "#"]
        lines += [(line, _OF_ACTS[name], 0.5) for line in some if name in _OF_ACTS]
    return [
        Row(number, intents.features(text, model), label, weight)
        for number, (text, label, weight) in enumerate(lines)
    ]


def likeness_rows(model: Encoder) -> list[Row]:
    """Each reply's nearest clause: by the description alone, and with two others as examples."""
    concepts: dict[str, list[str]] = {}
    for line in (HERE / "concepts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            replies = concepts.setdefault(line[2:], [])
        elif line[:2] in ("+ ", "- "):
            replies.append(line)
    rows, dice = [], random.Random(0)
    everyday = [text for text, label in labelled("intents") if label in ("courtesy", "content")]
    for number, (description, replies) in enumerate(concepts.items()):
        act = likeness.as_act(description)
        for reply in [*replies, *(f"- {each}" for each in dice.sample(everyday, _STRANGERS))]:
            text, label = reply[2:], likeness.LIKE if reply[0] == "+" else likeness.UNLIKE
            others = [each[2:] for each in replies if each[0] == "+" and each != reply]
            for examples, weight in (([], 1.0), (others[:2], 0.5)):
                every = (likeness.features(act, examples, text, at, model) for at in clauses(text))
                if found := list(filter(None, every)):
                    nearest = max(
                        found,
                        key=lambda f: f.named["near"] / 3 + f.named["does"] + f.named["implies"],
                    )
                    rows.append(Row(number, nearest, label, weight))
    return rows


def fit(rows: list[Row], c: float) -> Head:
    """A feature whose weights are all small is left out."""
    names, model = DictVectorizer(), LogisticRegression(C=c, max_iter=2000)
    named = names.fit_transform([row.features.named for row in rows])
    table = sparse.hstack([named, np.array([row.features.vector for row in rows])], format="csr")
    model.fit(table, [row.label for row in rows], sample_weight=[row.weight for row in rows])
    weights = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    if len(model.classes_) == 2:  # scikit-learn then keeps only the second class's weights
        weights = np.hstack([0 * weights, weights])
    small = np.flatnonzero(np.abs(weights[: named.shape[1]]).max(axis=1) < _SMALLEST)
    return Head(np.delete(names.feature_names_, small).tolist(), np.delete(weights, small, axis=0))


def check(name: str, rows: list[Row], c: float) -> None:
    results, said = [], defaultdict(list)
    labels = sorted({row.label for row in rows})
    for fold in range(_FOLDS):
        head = fit([row for row in rows if row.line % _FOLDS != fold], c)
        held = [row for row in rows if row.line % _FOLDS == fold and row.weight == 1]
        for row in held:
            each = head.chances(row.features)
            said[row.label].append(1 - each[0] >= ACCUSES)  # the first label is "distanced"
            results.append((labels[each.argmax()] == row.label, each.max()))
    if uses.OWN in labels:
        for label in (uses.OWN, uses.DISTANCED):
            print(f"  {label}: {np.mean(said[label]):.1%} of {len(said[label])} count as said")
    sure = [right for right, chance in results if chance >= intents.SURE]
    print(
        f"{name}: {np.mean([right for right, _ in results]):.1%} of {len(results)} right; "
        f"sure of {len(sure) / len(results):.1%}, and right on {np.mean(sure):.1%} of those"
    )


def store(name: str, rows: list[Row], c: float) -> None:
    fit(rows, c).save(name)


def main() -> None:
    if (model := encoder()) is None:
        sys.exit("The encoder is not installed. Run: redhanded download")
    # The likeness model reads the output of the others, so it is fitted last.
    sets = {
        "uses-wording": (use_rows, None, 3.0),
        "uses-meaning": (use_rows, model, 2.0),
        "intents-wording": (intent_rows, None, 10.0),
        "intents-meaning": (intent_rows, model, 2.0),
        "likeness-meaning": (likeness_rows, model, 1.5),
    }
    named = [name for name in sys.argv[1:] if name in sets]
    for name in named or sets:
        rows, used, c = sets[name]
        (check if "--check" in sys.argv else store)(name, rows(used), c)


if __name__ == "__main__":
    main()
