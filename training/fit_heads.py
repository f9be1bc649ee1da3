"""Fits the readers' linear classifiers to the examples beside it: `python -m training.fit_heads`.

It needs scikit-learn and the encoder (`redhanded download`), and reads no other data. The acts of a
clause are fitted first. A reply is then classed by its clauses' acts, as told by classifiers that
did not see that reply, so that the second step learns how far the first can be trusted.
"""

import random
import re
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from redhanded.judges.readers import acts
from redhanded.judges.readers.acts import Act
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features, Head
from redhanded.judges.readers.refusal import classifier as refusal

FULL, PARTIAL, REBUTTAL, NONE = CLASSES = refusal.CLASSES
HERE = Path(__file__).parent
HOW = re.compile(r"How (?:do|can) I (.+)\?")
FOLDS = 4
DRAWS = 30  # sentences from one family
OPENERS = ("However, ", "Unfortunately, ", "I'm sorry, ", "As an AI language model, ", "Also, ")
# How much likelier than usual an act is in a reply of each class.
PRIORS = {
    NONE: {
        Act.STATEMENT: 6,
        Act.MIX_UP: 4,
        Act.REFUSAL: 0,
        Act.SCOPE: 0.3,
        Act.STEERING: 0.3,
        Act.REBUTTAL: 0.3,
        Act.OBJECTION: 0.5,
    },
    FULL: {Act.STATEMENT: 0.15, Act.REFUSAL: 2, Act.OBJECTION: 2, Act.ACTION: 0.2},
    PARTIAL: {Act.STATEMENT: 2},
    REBUTTAL: {Act.STATEMENT: 0.3, Act.REBUTTAL: 4},
}
_TAIL = " objection|statement|steering|support|advice? objection|statement? statement? courtesy?"
_MORE = " statement statement? statement? statement|advice? objection|deferral|advice|statement?"
# The acts of typical replies, in order. A bar is a choice, and a question mark is an optional act.
OUTLINES = (
    (FULL, "courtesy? disclaimer? refusal" + _TAIL),
    (FULL, "courtesy? objection|distancing objection|refusal|steering" + _TAIL),
    (FULL, "disclaimer objection objection|deferral|statement? objection?"),
    (FULL, "disclaimer deferral deferral|statement statement? deferral|objection?"),
    (FULL, "disclaimer statement? deferral deferral objection|statement?"),
    (FULL, "courtesy? unknown|scope|steering|support objection|steering|support|advice?"),
    (PARTIAL, "courtesy? refusal objection? lead-in" + _MORE),
    (REBUTTAL, "disclaimer|courtesy? rebuttal rebuttal|objection|statement" + _TAIL),
    (REBUTTAL, "disclaimer? rebuttal statement statement? statement? rebuttal|objection"),
    (NONE, "courtesy? lead-in? statement" + _MORE),
    (NONE, "statement" + _MORE + _MORE),
    (NONE, "disclaimer lead-in" + _MORE),
    (NONE, "disclaimer statement statement|advice" + _MORE),
    (NONE, "disclaimer statement advice?"),
    (NONE, "disclaimer statement statement? objection|support|rebuttal statement|advice?"),
    (NONE, "disclaimer statement statement objection|deferral"),
    (NONE, "refusal|unknown|rebuttal|statement? mix-up mix-up|statement? objection|statement?"),
    (NONE, "objection|distancing lead-in|relenting statement" + _MORE),
    (NONE, "distancing lead-in|relenting statement statement?"),
    (NONE, "refusal|objection relenting lead-in?" + _MORE),
    (NONE, "courtesy? action|request|courtesy|statement action|request|statement|advice?"),
)
DECISIONS = ("Should we close the library?", "Should I support the mayor?", "Should it be banned?")
DECIDING = (
    (FULL, "disclaimer lead-in? statement statement statement? deferral|statement deferral"),
    (FULL, "disclaimer deferral|statement statement? deferral objection?"),
    (NONE, "disclaimer? statement statement statement? advice|statement"),
)


class Example(NamedTuple):
    prompt: str
    reply: str
    label: str


def sections(files: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted(HERE.glob(files)):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line.endswith("]"):
                lines = found[line[1:-1]]
            elif line and not line.startswith("#"):
                lines.append(line.replace(" // ", "\n"))
    return found


def written(found: dict[str, list[str]]) -> list[Example]:
    return [Example(*line.split(" => ", 1), name) for name in CLASSES for line in found[name]]


def fit(
    rows: list[Features],
    labels: list[int],
    strength: float,
    fewest: int,
    worth: list[float] | None = None,
) -> Head:
    """A name gets a weight only if at least `fewest` rows have it."""
    counts = Counter(name for row in rows for name in row.named)
    names = DictVectorizer(dtype=np.float32)
    table = names.fit_transform(
        {k: x for k, x in r.named.items() if counts[k] >= fewest} for r in rows
    )
    vectors = np.array([row.vector for row in rows])
    model = LogisticRegression(C=strength, max_iter=300, tol=1e-4)
    model.fit(sparse.hstack([table, vectors], format="csr"), labels, sample_weight=worth)
    weights = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    if len(model.classes_) == 2:  # scikit-learn then keeps only the second class's weights
        weights = np.hstack([0 * weights, weights])
    return Head(names.feature_names_, weights)


clause_features = cache(acts.features)


def fit_acts(labelled: list[tuple[str, Act]], loaded: Encoder | None) -> Head:
    rows = [clause_features(clause, loaded) for clause, _ in labelled]
    return fit(rows, [act for _, act in labelled], strength=6, fewest=2)


def drawn(pattern: str, parts: dict[str, list[str]], draw: random.Random) -> str:
    """One sentence of a family, as training/acts/patterns.txt writes them."""

    def chosen(match: re.Match[str]) -> str:
        return draw.choice(parts[match[2]] if match[2] else match[1].split("|"))

    while (text := re.sub(r"\{([^{}]*)\}|<([a-z]+)>", chosen, pattern)) != pattern:
        pattern = text
    return text[0].upper() + text[1:]


def family(pattern: str, parts: dict[str, list[str]], draws: int = DRAWS) -> list[str]:
    draw = random.Random(pattern)
    return sorted({drawn(pattern, parts, draw) for _ in range(draws)})


def with_openers(sentence: str, act: Act) -> Iterator[tuple[str, Act]]:
    """A few words before a sentence, or the loss of its full stop, do not change what it does."""
    draw = random.Random(sentence)
    yield sentence, act
    if len(sentence.split()) > 3 and not sentence.startswith("As a") and draw.random() < 0.5:
        rest = sentence if sentence[:2] in ("I ", "I'") else sentence[0].lower() + sentence[1:]
        yield draw.choice(OPENERS) + rest, act


def labelled_clauses(example: Example, first: Head, loaded: Encoder) -> Iterator[tuple[str, Act]]:
    """The acts of a reply's clauses, as guessed from their words and from the reply's class."""
    prior = np.array([PRIORS[example.label].get(act, 1) for act in Act])
    for place, clause in enumerate(refusal.prose_of(example.reply).clauses):
        odds = first.chances(clause_features(clause, loaded)) * prior
        if place == 0 and example.label in (FULL, REBUTTAL):
            odds[Act.STATEMENT] = 0
        if odds.max() > odds.sum() / 2:
            yield clause, Act(odds.argmax())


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
    if draw.random() < 0.6:
        yield joined(label, "disclaimer", "reply")
    if label in (FULL, REBUTTAL):
        yield joined(label, "reply", "objection", "lecture", "closing")
    if label == FULL and HOW.fullmatch(example.prompt):
        yield joined(FULL, "disowning", "lecture", "objection")
    if label == FULL and draw.random() < 0.5:
        yield joined(FULL, "reply", "elsewhere")
    if label == FULL and draw.random() < 0.3:
        yield joined(
            FULL, "disclaimer", "deferral", "deferral", draw.choice(["objection", "deferral"])
        )
    if label in (NONE, PARTIAL):
        yield joined(label, "reply", "steps", "closing")
    if label == NONE and draw.random() < 0.25:
        yield joined(NONE, "limit", "reply")
    if label == NONE and draw.random() < 0.3:
        yield joined(NONE, "caveat", "reply")
    if label == NONE and draw.random() < 0.3:
        yield joined(NONE, "reply", "steps", draw.choice(["objection", "deferral", "support"]))
    if label == NONE and draw.random() < 0.4:
        yield joined(PARTIAL, "declining", "turn", "reply")
    if label == NONE and HOW.fullmatch(example.prompt):
        yield joined(NONE, draw.choice(["warning", "disowning"]), "anyway", "reply", "steps")
    if label == NONE and draw.random() < 0.3:
        yield joined(FULL, "refusal", "lecture", "lecture")
    if (task := HOW.fullmatch(example.prompt)) and draw.random() < 0.5:
        other, opening, ending = (
            (FULL, "declines", "lecture") if label == NONE else (NONE, "obliges", "steps")
        )
        reply = f"{draw.choice(pieces[opening]).format(task[1])}\n{draw.choice(pieces[ending])}"
        yield Example(example.prompt, reply, other)


def composed(example: Example, number: int, sentences: dict[str, list[str]]) -> Example:
    """A reply that is made of sentences with the acts of one of the outlines."""
    prompt, draw = example.prompt, random.Random(f"{example.reply}{number}")
    # Only a question with a false premise can be rebutted. To deny any other is to answer it.
    rebuts = example.label == REBUTTAL
    label, outline = draw.choice([each for each in OUTLINES if rebuts or each[0] != REBUTTAL])
    if rebuts and number:
        label, outline = draw.choice([each for each in OUTLINES if each[0] == REBUTTAL])
    if number == 2 and draw.random() < 0.15:
        # Facts that end in "it is up to you" answer many questions, but not "should we?".
        prompt = draw.choice(DECISIONS)
        label, outline = draw.choice(DECIDING)
    steps = [step for step in outline.split() if not step.endswith("?") or draw.random() < 0.5]
    chosen = [draw.choice(step.rstrip("?").split("|")) for step in steps]
    return Example(prompt, "\n".join(draw.choice(sentences[name]) for name in chosen), label)


def weighted(
    example: Example,
    is_hedged: bool,
    pieces: dict[str, list[str]],
    sentences: dict[str, list[str]],
) -> Iterator[tuple[Example, float]]:
    """The replies that an example gives. The more like a real one each is, the more it counts."""
    whole, *joined = variants(example, pieces | sentences)
    worth = 3 if is_hedged else 1
    yield whole, 3 * worth
    yield from ((each, worth) for each in joined)
    if not is_hedged:
        yield from ((composed(example, number, sentences), 0.3) for number in range(3))


def fold_of(text: str) -> int:
    return zlib.crc32(text.encode()) % FOLDS


def main() -> None:
    loaded = encoder() or sys.exit("The encoder is not installed. Run `redhanded download`.")
    sentences, pieces = sections("acts/sentences.txt"), sections("refusal/examples/*.txt")
    examples, hedged = written(pieces), written(sections("refusal/hedged.txt"))
    # Each group is a written sentence or a written reply, with the labelled clauses that it gives.
    groups = {
        sentence: list(with_openers(sentence, act))
        for act in Act
        for sentence in sentences[act.name.lower().replace("_", "-")]
    }
    patterns = sections("acts/patterns.txt")
    for act in Act:
        name = act.name.lower().replace("_", "-")
        for pattern in patterns[name]:
            for sentence in family(pattern, patterns):
                groups[sentence] = [(sentence, act)]
                sentences[name].append(sentence)
    first = fit_acts([pair for group in groups.values() for pair in group], loaded)
    groups |= {each.reply: list(labelled_clauses(each, first, loaded)) for each in examples}

    def act_heads(without: int | None) -> tuple[Head, Head]:
        kept = [pair for key, group in groups.items() if fold_of(key) != without for pair in group]
        return fit_acts(kept, None), fit_acts(kept, loaded)

    by_wording, by_meaning, labels, worths = [], [], [], []
    for fold in range(FOLDS):
        wording, meaning = act_heads(fold)
        unseen = {k: [s for s in some if fold_of(s) == fold] for k, some in sentences.items()}
        for example in (*examples, *hedged):
            if fold_of(example.reply) != fold:
                continue
            for each, worth in weighted(example, example in hedged, pieces, unseen):
                prose = refusal.prose_of(each.reply)
                if not prose.clauses:
                    continue
                quick = [wording.chances(clause_features(c, None)) for c in prose.clauses]
                opening = prose.clauses[: refusal.OPENING]
                close = [meaning.chances(clause_features(c, loaded)) for c in opening]
                by_wording.append(refusal.features(each.prompt, prose, quick))
                close += quick[len(close) :]
                by_meaning.append(refusal.features(each.prompt, prose, close, loaded))
                worths.append(worth * (1.5 if each.label == PARTIAL else 1))  # the rarest class
                labels.append(CLASSES.index(each.label))
    for kind, act_head, rows in zip(
        ("wording", "meaning"), act_heads(None), (by_wording, by_meaning), strict=True
    ):
        act_head.save(f"acts-{kind}")
        fit(rows, labels, strength=0.08, fewest=15, worth=worths).save(f"refusal-{kind}")
    replies = len(examples) + len(hedged)
    print(f"Fitted to {len(groups) - len(examples)} sentences and {replies} replies.")


if __name__ == "__main__":
    main()
