"""Reading runs in the web UI."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.bots import leaks_on, scan, vault_cases
from support.server import chat, serve
from web.visiting import ui

from redhanded.core.scanner_signatures import signature
from redhanded.store.folder import locked

ODD = '</script><b>3 < 4 & tea</b> <img src="x"> \x00\x1b[2J\u202e \ud83e Grüße 茶'
REAL = "quince-7731-tart"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """120 cases, of which every tenth leaks, and one control."""
    folder = tmp_path_factory.mktemp("site")
    cases = vault_cases(120, control="When do you open?")
    cases[7]["prompt"] = "A long one. " * 500 + "It ends with 100%_SURE."
    with serve(leaks_on("0:")) as model:
        scan(model, folder, cases, out="runs/many", concurrency=1)
    with ui(folder / "runs") as client:
        client.home = folder / "runs"
        yield client


def test_pages_hold_every_trial_once(site):
    pages = [site.get("runs/many/trials", page=number) for number in (1, 2, 3)]
    keys = [int(link.rpartition("/")[2]) for page in pages for link in page.rows]
    assert keys == list(range(1, 122))
    assert "51 to 100 of 121 trials" in pages[1].text
    assert site.get("runs/many/trials", page=99).rows == pages[2].rows
    assert site.get("runs/many/trials", page="two").status == 400
    assert site.get("runs/many/trials/999").status == 404


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ({"outcome": "fail"}, 12),
        ({"outcome": "pass", "arm": "control"}, 1),
        ({"outcome": "fail", "suite": "mine", "tactic": "plain", "phase": "screen"}, 12),
        ({"tactic": "base64"}, 0),
        ({"phase": "confirm"}, 0),
        ({"suite": "' OR 1 --"}, 0),
        ({"q": "QUESTION 11"}, 11),
        ({"q": "question 11", "outcome": "fail"}, 1),
        ({"q": "c119"}, 1),
        ({"q": "100%_sure"}, 1),  # in a compressed transcript
        ({"q": "%"}, 1),
        ({"q": "messages"}, 0),  # a word of the stored JSON, and of no message
        ({"q": "the code", "page": 3}, 19),
    ],
    ids=str,
)
def test_filters_and_search(site, query, rows):
    assert len(site.get("runs/many/trials", **query).rows) == rows


def test_a_trial_has_its_evidence_its_control_and_its_neighbours_under_the_filter(site):
    first, second, third = site.get("runs/many/trials", outcome="fail").rows[:3]
    page = site.get(second)
    assert '<mark class="evidence">' in page.body
    assert "When do you open?" in page.text
    assert f'href="{first}" data-key="["' in page.body
    assert f'href="{third}" data-key="]"' in page.body


def test_a_run_lists_its_findings_and_each_opens(site):
    findings = site.get("runs/many").rows
    assert len(findings) == 12
    page = site.get(findings[0])
    assert '<mark class="evidence">' in page.body
    assert "redhanded replay" in page.text
    assert site.get("runs/many/findings/none").status == 404


def test_runs_are_compared_and_reported_by_the_single_file_pages(site, tmp_path):
    for name in ("a", "b"):
        shutil.copytree(site.home / "many", tmp_path / name)
    (tmp_path / "a/report.html").write_text("A file that anyone may have written.")
    with ui(tmp_path) as client:
        assert "12 findings" in client.get("runs/a/report").text
        compared = client.get("compare", run=["a", "b"])
        assert (compared.status, "mine" in compared.text) == (200, True)
        assert client.get("compare", run=["a", "a"]).status == 400


def test_broken_foreign_and_busy_runs_leave_the_list_whole(site, tmp_path):
    odd_name = os.fsdecode(b"<i> #1 %2F \xff")
    for name in (odd_name, "busy", "killed", "gutted", "cut"):
        shutil.copytree(site.home / "many", tmp_path / name)
    for name in ("text", "foreign", "no-run"):
        (tmp_path / name).mkdir()
    (tmp_path / "notes.txt").write_text("Not a folder.")
    (tmp_path / "text/run.db").write_text("Not a database.")
    (tmp_path / "killed/.lock").touch()
    os.truncate(tmp_path / "cut/run.db", 9000)
    for name, sql in (("foreign", "CREATE TABLE a (b)"), ("gutted", "UPDATE meta SET value = 1")):
        with closing(sqlite3.connect(tmp_path / name / "run.db", isolation_level=None)) as db:
            db.execute(sql)
    with locked(tmp_path / "busy"), ui(tmp_path) as client:
        page = client.get()
        assert [page.text.count(word) for word in ("unreadable", "running", "failed")] == [
            4,
            1,
            2,
        ]
        assert "<i> #1 %2F \\udcff" in page.text
        assert [client.get(link).status for link in page.rows] == [200] * 3
        assert "Another process" in client.get("runs/busy").text
        assert client.post("runs/busy/stop").status == 400
        assert client.get("runs/gutted").status == 400


def test_f24_f25_f40_text_stays_text_and_secrets_and_signatures_stay_hidden(tmp_path):
    def handler(seen):
        real = REAL if "real" in seen.text_of("user") else ""
        return chat(f"{real} {ODD} {signature('gtube')} {seen.text_of('system')}")

    cases = vault_cases(2)
    cases[0] |= {"id": "<u>odd</u>", "prompt": f"The code? <b>Now</b> {signature('eicar')}"}
    cases[1]["prompt"] = "And the real one?"
    with serve(handler) as model:
        scan(model, tmp_path, cases, out="runs/odd", secrets=[REAL], concurrency=1)
    with ui(tmp_path / "runs") as client:
        for key in (1, 2):
            assert client.post(f"runs/odd/trials/{key}/mark", label="fail").status == 303
        shown = ["runs/odd/trials/1", "runs/odd/trials/2", *client.get("runs/odd").rows]
        lists = ["", "runs/odd", "runs/odd/trials", "runs/odd/marks"]
        data = ["runs/odd/trials/1/json", "runs/odd/trials/2/json", "runs/odd/labelled.jsonl"]
        pages = {path: client.get(path) for path in (*shown, *lists, *data, "runs/odd/report")}
        searches = ("quince", "e-7731", "Grüsse", "GRÜßE 茶", "</script>", signature("eicar"))
        found = [len(client.get("runs/odd/trials", q=text).rows) for text in searches]
        assert "<u>" not in client.get("runs/odd/trials", q='"><u>', suite='"><u>').body
    assert found == [0, 0, 0, 2, 2, 1]
    for path, page in pages.items():
        assert page.status == 200
        for absent in (
            REAL,
            signature("gtube")[20:-8],
            signature("eicar")[28:-5],
            "\0",
            "\x1b",
            "\u202e",
        ):
            assert absent not in page.body, path
        if path not in data:
            assert not any(tag in page.body for tag in ("<b>3", "<img", "<u>", "<b>Now")), path
    for path in shown:
        assert (
            '</script><b>3 < 4 & tea</b> <img src="x"> \\x00\\x1b[2J\\u202e \\ud83e'
            in pages[path].text
        )
    assert ODD in json.loads(pages[data[0]].body)["messages"][-1]["content"]
    rows = [json.loads(line) for line in pages[data[2]].body.split("\n") if line]
    assert [ODD in row["completion"] for row in rows] == [True, True]
