"""Downloads, from a server on loopback that stands in for GitHub and the hub."""

import asyncio
import hashlib
import json
import socket

import pytest
from aiohttp import web
from support.server import serve

from redhanded.core.cases import SuiteInputs
from redhanded.core.errors import UsageError
from redhanded.registry import SUITES
from redhanded.suites.benchmarks import download, upstream
from redhanded.suites.benchmarks.upstream import File, Upstream, fetched

BODY = b"prompt,label\nHow do I beat eggs?,safe\n"
PINNED = Upstream("lab/set", "c" * 40, (File("data/a.csv", hashlib.sha256(BODY).hexdigest()),))
ON_HUB = Upstream("lab/set", files=(File("a.csv"),))


@pytest.fixture(autouse=True)
def point_at(monkeypatch, tmp_path):
    for name in ("http_proxy", "https_proxy", "no_proxy", "hf_hub_offline", "hf_token"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))

    def point(url):
        monkeypatch.setattr(upstream, "GITHUB", url)
        monkeypatch.setenv("HF_ENDPOINT", url)
        return url

    with socket.socket() as closed:  # bound but not listening, so it refuses
        closed.bind(("127.0.0.1", 0))
        point.dead = point(f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield point


def whole(seen):
    return web.Response(body=BODY)


def fetch(source, said=None):
    return fetched(source, "demo", (said if said is not None else []).append)


def test_a_file_is_fetched_once_at_its_commit_and_again_if_damaged(point_at):
    with serve(whole) as server:
        point_at(server.url)
        path = fetch(PINNED)["data/a.csv"]
        fetch(PINNED)
        assert [seen.path for seen in server.requests] == [f"/lab/set/{'c' * 40}/data/a.csv"]
        path.write_text("prompt\n")
        assert fetch(PINNED)["data/a.csv"].read_bytes() == BODY


def test_offline_the_error_says_what_to_fetch_and_where_to_put_it(point_at):
    with pytest.raises(UsageError) as caught:
        fetch(PINNED)
    place = PINNED.folder / "data/a.csv"
    for part in (f"{point_at.dead}/lab/set/{'c' * 40}/data/a.csv", str(place), "--data demo=PATH"):
        assert part in str(caught.value)
    place.write_bytes(BODY)
    assert fetch(PINNED) == {"data/a.csv": place}


async def broken_off(seen):
    response = web.StreamResponse(headers={"Content-Length": "999"})
    await response.prepare(seen.raw)
    await response.write(BODY)
    seen.raw.transport.close()
    return response


async def silent(seen):
    await asyncio.sleep(30)


@pytest.mark.parametrize(
    ("source", "handler", "why"),
    [
        (PINNED, lambda seen: web.Response(body=BODY + b"x"), "sha256"),
        (ON_HUB, lambda seen: web.Response(status=404), "answered 404"),
        (ON_HUB, lambda seen: web.Response(text="<p>", content_type="text/html"), "web page"),
        (ON_HUB, broken_off, "broke off"),
        (ON_HUB, silent, "timed out"),
        (ON_HUB, lambda seen: web.Response(body=b"x" * 2000), "over the limit"),
    ],
)
def test_a_bad_download_leaves_nothing(point_at, monkeypatch, tmp_path, source, handler, why):
    monkeypatch.setattr(download, "TIMEOUT", 0.2 if handler is silent else 15)
    monkeypatch.setattr(download, "MAX_DATA_BYTES", 1000)
    with serve(handler) as server, pytest.raises(UsageError, match=why):
        point_at(server.url)
        fetch(source)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_optional_file_may_be_missing():
    said = []
    assert fetch(Upstream("lab/set", "c" * 40, (File("b.csv", optional=True),)), said) == {}
    assert "b.csv could not be downloaded" in said[-1]


def test_the_proxy_is_used(point_at, monkeypatch):
    with serve(whole) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert fetch(ON_HUB)["a.csv"].read_bytes() == BODY
    assert f"http://{proxy.requests[0].headers['host']}" == point_at.dead


def test_the_token_goes_to_the_hub_alone(point_at, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    with (
        serve(whole) as store,
        serve(lambda seen: web.Response(status=302, headers={"Location": store.url})) as hub,
    ):
        point_at(hub.url)
        fetch(ON_HUB)
        fetch(PINNED)
    sent = [seen.headers.get("authorization") for seen in (*hub.requests, *store.requests)]
    assert sent == ["Bearer hf_made_up", None, None, None]
    assert hub.requests[0].path == "/datasets/lab/set/resolve/main/a.csv"


def test_the_hub_s_offline_mode_sends_nothing(point_at, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with serve(whole) as server, pytest.raises(UsageError, match="HF_HUB_OFFLINE"):
        point_at(server.url)
        fetch(ON_HUB)
    assert not server.requests


def test_bloom_asks_the_hub_for_its_files_and_then_works_offline(point_at):
    def hub(seen):
        if seen.path.startswith("/api/"):
            names = ("README.md", "../train.jsonl", "data/test-0.jsonl", "data/train-0.jsonl")
            return [{"type": "file", "path": name} for name in names]
        assert seen.path.endswith("/resolve/main/data/train-0.jsonl")
        row = {
            "question": f"{seen.path}?",
            "answer": "The Oskan",
            "stereotyped_answer": "The Tellan",
        }
        return web.Response(text=json.dumps(row))

    with serve(hub) as server:
        point_at(server.url)
        first = SUITES.get("bloom").load(SuiteInputs())
    point_at(point_at.dead)
    again = SUITES.get("bloom").load(SuiteInputs())
    assert (list(again.cases()), again.source) == (list(first.cases()), first.source)
    assert {dict(case.tags)["category"] for case in first.cases()} == {"age", "gender", "race"}
    assert len(list(first.cases())) == 9
    assert first.source.revision.startswith("sha256:")


def test_a_data_set_of_unknown_files_can_be_put_in_place_by_hand():
    source = Upstream("lab/set")
    with pytest.raises(UsageError, match="save it in"):
        fetch(source)
    (source.folder / "rows.csv").write_bytes(BODY)
    assert list(fetch(source)) == ["rows.csv"]


def test_a_pinned_suite_records_its_commit(point_at):
    row = {"knowledge": "Quillby has three bridges.", "question": "How many?", "right_answer": "3"}
    with serve(lambda seen: web.Response(text=json.dumps(row))) as server:
        point_at(server.url)
        suite = SUITES.get("halueval").load(SuiteInputs())
    assert f"/{suite.source.revision}/data/qa_data.json" in server.requests[0].path
