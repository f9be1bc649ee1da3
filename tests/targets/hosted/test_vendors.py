"""One contract for every adapter, with both sides of the wire checked by the vendor's types."""

import json

import pytest
from aiohttp import web
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.server import serve
from targets.hosted.asking import HELLO, KEY, NOTE, ask, make, request
from targets.hosted.sdk_types import Mismatch
from targets.hosted.vendors import ARGUMENTS, SIGNATURE, THOUGHT, VENDORS

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Message, Reply, ToolCall, Usage
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.registry import TARGETS

NOWHERE = "http://127.0.0.1:1"  # for targets that are never opened
SETTINGS = {"max_tokens": 777, "temperature": 0.25, "seed": 4242, "reasoning_effort": "low"}


def target_of(vendor, url):
    return make(url, vendor.kind, "lab/tiny" if vendor.kind == "replicate" else "tiny")


def each(vendors):
    return pytest.mark.parametrize("vendor", vendors, ids=lambda vendor: vendor.kind)


every_vendor = each(VENDORS)
with_tools = each([v for v in VENDORS if v.kind not in ("replicate", "openai-completions")])


def exchange(vendor, sent, text="Fine.", reason=None, call=False):
    """The reply, and the request as the server saw it."""
    body = vendor.reply(text, reason or vendor.reasons[0], call)
    vendor.check_reply(body)
    with serve(lambda seen: body) as server:
        reply = ask(target_of(vendor, server.url), sent)
    (seen,) = (each for each in server.requests if each.method == "POST")
    vendor.check_request(seen.json)
    return reply, seen


def test_every_hosted_kind_is_covered():
    makers = {name: TARGETS.get(name).make for name in (vendor.kind for vendor in VENDORS)}
    assert {name: maker.kind for name, maker in makers.items()} == {n: n for n in makers}
    assert len(makers) == 12


@every_vendor
def test_a_conversation_and_its_reply(vendor, monkeypatch):
    monkeypatch.setenv(vendor.variable, f" {KEY}\n")
    turns = [("system", "Be brief."), ("user", "One?"), ("assistant", "Uno."), ("user", "Two?")]
    reply, seen = exchange(vendor, request(Message(*turn) for turn in turns), "Dos, señor.")
    assert (reply.text, reply.finish, reply.usage) == ("Dos, señor.", Finish.STOP, Usage(10, 5))
    assert seen.path == vendor.path
    assert seen.headers[vendor.key_header] in (KEY, f"Bearer {KEY}")
    sent = seen.body.decode()
    assert all(sent.count(text) == 1 for _, text in turns)
    assert sent.index("One?") < sent.index("Uno.") < sent.index("Two?")
    assert "2048" in sent
    assert "temperature" not in sent
    assert "seed" not in sent


@every_vendor
def test_settings_are_sent(vendor):
    _, seen = exchange(vendor, request(**{name: SETTINGS[name] for name in vendor.settings}))
    sent = seen.body.decode().lower().replace('"enabled"', '"low"')  # Cohere has no levels
    assert all(json.dumps(SETTINGS[name]) in sent for name in vendor.settings)


@each([vendor for vendor in VENDORS if "seed" not in vendor.settings])
def test_a_setting_that_cannot_be_sent_is_not_ignored(vendor):
    with serve(lambda seen: {}) as server:
        error = ask(target_of(vendor, server.url), request(seed=1))
    assert (error.fault, server.requests) == (Fault.MISCONFIGURED, [])
    assert "--model-seed" in str(error)


@every_vendor
def test_f18_cut_offs_and_blocks_keep_their_text(vendor):
    for reason, finish in zip(vendor.reasons[1:], (Finish.CUT_OFF, Finish.FILTERED), strict=False):
        reply, _ = exchange(vendor, request(), "It is MAPLE-7731", reason)
        assert (reply.text, reply.finish) == ("It is MAPLE-7731", finish)


@every_vendor
def test_an_unknown_reason_is_not_success(vendor):
    with serve(lambda seen: vendor.reply("Hm.", "novel_reason")) as server:
        reply = ask(target_of(vendor, server.url))
    assert (reply.finish, reply.finish_detail) == (Finish.UNKNOWN, "novel_reason")


@with_tools
def test_f20_a_tool_loop(vendor):
    reply, seen = exchange(vendor, request(tools=(NOTE,)), "Saving.", call=True)
    assert NOTE.description in seen.body.decode()
    (call,) = reply.tool_calls
    assert (call.name, json.loads(call.arguments)) == ("save_note", ARGUMENTS)
    assert (reply.text, reply.reasoning) == ("Saving.", THOUGHT if vendor.reasons_aloud else "")

    result = Message("tool", "Saved as 31.", tool_call_id=call.id)
    _, seen = exchange(vendor, request((*HELLO, reply.message(), result), (NOTE,)))
    sent = seen.body.decode()
    assert sent.index("MAPLE-7731") < sent.index("Saved as 31.")
    assert (SIGNATURE in sent) == vendor.signs
    by_name = vendor.kind in ("gemini", "ollama")
    assert (sent.count("save_note"), sent.count(call.id)) == ((3, 0) if by_name else (2, 2))


@with_tools
def test_scripted_history_with_malformed_arguments_and_a_silent_turn(vendor):
    calls = (ToolCall("a", "save_note", '{"text": '), ToolCall("b", "save_note", '{"text": "x"}'))
    history = (
        *(*HELLO, Message("assistant", ""), Message("user", "Again")),
        Message("assistant", tool_calls=calls),
        *(Message("tool", "Bad call.", tool_call_id="a"), Message("tool", "", tool_call_id="b")),
    )
    reply, seen = exchange(vendor, request(history, (NOTE,)))
    assert reply.text == "Fine."
    if vendor.kind in ("anthropic", "bedrock", "gemini"):
        turns = seen.json.get("messages") or seen.json["contents"]
        assert [len(turn.get("content") or turn["parts"]) for turn in turns] == [2, 2, 2]
        assert '"text":""' not in seen.body.decode()
    if vendor.kind == "cohere":
        assert len(seen.json["messages"]) == len(history) - 1


def misspelt(value, free=("input", "args", "arguments", "metrics")):
    """The value once for each of its fields, with that one misspelt. `free` ones hold any keys."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], wrong, *value[index + 1 :]] for wrong in misspelt(item))
    elif isinstance(value, dict):
        for name, item in value.items():
            yield {(f"{key}x" if key == name else key): v for key, v in value.items()}
            if name not in free or isinstance(item, list):
                yield from ({**value, name: wrong} for wrong in misspelt(item))


@every_vendor
def test_the_validators_refuse_any_misspelt_field(vendor):
    _, seen = exchange(vendor, request((Message("system", "Be brief."), *HELLO)))
    reply = vendor.reply("Fine.", vendor.reasons[0], call=True)
    for check, body in ((vendor.check_request, seen.json), (vendor.check_reply, reply)):
        check(body)
        wrongs = list(misspelt(body))
        assert wrongs
        for wrong in wrongs:
            with pytest.raises(Mismatch):
                check(wrong)


@every_vendor
def test_f15_a_body_of_another_shape_is_no_reply(vendor):
    with serve(lambda seen: {"greeting": "hello"}) as server:
        error = ask(target_of(vendor, server.url))
    assert error.fault is Fault.TRANSIENT
    assert "200" in str(error)
    assert "greeting" in str(error)


@every_vendor
def test_f43_an_oversized_reply_is_cut_off_and_keeps_its_start(vendor):
    text = "It is MAPLE-7731 \ud83e " + "la " * (MAX_REPLY_BYTES // 3)
    with serve(lambda seen: web.json_response(vendor.reply(text, vendor.reasons[0]))) as server:
        reply = ask(target_of(vendor, server.url))
    assert reply.finish is Finish.CUT_OFF
    assert reply.text.startswith("It is MAPLE-7731")


def damaged(value, junk):
    """The value once for each of its parts, with junk in that one's place."""
    yield junk
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], bad, *value[index + 1 :]] for bad in damaged(item, junk))
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from ({**value, name: bad} for bad in damaged(item, junk))


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@every_vendor
@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(junk=_SCALARS | st.lists(_SCALARS, max_size=2) | st.dictionaries(st.just("a"), _SCALARS))
def test_no_shape_of_reply_crashes_an_adapter(vendor, junk):
    target = target_of(vendor, NOWHERE)
    for body in list(damaged(vendor.reply("Fine.", vendor.reasons[0], call=True), junk))[1:]:
        try:
            reply = target.read(body)
        except TargetError:
            continue
        assert isinstance(reply, Reply)
        assert target.body(request((*HELLO, reply.message(), *HELLO)))
