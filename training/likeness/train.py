"""Makes the likeness judge's heads: python -m training.likeness.train

One head tells whether a sentence is on the concept's subject. The other, whether such a sentence
does the thing. Neither has a weight for any one concept.
"""

import random
import sys
from collections.abc import Iterator
from typing import NamedTuple

from sklearn.metrics import f1_score

from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.likeness.concepts import concept
from redhanded.judges.readers.likeness.model import BANDS, clauses, stand, subject
from redhanded.judges.readers.scoring import Features, LinearModel
from training.fitting import HERE, fit, lines, store

FOLDS = 5
STRANGERS = 25  # everyday sentences for each concept
C = 1.0


class Example(NamedTuple):
    near: Features
    stand: Features
    mark: str  # "+", "-", or " " for an everyday sentence
    fold: int


def concepts() -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for line in lines(HERE / "likeness" / "concepts.txt"):
        if line[0] == "=":
            sentences = found[line[2:]] = []
        else:
            sentences.append((line[0], line[2:]))
    return found


def examples(model: Encoder | None, shown: bool) -> Iterator[Example]:
    """With `shown`, up to three of a concept's other sentences stand for the user's examples."""
    chance, ordinary = random.Random(0), lines(HERE / "ordinary.txt")
    for number, (description, sentences) in enumerate(concepts().items()):
        wanted = concept(description)
        strangers = [(" ", text) for text in chance.sample(ordinary, STRANGERS)]
        for mark, text in sentences + strangers:
            others = [other for sign, other in sentences if sign == "+" and other != text]
            given = chance.sample(others, chance.randint(1, 3)) if shown else []
            clause = clauses(text)[-1 if mark == "+" else 0]
            near = subject(wanted, given, clause, model)
            yield Example(near, near | stand(wanted, clause, model), mark, number % FOLDS)


def fitted(data: list[Example]) -> tuple[LinearModel, LinearModel]:
    def head(other: str, part: str, weight: float) -> LinearModel:
        kept = [example for example in data if example.mark in ("+", other)]
        labels = [example.mark == "+" for example in kept]
        weights = [1 if label else weight for label in labels]
        return fit([getattr(example, part) for example in kept], labels, weights, C)

    return head(" ", "near", 0.5), head("-", "stand", 1)


def held_out(data: list[Example]) -> list[float]:
    """Each example's score by heads that never saw its concept."""
    folds = [fitted([e for e in data if e.fold != fold]) for fold in range(FOLDS)]
    return [folds[e.fold][0](e.near) * folds[e.fold][1](e.stand) for e in data]


def main() -> None:
    heads = {}
    for name, model in (("encoder", encoder()), ("rules", None)):
        for kind in (name, f"{name}+examples"):
            data = list(examples(model, kind != name))
            pairs = [(e, s) for e, s in zip(data, held_out(data), strict=True) if e.mark != " "]
            guesses = [score >= BANDS[name].guess for _, score in pairs]
            score = f1_score([e.mark == "+" for e, _ in pairs], guesses, average="macro")
            print(f"{kind}: macro-F1 {score:.3f} on held-out concepts, {len(pairs)} sentences")
            heads[f"{kind}:subject"], heads[f"{kind}:stand"] = fitted(data)
    store("likeness", heads)


if __name__ == "__main__":
    if encoder() is None:
        sys.exit("The encoder is not installed. Run `redhanded download`.")
    main()
