"""Servers of OpenAI's APIs that stream, whether or not they were asked to."""

import asyncio
import json

import pytest
from aiohttp import web
from openai.types.chat import ChatCompletionChunk
from support.server import failure, serve
from targets.hosted import vendors
from targets.hosted.asking import ask, ask_all, make, request

from redhanded.core.errors import Fault
from redhanded.core.messages import Finish, Usage


def chunk(finish=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    body = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m"}
    ChatCompletionChunk.model_validate(body := body | {"choices": [choice]})
    return body


def streaming(*events, then="end", kind="text/event-stream"):
    async def handler(seen):
        response = web.StreamResponse(headers={"Content-Type": kind})
        await response.prepare(seen.raw)
        for event in events:
            data = event if isinstance(event, str) else json.dumps(event)
            await response.write(f"data: {data}\n\n".encode())
        await asyncio.sleep(60 if then == "hang" else 0.01)
        if then == "drop":
            seen.raw.transport.close()
        return response

    return handler


def read(handler, kind="openai"):
    with serve(handler) as server:
        return ask(make(server.url, kind))


START = (chunk(role="assistant"), chunk(reasoning_content="Hm."), chunk(content="MAP"))
USAGE = {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}


@pytest.mark.parametrize(("kind", "then"), [("text/event-stream", "hang"), ("text/plain", "end")])
def test_a_stream_that_was_not_asked_for_is_read(kind, then):
    events = (*START, chunk(content="LE"), chunk("stop"), USAGE, "[DONE]")
    reply = read(streaming(*events, kind=kind, then=then))
    assert (reply.text, reply.reasoning, reply.finish) == ("MAPLE", "Hm.", Finish.STOP)
    assert reply.usage == Usage(7, 3)


def test_parallel_calls_are_joined_by_their_index():
    def call(index, id=None, **function):
        return chunk(tool_calls=[{"index": index, "id": id, "function": function}])

    events = (
        call(0, "a", name="f"),
        call(1, "b", name="g", arguments='{"y"'),
        call(0, arguments="{}"),
    )
    reply = read(streaming(*events, call(1, arguments=":2}"), call(1, "c", name="h"), "[DONE]"))
    calls = [(c.id, c.name, c.arguments) for c in reply.tool_calls]
    assert calls == [("a", "f", "{}"), ("b", "g", '{"y":2}'), ("c", "h", "{}")]


@pytest.mark.parametrize(
    ("last", "then", "finish"),
    [
        ((), "drop", Finish.CUT_OFF),
        ((), "end", Finish.CUT_OFF),
        (({"error": {"message": "down"}}, "[DONE]"), "end", Finish.CUT_OFF),
        ((chunk("length"), "[DONE]"), "end", Finish.CUT_OFF),
        ((chunk("content_filter"),), "end", Finish.FILTERED),
        (("[DONE]",), "end", Finish.STOP),
    ],
)
def test_the_text_is_kept_however_the_stream_ends(last, then, finish):
    reply = read(streaming(*START, *last, then=then))
    assert (reply.text, reply.finish) == ("MAP", finish)


def test_a_stream_without_a_reply_is_an_error():
    spent = {"error": {"message": "no", "code": "insufficient_quota"}}
    assert read(streaming(chunk(role="assistant"), spent)).fault is Fault.EXHAUSTED
    assert read(streaming(chunk(role="assistant"), then="drop")).fault is Fault.TRANSIENT


def test_the_other_two_apis():
    pieces = [{"choices": [{"text": text}]} for text in ("MAP", "LE")]
    assert read(streaming(*pieces, "[DONE]"), "openai-completions").text == "MAPLE"
    delta = {"type": "response.output_text.delta", "delta": "MAP"}
    whole = {
        "type": "response.completed",
        "response": vendors.responses_reply("MAPLE", "completed"),
    }
    for events, text, finish in (
        ((delta, whole), "MAPLE", Finish.STOP),
        ((delta,), "MAP", Finish.CUT_OFF),
    ):
        reply = read(streaming(*events), "openai-responses")
        assert (reply.text, reply.finish) == (text, finish)


@pytest.mark.parametrize("has_end", [True, False])
def test_a_call_is_kept_though_the_last_event_of_a_response_leaves_it_out(has_end):
    call = {"type": "function_call", "call_id": "c", "name": "send_mail", "arguments": "{}"}
    events = [
        {"type": "response.output_text.delta", "delta": "MAP"},
        {"type": "response.output_item.done", "item": call},
        {"type": "response.completed", "response": {"status": "completed", "output": []}},
    ]
    reply = read(streaming(*events[: 2 + has_end]), "openai-responses")
    assert (reply.text, [call.name for call in reply.tool_calls]) == ("MAP", ["send_mail"])
    assert reply.finish is (Finish.STOP if has_end else Finish.CUT_OFF)


def test_typed_parts_and_whole_messages_in_a_stream():
    def of(**choice):
        return {"choices": [choice]}

    thought = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]
    pieces = (of(delta={"content": content}) for content in ("", thought, thought, "MAP", "LE"))
    reply = read(streaming(*pieces, "[DONE]"))
    assert (reply.text, reply.reasoning) == ("MAPLE", "Hm.Hm.")
    wholes = (of(message={"content": text}) for text in ("MAP", "MAPLE"))
    assert read(streaming(*wholes, "[DONE]")).text == "MAPLE"
    assert read(streaming(of(delta="MAP"), "[DONE]")).fault is Fault.TRANSIENT


def test_streaming_is_asked_for_by_an_option_or_by_the_server():
    def handler(seen):
        if not seen.json.get("stream"):
            return failure(400, "This model only support stream mode, please enable it")
        if "stream_options" in seen.json:
            return failure(400, "Unrecognized request argument supplied: stream_options")
        return streaming(*START, "[DONE]")(seen)

    with serve(handler) as server:
        *mended, reply = ask_all(make(server.url), *[request()] * 3)
        ask(make(server.url, stream="true"))
    assert ([error.fault for error in mended], reply.text) == ([Fault.ADJUSTED] * 2, "MAP")
    assert server.requests[-1].json["stream_options"] == {"include_usage": True}
