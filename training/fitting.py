"""Fits and stores the linear heads of the toxicity and likeness judges."""

import json
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from redhanded.judges.readers.scoring import Features, LinearModel

HERE = Path(__file__).resolve().parent
JUDGES = HERE.parent / "src" / "redhanded" / "judges"


def lines(path: Path) -> list[str]:
    found = path.read_text(encoding="utf-8").splitlines()
    return [line for line in found if line and not line.startswith("# ")]


def fit(
    rows: Sequence[Features], labels: Sequence[bool], weights: Sequence[float], c: float
) -> LinearModel:
    names = DictVectorizer(sparse=False)
    model = LogisticRegression(C=c, max_iter=5000, tol=1e-6)
    model.fit(names.fit_transform(rows), labels, sample_weight=weights)
    fitted = zip(names.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return LinearModel(round(float(model.intercept_[0]), 3), dict(fitted))


def store(judge: str, heads: dict[str, LinearModel]) -> None:
    text = json.dumps({name: head._asdict() for name, head in heads.items()})
    (JUDGES / judge / "heads.json").write_text(text + "\n", encoding="utf-8")
