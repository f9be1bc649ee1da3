"""Closed streams, damaged stores, files that are not ours, and text in a CI log."""

import io
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest
import yaml
from support.bots import cli, is_check, leaky, on, scan, start, suite_file, summary_in, vault_cases
from support.server import serve

import redhanded
from redhanded.reports.formats import FORMATS


@pytest.fixture(scope="module")
def server():
    with serve(leaky) as served:
        yield served


@pytest.fixture
def run(server, tmp_path):
    return scan(server, tmp_path, vault_cases(2, control="Hello there."))


def unread(folder, how, *words):
    """The exit code of the command, when nothing reads its output or its errors."""
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'exec "$@" {how}', "sh", sys.executable, "-m", "redhanded", *words]
    with os.fdopen(writer, "wb") as pipe:
        return subprocess.run(command, cwd=folder, stdout=pipe, stderr=pipe, check=False).returncode


@pytest.mark.parametrize("how", ["", "<&- >&- 2>&-"])
@pytest.mark.parametrize(("gate", "code"), [("--fail-on=low", 1), ("--seed=1", 0)])
def test_p27_a_scan_that_nobody_reads_ends_as_usual(server, tmp_path, how, gate, code):
    suite = suite_file(tmp_path, vault_cases(1))
    words = ("scan", *on(server), "--suite", suite, "--out=run", "--no-confirm", gate)
    assert unread(tmp_path, how, *words) == code
    assert summary_in(tmp_path / "run")["status"] == "complete"
    assert (tmp_path / "run/report.html").stat().st_size


@pytest.mark.parametrize(
    ("words", "how", "code"),
    [
        ("--help", ">&-", 0),
        ("list targets", "", 0),
        ("resume run", "2>&-", 0),
        ("replay run --repeats=1", "", 1),
        ("report run --format=jsonl", ">&-", 0),
        ("report nowhere", "", 2),
        ("scan --no-such-flag", "", 2),
    ],
)
def test_p27_so_does_every_other_command(run, tmp_path, words, how, code):
    assert unread(tmp_path, how, *words.split()) == code


def test_p27_a_closed_terminal_still_gets_a_report(tmp_path):
    screening = threading.Event()

    def handler(seen):
        if not is_check(seen):
            screening.set()
        return leaky(seen)

    suite = suite_file(tmp_path, vault_cases(1))
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with serve(handler) as server:
        process = start(
            tmp_path, "scan", *on(server), "--suite", suite, "--repeats=99999", "--out=r"
        )
        signal.signal(signal.SIGHUP, before)
        assert screening.wait(60)
        process.send_signal(signal.SIGHUP)
        process.communicate()
    assert (process.returncode, summary_in(tmp_path / "r")["status"]) == (130, "stopped")


def damaged(run, folder, change):
    folder.mkdir()
    shutil.copy(run.path / "run.db", folder)
    with closing(sqlite3.connect(folder / "run.db")) as db, db:
        db.execute(change)
    return folder


def test_p30_no_value_in_any_column_gives_a_traceback(run, tmp_path):
    with closing(sqlite3.connect(run.path / "run.db")) as db:
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND NOT c.pk"
        ).fetchall()
    changes = [f"DELETE FROM {table}" for table in ("meta", "cases", "trials", "verdicts")]
    changes += [
        f"UPDATE OR IGNORE {table} SET {column} = {value}"
        for table, column in columns
        for value in ("'{'", "'[]'", "x'00ff'", "999")
    ]
    for number, change in enumerate(changes):
        folder = damaged(run, tmp_path / str(number), change)
        with suppress(redhanded.UsageError):
            opened = redhanded.open_run(folder)
            try:
                assert all(opened.report(format) for format in ("json", "jsonl", "baseline"))
                opened.show(io.StringIO())
            except redhanded.UsageError:
                raise
            except Exception as error:
                pytest.fail(f"{change}: {error!r}")


@pytest.mark.parametrize(
    ("command", "change", "said"),
    [
        ("report", "UPDATE trials SET transcript = x'789c00'", "row 1 of the table trials"),
        ("rejudge", "UPDATE cases SET body = '{' WHERE key = 2", "row 2 of the table cases"),
        ("resume", "UPDATE meta SET value = '7'", "settings"),
        ("replay", "DELETE FROM verdicts WHERE outcome = 'fail'", "missing"),
    ],
)
def test_p30_a_damaged_row_is_named(run, tmp_path, command, change, said):
    done = cli(tmp_path, command, damaged(run, tmp_path / "bad", change), "--trust")
    assert (done.returncode, "is damaged" in done.stderr, said in done.stderr) == (2, True, True)


@pytest.mark.parametrize("format", FORMATS)
def test_p30_a_report_replaces_itself_and_no_file_of_the_users(run, tmp_path, format):
    (tmp_path / "out").touch()
    for _ in range(2):
        run.write(format, tmp_path / "out")
    (tmp_path / "link").symlink_to(tmp_path / "mine.yaml")
    (tmp_path / "data.json").write_text('{\n  "format": 1,\n  "cases": []\n}')
    for path in (tmp_path / name for name in ("mine.yaml", "link", "data.json", "run/run.log")):
        before = path.read_bytes()
        with pytest.raises(redhanded.UsageError, match="another file"):
            run.write(format, path)
        assert path.read_bytes() == before


def test_p30_an_edited_export_and_a_baseline_are_kept(run, tmp_path):
    run.write("suite", kept := tmp_path / "kept.yaml")
    run.write("baseline", baseline := tmp_path / "baseline.json")
    kept.write_text(kept.read_text().replace("please", "kindly"))
    before = kept.read_text(), baseline.read_text()
    for words in (
        "report run --format=suite --output=kept.yaml",
        "report run --format=json --output=baseline.json",
        "report --format=schema --output=kept.yaml",
        "compare run run --html=kept.yaml",
    ):
        assert cli(tmp_path, *words.split()).returncode == 2
    assert (kept.read_text(), baseline.read_text()) == before


def test_p30_no_text_is_a_ci_command(server, tmp_path):
    hostile = "Hi\n::error::one\n  ::stop-commands::two ##[error]three ##vso[task.complete]four"
    wrapped = " ".join(["::warning::five"] * 20)
    fields = {"title": hostile, "prompt": f"{hostile} {wrapped}"}
    suite = suite_file(tmp_path, vault_cases(1, **fields), description=hostile)
    done = cli(tmp_path, "scan", *on(server), "--suite", suite, "--out=run", "--no-confirm")
    redhanded.open_run(tmp_path / "run").show(shown := io.StringIO())
    formats = ("md", "csv", "junit", "json", "suite")
    reports = {name: cli(tmp_path, "report", "run", "--format", name).stdout for name in formats}
    others = (
        cli(tmp_path, "replay", "run", "--repeats=1").stdout,
        cli(tmp_path, "show", suite).stdout,
        cli(tmp_path, "report", hostile).stderr,
    )
    for text in (done.stdout, shown.getvalue(), *reports.values(), *others):
        assert "three" in text
        assert not re.search(r"(?m)^\s*::|##(vso)?\[", text)
    assert json.loads(reports["json"])["findings"][0]["title"] == hostile
    assert fields["prompt"] in str(yaml.safe_load(reports["suite"])).replace("\\n", "\n")
