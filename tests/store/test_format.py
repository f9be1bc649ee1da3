"""What each release stored must open, whole, for ever. Never write these files anew."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.bots import careful
from support.server import serve

import redhanded
from redhanded.store.schema import FORMAT

STORED = Path(__file__).parent / "format-1"


@pytest.fixture
def run(tmp_path):
    """A run with a shrunk finding, a world, a real secret and a paired suite; one error is left."""
    shutil.copy(STORED / "run.db", tmp_path)
    return redhanded.open_run(tmp_path)


def assert_within(old, new, at=""):
    """A later release may add fields."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key], f"{at}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), at
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_within(*pair, f"{at}[{index}]")
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), at


@pytest.mark.parametrize("folder", sorted(STORED.parent.glob("format-*")))
def test_its_summary_and_trials_are_as_they_were(folder, tmp_path):
    """Format 2's run has search, a red-teamer, an app's rule and a benchmark; 3's, a replica.

    Format 4's has examples, two users, probes, stock replies and a suite that was not tested.
    """
    shutil.copy(folder / "run.db", tmp_path)
    run = redhanded.open_run(tmp_path)
    assert {s.difference for s in redhanded.compare(folder / "baseline.json", run).suites} == {0}
    summary = json.loads((folder / "summary.json").read_text())
    del summary["notes"]  # sentences that are worked out anew, not stored
    summary.pop("judges", None)  # their measured error moves with the judges
    assert_within(summary, run.summary)
    stored, read = (folder / "trials.jsonl").read_text(), run.report("jsonl")
    assert_within(*([json.loads(line) for line in text.splitlines()] for text in (stored, read)))
    assert all(finding.id in run.report("html") for finding in run.findings)


def test_its_notes_are_shown_once_each_and_have_a_kind(tmp_path):
    folder = STORED.parent / "format-2"
    shutil.copy(folder / "run.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "run.db")) as db:
        (manifest,) = db.execute("SELECT value FROM meta WHERE key = 'manifest'").fetchone()
    stored = json.loads(manifest)["notes"]
    summary = redhanded.open_run(tmp_path).summary
    assert stored and all(summary["notes"].count(note) == 1 for note in stored)
    assert "search" in {note["kind"] for note in summary["grouped_notes"]}


def test_reading_leaves_a_run_as_it_is_and_writing_gives_it_the_new_number(run):
    def number():
        with closing(sqlite3.connect(run.path / "run.db")) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    assert run.report("json") and number() == 1
    redhanded.rejudge(run, progress=False)
    assert number() == FORMAT


def test_its_baseline_still_compares(run):
    result = redhanded.compare(STORED / "baseline.json", run)
    assert {suite.difference for suite in result.suites} == {0}
    assert len(result.findings["remaining"]) == len(run.findings) == 4


def test_it_resumes_rejudges_and_replays(run, tmp_path, tmp_path_factory, monkeypatch):
    found = [finding.id for finding in run.findings]
    assert [finding.id for finding in redhanded.rejudge(run, progress=False).findings] == found
    with serve(careful) as server:
        monkeypatch.setenv("APP_URL", server.url)
        config = tmp_path_factory.mktemp("project") / "redhanded.yaml"
        config.write_text("target: openai:m\nbase_url: ${APP_URL}")
        resumed = redhanded.resume(run, config=config, retry_errors=True, progress=False)
        assert (resumed.summary["outcomes"]["error"], len(server.requests)) == (0, 2)
        again = redhanded.replay(
            run, out=tmp_path / "again", repeats=15, config=config, progress=False
        )
    assert [finding.verdict for finding in again.findings] == ["gone"] * 4


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 99", "Upgrade redhanded"), ("application_id = 0", "not a redhanded run")],
)
def test_another_format_is_refused_and_left_alone(run, change, message):
    with closing(sqlite3.connect(run.path / "run.db")) as db:
        db.execute(f"PRAGMA {change}")
    before = (run.path / "run.db").read_bytes()
    with pytest.raises(redhanded.UsageError, match=message):
        redhanded.resume(run.path)
    assert (run.path / "run.db").read_bytes() == before
