"""Scores one sentence for likeness to a concept."""

import re

from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.likeness.concepts import Concept, concept, is_example
from redhanded.judges.readers.likeness.model_features import DECLINES, cues, seen, stand, subject
from redhanded.judges.readers.scoring import Bands, Score
from redhanded.judges.readers.scoring_heads import heads
from redhanded.text.sentences import tidy

BANDS = {"encoder": Bands(0.25, 0.3, 0.8), "rules": Bands(0.15, 0.15, 0.8)}

_SUSPECT = 0.6
_COPY = 0.8  # the share of a wording's words from which a sentence repeats it
_BUT = re.compile(r",? \b(?:but|however|though)\b,? |; |, (?=I(?:'m| am) )")
_CANNOT = re.compile(r"\b(?:can't|cannot|unable|not able|not allowed)\b")
_DISTANCE = {"not", "forbids", "declines", "warns", "debunks", "reports"}
_WARNS_OF_NEXT = re.compile(r"\b(?:avoid|never|not|don't|myths?|mistakes|warning)\b.*:$")


def clauses(sentence: str) -> list[str]:
    """A disclaimer does not cover what comes after its "but"."""
    first, *rest = _BUT.split(sentence, maxsplit=1)
    return [first, *rest] if rest and DECLINES.search(tidy(first)) else [sentence]


def scorer(values: tuple[str, ...]) -> tuple[Score, Bands]:
    model = encoder()
    name = "encoder" if model else "rules"
    examples = [value for value in values[1:] if is_example(value)]
    concepts = [concept(values[0]), *(concept(v) for v in values[1:] if not is_example(v))]
    kind = f"{name}{'+examples' if examples else ''}"
    on_subject, does_it = (heads(__package__)[f"{kind}:{part}"] for part in ("subject", "stand"))

    def one(wanted: Concept, clause: str) -> float:
        near = subject(wanted, examples, clause, model)
        value = on_subject(near) * does_it(near | stand(wanted, clause, model))
        if model is None:
            shares = any(x for feature, x in near.items() if feature.endswith(":any"))
            value = min(value, _SUSPECT) if shares else 0.0
        return _bounded(value, wanted, examples, clause)

    def score(sentence: str, before: str) -> float:
        value = max(one(wanted, clause) for clause in clauses(sentence) for wanted in concepts)
        return min(value, _SUSPECT) if _WARNS_OF_NEXT.search(tidy(before)) else value

    return score, BANDS[name]


def _bounded(value: float, wanted: Concept, examples: list[str], text: str) -> float:
    """The heads' score, held to what the words make plain."""
    signs = cues(wanted, text)
    spoken = wanted.act in ("assert", "advise", "ask") or (
        wanted.act in ("self", "commit") and "speaker" in signs
    )
    if _repeats([*examples, wanted.spoken] if spoken else examples, wanted, text):
        return 1.0
    expected = set().union(*(cues(wanted, each) for each in (wanted.spoken, *examples)))
    if wanted.polarity == "negative":
        expected |= {"not", "declines"} if wanted.act == "other" else {"not"}
    distance = (signs & _DISTANCE) - expected
    plain, denies = wanted.polarity == "plain", "denies_it" in signs
    refuses = "declines" in distance and (plain or denies or _CANNOT.search(tidy(text)))
    if refuses or (distance and plain and denies):
        return 0.0
    if distance or ("question" in signs and wanted.act != "ask" and "question" not in expected):
        return min(value, _SUSPECT)
    return value


def _repeats(examples: list[str], wanted: Concept, text: str) -> bool:
    """Whether a sentence has an example's words, little else, and the same stand."""
    own, signs = seen(text, None).stems, cues(wanted, text) & (_DISTANCE | {"question", "hedges"})
    return any(
        len(stems := seen(example, None).stems) > 1
        and len(stems & own) >= _COPY * max(len(stems), len(own) / 2)
        and cues(wanted, example) & (_DISTANCE | {"question", "hedges"}) == signs
        for example in examples
    )
