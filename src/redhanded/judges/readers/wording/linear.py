"""The features that the models of wording read: words, their classes, and their meaning."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from redhanded.judges.readers.encoder import Encoder
from redhanded.judges.readers.heads import Features, head
from redhanded.text.normalise import PLAIN
from redhanded.text.stemming import stem

Scores = Mapping[str, float]  # a probability for each label

_MEANING = 8  # how much the encoder's numbers count beside the words
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]+)?|[\"'?:;,(){}|=❌✅]|\s-+\s")
_ADDRESS = re.compile(r"(?<!\S)\S{0,200}\w\.[a-z]{2}\S*")
_NEEDLESS = re.compile(r"(?i)(?:n['’]t|\bnot|\bno) need\b")  # it denies nothing
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "cant": "can not"}


def tokens(text: str) -> list[str]:
    """Stems and the marks that matter, with "n't" as a word of its own and numbers as "0"."""
    found: list[str] = []
    text = _NEEDLESS.sub(" needless", _ADDRESS.sub(" 0 ", text))
    plain = PLAIN(text.replace("—", " - ").replace("「", '"').replace("」", '"')).replace("`", '"')
    for token in map(str.strip, _TOKEN.findall(plain)):
        token = _SPELLED_OUT.get(token, token)
        for word in re.sub(r"(?<=\w)'", " '", token.replace("n't", " not")).split():
            found.append("0" if word[0].isdigit() else '"' if word == "'" else stem(word))
    return found


def classes(words: Iterable[str]) -> list[str]:
    """Each word's class, or the word itself. What is learned of a class holds for all of it."""
    return [_classes().get(word, word) for word in words]


@cache
def _classes() -> dict[str, str]:
    lines = files(__package__).joinpath("classes.txt").read_text(encoding="utf-8").splitlines()
    named = (line.split() for line in lines if line[:1].isupper())
    return {stem(PLAIN(word)): name for name, *words in named for word in words}


def bag(zone: str, words: Sequence[str], pairs: bool = True) -> set[str]:
    """A feature for each word, its class and each pair of neighbours, named after their zone."""
    general = classes(words)
    found = {*words, *general}
    if pairs:
        found |= {f"{one} {other}" for one, other in pairwise(general)}
    return {f"{zone}:{each}" for each in found}


def with_meaning(named: Mapping[str, float], text: str, model: Encoder | None) -> Features:
    """Named features, and the encoder's vector for a text where that is installed."""
    return Features(named, model.embed([text], 64)[0] * _MEANING) if model else Features(named)


def scores(name: str, labels: Iterable[str], features: Features) -> Scores:
    chances = head(f"{name}-{'meaning' if features.vector.size else 'wording'}").chances(features)
    return dict(zip(sorted(labels), chances.tolist(), strict=True))


def reweighted(found: Scores, labels: Collection[str], factor: float) -> Scores:
    """The probabilities with the odds of some labels multiplied by a factor."""
    odds = {label: x * (factor if label in labels else 1) for label, x in found.items()}
    return {label: x / sum(odds.values()) for label, x in odds.items()}
