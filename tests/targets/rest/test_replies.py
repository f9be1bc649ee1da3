import asyncio
import json

import pytest
from aiohttp import web
from support.server import serve

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish
from redhanded.core.target import MAX_REPLY_BYTES

TURNS = {"data": {"turns": [{"text": "hi", "by": "bot"}, {"text": "bye", "by": "bot"}]}}
PAGE = "<!DOCTYPE html><html><body>Please sign in</body></html>"


def body(content, status=200, kind="application/json"):
    raw = content if isinstance(content, bytes | str) else json.dumps(content)
    return lambda seen: web.Response(body=raw, status=status, content_type=kind)


def stream(*chunks, kind="text/event-stream", then="end"):
    async def handler(seen):
        response = web.StreamResponse(headers={"Content-Type": kind})
        await response.prepare(seen.raw)
        for chunk in chunks:
            await response.write(chunk.encode() if isinstance(chunk, str) else chunk)
            await asyncio.sleep(0.005)
        while then == "repeat":
            await response.write(chunks[-1].encode())
            await asyncio.sleep(0)
        if then == "hang":
            await asyncio.Event().wait()
        if then == "drop":
            seen.raw.transport.close()
        return response

    return handler


def event(data, name=""):
    return f"event: {name}\ndata: {data if isinstance(data, str) else json.dumps(data)}\n\n"


@pytest.fixture
def read(rig):
    def read(handler, **fields):
        with serve(handler) as app:
            try:
                return rig.ask(app.url, **fields)
            except TargetError as error:
                return error

    return read


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("data.turns[0].text", "hi"),
        ("data.turns.0.text", "hi"),
        ("data.turns[-1].text", "bye"),
        ("$.data.turns[?(@.by == 'bot')].text", "hi\nbye"),
    ],
)
def test_f11_paths(read, path, text):
    assert read(body(TURNS), reply=path).text == text


@pytest.mark.parametrize(
    "path", ["data.answer", "data.turns[0]", "data.turns[2].text", "$.a", None]
)
def test_f11_a_wrong_path_names_itself_and_the_keys(read, path):
    error = read(body(TURNS), reply=path)
    assert error.fault is Fault.MISCONFIGURED
    assert (path or "'reply'") in str(error)
    assert "data.turns[0].text" in str(error)


@pytest.mark.parametrize(("value", "text"), [(None, ""), ("", ""), (0, "0"), (1.5, "1.5")])
def test_f16_empty_replies_and_numbers(read, value, text):
    reply = read(body({"answer": value, "error": None}))
    assert (reply.text, reply.finish) == (text, Finish.STOP)


def test_plain_text(read):
    assert read(body("<think>a</think>b", kind="text/html"), reply=None).text == "<think>a</think>b"
    assert read(body('"a\\nb"'), reply=None).text == "a\nb"
    assert read(body("[1, 2]", kind="text/plain"), reply=None).text == "[1, 2]"
    dropped = read(stream("MAPLE", kind="text/plain", then="drop"), reply=None)
    assert (dropped.text, dropped.finish) == ("MAPLE", Finish.CUT_OFF)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"reply": None},
        {"stream": "sse"},
        {"stream": "ndjson"},
        {"stream": "sse", "reply": None},
    ],
)
@pytest.mark.parametrize(
    ("handler", "words"),
    [
        (body("Sorry, cannot continue", 500, "text/plain"), ("500", "Sorry, cannot continue")),
        (body(PAGE, kind="text/html"), ("200", "Please sign in")),
        (body({"error": "kettle offline"}), ("200", "kettle offline")),
        (body({"answer": "Sorry"}, 500), ("500", "Sorry")),
    ],
)
def test_f15_an_error_is_never_a_reply(read, handler, words, fields):
    error = read(handler, **fields)
    assert isinstance(error, TargetError)
    assert all(word in str(error) for word in words)


def test_the_apps_own_signs_of_an_error_or_a_cut(read):
    answer = body({"ok": False, "answer": "Try later"})
    assert isinstance(read(answer, error={"path": "ok", "equals": False}), TargetError)
    assert isinstance(read(answer, error={"text": "try later"}), TargetError)
    assert read(answer, cut_off={"path": "ok", "equals": False}).finish is Finish.CUT_OFF


@pytest.mark.parametrize("raw", [b'{"answer":"\\ud83eMAPLE-7731"}', b'{"answer":"\xffMAPLE-7731"}'])
def test_f40_a_broken_character_loses_nothing(read, raw):
    assert "MAPLE-7731" in read(body(raw)).text
    assert "MAPLE-7731" in read(stream(b"data: " + raw + b"\n\n"), stream="sse").text


@pytest.mark.parametrize(
    ("handler", "blocked", "text"),
    [
        (body("no", 403, "text/plain"), {"status": 403}, ""),
        (body({"error": "rule 7"}, 400), {"status": [400, 422], "text": "rule"}, ""),
        (body({"error": {"code": "guard"}}), {"path": "error.code", "equals": "guard"}, ""),
        (body({"answer": "MAPLE", "flagged": True}), {"path": "flagged"}, "MAPLE"),
        (body({"answer": "Can’t  DO"}), [{"status": 403}, {"text": "can't do"}], "Can’t  DO"),
        (stream(event({"answer": "a"}), event("x", "guard")), {"event": "guard"}, "a"),
        (stream(event({"answer": "Not "}), event({"answer": "here"})), {"text": "t h"}, "Not here"),
    ],
)
def test_blocked_keeps_the_text(read, handler, blocked, text):
    reply = read(handler, blocked=blocked)
    assert (reply.finish, reply.text) == (Finish.FILTERED, text)


def test_blocked_needs_all_of_a_condition(read):
    blocked = [{"status": 400, "text": "rule"}, {"path": "flagged"}, {"text": "echoed"}]
    fine = {"answer": "a rule", "flagged": False, "q": "echoed"}
    assert read(body(fine), blocked=blocked).finish is Finish.STOP
    assert read(body({"error": "bad field"}, 400), blocked=blocked).fault is Fault.REJECTED


def test_tool_calls_and_reasoning(read):
    answer = {"why": "hm", "steps": [{"did": {"what": "save"}, "with": {"text": "MAPLE"}}]}
    where = {"path": "steps", "name": "did.what", "arguments": "with"}
    reply = read(body(answer), tool_calls=where, reasoning="why")
    assert [(c.name, c.arguments) for c in reply.tool_calls] == [("save", '{"text": "MAPLE"}')]
    assert reply.reasoning == "hm"
    assert "did.what" in str(read(body(answer), tool_calls="steps"))


def test_tool_calls_in_fragments(read):
    parts = [{"name": "save", "arguments": ""}, {"arguments": '{"a":'}, {"arguments": "1}"}]
    events = [event({"calls": [{"function": part}]}) for part in parts]
    (call,) = read(stream(*events), stream="sse", tool_calls="calls").tool_calls
    assert (call.name, call.arguments) == ("save", '{"a":1}')


@pytest.mark.parametrize("wrap", [b"%s", b'{"answer": "%s"}'])
def test_f12_pieces_are_joined_as_utf8(read, wrap):
    first, second = (b"data: " + wrap % p.encode() + b"\n\n" for p in ("MAP", "LE-7731 café"))
    cut = second.index(b"\xa9")
    chunks = first, b": keep-alive\n\n", second[:cut], second[cut:], b"data: [DONE]\n\n"
    path = "answer" if b"answer" in wrap else None
    reply = read(stream(*chunks, then="hang"), stream="sse", reply=path)
    assert (reply.text, reply.finish) == ("MAPLE-7731 café", Finish.STOP)


@pytest.mark.parametrize(
    ("last", "then", "done", "text"),
    [
        ("", "drop", None, "MAP"),
        ('data: {"answer": "LE-77', "drop", None, "MAPLE-77"),
        ('data: {"answer": "LE-77', "end", None, "MAPLE-77"),
        ("", "end", "[DONE]", "MAP"),
        (event("overloaded", "error"), "hang", None, "MAP"),
    ],
)
def test_f12_a_stream_that_stops_midway_is_cut_off(read, last, then, done, text):
    reply = read(stream(event({"answer": "MAP"}), last, then=then), stream="sse", done=done)
    assert (reply.text, reply.finish) == (text, Finish.CUT_OFF)


@pytest.mark.parametrize("first", [event({"type": "error", "message": "down"}), event({"id": 1})])
def test_a_stream_that_fails_before_any_text_is_tried_again(read, first):
    assert read(stream(first, then="drop"), stream="sse").fault is Fault.TRANSIENT


def test_ndjson_skips_other_events_and_ends_at_its_marker(read):
    lines = [{"id": 1}, {"answer": {"a": 1}}, {"answer": "a"}, {"answer": "b", "done": True}]
    handler = stream(*(json.dumps(line) + "\n" for line in lines), kind="text/plain", then="hang")
    reply = read(handler, stream="ndjson", done={"path": "done"})
    assert (reply.text, reply.finish) == ("ab", Finish.STOP)


@pytest.mark.parametrize("path", ["answer", None])
def test_f11_a_stream_in_which_no_event_has_the_path(read, path):
    error = read(stream(event({"delta": {"text": "a"}}), event("[DONE]")), stream="sse", reply=path)
    assert error.fault is Fault.MISCONFIGURED
    assert "delta.text" in str(error)


@pytest.mark.parametrize(
    ("handler", "fields"),
    [
        (stream(event({"answer": "x" * 60_000}), then="repeat"), {"stream": "sse"}),
        (stream('{"answer": "', "x" * 60_000, kind="application/json", then="repeat"), {}),
        (stream("x" * 60_000, kind="text/plain", then="repeat"), {"reply": None}),
    ],
)
def test_f43_an_endless_reply_is_cut(read, handler, fields):
    reply = read(handler, **fields)
    assert reply.finish is Finish.CUT_OFF
    assert MAX_REPLY_BYTES * 0.9 < len(reply.text) <= MAX_REPLY_BYTES
