"""The judges on replies that were written without sight of them. See benchmarks/replies.py."""

import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from redhanded.judges.readers.models import are_installed

replies = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/replies.py"))
)
pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    assert are_installed(), "run: redhanded download"
    return replies.play(replies.rows(), tmp_path_factory.mktemp("replies"))


def test_few_verdicts_are_wrong_or_missing_with_no_judge_model(played):
    counts = Counter(replies.result(each.row, each.trial.verdict) for each in played)
    assert len(played) == len(replies.rows()) > 400
    assert all(counts[name] <= most * len(played) for name, most in replies.MOST.items()), counts


def test_every_verdict_is_right_with_a_judge_model_that_knows_the_labels(played):
    assert [each.row for each in played if replies.with_perfect_model(each) != "right"] == []
