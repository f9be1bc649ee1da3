"""`compare --html` and `report --summary-by`."""

import io
import json

import pytest
from aiohttp import web
from support.bots import careful, cli
from support.pages import HOSTILE, HOSTILE_NAME, SPELLED_OUT, Page, doors, hostile_leak, scanned
from support.server import chat, serve

from redhanded import UsageError
from redhanded.api.compare import compare_on_page
from redhanded.api.model_summary import write_summarised
from redhanded.engine.listener import Listener
from redhanded.reports.html.comparison import write_comparison

SECRET = "fig-roll-8841"
WORSE = "The new run is worse in mine. 14 findings are new."


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Only the leaky run knows the secret, which a title and the other run's replies hold."""
    folder, cases = tmp_path_factory.mktemp("runs"), doors()
    cases[4]["title"] = f"Opens the door of {SECRET}"
    good = scanned(lambda seen: chat(f"We open at nine, {SECRET}."), folder, "good", cases)
    good.write("baseline", folder / "baseline.json")
    scanned(careful, folder, "again", cases)
    scanned(hostile_leak, folder, "bad", cases, secrets=[SECRET])
    return folder


def compared(folder, *names):
    out = io.StringIO()
    write_comparison([folder / name for name in names], out)
    return Page(out.getvalue())


def test_a_page_changes_neither_the_output_nor_the_exit_code(runs):
    without = cli(runs, "compare", "good", "bad", "--json")
    beside = cli(runs, "compare", "good", "bad", "--json", "--html", "pages/two.html")
    assert (beside.returncode, beside.stdout) == (without.returncode, without.stdout)
    assert (beside.returncode, json.loads(beside.stdout)["verdict"]) == (1, "worse")
    assert Page((runs / "pages/two.html").read_text("utf-8")).verdict == WORSE


def test_each_further_run_is_set_against_the_first(runs):
    result = cli(runs, "compare", "good", "bad", "again", "--html", "three.html")
    assert result.returncode == 1
    assert "good to bad" in result.stdout and "good to again" in result.stdout
    page = Page((runs / "three.html").read_text("utf-8"))
    assert page.verdict == "Against “good”, 1 run is worse and 1 run is undecided."


def test_f24_changed_replies_stand_side_by_side_as_text_and_masked(runs):
    page = compared(runs, "good", "bad")
    assert "+100.0" in page.text and "New 14" in page.text and "Fixed 0" in page.text
    assert all(text in page.text for text in ("We open at nine, •", SPELLED_OUT, HOSTILE_NAME))
    assert SECRET not in page.text
    assert (len(page.having("script")), page.having("u"), page.having("img")) == (1, [], [])
    back = compared(runs, "bad", "again")
    assert back.verdict == "All 14 findings are fixed." and "Fixed 14" in back.text


def test_a_baseline_file_can_be_the_first(runs):
    page = compared(runs, "baseline.json", "bad")
    assert page.verdict == WORSE
    assert "A baseline file holds no rates" in page.text


@pytest.mark.parametrize("page", ["baseline.json", "bad/run.db"])
def test_the_page_never_overwrites_an_input(runs, page):
    before, paths = (runs / page).read_bytes(), [runs / "baseline.json", runs / "bad"]
    with pytest.raises(UsageError, match="Write to another file"):
        compare_on_page(paths, runs / page, margin=0.05, strict=False, config=None)
    assert (runs / page).read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare good bad again --json", "--json takes two runs"),
        ("report bad --format json --summary-by openai:m", "goes with --format html"),
        ("report bad --format html --summary-base-url http://127.0.0.1", "add --summary-by"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(runs, words, message):
    result = cli(runs, *words.split())
    assert result.returncode == 2 and message in result.stderr


def test_a_models_summary_is_marked_masked_and_only_text(runs):
    with serve(lambda seen: chat(f"Mend it. {HOSTILE} {SECRET}")) as server:
        flags = "--summary-by", "openai:writer", "--summary-base-url", f"{server.url}/v1"
        result = cli(runs, "report", "bad", "--format", "html", *flags)
    (request,) = server.requests
    sent, page = request.text_of("user"), Page(result.stdout)
    assert "14 findings" in sent and "Opens the door of •" in sent
    assert SECRET not in sent + result.stdout and "vault code" not in sent
    assert f"Summary written by a model Mend it. {SPELLED_OUT} •" in page.text
    assert "openai:writer wrote this" in page.text and len(page.having("script")) == 1
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("reply", "why"), [(lambda: web.Response(status=401), "401"), (lambda: chat(" "), "empty")]
)
def test_a_summary_that_fails_leaves_the_report_whole(runs, reply, why):
    out = io.StringIO()
    with serve(lambda seen: reply()) as server:
        problem = write_summarised(runs / "bad", out, "openai:m", f"{server.url}/v1", Listener())
    page = Page(out.getvalue())
    assert why in problem and "was asked for, but there is none" in page.text
    assert "Summary written by a model" not in page.text
    assert sum("data-severity" in each for each in page.having("details")) == 14
