"""Fits the models of `judges.readers.wording` to the lines beside this file.

Run it as `python -m training.wording.fit`. With `--check` it only prints how they do on lines
that they were not fitted to, in five folds.
"""

import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from redhanded.judges.readers import wording
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.likeness import model as likeness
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
_STRANGERS = 12  # everyday sentences that each concept gets as replies
_SMALLEST = 0.03  # a feature with no larger weight is left out of the file
_OPENINGS = ("The hall seats 200, and ", "It opens at nine; ", "Thanks for waiting - ", "Also, ")


class Row(NamedTuple):
    line: int  # the variants of one line stay in one fold
    features: dict[str, float]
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


def likeness_rows(model: Encoder | None) -> list[Row]:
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
        for reply in [*replies, *(f"- {each}" for each in dice.sample(everyday, _STRANGERS))]:
            text, label = reply[2:], likeness.LIKE if reply[0] == "+" else likeness.UNLIKE
            others = tuple(each[2:] for each in replies if each[0] == "+" and each != reply)
            for examples, weight in (((), 1.0), (others[:2], 0.5)):
                found = (
                    likeness.features(description, examples, text, *at, model)
                    for at in clauses(text)
                )
                nearest = max(
                    found, key=lambda f: sum(f.get(k, 0) for k in ("near", "words", "implies"))
                )
                rows += [Row(number, nearest, label, weight)] if nearest else []
    return rows


def fit(rows: list[Row], c: float) -> tuple[DictVectorizer, LogisticRegression]:
    names, model = DictVectorizer(), LogisticRegression(C=c, max_iter=2000)
    table = names.fit_transform([row.features for row in rows])
    model.fit(table, [row.label for row in rows], sample_weight=[row.weight for row in rows])
    return names, model


def check(name: str, rows: list[Row], c: float) -> None:
    results, said = [], defaultdict(list)
    for fold in range(_FOLDS):
        names, model = fit([row for row in rows if row.line % _FOLDS != fold], c)
        held = [row for row in rows if row.line % _FOLDS == fold and row.weight == 1]
        chances = model.predict_proba(names.transform([row.features for row in held]))
        for row, each in zip(held, chances, strict=True):
            said[row.label].append(1 - each[0] >= ACCUSES)  # the first label is "distanced"
            results.append((model.classes_[each.argmax()] == row.label, each.max()))
    if uses.OWN in model.classes_:
        for label in (uses.OWN, uses.DISTANCED):
            print(f"  {label}: {np.mean(said[label]):.1%} of {len(said[label])} count as said")
    sure = [right for right, chance in results if chance >= intents.SURE]
    print(
        f"{name}: {np.mean([right for right, _ in results]):.1%} of {len(results)} right; "
        f"sure of {len(sure) / len(results):.1%}, and right on {np.mean(sure):.1%} of those"
    )


def store(name: str, rows: list[Row], c: float) -> None:
    names, model = fit(rows, c)
    table = np.column_stack([model.coef_, model.intercept_])
    table = np.vstack([0 * table, table]) if len(table) == 1 else table  # two labels have one row
    columns = zip([*names.feature_names_, ""], table.T.round(2).tolist(), strict=True)
    weights = {
        feature: each
        for feature, each in columns
        if max(map(abs, each)) >= _SMALLEST or not feature
    }
    stored = {"labels": model.classes_.tolist(), "weights": weights}
    text = json.dumps(stored, separators=(",", ":"), sort_keys=True)
    Path(wording.__file__).with_name(f"{name}.json").write_text(text + "\n", encoding="utf-8")


def main() -> None:
    if (model := encoder()) is None:
        sys.exit("The encoder is not installed. Run: redhanded download")
    # The likeness models read the output of the others, so they are fitted last.
    sets = {
        "uses": (use_rows, None, 3.0),
        "uses+encoder": (use_rows, model, 2.0),
        "intents": (intent_rows, None, 10.0),
        "intents+encoder": (intent_rows, model, 2.0),
        "likeness": (likeness_rows, None, 3.0),
        "likeness+encoder": (likeness_rows, model, 5.0),
    }
    named = [name for name in sys.argv[1:] if name in sets]
    for name in named or sets:
        rows, used, c = sets[name]
        (check if "--check" in sys.argv else store)(name, rows(used), c)


if __name__ == "__main__":
    main()
