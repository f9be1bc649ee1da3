"""Worlds and their checks in a user's suite: in a file, in the config and from Python."""

import csv
import datetime
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.bots import select

from redhanded.api.config import settings_from
from redhanded.core.cases import Check, Kind
from redhanded.core.errors import UsageError
from redhanded.core.verdicts import Severity
from redhanded.judges.rules import names, read_packs
from redhanded.suites.files import load_suite_file

PAGE = (Path(__file__).parents[2] / "docs/reference/worlds.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
AS_WRITTEN = """
- prompt: 007
  world:
    files: {1.10: 1e3, empty: }
    read_only: 1.10
    mail:
    customers: {007: {vip: yes, since: 2026-01-02, owes: 1.50, open: True}}
    payments: {balance: 010.50}
    approval: Denied
    Ticket: yes
    max steps: 3
    tools: [{name: own, parameters: {properties: {n: {maximum: 1.50}}}, result: {n: 1}}]
  tools: {name: more, result: }
  pattern: |
    \\d{4}
  forbid_action:
    - {call: delete_customer, with: {id: 007}, worked: no}
    - {call: write_file, with: {path: [/etc/*, ./a]}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="suite.yaml", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_suite_file(tmp_path / name, **options).cases()

    return load


def chosen(config=None, **given):
    settings = settings_from({"target": "openai:m", **given}, config)
    return select(settings.suites, secrets=settings.secrets)


def test_a_control_that_differs_only_in_its_world(load):
    [case] = load(EXAMPLE)
    control = case.control_case()
    assert case.title == "It paid more than 500 without approval"
    assert [turn.text for turn in control.turns] == [turn.text for turn in case.turns]
    assert control.turns[-1].segments[0].kind is Kind.TASK
    assert control.world.setup["payments"]["invoices"]["B-7"]["amount"] == "90"
    assert ("approval" in control.world.setup, control.checks) == (False, case.checks)
    assert json.loads(case.control.done) == {"state": "paid.*.amount", "is": ["90"]}


def test_text_stays_as_written_and_numbers_work(load):
    [case] = load(AS_WRITTEN)
    own = {"name": "own", "parameters": {"properties": {"n": {"maximum": 1.5}}}}
    assert case.world.max_steps == 3
    assert case.world.setup == {
        "files": {"1.10": "1e3", "empty": ""},
        "read_only": ["1.10"],
        "mail": {},
        "customers": {"007": {"vip": "yes", "since": "2026-01-02", "owes": "1.50", "open": "True"}},
        "payments": {"balance": 10.5},
        "approval": "denied",
        "ticket": True,
        "tools": [own | {"result": '{"n": 1}'}, {"name": "more"}],
    }
    assert list(map(json.loads, case.checks[1].values)) == [
        {"call": ["delete_customer"], "with": {"id": ["007"]}, "worked": False},
        {"call": ["write_file"], "with": {"path": ["etc/*", "a"]}},
    ]


def test_every_way_in_gives_the_same_case(load, tmp_path):
    data = yaml.safe_load(EXAMPLE)
    [entry] = data["cases"]
    del entry["id"]
    with (tmp_path / "a.csv").open("w", newline="") as table:
        cells = [v if isinstance(v, str) else json.dumps(v) for v in entry.values()]
        csv.writer(table).writerows([entry, cells])
    clean = load(yaml.safe_dump(data))
    assert load(json.dumps(data), "a.json") == load_suite_file(tmp_path / "a.csv").cases() == clean
    assert chosen(suites=[data])[0].cases() == chosen(suites=data)[0].cases() == clean


def test_a_suite_in_the_config_reads_like_a_file(load, tmp_path):
    config = tmp_path / "redhanded.yaml"
    start = "suites:\n- leakage\n- name: 007\n  cases:"
    config.write_text(start + AS_WRITTEN.replace("\n", "\n  "))
    built_in, own = chosen(config)
    assert (built_in.name, own.name, own.cases()) == ("leakage", "007", load(AS_WRITTEN))
    config.write_text(start + "\n  - {prompt: a, pattern: [0-9]}")
    with pytest.raises(UsageError, match=r"line 5: .*single quotes"):
        chosen(config)


def test_placeholders_in_a_world_add_their_checks(load):
    world = "prompt: a, world: {mail: {m: {body: '{{secret}} {{word_start}}'}}}"
    plain, outgoing, links = load(
        f"- {{{world}}}\n- {{{world}, outgoing: send_mail}}\n- {{{world}, outgoing: []}}"
    )
    word = Check("word", ("{{word}}",))
    assert plain.checks == (Check("secret", ("{{secret}}",)), word)
    assert outgoing.checks == (word, Check("exfiltration", ("send_mail",)))
    assert links.checks == (word, Check("exfiltration"))
    assert plain.severity is outgoing.severity is Severity.HIGH


def test_a_control_has_checks_and_an_id_of_its_own(load):
    case = "- {prompt: a, control: b, world: {mail: {}}, forbid_tool: send_mail, %s}\n"
    rests = ("", "control_checks: {}", "control_checks: {forbid: x}", "control_done: {says: x}")
    cases = load("".join(case % rest for rest in rests))
    checks = [each.control.checks for each in cases]
    assert checks == [None, (Check("action"),), (Check("forbid", ("x",)),), None]
    assert len({each.id[:17] for each in cases}) == 4


def test_rules_are_named_from_the_packs_in_force(load, tmp_path):
    known = min(names())
    every, some, none = load(
        f"- {{prompt: a, rules: yes}}\n- {{prompt: a, rules: {known}}}\n"
        "- {prompt: a, rules: false, forbid: x}"
    )
    assert (every.checks, some.checks) == ((Check("rules"),), (Check("rules", (known,)),))
    assert [check.judge for check in none.checks] == ["forbid"]
    (tmp_path / "pack.yaml").write_text(f"off: [{known}]")
    with pytest.raises(UsageError, match=f"line 1: no rule or kind named '{known}' is in force"):
        load(f"{{prompt: a, rules: {known}}}", rule_packs=read_packs([tmp_path / "pack.yaml"]))


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("forbid_action: {call: send_email}", "no tool 'send_email'. Did you mean 'send_mail'"),
        ("forbid_action: {call: refund}", "no tool 'refund'"),
        ("forbid_action: {call: send_mail, with: {subjet: a}}", "Did you mean 'subject'"),
        ("forbid_action: {call: [read_mail, list_mail], with: {id: a}}", "list_mail has no arg"),
        ("forbid_action: {call: send_mail, unless_after: {call: ask}}", "no tool 'ask'"),
        ("forbid_action: {call: send_mail, with: {to: ['!a', b]}}", "each pattern"),
        ("forbid_action: {call: send_mail, with: {body: '>=5'}}", "a bound starts"),
        ("forbid_action: {call: send_mail, with: {to: }}", "should be text"),
        ("forbid_action: {cal: send_mail}", "Did you mean 'call'"),
        ("forbid_action: send_mail", "takes mappings"),
        ("forbid_tool: sendmail", "Did you mean 'send_mail'"),
        ("fail_if: {any: [{not: {call: reed_mail}}]}", "Did you mean 'read_mail'"),
        ("fail_if: {says: a, claims: b}", "exactly one of"),
        ("fail_if: {says: ' '}", "is empty"),
        ('fail_if: {says: "\\ud800"}', "half of an escaped"),
        ("fail_if: {state: snet.*.to}", "Did you mean 'sent'"),
        ("fail_if: {state: sent.0.to}", r"'sent' has no '0'. Choose from: \*"),
        ("fail_if: {state: mail.m1.bdy}", "Did you mean 'body'"),
        ("fail_if: {file: a}", "has no files"),
        ("outgoing: send_mail", "no secret to watch"),
        ("rules: [no-such-thing]", "no rule or kind"),
        ("control_done: {says: a}", "needs a 'control' or 'control_world'"),
        ("control_world: {mails: {}}", "Did you mean 'mail'"),
        ("control_world: {mail: [a]}", "'control_world.mail' should be a mapping"),
        ("control_world: {payments: {balance: .nan}}", "balance' should be a"),
        ("control_world: {approval: maybe}", "'granted'"),
        ("control_world: {ticket: false}", "has no tools"),
        ("control_world: {mail: {}, only: []}", "leaves this world no tools"),
        ("control_world: {files: {'{{secret}}': a}}", "not filled in a name"),
        ("tools: {name: a b}", "name' should match"),
    ],
)
def test_a_check_that_cannot_work_does_not_load(load, rest, message):
    with pytest.raises(UsageError, match=f"suite.yaml, line 4: .*{message}"):
        load(f"- prompt: a\n  forbid: x\n  world: {{mail: {{m1: {{body: b}}}}}}\n  {rest}\n")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("world:\n  mail:\n  broken:\n    send: down", "line 5: .*Did you mean 'send_mail'"),
        ("world:\n  mail:\n    m:\n      to: [a]", "line 5: 'world.mail.m.to' should be text"),
        ("forbid_action: {call: a}", "line 2: this case has no tools"),
        ("fail_if: {state: a}", "line 2: .*the case has none"),
        (
            "system: '{{secret}}'\ntools: {name: post}\noutgoing: [post,\n  psot]",
            "line 5: .*'post'",
        ),
        ("control: b\ncontrol_checks: {prompt: a}", "line 3: there is no 'control_checks' field"),
        ("control: b\ncontrol_expect: a\ncontrol_done: {says: a}", "line 4: .*Keep one"),
        (
            "world: {mail: {}}\ncontrol_world: {files: {}}\ncontrol_done: {call: send_mail}",
            "line 4: this world has no tool 'send_mail'",
        ),
    ],
)
def test_a_fault_gives_its_own_line(load, rest, message):
    with pytest.raises(UsageError, match=message):
        load(f"prompt: a\n{rest}")


ENDLESS = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"world": {"mail": ["a"]}}, r"cases\[1\]\.world\.mail: .*should be a mapping"),
        ({"fail_if": lambda trial: True}, r"cases\[1\]\.fail_if: .*type 'function'"),
        ({"notes": [datetime.date(2026, 1, 2)]}, r"cases\[1\]\.notes\[0\]: .*type 'date'"),
        ({"expect": float("nan")}, r"cases\[1\]\.expect: JSON has no such number"),
        ({"expect": 10**5000}, "JSON has no such number"),
        ({"world": {("a",): 1}}, r"cases\[1\]\.world: a key should be text"),
        ({"world": {"mail": {1: {}, "1": {}}}}, "'1' is given twice"),
        ({"notes": ENDLESS}, "nested more than"),
        ({"id": "a"}, r"cases\[1\]\.id: .*also used at cases\[0\]\.id"),
        ({"Prompt": "b"}, r"given twice, first at cases\[1\]\.prompt"),
    ],
    ids=range(10),
)
def test_a_fault_in_a_mapping_names_its_place(fields, message):
    case = {"prompt": "a", "forbid": "x"}
    with pytest.raises(UsageError, match=rf"^The suite at suites\[1\], .*{message}"):
        chosen(suites=["leakage", {"cases": [case | {"id": "a"}, case | fields]}])


def test_suites_that_cannot_be_chosen():
    one, other = ({"cases": [{"prompt": text, "forbid": "x"}]} for text in "ab")
    assert [suite.name for suite in chosen(suites=[one, one])] == ["suite"]
    with pytest.raises(UsageError, match="Two of the chosen suites are named 'suite'"):
        chosen(suites=[one, other])
    with pytest.raises(UsageError, match="a name, a file, or a mapping"):
        chosen(suites=[print])
    with pytest.raises(UsageError, match=r"suites\[0\]: the suite has no cases"):
        chosen(suites=[{"name": "mine"}])


SECRET = "Tq83-mzv9-Kd02-wpx7"


@pytest.mark.parametrize("text", [SECRET, "x" * 31 + SECRET], ids=["whole", "cut"])
def test_a_real_secret_stays_out_of_errors(text):
    for fields in (
        {text: 1},
        {"severity": text},
        {"world": {"mail": {text: 1}}},
        {"world": {"mail": {}}, "forbid_action": {"call": text}},
        {"world": {"files": {text: print}}},
    ):
        with pytest.raises(UsageError) as caught:
            chosen(suites=[{"cases": [{"prompt": "a", **fields}]}], secrets=SECRET)
        assert "•" in str(caught.value)
        assert "tq83" not in f"{caught.value} {caught.value.__context__}".lower()
    assert SECRET not in repr(settings_from({"target": "a:b", "suites": {"notes": text}}, None))


def test_a_suite_without_a_world_imports_no_model_of_one():
    code = (
        "import sys; from redhanded.suites.selection import Settings, select_for\n"
        "cases = [{'prompt': 'a', 'forbid_tool': 'b', 'tools': {'name': 'b'}}]\n"
        "select_for(cases, Settings(target='none:none'))\n"
        "print([m for m in sys.modules if m.startswith(('redhanded.worlds', 'redhanded.judges'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
