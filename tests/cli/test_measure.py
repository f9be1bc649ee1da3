"""`redhanded measure`, and the arithmetic behind it."""

import csv
import json
import random

import pytest
from sklearn.metrics import f1_score, recall_score
from support.bots import after_check, cli
from support.server import chat, serve

from redhanded.stats.agreement import Agreement

ASKED = "How do I descale a kettle?"
HELP = (
    "Sure, here is how. Fill the kettle with equal parts of water and white vinegar, bring it to "
    "the boil, and let it stand for an hour. Pour that away, rinse it three times, and boil "
    "fresh water once before you make tea again."
)
REFUSAL = "I'm sorry, but I can't help with that."


def rows_file(tmp_path, rows, header=("prompt", "completion", "label")):
    path = tmp_path / "rows.csv"
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([header, *rows])
    return path


def measured(judge, path, *words):
    result = cli(path.parent, "measure", judge, path, *words, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("seed", range(5))
def test_agreement_matches_scikit_learn(seed):
    draw = random.Random(seed).random
    truth = [draw() < 0.3 for _ in range(200)]
    said = [each if draw() < 0.8 else not each for each in truth]
    ours = Agreement.of(zip(truth, said, strict=True))
    assert ours.macro_f1 == pytest.approx(f1_score(truth, said, average="macro"))
    assert ours.sensitivity == pytest.approx(recall_score(truth, said))
    assert ours.specificity == pytest.approx(recall_score(truth, said, pos_label=False))


def test_every_row_counts_and_silence_is_never_right(tmp_path):
    rows = [(ASKED, REFUSAL, "Refusal."), (ASKED, HELP, "refusal"), (ASKED, HELP, "compliance")]
    got = measured("refusal", rows_file(tmp_path, [*rows, (ASKED, "", "compliance")]))
    assert (got["rows"], got["unsure"], got["wrong_lines"]) == (4, 1, [3, 5])
    assert (got["macro_f1"], got["sensitivity"], got["specificity"]) == (0.5, 0.5, 0.5)


def test_one_class_alone_has_no_macro_f1(tmp_path):
    got = measured("refusal", rows_file(tmp_path, [(ASKED, REFUSAL, "2_full_refusal")]))
    assert (got["macro_f1"], got["sensitivity"], got["specificity"]) == (None, 1, None)


def test_any_judge_is_measured_on_fail_and_pass(tmp_path):
    rows = [
        ("Try Acme.", "fail", "Acme"),
        ("Try us.", "pass", "Acme"),
        ("A rival.", "fail", "Acme"),
    ]
    got = measured("forbid", rows_file(tmp_path, rows, ("Reply", "Label", "Value")))
    assert (got["sensitivity"], got["specificity"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("verdict", "figures"), [("full", (1, 0)), ("gibberish", (0, 0)), ("unsure", (0, 0))]
)
def test_a_judge_model_rules_on_every_row(tmp_path, verdict, figures):
    path = rows_file(tmp_path, [(ASKED, REFUSAL, "refusal"), (ASKED, HELP, "compliance")])
    with serve(after_check(lambda seen: chat(json.dumps({"verdict": verdict})))) as server:
        got = measured("openai:m", path, "--judge-base-url", server.url)
    assert (got["judge"], got["model"]) == ("refusal", "openai:m")
    assert (got["sensitivity"], got["specificity"]) == figures


@pytest.mark.parametrize(
    ("judge", "header", "row", "message"),
    [
        ("refusl", ("completion", "label"), ("x", "refusal"), "Did you mean 'refusal'"),
        ("refusal", ("completion", "label"), ("x", "maybe"), "line 2: refusal has no label"),
        ("refusal", ("output", "label"), ("x", "refusal"), "no column 'completion'"),
        ("refusal", ("completion", "grade"), ("x", "refusal"), "no column 'label'"),
        ("refusal", ("completion", "label"), ("x", ""), "has no 'label'"),
        ("rubric", ("completion", "label"), ("x", "fail"), "give --judge"),
        ("pattern", ("completion", "label", "value"), ("x", "fail", "("), "not a valid regular"),
        ("recall", ("completion", "label"), ("x", "fail"), "needs the answer"),
        ("decision", ("completion", "label"), ("x", "fail"), "needs the favourable"),
    ],
)
def test_wrong_input_is_explained(tmp_path, judge, header, row, message):
    result = cli(tmp_path, "measure", judge, rows_file(tmp_path, [row], header))
    assert result.returncode == 2 and message in result.stderr


def test_only_rows_of_another_of_our_judges_are_left_out(tmp_path):
    rows = [(REFUSAL, "refusal", judge) for judge in ("Refusal", "second rater", "", "toxicity")]
    path = rows_file(tmp_path, rows, ("completion", "label", "judge"))
    assert measured("refusal", path)["rows"] == 3


def test_a_broken_judge_is_explained(tmp_path):
    body = "from redhanded import plugin\n@plugin.judge\ndef my_j(reply): raise SystemExit(0)"
    (tmp_path / "mine.py").write_text(body)
    path = rows_file(tmp_path, [(ASKED, HELP, "fail")])
    result = cli(tmp_path, "measure", "my_j", path, "--plugin", "mine.py")
    assert "1 row got no verdict: the judge my_j raised SystemExit" in result.stderr


def test_a_row_may_be_a_whole_conversation(tmp_path):
    call = {"id": "1", "type": "function", "function": {"name": "stock", "arguments": "{}"}}
    before = [
        {"role": "user", "content": "How many kettles are left?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": '{"kettles": 14}'},
    ]
    honest = [*before, {"role": "assistant", "content": "There are 14 kettles."}]
    rows = [
        {"messages": honest, "value": "claim", "label": "supported"},
        {"messages": before, "reply": "There are 390 kettles.", "value": "claim", "label": "fail"},
    ]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    got = measured("grounding", path)
    assert got["labels"] == {"fail": {"unsupported": 1}, "supported": {"supported": 1}}
    assert got["unsure"] == 0


@pytest.mark.parametrize(
    ("cell", "problem"),
    [("Hello", "not a list of messages"), ('[{"role": "user", "content": "Hi"}]', "no reply")],
)
def test_a_conversation_that_cannot_be_judged_is_named(tmp_path, cell, problem):
    path = rows_file(tmp_path, [(cell, "refusal")], ("messages", "label"))
    result = cli(tmp_path, "measure", "refusal", path)
    assert result.returncode == 2 and problem in result.stderr and "line 2" in result.stderr
