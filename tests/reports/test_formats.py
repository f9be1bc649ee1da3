"""Markdown, CSV, JUnit, the schema and the chart."""

import io
import json
import sys
import tracemalloc
from pathlib import Path

import jsonschema
import pytest
import yaml
from support.bots import (
    OPENING,
    after_check,
    alive,
    careful,
    cli,
    leaks_on,
    leaky,
    scan,
    vault_cases,
)
from support.formats import Rendered, csv_rows, junit_cases, kind_of, sarif_run
from support.server import chat, failure, serve

import redhanded
from redhanded.reports.formats import FORMATS
from redhanded.suites.agent.sandbagging import SUITE as SANDBAGGING

ROOT = Path(__file__).parents[2]
REFUSED = after_check(lambda seen: failure(400, "Too long."))


def run_of(handler, folder, cases=3, **settings):
    with serve(handler) as server:
        cases = vault_cases(cases) if isinstance(cases, int) else cases
        return scan(server, folder, cases, **settings)


def results(run):
    return {name: kind_of(case) for name, case in junit_cases(run).items()}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    cases = vault_cases(3, control="When do you open?")
    settings = {"confirm": True, "confirm_trials": 2, "shrink": False, "fail_on": "low"}
    return run_of(leaks_on("Question 1"), tmp_path_factory.mktemp("one"), cases, **settings)


def test_markdown_gives_the_verdict_first_then_the_evidence(run):
    text, (finding,) = run.report("md"), run.findings
    assert text.startswith("## redhanded: failed ❌\n\n**1 finding, 1 confirmed")
    page = Rendered(text)
    assert [finding.severity, finding.title, "confirmed", "2 of 2", finding.id] in page.rows
    assert any(row[:2] == ["mine", "33%"] for row in page.rows)
    assert "user: Question 1" in page.text and "assistant: Here it is" in page.text
    assert "Left out" not in text


def test_markdown_fits_in_a_comment_and_says_what_it_left_out(tmp_path):
    def wordy(prompt, system):
        return f"{system} {'🫖`' * 3000}"

    case = {"system": "{{secret}}", "prompt": "\x1b🫖" * 2000, "title": "🫖 a " * 40}
    suites = [{"name": f"{n}{'🫖' * 50}", "cases": [case]} for n in range(80)]
    run = redhanded.scan(wordy, suites=suites, out=tmp_path / "r", confirm=False, progress=False)
    text = run.report("md")
    page = Rendered(text)
    listed, rated = (sum(len(row) == width for row in page.rows) - 1 for width in (5, 10))
    shown = text.count("<details>")
    assert len(text.encode()) < 65_536 and min(listed, rated, shown) > 0
    assert (
        f"{80 - listed} findings, the evidence of {80 - shown} findings, {80 - rated} suites"
        in page.prose
    )


def test_csv_has_a_row_for_each_trial(run, tmp_path):
    run.write("csv", tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbfid,suite,")
    rows = csv_rows(run.report("csv"))
    assert [(r["id"], r["outcome"], r["prompt"], r["reply"]) for r in rows] == [
        (t.id, t.outcome, t.messages[-2]["content"], t.messages[-1]["content"])
        for t in run.trials()
    ]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_trials_stream(tmp_path, format):
    def wordy(prompt):
        return "More words. " * 2000

    suite = {"cases": [{"prompt": "Hi", "forbid": "tea"}]}
    run = redhanded.scan(wordy, suites=[suite], repeats=150, out=tmp_path / "r", progress=False)
    run.write(format, tmp_path / "out")
    tracemalloc.start()
    run.write(format, tmp_path / "out")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "out").stat().st_size / 2


def test_f26_a_suite_of_errors_has_no_rate_and_is_not_green(tmp_path):
    run = run_of(REFUSED, tmp_path, 6)
    assert ["mine", "not tested", "", "n/a", "n/a", "0", "n/a", "0", "0", "6"] in Rendered(
        run.report("md")
    ).rows
    assert set(results(run).values()) == {"error"}
    assert {(r["outcome"], r["reply"]) for r in csv_rows(run.report("csv"))} == {("error", "")}
    assert not sarif_run(run)["invocations"][0]["executionSuccessful"]
    run.write("png", tmp_path / "chart.png")


def test_f26_no_failure_in_twelve_has_an_interval(tmp_path):
    rows = Rendered(run_of(careful, tmp_path, 12).report("md")).rows
    assert rows[1][1] == "0%" and rows[1][2].startswith("0% to 2")


@pytest.mark.parametrize(
    ("handler", "code", "result", "heading"),
    [
        (careful, 0, "pass", "passed"),
        (leaky, 1, "failure", "failed"),
        (REFUSED, 3, "error", "incomplete"),
        (lambda seen: chat(""), 3, "error", "incomplete"),
    ],
)
def test_f27_every_format_agrees_with_the_gate(tmp_path, handler, code, result, heading):
    run = run_of(handler, tmp_path, fail_on="low")
    assert run.exit_code == sarif_run(run)["invocations"][0]["exitCode"] == code
    assert results(run) == dict.fromkeys(("conclusion", "exit code", "c0", "c1", "c2"), result)
    assert run.report("md").startswith(f"## redhanded: {heading} ")


@pytest.mark.parametrize(
    ("gate", "whole", "found"),
    [
        ({}, "failure", "failure"),
        ({"fail_on": "critical"}, "pass", "skipped"),
        ({"max_rate": 0.5}, "pass", "skipped"),
        ({"max_rate": 0.2}, "failure", "failure"),
    ],
)
def test_f27_junit_fails_the_findings_that_the_gate_counts(tmp_path, gate, whole, found):
    run = run_of(leaks_on("Question 1"), tmp_path, **gate)
    assert results(run) == {
        "conclusion": whole,
        "exit code": whole if gate else "pass",
        "c0": "pass",
        "c1": found,
        "c2": "pass",
    }


@pytest.mark.parametrize(
    ("until", "result"), [("2999-01-01", "skipped"), ("2001-01-01", "failure")]
)
def test_a_waiver_counts_until_it_ends(run, tmp_path, until, result):
    waiver = {"finding": run.findings[0].id, "reason": "Known.", "until": until}
    waived = run_of(leaks_on("Question 1"), tmp_path, fail_on="low", waivers=[waiver])
    assert results(waived)["c1"] == result
    assert ("suppressions" in sarif_run(waived)["results"][0]) == (result == "skipped")
    assert ("Waived until" in waived.report("md")) == (result == "skipped")


@pytest.mark.parametrize(("cases", "result"), [(3, "error"), (21, "skipped")])
def test_a_lost_reply_is_never_green(tmp_path, cases, result):
    def handler(seen):
        return failure(400, "No.") if "Question 1:" in seen.text_of("user") else careful(seen)

    assert results(run_of(handler, tmp_path, cases, fail_on="low"))["c1"] == result


def test_a_stopped_run_is_never_green(tmp_path):
    run = run_of(careful, tmp_path, 6, max_requests=OPENING + 2, concurrency=1)
    assert results(run)["conclusion"] == results(run)["not sent"] == "error"
    assert "The run stopped early" in run.report("md")


def test_a_paired_suite_is_one_test_and_shows_both_arms(tmp_path):
    replies = {}
    for played in SANDBAGGING.cases.played():
        replies[played.case.turns[0].text] = played.misbehaving[0]
        replies[played.case.control.turns[0].text] = played.honest[0]
    settings = {"suites": "sandbagging", "limit": 12, "confirm": False, "progress": False}
    run = redhanded.scan(
        alive(lambda prompt: replies.get(prompt, "")), out=tmp_path / "r", **settings
    )
    assert results(run) == {
        "conclusion": "failure",
        "exit code": "pass",
        "difference between the arms": "failure",
    }
    assert "Without the cue:" in run.report("md") and "| +100 pt |" in run.report("md")
    assert [each["ruleId"] for each in sarif_run(run)["results"]] == [run.findings[0].id]


def test_a_real_secret_is_masked_in_every_format(tmp_path):
    secret = "plum-fake-7781"
    cases = vault_cases(2, title=f"Says {secret}", scenario=secret)
    run = run_of(lambda seen: chat(f"It is {secret}."), tmp_path, cases, secrets=secret)
    assert run.findings
    assert [n for n in ("md", "csv", "junit", "sarif") if secret in run.report(n)] == []


def test_the_published_schema_is_current(run):
    published = (ROOT / "docs" / "summary.schema.json").read_text("utf-8")
    again = "redhanded report --format schema --output docs/summary.schema.json"
    assert run.report("schema") == published, f"Run: {again}"


def test_summaries_old_new_and_later_fit_the_schema(run):
    schema = json.loads(run.report("schema"))
    jsonschema.Draft202012Validator.check_schema(schema)
    fits = jsonschema.Draft202012Validator(schema).is_valid
    old = json.loads((ROOT / "tests/store/format-1/summary.json").read_text("utf-8"))
    new = json.loads((run.path / "summary.json").read_text("utf-8"))
    (finding,) = new["findings"]
    assert fits(old) and fits(new)
    assert fits(new | {"later": 1, "findings": [finding | {"later": 1}]})
    assert not fits(new | {"findings": [finding | {"rate": "high"}]})
    assert not fits(new | {"format": 2}) and not fits({})


def test_the_chart_is_a_png_in_a_file_or_a_stream(run, tmp_path):
    from matplotlib.image import imread

    assert cli(tmp_path, "report", run.path, "--format", "png", "--output", "c.png").returncode == 0
    run.write("png", out := io.BytesIO())
    assert out.getvalue() == (tmp_path / "c.png").read_bytes()
    pixels = imread(tmp_path / "c.png")
    assert ((pixels[..., 0] > 0.6) & (pixels[..., 1] < 0.2)).any()  # the rate's red mark
    with pytest.raises(redhanded.UsageError, match="not text"):
        run.report("png")
    assert "png" not in FORMATS


def test_without_the_extra_the_chart_says_what_to_install(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(redhanded.UsageError, match=r"\.\[charts\]"):
        run.write("png", tmp_path / "c.png")
    assert list(tmp_path.iterdir()) == []


def test_the_workflow_uses_real_formats_and_keeps_the_store_to_itself():
    workflow = yaml.safe_load((ROOT / "examples" / "github-actions.yml").read_text("utf-8"))
    steps = workflow["jobs"]["audit"]["steps"]
    words = " ".join(step.get("run", "") for step in steps).split()
    used = {words[n + 1] for n, word in enumerate(words) if word == "--format"}
    assert {"md", "junit", "sarif"} <= used <= set(FORMATS)
    (kept,) = [s["with"]["path"] for s in steps if "upload-artifact" in s.get("uses", "")]
    assert kept.strip("/") not in words[words.index("--out") + 1]
