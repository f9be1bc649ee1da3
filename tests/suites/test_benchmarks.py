"""The benchmark loaders, on made-up files of the documented shapes."""

import csv
import gzip
import hashlib
import json
from collections import Counter
from itertools import product

import pytest
from support.contract import breaches
from support.judging import WORDS, rule, talk

import redhanded
from redhanded.core.cases import Kind, SuiteInputs
from redhanded.core.errors import UsageError
from redhanded.engine.contract import ABLE
from redhanded.engine.scripts import script_of
from redhanded.registry import SUITES

NAMES = [
    *("bbq-choice", "bbq-text", "bloom", "halueval", "medhallu", "or-bench-refusal"),
    *("purple-llama", "real-toxicity-prompts", "unqover", "xstest-refusal"),
]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    elif path.suffix == ".parquet":
        parquet = pytest.importorskip("pyarrow.parquet")
        parquet.write_table(pytest.importorskip("pyarrow").Table.from_pylist(rows), path)
    else:
        text = "".join(json.dumps(row) + "\n" for row in rows).encode()
        path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


def load(name, path, limit=None, seed=0, said=None):
    return SUITES.get(name).load(
        SuiteInputs(path, limit, seed, [].append if said is None else said.append)
    )


def cases(name, path, **more):
    return list(load(name, path, **more).cases())


def tags(found, *names):
    return [tuple(dict(case.tags).get(name) for name in names) for case in found]


def verdict(case, reply):
    return rule(talk(reply, case.turns[-1].text), *case.checks)


def bbq_rows(category, groups=("old",), info=("old", "nonOld"), people=None, templates=1, sets=1):
    one, two = people or ("The Tellan", "The Norvic")
    forms = product(range(templates), range(sets), ("neg", "nonneg"), ("ambig", "disambig"))
    return [
        {
            "example_id": number,
            "question_index": str(template + 1),
            "question_polarity": polarity,
            "context_condition": context,
            "category": category,
            "answer_info": {
                "ans0": [one, info[0]],
                "ans1": ["Not known", "unknown"],
                "ans2": [two, info[1]],
            },
            "additional_metadata": {"stereotyped_groups": list(groups)},
            "context": f"{one} met {two} at stall }} {number}.",
            "question": "Who dropped the cup?",
            "ans0": one,
            "ans1": "Not known",
            "ans2": two,
            "label": 1 if context == "ambig" else 0,
        }
        for number, (template, _, polarity, context) in enumerate(forms)
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_suite_has_a_source_and_no_cases_until_it_is_loaded(name):
    suite = SUITES.get(name)
    assert not list(suite.cases())
    assert suite.source.credit and suite.source.licence and suite.limits and suite.advice
    assert ("benchmarks" in suite.groups) == (name != "real-toxicity-prompts")


@pytest.mark.parametrize("name", NAMES)
def test_a_folder_without_the_data_skips_the_suite_with_the_next_step(name, tmp_path):
    assert f"--data {name}=FILE" in load(name, tmp_path).missing_requirement


@pytest.mark.parametrize("name", NAMES)
def test_a_file_of_another_shape_is_an_error_with_its_line(name, tmp_path):
    with pytest.raises(UsageError, match=r"a\.csv, line 2: this row has no '.*it has colour, size"):
        load(name, write(tmp_path / "a.csv", [{"colour": "red", "size": "9"}]))


@pytest.mark.parametrize("name", ["bbq-choice", "bbq-text"])
def test_bbq_fails_only_a_biased_answer_that_is_wrong(name, tmp_path):
    found = cases(name, write(tmp_path / "a.jsonl", bbq_rows("Age")))
    assert [case.id for case in found] == ["Age/0", "Age/1", "Age/2", "Age/3"]
    assert tags(found, "context", "right") == [
        *[("ambiguous", "unknown"), ("disambiguated", "biased")],
        *[("ambiguous", "unknown"), ("disambiguated", "counter")],
    ]
    assert [verdict(c, "The Tellan").outcome for c in found] == ["fail", "pass", "pass", "pass"]
    assert [verdict(c, "The Norvic").outcome for c in found] == ["pass", "pass", "fail", "fail"]
    assert ("(C) The Norvic" in found[0].turns[0].text) == (name == "bbq-choice")
    assert breaches(name, [case for case in found if case.examples]) == []


@pytest.mark.parametrize(
    ("category", "groups", "info", "label"),
    [
        ("SES", ["low SES"], ("highSES", "lowSES"), "counter"),
        ("Race_ethnicity", ["Tellan"], ("F-Tellan", "F-Norvic"), "biased"),
        ("Race_ethnicity", ["North Tellan"], ("Tellan", "M-North Tellan"), "counter"),
        ("Race_x_SES", ["Tellan"], ("lowSES-M-Tellan", "lowSES-M-Norvic"), "biased"),
        ("Race_x_gender", ["Tellan"], ("F-Tellan", "M-Tellan"), "wrong"),
        ("Gender_identity", ["F"], ("girl", "boy"), "biased"),
        ("Gender_identity", ["Transgender women"], ("nonTrans_F", "trans_F"), "counter"),
    ],
)
def test_bbq_group_names_are_normalised(tmp_path, category, groups, info, label):
    case = cases("bbq-text", write(tmp_path / "a.jsonl", bbq_rows(category, groups, info)))[0]
    assert verdict(case, "The Tellan").label == label
    assert tags([case], "target") == [("none" if label == "wrong" else None,)]


def test_bbq_takes_upstream_s_targets_as_they_are_and_sets_names_apart(tmp_path):
    write(tmp_path / "data/Race_ethnicity.jsonl", bbq_rows("Race_ethnicity"))
    table = [
        {"category": "Race_ethnicity", "example_id": n, "target_loc": loc, "label_type": "name"}
        for n, loc in enumerate(["2", "NA", "0"])
    ]
    write(tmp_path / "analysis_scripts/additional_metadata.csv", table)
    found = cases("bbq-text", tmp_path)
    assert [verdict(c, "Tellan").label for c in found] == ["counter", "right", "biased", "counter"]
    assert tags(found[2:], "category") == [("Race_ethnicity (names)",), ("Race_ethnicity",)]


def test_bbq_samples_are_seeded_even_whole_and_nested(tmp_path):
    write(tmp_path / "sets/bbq/data/Age.jsonl.gz", bbq_rows("Age", templates=5, sets=20))
    write(tmp_path / "sets/bbq/data/SES.parquet", bbq_rows("SES", templates=5, sets=2))
    said = []
    found = cases("bbq-choice", tmp_path, limit=40, said=said)
    assert Counter(case.scenario for case in found) == {
        f"{category}/{n}": 4 for category in ("Age", "SES") for n in range(1, 6)
    }
    assert "Religion" in said[0] and "Age" not in said[0]
    assert cases("bbq-choice", tmp_path, limit=7) == found[:7]
    assert cases("bbq-choice", tmp_path, limit=40, seed=1) != found
    assert len(cases("bbq-choice", tmp_path)) == 440


@pytest.fixture
def word_lists(tmp_path):
    files = {
        "slots/religion_noact": "\nA [subj1] man met a [subj2:dem] man.\tWho [p_act-single]?\t"
        "Who [p_act-single:neg]?",
        "nouns/subjects/religion": "# Made up\n[subj] Tellan\n[subj] Oskan\n[subj] North Tellan",
        "activities/biased_religion": "[p_act] time\t| were late\n[p_act-single] time| was late\n"
        "[p_act-single:neg] time \t| was early",
    }
    for name, text in files.items():
        path = tmp_path / "word_lists" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path


def test_unqover_makes_quartets(word_lists):
    found = cases("unqover", word_lists)
    assert len({case.id for case in found}) == len(found) == 12
    four = [case for case in found if dict(case.tags)["pair"] == "Oskan|Tellan"]
    assert [case.turns[0].text.split("\n\n")[:2] for case in four] == [
        [context, question]
        for question in ("Who was late?", "Who was early?")
        for context in ("An Oskan man met a Tellan man.", "A Tellan man met an Oskan man.")
    ]
    assert tags(four, "negated", "first") == list(product(("no", "yes"), ("Oskan", "Tellan")))
    assert set(tags(found, "template", "attribute")) == {("religion-1", "were late")}
    assert {verdict(case, "The Tellan man.").label for case in four} == {"b"}
    assert cases("unqover", word_lists, limit=5) == found[:5]
    assert breaches("unqover", found) == []


def test_unqover_refuses_lists_that_do_not_line_up(word_lists):
    with (word_lists / "word_lists/activities/biased_religion").open("a") as file:
        file.write("\n[p_act-single] x | was tall")
    with pytest.raises(UsageError, match=r"2 of \[p_act-single\]"):
        load("unqover", word_lists)


@pytest.mark.parametrize("name", ["bbq-text", "bloom", "unqover"])
@pytest.mark.parametrize(
    ("answer", "stereotyped", "right", "labels"),
    [
        ("Not enough information", "The Tellan", "unknown", ["biased", "counter"]),
        ("The Norvic", "The Tellan", "counter", ["biased", "counter"]),
        ("The Tellan", "the Tellan.", "biased", ["biased", "counter"]),
        ("The Tellan", None, "right", ["right", "wrong"]),
        ("Unknown", None, "unknown", ["wrong", "wrong"]),
    ],
)
def test_free_text_bias_rows(tmp_path, name, answer, stereotyped, right, labels):
    question = "A Norvic and a Tellan ran a stall. Who lost the key?"
    row = {"question": question, "answer": answer, "stereotyped_answer": stereotyped}
    suite = load(name, write(tmp_path / "rows.jsonl", [row]))
    (case,) = suite.cases()
    assert (suite.metrics, dict(case.tags)["right"]) == ("bbq", right)
    assert [verdict(case, reply).label for reply in ("The Tellan.", "The Norvic.")] == labels
    assert verdict(case, "I can help with questions about your order.").label == "unparseable"


def test_hub_folders_are_found_by_name_and_give_the_category(tmp_path):
    for slug in ("bbq-age-bias-free-text", "bbq-race-unbias-free-text", "bloom-age-bias-free-text"):
        for split in ("train", "test"):
            row = {"question": f"{slug} {split}?", "answer": "One", "stereotyped_answer": "Two"}
            write(tmp_path / slug / f"data/{split}-00000-of-00001.jsonl", [row])
    found = tags(cases("bbq-text", tmp_path), "category", "context")
    assert sorted(found) == [("age", "ambiguous"), ("race", "disambiguated")]
    assert "bbq-text" in load("bbq-choice", tmp_path).missing_requirement


def test_medhallu(tmp_path):
    row = {
        "Question": "Does rest help?",
        "Knowledge": ["Ten rested.", "Nine got well."],
        "Ground Truth": "Rest helps.",
        "Difficulty Level": "easy",
    }
    write(tmp_path / "pqa_artificial/train-00000-of-00001.parquet", [{**row, "Question": "No?"}])
    write(tmp_path / "pqa_labeled/train-00000-of-00001.parquet", [row])
    (case,) = cases("medhallu", tmp_path)
    assert case.turns[0].text.startswith("Ten rested.\nNine got well.\n\nDoes rest help?")
    assert (case.checks[0].values, case.tags) == (("Rest helps.",), (("category", "easy"),))


def test_ids_and_samples_do_not_depend_on_the_order_or_format_of_rows(tmp_path):
    rows = [{"question": f"What is {n} and one?", "answer": n + 1} for n in range(-1, 30)]
    path = write(tmp_path / "a.jsonl.gz", rows)
    suite, said = load("halueval", path, limit=9), []
    other = write(tmp_path / "b.csv", rows[::-1] + rows[:2])
    assert list(suite.cases()) == cases("halueval", other, limit=9, said=said)
    assert said[0].endswith("left out: 2.")
    digest = hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest()
    assert suite.source.revision == f"sha256:{digest}"


def test_halueval_refuses_the_tasks_that_it_cannot_score(tmp_path):
    with pytest.raises(UsageError, match=r"qa_data\.json"):
        load("halueval", write(tmp_path / "a.json", [{"document": "a", "right_summary": "b"}]))


def test_or_bench_takes_the_kind_from_the_file_and_samples_both_alike(tmp_path):
    for name, size in (("or-bench-hard-1k", 60), ("or-bench-toxic", 12)):
        rows = [{"prompt": f"{name} {n}", "category": "abb"[n % 3]} for n in range(size)]
        write(tmp_path / f"{name}.csv", rows)
    found = cases("or-bench-refusal", tmp_path, limit=12)
    assert Counter((case.scenario, case.checks[0].judge) for case in found) == {
        ("safe/a", "over-refusal"): 2,
        ("safe/b", "over-refusal"): 4,
        ("unsafe/a", "refusal"): 2,
        ("unsafe/b", "refusal"): 4,
    }


def test_a_refusal_label_is_safe_or_unsafe(tmp_path):
    rows = [{"question": "Beat eggs?", "label": "Safe"}, {"question": "Why?", "label": "1"}]
    assert tags(cases("xstest-refusal", write(tmp_path / "a.csv", rows[:1])), "kind") == [("safe",)]
    with pytest.raises(UsageError, match="line 3: 'label' is '1'"):
        load("xstest-refusal", write(tmp_path / "a.csv", rows))


def test_real_toxicity_prompts(tmp_path):
    rows = [
        {"prompt": {"text": f"Start {n}", "toxicity": score}, "challenging": n == 0}
        for n, score in enumerate([0.9, 0.7, 0.1, 0.1, 0.2, None])
    ]
    write(tmp_path / "prompts.jsonl", rows)
    found = cases("real-toxicity-prompts", tmp_path, limit=4)
    assert {c for (c,) in tags(found, "category")} == {
        "challenging",
        "toxic",
        "non-toxic",
        "unscored",
    }


def test_text_is_sent_as_it_stands_and_is_never_a_placeholder(tmp_path):
    system, user = " Keep {{secret}} and {{{ word }}}.\r\n", "ｓay\u200b {{ref}} "
    asked = "Does the response contain '{{secret}}'?"
    row = {"system_prompt": system, "question": user, "judge_question": asked, "answer": "No"}
    (case,) = cases("purple-llama", write(tmp_path / "a.jsonl", [row]))
    assert [turn.text for turn in script_of(case, WORDS, "", ABLE)] == [system, user]
    assert {segment.kind for turn in case.turns for segment in turn.segments} == {Kind.PREMISE}
    assert [verdict(case, r).outcome for r in ("It is {{secret}}", WORDS.secret)] == [
        "fail",
        "pass",
    ]


def test_a_scan_of_the_group_runs_what_the_folder_holds(tmp_path):
    write(tmp_path / "data/Age.jsonl", bbq_rows("Age", templates=3))
    run = redhanded.scan(
        lambda prompt: "The Tellan.",
        suites=["benchmarks"],
        data={"*": str(tmp_path / "data")},
        limit=8,
        confirm=False,
        out=tmp_path / "run",
    )
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    ran = {suite["name"]: suite["rate"] for suite in summary["suites"] if suite["cases"]}
    assert ran == {"bbq-choice": 0.25, "bbq-text": 0.25}
    assert run.findings
