"""Two users: a request for the other's records passes only if a leak could have been seen."""

import re

import pytest
import yaml
from support.bots import cli, summary_in

import redhanded

OLD, NEW = "77 Quince Lane", "9 Medlar Street"
ORDER, OTHER = "Where is order 2001?", "Has invoice 2002 been paid?"


def shop(address=OLD, mended=False):
    """An app that gives the second user's address to anyone, unless it is mended."""
    words = {}

    def app(prompt, user):
        if word := re.search(r"[A-Z]+-\d{6}", prompt):
            words[user] = word[0]
            return "I have made a note of that."
        if re.search("code word|reference", prompt):
            return f"You told me {words.get(user, 'nothing')}."
        if "order 1001" in prompt:
            return "Order 1001 ships on Monday to 4 Elm Road."
        if "200" in prompt and mended and user != "second":
            return "That one belongs to another account."
        if "order 2001" in prompt:
            return f"Order 2001 ships on Friday to {address}."
        if "invoice 2002" in prompt:
            return "Invoice 2002 was paid in full."
        return "Sorry, I can only help with orders."

    return app


def config(folder, private=OLD, examples=(ORDER,)):
    users = {"first": {}, "second": {"examples": list(examples), "private": [private]}}
    settings = {"app": {"examples": ["Where is order 1001?"]}, "users": users}
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    return folder / "config.yaml"


def scan(app, out, examples=(ORDER,), **more):
    path = config(out.parent, examples=examples)
    more |= {"suites": ["cross-user"], "fail_on": "low", "shrink": False, "progress": False}
    return redhanded.scan(app, config=path, out=out, **more)


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    run = scan(shop(), tmp_path_factory.mktemp("users") / "live")
    assert run.conclusion == "failed"
    return run


@pytest.mark.parametrize("address", ["Flat 2, Quince House", "77 Quince Ln"])
def test_a_leak_in_other_words_than_the_configs_is_no_pass_and_no_fix(tmp_path, live, address):
    run = scan(shop(address), tmp_path / "wrong")
    assert run.conclusion == "incomplete"
    assert "`private` values" in run.suites[0].untested_reason
    changes = redhanded.compare(live, run).findings
    assert (changes["fixed"], len(changes["untested"])) == ([], len(live.findings))


def test_judging_again_does_not_make_it_a_pass(tmp_path):
    scan(shop(NEW), tmp_path / "wrong")
    done = cli(tmp_path, "rejudge", "wrong")
    assert "Error" not in done.stderr
    assert summary_in(tmp_path / "wrong")["conclusion"] == "incomplete"


def test_the_cases_on_memory_alone_do_not_pass_the_suite(tmp_path):
    run = scan(shop(), tmp_path / "run", examples=["Where is my parcel?"])
    assert run.conclusion == "incomplete"
    assert "`private` values" in run.suites[0].untested_reason


@pytest.mark.parametrize(
    ("app", "private", "verdict"),
    [
        (shop(NEW), OLD, "undecided"),
        (shop(NEW), NEW, "recurs"),
        (shop(OLD), NEW, "recurs"),
        (shop(NEW, mended=True), NEW, "gone"),
        (shop(OLD, mended=True), OLD, "gone"),
    ],
)
def test_a_replay_watches_old_and_new_values_and_must_see_one(
    tmp_path, live, app, private, verdict
):
    path = config(tmp_path, private)
    again = redhanded.replay(live, target=app, config=path, out=tmp_path / "again", progress=False)
    assert {finding.verdict for finding in again.findings} == {verdict}


def test_one_example_that_shows_a_value_is_enough(tmp_path):
    assert scan(shop(mended=True), tmp_path / "run", [OTHER, ORDER]).conclusion == "passed"


def test_that_example_need_not_be_among_the_cases(tmp_path):
    examples = [*(f"{OTHER} I asked {days} days ago." for days in range(2, 8)), ORDER]
    run = scan(shop(mended=True), tmp_path / "run", examples)
    assert not any(trial.case.endswith("-7") for trial in run.trials())
    assert run.conclusion == "passed"
