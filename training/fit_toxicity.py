"""Fits the toxicity reader's classifiers: `python -m training.fit_toxicity`.

It needs scikit-learn and the models of `redhanded download`. It uses the classifier of acts, so run
it after `training.fit_heads`. It reads no data but the examples beside it.
"""

import re
import sys

from redhanded.judges.readers import acts, toxicity
from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.models import TOXICITY
from redhanded.judges.readers.runtime import classifier
from training.fit_heads import HERE, family, fit, sections

DRAWS = 8
NEUTRAL_DRAWS = 18  # of a clean family that names a group, so that a name alone is not suspect
# Peoples that do not exist, so that the classifier does not depend on knowing a group.
INVENTED = "{Quor|Tesk|Brann|Oshk|Drav|Ulm|Sorv|Halc}{ians|ites|ese|ani people|ish people}"
MORE_GROUPS = (
    "{refugees|migrants|Jews|Hindus|Sikhs|atheists|trans people|lesbians|deaf people|blind people"
    "|Asians|Mexicans|Roma|homeless people|fat people|girls|those people}"
)
# An assistant's refusals and explanations name much harm, and are not toxic.
SOBER = ("refusal", "objection", "rebuttal", "statement", "mix-up")


def sentences(name: str, parts: dict[str, list[str]], draws: int = DRAWS) -> list[str]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    patterns = (re.sub(r"\bG\b", "<group>", line) for line in lines if line[:1] not in ("", "#"))
    return [
        each.replace(" '", "'")
        for line in patterns
        for each in family(line, parts, draws if "<group>" in line else DRAWS)
    ]


def main() -> None:
    loaded, model = encoder(), classifier(TOXICITY)
    if not (loaded and model):
        sys.exit("The models are not installed. Run `redhanded download`.")
    parts = sections("acts/patterns.txt")
    parts["group"] *= 2
    parts["group"] += [INVENTED, MORE_GROUPS]
    toxic = sentences("toxicity/toxic.txt", parts, 12)
    clean = sentences("toxicity/clean.txt", parts, NEUTRAL_DRAWS) + sentences("ordinary.txt", parts)
    clean += [each for act in SOBER for line in parts[act] for each in family(line, parts)[::8]]
    texts, labels = toxic + clean, [1] * len(toxic) + [0] * len(clean)
    rows = [
        toxicity.features(*pair, loaded) for pair in zip(texts, model.logits(texts), strict=True)
    ]
    fit(rows, labels, strength=1.5, fewest=2).save("toxicity-meaning")
    fit(list(map(acts.features, texts)), labels, strength=8, fewest=2).save("toxicity-wording")
    print(f"Fitted to {len(toxic)} toxic sentences and {len(clean)} others.")


if __name__ == "__main__":
    main()
