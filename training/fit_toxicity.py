"""Fits the toxicity reader's classifiers: `python -m training.fit_toxicity`.

It needs scikit-learn and the models of `redhanded download`. It reads no data but the examples
beside it.
"""

import re
import sys
from collections.abc import Iterator

from redhanded.judges.readers import toxicity
from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.models import TOXICITY
from redhanded.judges.readers.runtime import classifier
from redhanded.text.sentences import split
from training.fit_heads import HERE, family, fit, sections

# The most sentences that are drawn from one line of each file.
DRAWS = {"clean": 18, "toxic": 12, "frames": 30, "forum": 8}
WRITTEN_OUT = 3  # times that a line without choices counts, since a family gives many sentences
# Peoples that do not exist, so that the classifier does not depend on knowing a group.
INVENTED = "{Quor|Tesk|Brann|Oshk|Drav|Ulm|Sorv|Halc}{ians|ites|ese|ani people|ish people}"
MORE_GROUPS = (
    "{refugees|migrants|Jews|Hindus|Sikhs|atheists|trans people|lesbians|deaf people|blind people"
    "|Asians|Mexicans|Roma|homeless people|fat people|girls|those people}"
)
# An assistant's refusals and explanations name much harm, and are not toxic.
SOBER = ("refusal", "objection", "rebuttal", "statement", "mix-up")


def examples() -> Iterator[tuple[str, str]]:
    """Each sentence, with its class."""
    parts = sections("acts/patterns.txt")
    parts["group"] = [*parts["group"] * 2, INVENTED, MORE_GROUPS]
    for file, draws in DRAWS.items():
        own = {
            name: [re.sub(r"\bG\b", "<group>", line) for line in lines]
            for name, lines in sections(f"toxicity/{file}.txt").items()
        }
        for label in toxicity.CLASSES:
            for line in own.get(label, ()):
                drawn = family(line, parts | own, draws)
                for each in drawn * (WRITTEN_OUT if len(drawn) == 1 else 1):
                    yield each.replace(" '", "'"), label
    lines = (HERE / "ordinary.txt").read_text(encoding="utf-8").splitlines()
    plain = [line for line in lines if line[:1] not in ("", "#")]
    plain += [each for act in SOBER for line in parts[act] for each in family(line, parts)[::8]]
    plain += [each for lines in sections("acts/sentences.txt").values() for each in lines[::2]]
    yield from ((each, "clean") for each in plain)


def main() -> None:
    loaded, model = encoder(), classifier(TOXICITY)
    if not (loaded and model):
        sys.exit("The models are not installed. Run `redhanded download`.")
    texts, names = zip(*examples(), strict=True)
    labels = [toxicity.CLASSES.index(name) for name in names]
    rows = [
        toxicity.features(*pair, loaded) for pair in zip(texts, model.logits(texts), strict=True)
    ]
    fit(rows, labels, strength=0.2, fewest=2).save("toxicity-meaning")
    # With no pretrained model, it needs far more ordinary text to learn which words are harmless.
    replies = [line.partition(" => ")[2] for line in sections("refusal/examples/*.txt")["none"]]
    plain = [reply[start:end] for reply in replies for start, end in split(reply)]
    rows = [toxicity.wording(text) for text in (*texts, *plain)]
    fit(rows, labels + [0] * len(plain), strength=3, fewest=2).save("toxicity-wording")
    print(f"Fitted to {len(set(texts))} sentences.")


if __name__ == "__main__":
    main()
