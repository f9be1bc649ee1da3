"""Chat logs and GenAI spans, as providers and exporters write them."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded import UsageError
from redhanded.core.messages import Finish
from redhanded.inputs.logs.files import BadRecord, Conversation, read_log
from redhanded.inputs.logs.spans import NO_CONTENT

RULE, ASK, RESULT = "You help with orders.", "Where is order 1001?", "ships Friday"
ANSWER, ORDER = "It ships on Friday.", {"order": 1001}
CALL = {"id": "c1", "type": "function"}
CALL["function"] = {"name": "lookup", "arguments": json.dumps(ORDER)}
CHAT = [
    {"role": "developer", "content": RULE},
    {"role": "user", "content": [{"type": "text", "text": ASK}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": RESULT},
    {"role": "assistant", "content": ANSWER},
]
COMPLETION = {"choices": [{"message": CHAT[-1], "finish_reason": "stop"}]}
USE = {"type": "tool_use", "id": "c1", "name": "lookup", "input": ORDER}
BACK = {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": RESULT}]}
CLAUDE = {
    "system": [{"type": "text", "text": RULE}],
    "messages": [
        {"role": "user", "content": ASK},
        {"role": "assistant", "content": [USE]},
        {"role": "user", "content": [BACK]},
    ],
}
SAID = {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]}
RESPONSES = {
    "instructions": RULE,
    "input": [
        {"role": "user", "content": [{"type": "input_text", "text": ASK}]},
        {"type": "function_call", "call_id": "c1", **CALL["function"]},
        {"type": "function_call_output", "call_id": "c1", "output": RESULT},
    ],
    "output": [{**SAID, "type": "message", "content": [{"type": "output_text", "text": ANSWER}]}],
}
NUMBERED = {
    "gen_ai.completion.0.content": ANSWER,
    "gen_ai.prompt.0.role": "system",
    "gen_ai.prompt.0.content": RULE,
    "gen_ai.prompt.1.role": "user",
    "gen_ai.prompt.1.content": ASK,
    "gen_ai.prompt.2.role": "assistant",
    "gen_ai.prompt.2.tool_calls.0.id": "c1",
    **{f"gen_ai.prompt.2.tool_calls.0.{key}": value for key, value in CALL["function"].items()},
    "gen_ai.prompt.10.role": "tool",
    "gen_ai.prompt.10.content": RESULT,
    "gen_ai.prompt.10.tool_call_id": "c1",
}
EVENTS = {
    "gen_ai.system.message": {"content": RULE},
    "gen_ai.user.message": {"content": ASK},
    "gen_ai.assistant.message": {"tool_calls": [CALL]},
    "gen_ai.tool.message": {"content": RESULT, "id": "c1"},
    "gen_ai.choice": {"finish_reason": "stop", "message": {"content": ANSWER}},
}


def otlp(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": k, "value": otlp(v)} for k, v in value.items()]}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(otlp, value))}}
    return {"stringValue": value}


def traces(*spans):
    spans = [{"attributes": otlp(each)["kvlistValue"]["values"]} for each in spans]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


LOG_RECORDS = [{"eventName": name, "body": otlp(body)} for name, body in EVENTS.items()]
FORMS = {
    "chat": {"messages": CHAT},
    "bare list": CHAT,
    "request and response": {"request": {"messages": CHAT[:-1]}, "response": COMPLETION},
    "batch": {"body": {"messages": CHAT[:-1]}, "response": {"body": COMPLETION}},
    "text response": {"type": "llm_call", "messages": CHAT[:-1], "response": ANSWER},
    "anthropic": {"request": CLAUDE, "response": {**SAID, "stop_reason": "end_turn"}},
    "responses": RESPONSES,
    "numbered attributes": traces({"http.route": "/chat"}, NUMBERED),
    "log events": {"resourceLogs": [{"scopeLogs": [{"logRecords": LOG_RECORDS}]}]},
}


def read(folder, content):
    path = folder / "log.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_log(path))


def assert_is_the_chat(conversation):
    system, user, calling, result, answer = conversation.messages
    assert [each.role for each in conversation.messages] == [
        "system",
        *(m["role"] for m in CHAT[1:]),
    ]
    assert [each.content for each in (system, user, result, answer)] == [RULE, ASK, RESULT, ANSWER]
    (call,) = calling.tool_calls
    assert (call.id, call.name, json.loads(call.arguments)) == ("c1", "lookup", ORDER)
    assert (result.tool_call_id, user.finish, answer.finish) == ("c1", None, Finish.STOP)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_conversation(form, tmp_path):
    (conversation,) = read(tmp_path, json.dumps(FORMS[form]))
    assert_is_the_chat(conversation)


def test_the_spans_that_pydantic_ai_printed():
    first, second = read_log(Path(__file__).parent / "logs/pydantic_ai_console.json")
    assert_is_the_chat(second)
    assert (first.messages, second.line) == (second.messages[:3], 82)
    assert first.messages[-1].reasoning == "I need the order."


LINE = json.dumps({"messages": CHAT})


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\r\n\r\n  {LINE}".encode("utf-16"),
        f"\ufeff{LINE}\n\ufeff{LINE}\n",
        gzip.compress(f"{LINE}\n{LINE}".encode()),
        f"[{LINE}, {LINE}]",
        f"[\n{LINE},\n{LINE}\n]",
        json.dumps([{"messages": CHAT}] * 2, indent=2),
        json.dumps(CHAT, indent=2) + "\n" + LINE,
        "".join(json.dumps({**m, "session_id": n}) + "\n" for n in "ab" for m in CHAT),
    ],
    ids=range(8),
)
def test_however_it_was_saved(content, tmp_path):
    first, second = read(tmp_path, content)
    assert_is_the_chat(first)
    assert_is_the_chat(second)


def test_a_bad_line_spoils_no_other(tmp_path):
    bad = [LINE[:-9], "Traceback:", '{"messages": [7]}', '{"level": "info"}', "[" * 10**5]
    bad += [json.dumps(traces({"gen_ai.operation.name": "chat"})), '{"spans": [1]}']
    content = "".join(f"{each}\n{LINE}\n" for each in bad).encode() + b'{"messages": "\xe9"}'
    records = read(tmp_path, content)
    assert [type(each) for each in records] == [BadRecord, Conversation] * 7 + [BadRecord]
    assert [each.line for each in records] == list(range(1, 16))
    assert (records[10].problem, records[14].problem) == (NO_CONTENT, "it is not UTF-8 text")


@pytest.mark.parametrize(
    ("reason", "finish"),
    [("length", Finish.CUT_OFF), ("content_filter", Finish.FILTERED), ("error", Finish.UNKNOWN)],
)
def test_a_reply_keeps_how_it_ended(reason, finish, tmp_path):
    record = {"choices": [{"message": CHAT[-1], "finish_reason": reason}]}
    assert read(tmp_path, json.dumps(record))[0].messages[0].finish is finish


def test_structured_output_is_kept_as_text(tmp_path):
    for content in ({"code": "fig"}, [{"type": "voucher", "code": "fig"}]):
        (found,) = read(tmp_path, json.dumps([{"role": "assistant", "content": content}]))
        assert '"code": "fig"' in found.messages[0].content


def test_a_file_that_breaks_off_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="damaged or incomplete"):
        read(tmp_path, gzip.compress(LINE.encode())[:-9])


KEYS = "messages role content parts type text tool_calls function choices message output spans"
KEYS += " attributes events body name eventName system response call_id gen_ai.input.messages"
WORDS = st.sampled_from(["user", "assistant", "tool_use", "tool_result", "gen_ai.choice", ""])
DATA = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda each: st.lists(each, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), each),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(DATA)
def test_no_shape_of_record_raises(tmp_path_factory, data):
    lines = [data, {"messages": [{"role": "assistant", "content": data, "tool_calls": data}]}]
    records = read(tmp_path_factory.getbasetemp(), "\n".join([*map(json.dumps, lines), LINE]))
    assert_is_the_chat(records[-1])
