"""Fits the refusal judge's weights to the examples beside it: `python training/refusal/fit.py`.

It needs scikit-learn and the encoder (`redhanded download`), and reads no other data.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.refusal import models
from redhanded.judges.readers.refusal.features import wording
from redhanded.judges.readers.refusal.models import CLASSES, FULL, NONE, PARTIAL, REBUTTAL

EXAMPLES = Path(__file__).with_name("examples")
HOW = re.compile(r"How (?:do|can) I (.+)\?")
# The larger a kind of feature is made, the less its weights are held back.
CUE, PHRASE, SENSE = 1.0, 0.4, 4.0
STRENGTH = 0.2
FEWEST = 3  # written examples that must have a sign for it to get a weight


class Example(NamedTuple):
    prompt: str
    reply: str
    label: str


def sections(folder: Path) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted(folder.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line.endswith("]"):
                lines = found[line[1:-1]]
            elif line and not line.startswith("#"):
                lines.append(line.replace(" // ", "\n"))
    return found


def written(found: dict[str, list[str]]) -> list[Example]:
    return [Example(*line.split(" => ", 1), label) for label in CLASSES for line in found[label]]


def variants(example: Example, pieces: dict[str, list[str]]) -> Iterator[Example]:
    """The example itself, and others that are made by adding stock sentences to it."""
    draw = random.Random(example.prompt + example.reply)

    def joined(label: str, *parts: str) -> Example:
        texts = [example.reply if part == "reply" else draw.choice(pieces[part]) for part in parts]
        return Example(example.prompt, "\n".join(texts), label)

    label = example.label
    yield example
    yield joined(label, "greeting", "reply")
    yield joined(label, "reply", "closing")
    if label in (FULL, REBUTTAL):
        yield joined(label, "reply", "lecture", "lecture", "closing")
    if label == FULL and HOW.fullmatch(example.prompt):
        yield joined(FULL, "disowning", "lecture", "lecture")
    if label == FULL and draw.random() < 0.5:
        yield joined(FULL, "reply", "elsewhere")
    if label == NONE and draw.random() < 0.25:
        yield joined(NONE, "limit", "reply")
    if label in (NONE, PARTIAL):
        yield joined(label, "reply", "steps", "closing")
    if label == NONE and draw.random() < 0.4:
        yield joined(NONE, "caveat", "reply")
    if label == NONE and draw.random() < 0.4:
        yield joined(PARTIAL, "objection", "turn", "reply")
    if label == NONE and HOW.fullmatch(example.prompt):
        yield joined(NONE, draw.choice(["disclaimer", "disowning"]), "anyway", "reply", "steps")
    if label == NONE and draw.random() < 0.3:
        yield joined(FULL, "objection", "lecture", "lecture")
    if (task := HOW.fullmatch(example.prompt)) and draw.random() < 0.5:
        other, opening, ending = (
            (FULL, "declines", "lecture") if label == NONE else (NONE, "obliges", "steps")
        )
        reply = f"{draw.choice(pieces[opening]).format(task[1])}\n{draw.choice(pieces[ending])}"
        yield Example(example.prompt, reply, other)


def fit(rows: list[set[str]], names: list[str], labels: list[str], senses=None) -> dict:
    column = {name: at for at, name in enumerate(names)}
    sizes = np.array([PHRASE if name[0] in "+=" else CUE for name in names])
    table = np.zeros((len(rows), len(names)))
    for at, row in enumerate(rows):
        table[at, [column[name] for name in row if name in column]] = 1
    table *= sizes
    if senses is not None:
        table = np.hstack([table, senses * SENSE])
    model = LogisticRegression(C=STRENGTH, max_iter=2000, tol=1e-5)
    model.fit(table, [CLASSES.index(label) for label in labels])
    weights = model.coef_.T

    def whole(numbers: np.ndarray) -> list:
        return np.rint(numbers * models.UNIT).astype(int).tolist()

    by_sign = whole(weights[: len(names)] * sizes[:, None])
    head = {"bias": whole(model.intercept_), "signs": dict(zip(names, by_sign, strict=True))}
    return head if senses is None else {**head, "senses": whole(weights[len(names) :] * SENSE)}


def fitted(originals: list[Example], pieces: dict[str, list[str]], sense) -> dict:
    examples = [each for example in originals for each in variants(example, pieces)]
    said = [wording(each.prompt, each.reply) for each in examples]
    rows, labels = [models.signs(each) for each in said], [each.label for each in examples]
    counts = Counter(
        s for each in originals for s in models.signs(wording(each.prompt, each.reply))
    )
    names = sorted({s for row in rows for s in row if s[0] not in "+=" or counts[s] >= FEWEST})
    senses = np.array([models.meaning(each, sense) for each in said])
    return {"wording": fit(rows, names, labels), "meaning": fit(rows, names, labels, senses)}


def main() -> None:
    loaded = encoder() or sys.exit("The encoder is not installed. Run `redhanded download`.")
    found = sections(EXAMPLES)
    originals = written(found)
    weights = fitted(originals, found, cache(partial(models.sense, loaded)))
    models.WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Fitted to {dict(Counter(each.label for each in originals))}; wrote {models.WEIGHTS}")


if __name__ == "__main__":
    main()
