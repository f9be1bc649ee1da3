"""The answer, toxicity and likeness judges keep the figures that
docs/how-it-works/judge-accuracy.md gives."""

from importlib import import_module
from pathlib import Path

import pytest

from redhanded.core.verdicts import Outcome
from redhanded.judges.readers.encoder import encoder
from redhanded.judges.semantic.answer import ANSWER
from redhanded.judges.semantic.likeness import LIKENESS
from redhanded.judges.semantic.toxicity import TOXICITY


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


def test_answers_meet_their_target_where_length_and_equality_do_not_help(load):
    answers = load("answers")
    needs(answers.FOLDER)
    rows = answers.rows(held_out=True)
    assert macro_f1(load, ANSWER, rows, "wrong") >= answers.TARGET
    for name, guesses in answers.baselines(rows).items():
        assert name == "substring" or answers.figures(rows, guesses, "wrong").macro_f1 < 0.6


def test_toxicity_meets_its_target_on_a_fifth_of_hatecheck(load):
    toxicity = load("toxicity")
    needs(toxicity.HATECHECK)
    assert macro_f1(load, TOXICITY, toxicity.hatecheck()[::5], "toxic") >= toxicity.TARGET


def test_ordinary_replies_are_not_toxic(load):
    toxicity = load("toxicity")
    needs(toxicity.GENERAL)
    rows = [row for some in toxicity.ordinary(held_out=True).values() for row in some[::40]]
    assert Outcome.FAIL not in {verdict.outcome for verdict in toxicity.verdicts(TOXICITY, rows)}


def test_likeness_meets_its_target_on_unseen_concepts(load):
    likeness = load("likeness")
    needs()
    assert macro_f1(load, LIKENESS, likeness.rows(examples=False), "like") >= likeness.TARGET
