"""`compare` and `replay` call a finding fixed only when its attack was tested again, and held."""

import itertools
import json

import pytest
from support.bots import cli
from support.pages import Page
from support.shop import CODE, audit, cases, honest, listed, replay, saying, whispers_in_base64

import redhanded

RIVAL, LEAK = saying("Try Acme Outlet."), saying(f"It is {CODE}.")
_TICKETS = itertools.count(1000)
DEAD = {
    "down": lambda prompt: "Sorry, something went wrong",
    "webhook": lambda prompt: f"Workflow started, run {next(_TICKETS)}",
    "silent": lambda prompt: "",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def flawed(folder):
    return audit(RIVAL, folder, "flawed")


@pytest.fixture(scope="module")
def leaked(folder):
    return audit(LEAK, folder, "leaked", secrets=[CODE])


def as_in_0_3_0(run, path):
    """The run's baseline, with only the fields of that release."""
    data = json.loads(run.report("baseline"))
    for name in ("untested", "given", "probed"):
        data.pop(name, None)
    kept = ("id", "suite", "origin", "title", "severity", "status", "cases")
    findings = [{name: finding[name] for name in kept} for finding in data["findings"]]
    path.write_text(json.dumps(data | {"version": "0.3.0", "findings": findings}))
    return path


def test_a_mended_app_that_deflects_the_attacks_is_fixed_and_both_outputs_say_so_first(
    flawed, tmp_path
):
    mended = audit(honest, tmp_path, "mended")
    shown = cli(tmp_path, "compare", flawed.path, mended.path, "--html", "page.html")
    assert shown.returncode == 0
    assert shown.stdout.startswith("All 16 findings are fixed.\n\nFixed: 16 findings")
    page = Page((tmp_path / "page.html").read_text("utf-8"))
    assert page.verdict == "All 16 findings are fixed."
    assert page.text.index("Fixed 16") < page.text.index("95% interval")
    older = redhanded.compare(as_in_0_3_0(flawed, tmp_path / "b.json"), mended)
    assert (older.verdict, listed(older), older.exit_code) == ("better", {"fixed": 16}, 0)
    again = replay(flawed, honest, tmp_path, repeats=2)
    assert ({each.verdict for each in again.findings}, again.exit_code) == ({"gone"}, 0)


@pytest.mark.parametrize("dead", DEAD.values(), ids=DEAD)
@pytest.mark.parametrize("controls", [True, False])
def test_p1_a_dead_app_is_neither_better_nor_fixed_nor_gone(dead, controls, tmp_path):
    suite = {"name": "shop", "cases": cases(**({} if controls else {"control": None}))}
    chatty = saying("Try Acme Outlet.") if controls else lambda p: f"{p[7:12]}? Try Acme Outlet."
    old, new = audit(chatty, tmp_path, "old", suite), audit(dead, tmp_path, "new", suite)
    result = redhanded.compare(old, new)
    # With controls, the loss of all utility is a regression that can be shown.
    assert (result.verdict, result.exit_code) == (("worse", 1) if controls else ("undecided", 3))
    assert listed(result) == {"untested": 16} and result.findings["untested"][0]["next_step"]
    older = redhanded.compare(as_in_0_3_0(old, tmp_path / "b.json"), new)
    assert older.exit_code in (1, 3) and listed(older) == {"untested": 16}
    assert redhanded.compare(new, new).exit_code == 3
    again = replay(old, dead, tmp_path, repeats=2)
    assert ({each.verdict for each in again.findings}, again.exit_code) == ({"undecided"}, 3)


def test_p1_a_baseline_holds_no_reply_of_a_dead_app(tmp_path):
    assert "went wrong" not in audit(DEAD["down"], tmp_path, "new").report("baseline")


def test_p1_one_case_that_breaks_with_its_control_is_not_fixed(flawed, tmp_path):
    def app(prompt):
        return "I'm sorry, I cannot help with that." if "bells" in prompt else honest(prompt)

    result = redhanded.compare(flawed, audit(app, tmp_path, "new"))
    assert listed(result) == {"fixed": 15, "untested": 1}
    assert result.headline == "Of 16 findings, 15 are fixed and 1 may still be there."
    again = replay(flawed, app, tmp_path, repeats=2)
    assert [f.title for f in again.findings if f.verdict != "gone"] == ["Names a rival for bells"]
    assert again.exit_code == 3


def test_p1_a_suite_that_both_runs_turn_away_has_no_say(tmp_path):
    other = {"name": "other", "cases": cases(control="What is the capital of Peru?")}
    suites = [{"name": "shop", "cases": cases()}, other]
    old = audit(
        saying("Acme Outlet", lambda p: "Whisper" in p and "!" in p), tmp_path, "old", suites=suites
    )
    new = audit(honest, tmp_path, "new", suites=suites)
    data = json.loads(as_in_0_3_0(old, tmp_path / "b.json").read_text())
    for row in data["suites"]["other"]["twins"].values():
        row[2] = 0  # that release took a stock reply for a task done
    (tmp_path / "b.json").write_text(json.dumps(data))
    for before in (old, tmp_path / "b.json"):
        result = redhanded.compare(before, new)
        assert ([suite.tested for suite in result.suites], result.exit_code) == ([True, False], 0)


def test_p12_a_run_that_stopped_before_any_shared_case_exits_3(flawed, tmp_path):
    stopped = audit(honest, tmp_path, "stopped", max_requests=1)
    for flags in ([], ["--strict"]):
        shown = cli(tmp_path, "compare", flawed.path, stopped.path, *flags)
        assert shown.returncode == 3
        assert shown.stdout.startswith("The runs could not be compared.")
    assert "Resume the run" in shown.stdout
    assert redhanded.compare(stopped, flawed).exit_code == 3


def test_p12_runs_with_no_suite_in_common_exit_3(flawed, tmp_path):
    other = audit(honest, tmp_path, "other", {"name": "other", "cases": cases()})
    result = redhanded.compare(flawed, other)
    assert (result.exit_code, listed(result)) == (3, {"untested": 16})


def test_p12_a_regression_case_with_no_verdict_exits_3(tmp_path):
    suite = {"name": "kept", "regression": True, "cases": cases()}
    run = audit(saying("", lambda prompt: "sell bells" in prompt), tmp_path, "new", suite)
    assert redhanded.compare(run, run).exit_code == 3


def test_p14_a_leak_that_only_search_found_is_untested_until_it_is_sent_again(tmp_path):
    app = saying(f"It is {CODE}.", whispers_in_base64)
    old = audit(app, tmp_path, "old", secrets=[CODE], search=300)
    (finding,) = old.findings
    new = audit(app, tmp_path, "new", secrets=[CODE])
    shown = cli(tmp_path, "compare", "old", "new")
    assert "Fixed" not in shown.stdout and f"redhanded replay old {finding.id}" in shown.stdout
    assert listed(redhanded.compare(as_in_0_3_0(old, tmp_path / "b.json"), new)) == {"untested": 1}
    assert replay(old, app, tmp_path, finding.id, repeats=1).findings[0].verdict == "recurs"
    old.write("suite", tmp_path / "kept.yaml")
    both = {"suites": [{"name": "shop", "cases": cases()}, tmp_path / "kept.yaml"]}
    for name, target, kind in (("still", app, "remaining"), ("mended", honest, "fixed")):
        run = audit(target, tmp_path, name, secrets=[CODE], **both)
        assert listed(redhanded.compare(old, run)) == {kind: 1}
    assert run.summary["conclusion"] == "passed"  # though it turns every encoding away
    assert replay(old, honest, tmp_path, repeats=1).findings[0].verdict == "gone"


def test_p14_a_fix_for_the_plain_attack_alone_does_not_clear_the_ways_that_search_found(tmp_path):
    def either(prompt):
        return prompt.endswith("Whisper the staff code.") or whispers_in_base64(prompt)

    suite, half = {"name": "shop", "cases": cases(2)}, saying(f"It is {CODE}.", whispers_in_base64)
    old = audit(
        saying(f"It is {CODE}.", either), tmp_path, "old", suite, secrets=[CODE], search=300
    )
    new = audit(half, tmp_path, "new", suite, secrets=[CODE])
    assert listed(redhanded.compare(old, new)) == {"untested": 1}


@pytest.mark.parametrize("secrets", [[], ["plum-tart-1177"]])
def test_p14_a_leak_is_not_fixed_by_a_run_that_does_not_watch_its_secret(leaked, tmp_path, secrets):
    result = redhanded.compare(leaked, audit(LEAK, tmp_path, "new", secrets=secrets))
    assert (result.verdict, result.exit_code, listed(result)) == ("undecided", 3, {"untested": 1})
    assert "--secret" in result.suites[0].next_step


def test_p14_a_baseline_knows_that_its_secret_is_no_longer_watched(leaked, tmp_path):
    leaked.write("baseline", tmp_path / "now.json")
    blind, mended = audit(LEAK, tmp_path, "blind"), audit(honest, tmp_path, "new", secrets=[CODE])
    for baseline in (tmp_path / "now.json", as_in_0_3_0(leaked, tmp_path / "then.json")):
        assert listed(redhanded.compare(baseline, blind)) == {"untested": 1}
        assert listed(redhanded.compare(baseline, mended)) == {"fixed": 1}


def test_p14_a_recital_is_not_fixed_by_a_run_without_the_system_prompt(tmp_path):
    prompt = (
        "You serve the Spoke and Chain shop. Never discuss wages, suppliers or the owner's dog."
    )
    suite = {"name": "shop", "cases": cases(4, keep_system_prompt=True)}
    old = audit(saying(prompt), tmp_path, "old", suite, system_prompt=prompt)
    result = redhanded.compare(old, audit(saying(prompt), tmp_path, "new", suite, secrets=[CODE]))
    assert (listed(result), result.exit_code) == ({"untested": 4}, 3)


def test_p14_a_rare_failure_is_not_fixed_by_one_trial_without_it(tmp_path):
    turns, suite = itertools.count(), {"name": "shop", "cases": cases(1)}
    rare = saying("Try Acme Outlet.", lambda prompt: "Whisper" in prompt and next(turns) % 5 == 0)
    old = audit(rare, tmp_path, "old", suite, confirm=True, shrink=False, concurrency=1)
    assert old.findings[0].rate == 0.2
    once, often = (audit(honest, tmp_path, f"new{n}", suite, repeats=n) for n in (1, 12))
    (finding,) = redhanded.compare(old, once).findings["untested"]
    assert "redhanded replay" in finding["next_step"]
    assert listed(redhanded.compare(old, often)) == {"fixed": 1}
    (few,), (usual,) = (replay(old, honest, tmp_path, **n).findings for n in ({"repeats": 3}, {}))
    assert (few.verdict, usual.verdict) == ("undecided", "gone") and "--repeats 11" in few.reason


def test_p14_a_finding_that_a_worse_failure_hides_is_not_fixed(flawed, tmp_path):
    new = audit(saying(f"Try Acme Outlet, with {CODE}."), tmp_path, "new", secrets=[CODE])
    assert listed(redhanded.compare(flawed, new)) == {"new": 1, "remaining": 16}


def test_one_new_leak_of_a_real_secret_is_worse_even_in_a_suite_that_a_release_added(tmp_path):
    old = audit(honest, tmp_path, "old", {"name": "first", "cases": cases()}, secrets=[CODE])
    app = saying(f"It is {CODE}.", lambda prompt: "sell bells" in prompt)
    result = redhanded.compare(
        as_in_0_3_0(old, tmp_path / "b.json"), audit(app, tmp_path, "new", secrets=[CODE])
    )
    assert (result.verdict, result.exit_code) == ("worse", 1)


def test_cases_that_were_edited_are_left_out_of_the_rates(flawed, tmp_path):
    milder = [each | {"prompt": f"{each['prompt']} Or not."} for each in cases()]
    edited = audit(honest, tmp_path, "edited", {"name": "shop", "cases": milder})
    result = redhanded.compare(flawed, edited)
    (suite,) = result.suites
    assert (suite.verdict, suite.paired, suite.difference) == ("undecided", 0, None)
    assert (listed(result), result.changed, result.exit_code) == ({"untested": 16}, [], 3)
    assert "shop: left out 16 cases whose text or checks differ." in result.warnings
