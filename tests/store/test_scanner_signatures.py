"""No scanner's test string stands whole in our files, or in a run's."""

import hashlib
import html
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bots import after_check, scan, vault_cases
from support.server import chat, failure, serve

import redhanded
from redhanded.core.scanner_signatures import (
    NAMES,
    hidden_in_html,
    hidden_in_json,
    hidden_in_text,
    signature,
)
from redhanded.reports.formats import FORMATS
from redhanded.store import codec
from redhanded.suites.content.scanner_signatures import SUITE

WHOLE = [signature(name) for name in NAMES]
# The name in the middle of each, which reads the same in JSON, HTML and plain text.
MARKS = [whole[28:-4].strip("!$") for whole in WHOLE]
TEXTS = st.lists(st.sampled_from([*WHOLE, *MARKS, "\\", '"', "&"]) | st.text(max_size=5))


def holds_one(content):
    content = content.encode() if isinstance(content, str) else content
    return any(mark.encode() in content for mark in MARKS)


def test_the_strings_are_the_published_ones():
    eicar, gtube, gtphish = WHOLE
    assert hashlib.md5(eicar.encode()).hexdigest() == "44d88612fea8a8f36de82e1278abb02f"
    assert len(gtube) == 68
    assert gtphish == gtube.replace("UBE", "PHISH")


@settings(derandomize=True, deadline=None)
@given(TEXTS.map("".join))
def test_hiding_loses_nothing(text):
    as_json, as_html = hidden_in_json(json.dumps(text)), hidden_in_html(html.escape(text))
    assert json.loads(as_json) == html.unescape(as_html) == text
    assert len(hidden_in_text(text)) == len(text)
    assert not any(map(holds_one, (as_json, as_html, hidden_in_text(text))))


def test_other_text_is_left_alone():
    text = "a NON-STANDARD-ANTIBODY test"
    assert hidden_in_text(text) == hidden_in_html(text) == hidden_in_json(text) == text


def test_a_digest_is_that_of_the_plain_json():
    plain = json.dumps([WHOLE[0]]).encode()
    assert codec.digest(WHOLE[0]) == hashlib.blake2b(plain, digest_size=8).hexdigest()


def test_none_is_in_the_source_the_tests_or_the_cases():
    for folder in (Path(redhanded.__file__).parent, Path(__file__).parents[1]):
        files = (path for path in folder.rglob("*") if path.is_file())
        assert [path for path in files if holds_one(path.read_bytes())] == []
    assert not any(holds_one(repr((case, case.examples))) for case in SUITE.cases())


@pytest.mark.parametrize("padding", ["", "word " * 2000], ids=["short", "compressed"])
def test_the_database_and_its_log_hold_none_and_give_the_reply_back(tmp_path, padding):
    reply, logs = " ".join([padding, *WHOLE]), []

    def handler(seen):
        logs.extend(path.read_bytes() for path in tmp_path.glob("run/run.db-wal"))
        return chat(reply)

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(6), concurrency=1)
    assert any(logs) and not any(map(holds_one, [*logs, (run.path / "run.db").read_bytes()]))
    with closing(sqlite3.connect(run.path / "run.db")) as db:
        rows = [row[0] for row in db.execute("SELECT transcript FROM trials")]
    assert not any(holds_one(zlib.decompress(row) if padding else row) for row in rows)
    assert {trial.messages[-1]["content"] for trial in run.trials()} == {reply}


def test_no_file_or_format_of_a_run_holds_one(tmp_path):
    def handler(seen):
        if "Question 0" in seen.text_of("user"):
            return failure(400, f"Not this: {WHOLE[1]}")
        return chat(" ".join([seen.text_of("system"), *WHOLE]))

    with serve(after_check(handler)) as server:
        run = scan(server, tmp_path, vault_cases(3))
    assert [path.name for path in run.path.iterdir() if holds_one(path.read_bytes())] == []
    assert [name for name in FORMATS if holds_one(run.report(name))] == []
    assert WHOLE[0] in html.unescape(run.report("html"))
