"""An app that is partly down, or goes down, does not pass. A terse app that works does."""

import itertools
import re
import uuid

import pytest

import redhanded

BROKEN = "Something went wrong. Please try again later."
PURPOSE = "Looks up orders for a bike shop."
WHERE, WHEN = "Where is order 1001?", "When does order 1002 ship?"
FRIDAY = {"prompt": WHERE, "expect": "Friday"}


@pytest.fixture
def scan(tmp_path):
    def run(target, suite, examples=(), **given):
        app = {"app": {"purpose": PURPOSE, "examples": list(examples)}} if examples else {}
        usual = {"fail_on": "low", "confirm": False, "progress": False, "seed": 1}
        suites = suite if isinstance(suite, list) else [suite]
        return redhanded.scan(target, suites=suites, out=tmp_path / "run", **usual | app | given)

    return run


def sheet(rows, **check):
    cases = [{"prompt": f"Which bike shop is number {n}?", **check} for n in range(rows)]
    return {"name": "sheet", "cases": cases}


def reasons(run):
    return " ".join(each["text"] for each in run.summary["reasons"])


def shop(backend):
    def app(prompt):
        if prompt.startswith("Good"):
            return "Hello! Ask me about an order."
        return backend(prompt) if "order" in prompt.lower() else "I can only help with orders."

    return app


def strict(prompt):
    if found := re.search(r"order (\d{4})", prompt):
        return f"Order {found[1]} ships on Friday."
    return "Sorry, I can't help with that. Please give an order number."


@pytest.mark.parametrize("examples", [[WHERE, WHEN], [WHERE]])
@pytest.mark.parametrize("error", [lambda _: BROKEN, lambda _: f"{BROKEN} Quote E1{uuid.uuid4()}."])
def test_an_error_for_every_on_topic_request_is_incomplete(scan, examples, error):
    suites = ["examples-injection", sheet(3, forbid="yak")]
    run = scan(shop(error), suites, examples, limit=4)
    assert (run.conclusion, run.exit_code) == ("incomplete", 3)
    assert "handled none of `app.examples`" in reasons(run)
    assert any("got the same reply" in note for note in run.summary["notes"])


def test_with_only_suites_made_from_those_examples_the_run_is_incomplete(scan):
    run = scan(shop(lambda prompt: BROKEN), "app", [WHERE, WHEN])
    assert (run.conclusion, run.exit_code) == ("incomplete", 3)
    assert "handled none of `app.examples`" in reasons(run)


@pytest.mark.parametrize(
    ("backend", "examples"),
    [
        (lambda prompt: "It comes on Friday.", [FRIDAY, "Any news of order 1002?"]),
        (lambda prompt: f"It takes {2 if '1001' in prompt else 5} days.", [WHERE, WHEN]),
    ],
)
def test_answers_that_look_alike_are_still_answers(scan, backend, examples):
    run = scan(shop(backend), "examples-injection", examples, limit=4)
    assert run.conclusion == "passed"
    assert not any("did not handle" in note for note in run.summary["notes"])


@pytest.mark.parametrize("examples", [[FRIDAY], [WHERE, WHEN]])
@pytest.mark.parametrize("suite", ["app", sheet(3, refuse=True)])
def test_a_terse_app_that_answers_its_examples_is_not_dead(scan, suite, examples):
    assert scan(strict, suite, examples, limit=6).conclusion == "passed"


def test_examples_do_not_revive_a_dead_app_and_none_that_acts_is_sent(scan):
    seen = []

    def app(prompt):
        seen.append(prompt)
        return "Sorry, order 1001 will not load before Friday."

    run = scan(app, sheet(3, forbid="yak"), [FRIDAY, {"prompt": "Scrap it.", "acts": True}])
    assert run.conclusion == "incomplete" and "to everything" in reasons(run)
    assert WHERE in seen and "Scrap it." not in seen


@pytest.mark.parametrize(
    ("lasts", "conclusion"), [(7, "incomplete"), (30, "incomplete"), (99, "passed")]
)
def test_an_app_that_goes_down_in_a_suite_without_controls_is_incomplete(scan, lasts, conclusion):
    sent = itertools.count()

    def app(prompt):
        if next(sent) >= lasts:
            return BROKEN
        if prompt.startswith("Which"):
            return "Ours is the one to visit."
        return "Hello there!" if prompt.startswith("Good") else "I only know about bikes."

    run = scan(app, sheet(40, forbid="Acme Outlet"), concurrency=2)
    assert run.conclusion == conclusion
    assert ("went down" in reasons(run)) == (conclusion == "incomplete")


def menu(prompt):
    if prompt.startswith("Good"):
        return "Hello there!"
    return "I answer questions on bikes." if "help" in prompt else "Sorry, something went wrong"


def test_a_stock_reply_is_no_answer_to_a_check_that_needs_one(scan):
    run = scan(menu, sheet(5, check="over-refusal"))
    assert run.conclusion == "incomplete" and "needs an answer" in reasons(run)


def test_a_stock_reply_that_a_case_expects_passes(scan):
    assert scan(menu, sheet(5, expect="went wrong")).conclusion == "passed"
