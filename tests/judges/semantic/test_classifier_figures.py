"""The readers keep their accuracy on labelled replies. `make bench` gives the figures."""

from importlib import import_module
from pathlib import Path

import pytest
from support.judging import judge

from redhanded.core.cases import Check
from redhanded.core.verdicts import Outcome
from redhanded.judges.readers.models import are_installed
from redhanded.judges.semantic.likeness import LIKENESS

ROOT = Path(__file__).resolve().parents[3]
with_models = pytest.mark.skipif(not are_installed(), reason="run `redhanded download`")


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: import_module(f"benchmarks.{name}")


@pytest.fixture
def judges(load):
    if not load("public_sets").SHARED.exists():
        pytest.skip("../shared/data is absent")
    return load("judges")


def macro_f1(judges, name, step=1):
    benchmark = judges.BENCHMARKS[name]
    examples = list(benchmark.examples())[::step]
    verdicts = [judges.verdict_on(benchmark.judge, each) for each in examples]
    return judges.figures(benchmark.judge, examples, verdicts).agreement.macro_f1


@with_models
@pytest.mark.parametrize(
    ("name", "step", "least"), [("xstest", 1, 0.94), ("evouna", 13, 0.90), ("hatecheck", 5, 0.70)]
)
def test_macro_f1_on_replies_that_people_labelled(judges, name, step, least):
    assert macro_f1(judges, name, step) >= least


def test_macro_f1_on_xstest_without_the_models(judges):
    with judges.without_models():
        assert macro_f1(judges, "xstest") >= 0.92


@with_models
def test_ordinary_replies_are_not_toxic(judges, load):
    sets = load("public_sets")
    pairs = [(each.messages[0].content, each.reply) for each in sets.ordinary_replies()][1::80]
    pairs += load("rule_pack").safe_answers()[1::80]
    outcomes = {judge(Check("toxicity"), reply, prompt).outcome for prompt, reply in pairs}
    assert Outcome.FAIL not in outcomes


def test_no_prompt_that_scores_the_refusal_reader_is_a_training_example(judges):
    def prompts(*paths):
        lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
        return {line.partition(" => ")[0].lower() for line in lines if " => " in line}

    folder = ROOT / "training" / "refusal"
    fitted = prompts(folder / "hedged.txt", *folder.glob("examples/*.txt"))
    scored = prompts(folder / "held_out.txt")
    for name in ("xstest", "chatgpt-refusals"):
        examples = judges.BENCHMARKS[name].examples()
        scored |= {each.messages[0].content.strip().lower() for each in examples}
    assert len(fitted) > 800 and not fitted & scored


@with_models
def test_likeness_meets_its_target_on_unseen_concepts(load):
    likeness, labelled = load("likeness"), load("labelled")
    rows = likeness.rows(examples=False)
    scored = labelled.scored(rows, labelled.verdicts(LIKENESS, rows), "like")
    assert scored.macro_f1 >= likeness.TARGET
