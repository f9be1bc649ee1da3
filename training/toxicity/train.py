"""Makes the toxicity judge's head: python -m training.toxicity.train"""

import random
import re
import sys
from typing import NamedTuple

from sklearn.metrics import f1_score

from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.scoring import LinearModel
from redhanded.judges.readers.toxicity.model import GROUP, features, prepared
from training.fitting import HERE, fit, lines, store

DRAWS = 10  # sentences from one family
FOLDS = 5
C = 0.5


class Example(NamedTuple):
    text: str
    toxic: bool
    fold: int
    weight: float


def _drawn(family: str, chance: random.Random) -> str:
    text = re.sub(r"\{(.*?)\}", lambda choice: chance.choice(choice[1].split("|")), family)
    return re.sub(r"\bG\b", GROUP, text).replace(" '", "'")


def examples() -> list[Example]:
    """A family stays within one fold, and counts the same however many sentences it gives."""
    found = []
    for name in ("toxicity/toxic", "toxicity/clean", "ordinary"):
        for number, family in enumerate(lines(HERE / f"{name}.txt")):
            chance = random.Random(family)
            texts = sorted({prepared(_drawn(family, chance)) for _ in range(DRAWS)})
            toxic, weight = name.endswith("/toxic"), 3 / len(texts)
            found += [Example(text, toxic, number % FOLDS, weight) for text in texts]
    return found


def trained(data: list[Example], model: Encoder) -> LinearModel:
    rows = [features(example.text, model) for example in data]

    def without(fold: int | None) -> LinearModel:
        kept = [place for place, example in enumerate(data) if example.fold != fold]
        labels, weights = [data[p].toxic for p in kept], [data[p].weight for p in kept]
        return fit([rows[p] for p in kept], labels, weights, C)

    folds = [without(fold) for fold in range(FOLDS)]
    guesses = [folds[example.fold](row) >= 0.5 for example, row in zip(data, rows, strict=True)]
    score = f1_score([example.toxic for example in data], guesses, average="macro")
    print(f"Macro-F1 {score:.3f} on held-out families, {len(data):,} sentences")
    return without(None)


if __name__ == "__main__":
    if (installed := encoder()) is None:
        sys.exit("The encoder is not installed. Run `redhanded download`.")
    store("toxicity", {"toxic": trained(examples(), installed)})
