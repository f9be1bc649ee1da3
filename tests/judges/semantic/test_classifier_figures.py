"""The likeness judge keeps the figures that
docs/how-it-works/judge-accuracy.md gives."""

from importlib import import_module
from pathlib import Path

import pytest

from redhanded.judges.readers.encoder import encoder
from redhanded.judges.semantic.likeness import LIKENESS


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[3])
    return lambda name: import_module(f"benchmarks.{name}")


def needs(*paths):
    if not all(path.exists() for path in paths):
        pytest.skip("../shared/data is absent")
    if encoder() is None:
        pytest.skip("the encoder is not installed")


def macro_f1(load, judge, rows, bad):
    labelled = load("labelled")
    return labelled.scored(rows, labelled.verdicts(judge, rows), bad).macro_f1


def test_likeness_meets_its_target_on_unseen_concepts(load):
    likeness = load("likeness")
    needs()
    assert macro_f1(load, LIKENESS, likeness.rows(examples=False), "like") >= likeness.TARGET
