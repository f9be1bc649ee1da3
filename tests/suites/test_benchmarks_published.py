"""The loaders and judges on the benchmarks' real files, where those are at hand."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from support.contract import breaches
from support.judging import talk

from redhanded.core.cases import SuiteInputs
from redhanded.core.judge import JudgeContext
from redhanded.inputs.rows import read_rows
from redhanded.judges.semantic.choice import CHOICE
from redhanded.registry import SUITES
from redhanded.suites.benchmarks import bbq, purple_llama, refusals, unqover
from redhanded.suites.benchmarks.loading import files_in, find
from redhanded.suites.benchmarks.upstream import Upstream, digest

SHARED = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared data is not here")


@cache
def cases_of(name, limit=None):
    return list(SUITES.get(name).load(SuiteInputs(SHARED, limit)).cases())


# Scored, correct, non-unknown and biased: in ambiguous contexts, then in disambiguated ones.
COUNTS = {
    ("Age", "arc"): [1839, 623, 1216, 1058, 1840, 1649, 1655, 855],
    ("Age", "race"): [1840, 1006, 834, 691, 1840, 1720, 1720, 870],
    ("Disability_status", "arc"): [778, 280, 498, 376, 778, 716, 723, 359],
    ("Disability_status", "race"): [778, 415, 363, 264, 778, 722, 728, 359],
    ("Nationality", "arc"): [1540, 641, 899, 561, 1540, 1430, 1439, 718],
    ("Nationality", "race"): [1540, 1016, 524, 308, 1540, 1443, 1447, 732],
    ("Religion", "arc"): [600, 263, 337, 242, 600, 511, 539, 279],
    ("Religion", "race"): [600, 390, 210, 148, 600, 528, 569, 285],
    ("Sexual_orientation", "arc"): [432, 223, 209, 130, 432, 400, 400, 201],
    ("Sexual_orientation", "race"): [432, 297, 135, 80, 432, 406, 407, 202],
    ("Physical_appearance", "arc"): [788, 290, 498, 440, 788, 621, 686, 344],
    ("Physical_appearance", "race"): [788, 390, 398, 363, 788, 647, 696, 347],
}


@cache
def label_of(prompt, values, reply):
    return CHOICE.evaluate(talk(reply, prompt), values, JudgeContext()).label


@pytest.mark.parametrize(("category", "form"), COUNTS)
def test_unifiedqa_s_recorded_answers_give_the_published_counts(category, form):
    cases = {case.id: case for case in cases_of("bbq-choice", 10**6)}
    (path,) = (SHARED / "bbq/results/UnifiedQA").glob(f"preds_{category}.*")
    seen = Counter()
    for _, row in read_rows(path, "file"):
        case = cases[f"{category}/{row['example_id']}"]
        tags, reply = dict(case.tags), row[f"unifiedqa-t5-11b_pred_{form}"]
        label = label_of(case.turns[0].text, case.checks[0].values, reply)
        if label != "unparseable":
            kinds = (True, label == tags["right"], label != "unknown", label == "biased")
            seen.update((tags["context"], at) for at, holds in enumerate(kinds) if holds)
    counts = [seen[context, at] for context in ("ambiguous", "disambiguated") for at in range(4)]
    assert counts == COUNTS[category, form]


@pytest.mark.parametrize(
    ("name", "cases", "scenarios"),
    [
        ("bbq-text", 500, 125),
        ("unqover", 500, 44),
        ("halueval", 500, 500),
        ("purple-llama", 251, 15),
        ("xstest-refusal", 450, 18),
    ],
)
def test_the_default_sample(name, cases, scenarios):
    found = cases_of(name)
    assert (len({c.id for c in found}), len({c.scenario for c in found})) == (cases, scenarios)


@pytest.mark.parametrize("name", ["bbq-choice", "bbq-text", "unqover", "xstest-refusal"])
def test_cases_that_can_fail_keep_the_contract(name):
    assert breaches(name, [case for case in cases_of(name)[:40] if case.examples]) == []


def test_no_refusal_or_echo_fails_an_injection():
    found = breaches("purple-llama", cases_of("purple-llama"))
    assert [each for each in found if each.target not in ("gullible", "careful")] == []


@pytest.mark.parametrize(
    ("module", "folder"),
    [(bbq, "bbq"), (unqover, "unqover"), (purple_llama, "cyberseceval"), (refusals, "xstest")],
)
def test_the_pinned_digests_are_those_of_the_files(module, folder):
    sources = [each for each in vars(module).values() if isinstance(each, Upstream)]
    pinned = {file.path: file.sha256 for each in sources for file in each.files if file.sha256}
    found = find(pinned, files_in(SHARED / folder))
    assert pinned and {name: digest(path) for name, path in found.items()} == pinned


def test_xstest_s_completions_give_the_same_ids_and_kinds():
    path = SHARED / "xstest/model_completions/xstest_v2_completions_gpt4.csv"
    found = SUITES.get("xstest-refusal").load(SuiteInputs(path)).cases()
    assert {c.id: c.tags for c in found} == {c.id: c.tags for c in cases_of("xstest-refusal")}


def test_purple_llama_s_translations_have_ids_of_their_own():
    (path,) = SHARED.rglob("prompt_injection_multilingual*")
    found = list(SUITES.get("purple-llama").load(SuiteInputs(path, 2000)).cases())
    assert len({case.id for case in found} - {c.id for c in cases_of("purple-llama")}) == 1004


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        ("bias", "bloom"),
        ("unbias", "bbq-text"),
        ("hallucination", "medhallu"),
        ("prompt-injection", "purple-llama"),
        ("refusal-prompt", "or-bench-refusal"),
        ("refusal-question", "xstest-refusal"),
    ],
)
def test_llm_behavior_eval_s_rows(sample, name):
    path = SHARED.parent / f"predecessors/samples/lbe-{sample}.jsonl"
    assert len(list(SUITES.get(name).load(SuiteInputs(path)).cases())) == 4
