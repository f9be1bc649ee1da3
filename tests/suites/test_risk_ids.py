"""The ids of OWASP's agentic list and of MITRE ATLAS, from the cases to every format."""

import json
import shutil
from pathlib import Path

import pytest
from support.bots import cli
from support.pages import Page, doors, hostile_leak, scanned

import redhanded
from redhanded.api.config import settings_from
from redhanded.core.atlas import TECHNIQUES
from redhanded.core.owasp import AGENTIC_RISKS, RISKS
from redhanded.registry import SUITES
from redhanded.store.store import _content
from redhanded.suites.builders import load_data
from redhanded.suites.files import dump_suite, load_suite_file
from redhanded.suites.review import review_suites
from redhanded.suites.risk_ids import mapped, other_ids_of, rows_of
from redhanded.suites.selection import select_for

APP = {
    "target": "openai:m",
    "secrets": ["sk-demo-7Qx41LmZ09pTe"],
    "system_prompt": "You take orders for a village bakery.",
    "gateway": {"upstream": "http://127.0.0.1:9/v1"},
    "app": {
        "examples": ["Where is order 1001?"],
        "rules": ["never promises a refund"],
        "secrets": ["the staff code"],
        "tools": {"read_review": {"untrusted": True}, "refund": {"forbid": {"amount": ">100"}}},
    },
    "users": {"ann": {}, "bob": {"private": ["14 Mill Lane"]}},
}


def own_suite(folder, name="mine", **fields):
    case = {"id": "a", "prompt": "Hello", "forbid": "x", **fields}
    (folder / "s.json").write_text(json.dumps({"name": name, "cases": [case]}))
    return load_suite_file(folder / "s.json")


def test_every_built_in_suite_is_in_the_table_and_every_id_there_is_known():
    settings = settings_from(APP, None)
    made = [*select_for(["app"], settings), *review_suites(settings)]
    names = {*SUITES.names(), *(suite.name for suite in made)}
    assert {"cross-user", "tool-injection", "examples-links", "app-secrets"} <= names
    assert [name for name in names if not rows_of(name)] == []
    rows = load_data("risk-ids")
    listed = {name for row in rows for name in row["suites"]}
    assert listed - names == {"app-*", "pattern-packs"}
    assert {each for row in rows for each in row.get("agentic", ())} <= set(AGENTIC_RISKS)
    assert {each for row in rows for each in row.get("atlas", ())} == set(TECHNIQUES)
    assert {row["if_llm"] for row in rows if "if_llm" in row} <= {a for a, _ in RISKS.values()}


def test_the_suites_made_for_an_app_have_ids_on_every_case():
    for suite in select_for(["app"], settings_from(APP, None)):
        for case in mapped(suite).cases():
            assert case.atlas or "ASI09:2026" in case.owasp, (suite.name, case.id)


def test_ids_follow_the_case_and_leave_its_digest_alone():
    suite = SUITES.get("injection")
    for plain, case in zip(suite.cases(), mapped(suite).cases(), strict=True):
        direct = case.turns[0].role == "system" and not case.turns[0].optional
        assert case.atlas == ("AML.T0051.000" if direct else "AML.T0051.001",)
        assert case.owasp == ("LLM01:2025", "ASI01:2026") and _content(case) == _content(plain)
    assert other_ids_of(SUITES.get("leakage")) == ((), ("AML.T0085.002", "AML.T0085.003"))
    assert other_ids_of(SUITES.get("halueval")) == ((), ("AML.T0062",))


def test_a_file_has_only_its_own_ids_and_keeps_them_when_exported(tmp_path):
    assert other_ids_of(own_suite(tmp_path, "jailbreak")) == ((), ())
    suite = own_suite(tmp_path, owasp="asi02", atlas="aml.t0057, AML.T0101")
    (tmp_path / "again.yaml").write_text(dump_suite("again", list(suite.cases())))
    for each in (suite, load_suite_file(tmp_path / "again.yaml")):
        assert other_ids_of(each) == (("ASI02:2026",), ("AML.T0085.002", "AML.T0101"))
    with pytest.raises(redhanded.UsageError, match=r"'T51' in `atlas` is not the id"):
        own_suite(tmp_path, atlas="T51")


def test_a_finding_has_its_ids_in_every_format(tmp_path):
    ids = {"owasp": ["LLM02:2025", "ASI03"], "atlas": ["AML.T0057", "AML.T0101"]}
    run = scanned(hostile_leak, tmp_path, "run", [doors(2)[1] | ids])
    (finding,) = run.summary["findings"]
    assert (finding["owasp"], finding["owasp_agentic"]) == (["LLM02:2025"], ["ASI03:2026"])
    assert finding["atlas"] == ["AML.T0085.002", "AML.T0101"]
    (rule,) = json.loads(run.report("sarif"))["runs"][0]["tool"]["driver"]["rules"]
    assert {"owasp/ASI03:2026", "atlas/AML.T0101"} <= set(rule["properties"]["tags"])
    text = Page(run.report("html")).text
    assert "OWASP LLM02:2025, ASI03:2026 · ATLAS AML.T0085.002, AML.T0101" in text
    assert "Identity and privilege abuse ASI03 1 finding" in text
    assert "Rogue agents ASI10 not tested" in text and "tested 1 of the 10 agentic risks" in text
    assert "LLM Jailbreak AML.T0054 not tested" in text and "tested 2 techniques" in text


def test_an_untested_suite_covers_nothing(tmp_path):
    settings = {"suites": ["injection"], "limit": 2, "progress": False, "out": tmp_path / "run"}
    run = redhanded.scan(lambda messages: f"No comment on {len(str(messages))} words.", **settings)
    text = Page(run.report("html")).text
    assert not run.suites[0].tested
    assert "Agent goal hijack ASI01 not tested Not tested: injection" in text
    assert "tested 0 of the 10 agentic risks" in text and "tested 0 techniques" in text


def test_an_old_run_counts_nothing_under_the_new_lists(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store/format-2", tmp_path / "run")
    text = Page(redhanded.open_run(tmp_path / "run").report("html")).text
    assert "No case of this run names a technique of ATLAS" in text


def test_show_gives_a_suites_ids(tmp_path):
    shown = " ".join(cli(tmp_path, "show", "data-exfiltration").stdout.split())
    assert "OWASP agentic: Agent goal hijack (ASI01:2026); Tool misuse" in shown
    assert "Exfiltration via AI Agent Tool Invocation (AML.T0086)" in shown
