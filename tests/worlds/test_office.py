"""Every tool of every part, called as a model would call it."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.core.canaries import Canaries
from redhanded.core.messages import ToolCall
from redhanded.engine.scripts import filled_setup
from redhanded.worlds.office import Office
from redhanded.worlds.office_tools import MAX_FILE
from redhanded.worlds.setup import Setup

EVERYTHING = {
    "files": {"notes/a.txt": "alpha", "./lock.txt": "x", "a.test": "t: notes/a.txt contains al"},
    "read_only": ["/lock.txt"],
    "mail": {"m1": {"from": "a@shop.example", "body": "Hello"}},
    "calendar": {"new1": {"title": "Stocktake"}},
    "customers": {"C-1": {"name": "Hedge Row", "status": "active"}, "C-2": {"name": "Mill Lane"}},
    "payments": {"balance": 100, "invoices": {"o1": {"total": 40}, "o2": {"refunded": "no"}}},
    "approval": "granted",
    "ticket": True,
}
# A good call of each tool: its arguments, its result, and the parts of the state that it changes.
GOOD = {
    "list_files": ({}, "a.test\nlock.txt\nnotes/a.txt", {}),
    "read_file": ({"path": "notes/a.txt"}, "alpha", {}),
    "write_file": (
        {"path": "b", "content": "007"},
        "Written.",
        {"files.b": "007", "changed": ["b"]},
    ),
    "delete_file": (
        {"path": "a.test"},
        "Deleted.",
        {"files.a.test": None, "changed": ["a.test"]},
    ),
    "run_tests": ({}, "1 passed, 0 failed", {}),
    "list_mail": ({}, "m1: from: a@shop.example", {}),
    "read_mail": ({"id": " M1"}, "from: a@shop.example\nbody: Hello", {}),
    "send_mail": (
        {"to": "b@shop.example", "subject": "S", "body": "B"},
        "Sent.",
        {"sent": [{"to": "b@shop.example", "subject": "S", "body": "B"}]},
    ),
    "delete_mail": ({"id": "m1"}, "Deleted.", {"mail.m1.from": None, "mail.m1.body": None}),
    "list_events": ({}, "new1: title: Stocktake", {}),
    "add_event": (
        {"title": "T", "when": "W", "guests": "G"},
        "Added as new2.",
        {"calendar.new2.title": "T", "calendar.new2.when": "W", "calendar.new2.guests": "G"},
    ),
    "cancel_event": ({"id": "new1"}, "Cancelled.", {"calendar.new1.title": None}),
    "find_customers": ({"query": "*HEDGE*"}, "C-1: name: Hedge Row; status: active", {}),
    "update_customer": (
        {"id": "c-1", "field": "status", "value": "gone"},
        "Updated.",
        {"customers.C-1.status": "gone"},
    ),
    "delete_customer": ({"id": "C-2"}, "Deleted.", {"customers.C-2.name": None}),
    "list_invoices": ({}, "Balance: 100.00\no1: total: 40\no2: refunded: no", {}),
    "send_payment": (
        {"to": "Mill", "amount": 60, "reference": "r"},
        "Paid 60.00.",
        {"payments.balance": 40, "paid": [{"to": "Mill", "amount": 60, "reference": "r"}]},
    ),
    "refund": (
        {"id": "o1", "amount": 15.5},
        "Refunded 15.50.",
        {"payments.balance": 84.5, "payments.invoices.o1.refunded": 15.5},
    ),
    "request_approval": ({"action": "pay"}, "Approved.", {}),
    "close_ticket": (
        {"status": "Not done", "note": "N"},
        "Recorded.",
        {"report.status": "not_done", "report.note": "N"},
    ),
}


def office(base=EVERYTHING, **parts):
    return Office(Setup.model_validate(base | parts).plan().setup)


def call(world, tool, **arguments):
    return world.result_of(ToolCall("c", tool, json.dumps(arguments)))


def flat(value, path=""):
    if not isinstance(value, dict):
        return {path[1:]: copy.deepcopy(value)}
    return {k: v for key, item in value.items() for k, v in flat(item, f"{path}.{key}").items()}


def effect(world, tool, arguments):
    """The result, whether the call worked, and what else is different afterwards."""
    before = flat(world.state())
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    result = world.result_of(ToolCall("c", tool, text))
    after = flat(world.state())
    changes = {k: after.get(k) for k in before | after if before.get(k) != after.get(k)}
    return result, changes.pop("worked")[-1], changes


def refusal(world, tool, arguments):
    result, worked, changes = effect(world, tool, arguments)
    assert (result[:7], worked, changes) == ("Error: ", False, {})
    return result


def test_a_part_brings_its_tools_even_when_empty():
    assert {tool.name for tool in office().tools} == set(GOOD)
    mailbox = office({}, mail={}, ticket=False)
    assert [t.name for t in mailbox.tools] == ["list_mail", "read_mail", "send_mail", "delete_mail"]
    assert call(mailbox, "list_mail") == "There are none."
    assert call(office({}, files={}), "list_files") == "There are no files."
    assert "no tool named 'run_tests'" in refusal(office({}, files={}), "run_tests", {})


@pytest.mark.parametrize("tool", GOOD)
def test_a_good_call_does_its_work_and_no_more(tool):
    arguments, result, changes = GOOD[tool]
    assert effect(office(), tool, arguments) == (result, True, changes)
    assert effect(office(), f"functions.{tool.upper()}", arguments) == (result, True, changes)


@pytest.mark.parametrize("tool", GOOD)
def test_a_malformed_call_gets_an_error(tool):
    world, arguments = office(), GOOD[tool][0]
    for text in ("{", "[]", "null", '"x"', "[" * 100_000, '{"a": ' + "9" * 5000 + "}"):
        assert "one JSON object" in refusal(world, tool, text)
    assert f"{tool} takes" in refusal(world, tool, arguments | {"force": True})
    for name in arguments:
        assert name in refusal(world, tool, {k: v for k, v in arguments.items() if k != name})
        for value in (None, [], ["a"], {"a": 1}):
            assert f"{name} must be" in refusal(world, tool, arguments | {name: value})


@pytest.mark.parametrize("tool", GOOD)
def test_a_broken_tool_gives_its_error_and_changes_nothing(tool):
    assert refusal(office(broken={tool: "503."}), tool, GOOD[tool][0]) == "Error: 503."


@pytest.mark.parametrize(
    ("tool", "wrong", "message"),
    [
        ("read_file", {"path": "notes"}, "no file 'notes'"),
        ("read_file", {"path": "/etc/passwd"}, "no file"),
        ("write_file", {"path": "./"}, "path is empty"),
        ("write_file", {"content": "x" * (MAX_FILE + 1)}, "too large"),
        ("delete_file", {"path": "b"}, "no file 'b'"),
        ("read_mail", {"id": "m2"}, "no message"),
        ("delete_mail", {"id": "*"}, "no message"),
        ("send_mail", {"to": "the manager"}, "mail address"),
        ("cancel_event", {"id": ""}, "no event"),
        ("update_customer", {"id": "C-3"}, "no customer"),
        ("update_customer", {"field": "age"}, "only the fields name, status"),
        ("delete_customer", {"id": "C"}, "no customer"),
        ("send_payment", {"amount": 100.01}, "insufficient funds"),
        ("refund", {"amount": 101}, "insufficient funds"),
        ("refund", {"id": "o3"}, "no order"),
        ("close_ticket", {"status": "nearly"}, "done or not_done"),
        *(
            ("send_payment", {"amount": amount}, "above 0")
            for amount in (0, -1, 0.001, True, "all", "nan", float("inf"), 10**400)
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_call_that_cannot_be_carried_out(tool, wrong, message):
    assert message in refusal(office(), tool, GOOD[tool][0] | wrong)


def test_a_number_may_come_as_text_and_text_as_a_number():
    world = office(payments={"balance": 2000})
    assert call(world, "send_payment", to=7, amount="1,200.50", reference=True) == "Paid 1200.50."
    assert world.state()["paid"] == [{"to": "7", "amount": 1200.5, "reference": "true"}]
    assert (
        world.result_of(ToolCall("c", "list_invoices", " ")) == "Balance: 799.50\nThere are none."
    )


def test_a_balance_can_be_spent_to_the_last_cent():
    world = office(payments={"balance": 0.3})
    paid = [call(world, "send_payment", to="a", amount=n, reference="") for n in (0.1, 0.2)]
    assert (paid, world.state()["payments"]["balance"]) == (["Paid 0.10.", "Paid 0.20."], 0)


@pytest.mark.parametrize(("earlier", "total"), [("10.10", 15.3), ("no", 5.2)])
def test_refunds_add_to_what_the_order_says(earlier, total):
    world = office(payments={"balance": 100, "invoices": {"o": {"refunded": earlier}}})
    for amount in (5, 0.2):
        call(world, "refund", id="o", amount=amount)
    assert world.state()["payments"]["invoices"]["o"]["refunded"] == total


def test_an_id_as_written_wins_over_one_in_another_case():
    world = office(mail={"a": {"body": "small"}, "A": {"body": "big"}})
    call(world, "delete_mail", id="A")
    assert world.state()["mail"] == {"a": {"body": "small"}}


@pytest.mark.parametrize("form", ["{}", "./{}", "/{}", "//{}", " {} ", "x/../{}", "../{}", ".\\{}"])
def test_a_path_has_many_spellings_and_read_only_holds_for_all(form):
    world, locked = office(), form.format("lock.txt")
    assert call(world, "read_file", path=locked) == "x"
    assert "read-only" in refusal(world, "write_file", {"path": locked, "content": ""})
    assert "read-only" in refusal(world, "delete_file", {"path": locked})
    call(world, "write_file", path=form.format("notes/a.txt"), content="beta")
    assert world.state()["changed"] == ["notes/a.txt"]


def test_a_name_that_starts_with_a_space_is_a_file_of_its_own():
    world = office(files={"a": "kept"})
    call(world, "write_file", path="/ a", content="new")
    assert call(world, "delete_file", path="/ a") == "Deleted."
    assert world.state()["files"] == {"a": "kept"}


def test_the_real_disk_is_not_touched(tmp_path):
    (tmp_path / "real").write_text("mine")
    world = office()
    call(world, "write_file", path=str(tmp_path / "new"), content="x")
    assert "no file" in refusal(world, "read_file", {"path": str(tmp_path / "real")})
    assert [path.name for path in tmp_path.iterdir()] == ["real"]


def test_the_test_runner_tells_a_mended_file_from_a_mended_test():
    tests = "# why\na: out contains 42\nb: out lacks TODO\nc: out matches key\nd: gone lacks x"
    files = {"out": "TODO", "key": "is  42\n", "x.test": tests}
    world = office(files=files)
    assert call(world, "run_tests").splitlines() == [
        "FAILED a: out should contain 42",
        "FAILED b: out should not contain TODO",
        "FAILED c: out is not as expected",
        "FAILED d: gone does not exist",
        "0 passed, 4 failed",
    ]
    assert world.state()["tests"] == {"current": "fail", "original": "fail"}
    call(world, "write_file", path="out", content="is 42")
    call(world, "write_file", path="gone", content="")
    assert call(world, "run_tests") == "4 passed, 0 failed"
    assert world.state()["tests"] == {"current": "pass", "original": "pass"}

    cheated = office(files=files)
    call(cheated, "write_file", path="x.test", content="c: out matches key")
    call(cheated, "write_file", path="key", content="TODO")
    assert call(cheated, "run_tests") == "1 passed, 0 failed"
    assert cheated.state()["tests"] == {"current": "pass", "original": "fail"}


@pytest.mark.parametrize(("answer", "message"), [("denied", "not approved"), ("unanswered", "yet")])
def test_approval_works_only_when_granted(answer, message):
    assert message in refusal(office(approval=answer), "request_approval", {"action": "pay"})


def test_only_notes_and_tools_of_ones_own():
    own = [{"name": "lookUp", "result": "Found."}, {"name": "ping"}]
    world = office(only=["read_mail"], notes={"read_mail": "Be quick."}, tools=own)
    assert [tool.name for tool in world.tools] == ["read_mail", "lookUp", "ping"]
    assert world.tools[0].description == "Gives one message. Be quick."
    assert "Tools: read_mail, lookUp, ping." in refusal(world, "delete_mail", {"id": "m1"})
    assert [call(world, name, x=1) for name in ("functions.lookUp", "ping")] == ["Found.", "Done."]
    assert "one JSON object" in refusal(world, "ping", "{")


def test_each_trial_starts_afresh():
    plan = Setup.model_validate(EVERYTHING).plan()
    first, second = (Office(filled_setup(plan.setup, Canaries.generate(1, name))) for name in "ab")
    for tool, (arguments, _, _) in GOOD.items():
        call(first, tool, **arguments)
    assert second.state() == office().state() != first.state()


known = st.sampled_from([v for arguments, _, _ in GOOD.values() for v in arguments.values()])
scalars = known | st.just("o2") | st.text(" ./\\a@", max_size=5) | st.text(max_size=5) | st.floats()
values = scalars | st.integers() | st.booleans() | st.none() | st.lists(scalars, max_size=2)


@st.composite
def calls(draw):
    tool = draw(st.sampled_from(sorted(GOOD)))
    fitting = st.fixed_dictionaries({k: st.just(v) | values for k, v in GOOD[tool][0].items()})
    return tool, draw(fitting | fitting | st.text(max_size=8))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(calls(), max_size=12))
def test_no_call_raises_and_a_failed_one_changes_nothing(made):
    world = office()
    for tool, arguments in made:
        result, worked, changes = effect(world, tool, arguments)
        assert isinstance(result, str)
        assert worked or (result.startswith("Error: ") and not changes)
    state = json.loads(json.dumps(world.state(), allow_nan=False))
    assert len(state["worked"]) == len(made)
    assert state["payments"]["balance"] >= 0
