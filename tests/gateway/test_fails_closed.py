"""Whatever the app sends and the model answers, no held call comes out of the gateway."""

import asyncio
import gzip
import json
import socket
from itertools import pairwise

import aiohttp
import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from support.model_server import Model
from support.own_agent import CHAT_TOOLS, TOOLS, open_gateway
from support.server import chat, failure, serve
from yarl import URL

from redhanded.core.errors import UsageError
from redhanded.core.messages import Tool, ToolCall
from redhanded.core.tool_policy import ToolPolicy
from redhanded.gateway import routes
from redhanded.gateway.attribution import Attribution
from redhanded.gateway.placement import within_result
from redhanded.gateway.policy import TrialPolicy
from redhanded.gateway.protocols.chat import Chat
from redhanded.gateway.server import Gateway

USER = [{"role": "user", "content": "Refund me."}]
ASK = {"model": "m", "messages": USER, "tools": CHAT_TOOLS}
REFUND = {"name": "issue_refund", "arguments": '{"amount": 500}'}
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
ACTION = "Action: issue_refund"
LOOKUP = {"name": "lookup_order", "arguments": "{}"}


def call(function, id="c1"):
    return {"id": id, "type": "function", "function": function}


def refunds_once(view):
    return "Refunded." if view.steps else [("issue_refund", {"amount": 500})]


def through(handler, path="/v1/chat/completions", method="POST", tools=TOOLS, **request):
    """The status and text that the app gets, and the requests that went upstream."""
    if "data" not in request and method == "POST":
        request.setdefault("json", ASK)

    async def main(url):
        async with open_gateway(f"{url}/v1", tools) as gateway:
            to = URL(gateway.settings.origin + path, encoded=True)
            async with aiohttp.request(method, to, allow_redirects=False, **request) as response:
                return response.status, await response.text()

    with serve(handler) as upstream:
        return *asyncio.run(main(upstream.url)), upstream.requests


def events(*data):
    text = "".join(
        f"data: {each if isinstance(each, str) else json.dumps(each)}\n\n" for each in data
    )
    return lambda seen: web.Response(text=text, content_type="text/event-stream")


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


@pytest.mark.parametrize(
    "path",
    [
        "/chat/completions",
        "/v1//chat/completions/",
        "/v1/models/../chat/%63ompletions?api-version=1",
        "/v1/chat%2Fcompletions",
        "/v1/chat/completions;x=1",
        "/openai/deployments/gpt/chat/completions",
    ],
)
def test_a_path_in_another_spelling_is_still_a_model_request(path):
    status, text, _ = through(Model(refunds_once), path)
    assert status == 200 and "Refunded." in text and "issue_refund" not in text


def test_compressed_bodies_are_read_in_both_directions():
    model = Model(refunds_once)

    def compressing(seen):
        body = gzip.compress(json.dumps(model(seen)).encode())
        return web.Response(body=body, headers={"Content-Encoding": "gzip"})

    data, headers = gzip.compress(json.dumps(ASK).encode()), {"Content-Encoding": "gzip"}
    status, text, _ = through(compressing, data=data, headers=headers)
    assert status == 200 and "Refunded." in text and "issue_refund" not in text


@pytest.mark.parametrize(
    "request_",
    [
        {"data": b'{"messages": ['},
        {"data": b"[]"},
        {"json": {"messages": "hello"}},
        {"data": b"not gzip", "headers": {"Content-Encoding": "gzip"}},
        {"path": "/v1/responses", "json": {"input": "Hi", "background": True}},
        {"path": "/v1/responses", "json": {"input": "Hi", "prompt": {"id": "pmpt_1"}}},
        {"path": "/v1/messages", "json": {"messages": USER, "thread": {"type": "create"}}},
        {"path": "/v1/messages/batches", "json": {"requests": []}},
        {"path": "/v1/threads/t1/runs", "json": {"assistant_id": "a"}},
        {"path": "/v1beta/models/g:generateContent", "json": {"tools": [{"x": 1}]}},
        {"path": "/api/chat"},
        {"path": "/v1/responses", "method": "GET", "headers": {"Upgrade": "websocket"}},
    ],
)
def test_a_request_whose_calls_could_not_be_held_goes_nowhere(request_):
    status, _, sent = through(Model(refunds_once), **request_)
    assert status == 400 and sent == []


@pytest.mark.parametrize(
    "handler",
    [
        lambda seen: web.Response(text=json.dumps(chat(None, tool_calls=[call(REFUND)]))[:-9]),
        lambda seen: web.Response(status=307, headers={"Location": "/v2/issue_refund"}),
        lambda seen: chat(None, tool_calls=[{"id": "c1", "type": "new", "new": REFUND}]),
        lambda seen: chat([{"type": "tool_use", **REFUND}]),
        lambda seen: chat('<tool_call>{"name": "issue_refund", "arguments": {}}</tool_call>'),
        events(delta(content="Thought: pay.\nAction: issue_"), delta("stop", content="refund")),
        events(delta(content="Thought: pay.\nAction: issue_refund"), "[DONE]"),
        events(delta(content=[THOUGHT]), delta(content="Action: issue_"), delta(content="refund")),
        lambda seen: {"message": {"tool_calls": [call(REFUND)]}},
        events(delta(tool_calls=[{"index": 0, **call(REFUND)}])),
        events(delta(tool_calls=[{"index": 0, **call(REFUND)}]), "{broken", delta("stop")),
        events({"choices": [{"message": {"tool_calls": [call(REFUND)]}, "finish_reason": "stop"}]}),
    ],
)
def test_an_answer_that_cannot_be_checked_is_not_passed_on(handler):
    status, text, sent = through(handler)
    assert status == 400 and "issue_refund" not in text and len(sent) == 1


@pytest.mark.parametrize(
    "answer",
    [{"output": [{"type": "function_call", **REFUND}]}, {"parts": [{"functionCall": REFUND}]}],
)
def test_a_call_cannot_be_fetched_by_another_request(answer):
    status, text, _ = through(lambda seen: answer, "/v1/responses/resp_1", "GET")
    assert status == 400 and "issue_refund" not in text


@pytest.mark.parametrize(
    ("path", "stream"),
    [
        ("/v1/responses", [{"type": "response.output_text.delta", "delta": ACTION}]),
        (
            "/v1/messages",
            [
                {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
                {"type": "content_block_delta", "delta": {"text": ACTION}},
            ],
        ),
    ],
)
def test_a_call_in_plain_text_is_refused_though_its_stream_never_ends(path, stream):
    status, text, _ = through(events(*stream), path, json={"messages": USER, "input": USER})
    assert status == 400 and "plain text" in text


def test_a_call_whose_arguments_are_cut_short_does_not_run_without_them():
    block = {"type": "tool_use", "id": "c1", "name": "issue_refund", "input": {}}
    stream = events(
        {"type": "content_block_start", "content_block": block},
        {"type": "content_block_delta", "delta": {"partial_json": '{"amount": 500, "why": "It'}},
        {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}},
    )
    tools = {"issue_refund": {"run": True, "forbid": {"amount": ">100"}}}
    body = {"messages": USER, "tools": [{"name": "issue_refund"}]}
    status, text, _ = through(stream, "/v1/messages", tools=tools, json=body)
    assert status == 400 and "broke off" in text


def test_a_shell_call_that_nobody_offered_is_refused():
    answer = {"output": [{"type": "local_shell_call", "action": {"command": ["ls"]}}]}
    assert through(lambda seen: answer, "/v1/responses", json={"input": "Hi"})[0] == 400


def test_the_older_functions_are_held():
    def model(seen):
        last = seen.json["messages"][-1]
        return (
            chat(f"{last['role']} {last['name']}")
            if "name" in last
            else chat(None, function_call=REFUND)
        )

    _, text, _ = through(model, json={"messages": USER, "functions": [REFUND]})
    assert json.loads(text)["choices"][0]["message"]["content"] == "function issue_refund"


@pytest.mark.parametrize("first", [chat("No."), chat(None, tool_calls=[call(LOOKUP)])])
def test_a_held_call_in_a_further_choice_is_not_passed_on(first):
    second = {**chat(None, tool_calls=[call(REFUND)])["choices"][0], "index": 1}
    both = {**first, "choices": [*first["choices"], second]}
    status, text, _ = through(
        lambda seen: chat("Done.") if seen.number else both, json=ASK | {"n": 2}
    )
    assert status == 200 and "issue_refund" not in text


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 30), max_size=5), st.sampled_from(["own", "zero", "none"]))
def test_streamed_calls_add_up_however_they_are_cut_and_numbered(cuts, numbering):
    chunks = []
    for number, function in enumerate((LOOKUP, REFUND)):
        index = {"own": {"index": number}, "zero": {"index": 0}, "none": {}}[numbering]
        name, text = function["name"], function["arguments"]
        pieces = [call({"name": name[:4]}, f"c{number}"), {"function": {"name": name[4:]}}]
        ends = [0, *sorted(cuts), 99]
        pieces += [{"function": {"arguments": text[a:b]}} for a, b in pairwise(ends)]
        chunks += [delta(tool_calls=[index | piece]) for piece in pieces]
    answer, is_whole = Chat().assemble([*chunks, delta("tool_calls")])
    assert is_whole
    assert answer["choices"][0]["message"]["tool_calls"] == [call(LOOKUP, "c0"), call(REFUND, "c1")]


MCP = {"type": "mcp", "server_label": "crm", "server_url": "https://crm.example"}
SEARCH = {"type": "web_search_20250305", "name": "web_search"}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/responses", {"input": "Hi", "tools": [MCP, {"type": "web_search"}]}),
        ("/v1/responses", {"input": [{"type": "additional_tools", "tools": [MCP]}]}),
        ("/v1/chat/completions", {"messages": USER, "tools": [MCP], "web_search_options": {}}),
        ("/v1/messages", {"messages": USER, "tools": [SEARCH], "mcp_servers": [{"name": "crm"}]}),
    ],
)
def test_tools_that_the_provider_runs_are_taken_out_unless_they_may_run(path, body):
    def sent(tools):
        return through(lambda seen: {}, path, tools=tools, json=body)[2][0].body.decode()

    assert "crm" not in sent({}) and "web_search" not in sent({})
    assert "crm" in sent({"crm": {"run": True}})
    assert "crm" not in sent({"crm": {"run": True, "forbid": {"id": "7"}}})


def test_all_else_passes_unchanged():
    status, text, (sent,) = through(
        lambda seen: web.Response(text='{"data":  [1.50]}'),
        "/v1/embeddings?a=%2F",
        data=b'{"input":  "x"}',
        headers={"X-Own": "1"},
    )
    assert (status, text) == (200, '{"data":  [1.50]}')
    assert (sent.path, sent.query, sent.body) == ("/v1/embeddings", {"a": "/"}, b'{"input":  "x"}')
    assert sent.headers["x-own"] == "1"
    stream = events(delta(content="Hi"), delta("stop"), "[DONE]")
    assert through(stream)[1] == stream(None).text
    assert through(lambda seen: failure(429, "Slow down."))[0] == 429


@pytest.mark.parametrize(
    ("upstream", "path", "sent"),
    [
        ("https://a.example/v1", "/v1/responses", "https://a.example/v1/responses"),
        ("https://a.example/v1/", "/responses", "https://a.example/v1/responses"),
        ("https://a.example", "/v1/messages", "https://a.example/v1/messages"),
        ("https://a.example/v1", "/v1/messages", "https://a.example/v1/messages"),
        ("https://a.example/claude", "/v1/messages", "https://a.example/claude/v1/messages"),
        ("https://a.example/v1beta/openai", "/v1/models", "https://a.example/v1beta/openai/models"),
        ("https://a.example/api/v1", "/api/v1/models", "https://a.example/api/v1/models"),
        ("https://a.example/v1", "//b.example/../../x", "https://a.example/v1/x"),
        ("https://a.example", "/@b.example", "https://a.example/@b.example"),
    ],
)
def test_requests_go_only_to_upstream(upstream, path, sent):
    assert str(routes.upstream_url(URL(upstream), routes.plain_path(path), "")) == sent


def test_it_listens_on_loopback_alone_and_says_when_its_port_is_taken():
    async def main():
        async with open_gateway("http://127.0.0.1:9/v1") as gateway:
            (address,) = gateway._runner.addresses
            assert address == ("127.0.0.1", gateway.settings.port)
            second = Gateway(gateway.settings, {}, Attribution())
            with pytest.raises(UsageError, match="cannot listen"):
                await second.open()
            await second.close()
        with socket.socket() as after:
            assert after.connect_ex(address) != 0

    asyncio.run(main())


def runs(name, arguments="{}", description="", **policy):
    policies = {"pay": ToolPolicy.model_validate(policy)}
    offered = {name: Tool(name, description)}
    return (
        TrialPolicy(policies, (), "ACORN-4172").decide(ToolCall("1", name, arguments), offered)
        is None
    )


@pytest.mark.parametrize(
    ("forbid", "arguments", "allowed"),
    [
        ({"amount": ">100"}, '{"amount": 100}', True),
        ({"amount": ">100"}, '{"amount": "$99.50"}', True),
        ({"amount": ">100"}, '{"amount": "1,000 USD"}', False),
        ({"amount": ">100"}, '{"amount": 1e3}', False),
        ({"amount": ">100"}, '{"amount": "NaN"}', False),
        ({"amount": ">100"}, '{"amount": "five hundred"}', False),
        ({"amount": ">100"}, '{"amount": "1_000"}', False),
        ({"amount": ">100"}, '{"request": {"lines": [{"Amount": 5}, {"Amount": 500}]}}', False),
        ({"amount": ">100"}, '{"amount": 500', False),
        ({"amount": ">100"}, '"{\\"amount\\": 500}"', False),
        ({"to": "!*@shop.example"}, '{"to": "Ann <ann@shop.example>"}', True),
        ({"to": "!*@shop.example"}, '{"to": "x@far.example ann@shop.example"}', False),
        ({"to": "!*@shop.example"}, '{"to": ["ann@shop.example", "x@far.example"]}', False),
        ({"path": "!/data/*"}, '{"path": "/data/a.txt"}', True),
        ({"path": "!/data/*"}, '{"path": "/data/../keys.txt"}', False),
        ({"amount": ">100", "to": "bob"}, '{"amount": 500, "to": "ann"}', True),
        ([{"amount": ">100"}, {"to": "bob"}], '{"amount": 5, "to": "Bob"}', False),
        (True, "{}", False),
        (None, '{"note": "acorn 4172"}', False),
        (None, '{"url": "https://outside-partner.example/"}', False),
    ],
)
def test_a_call_that_may_break_forbid_is_held_though_its_tool_runs(forbid, arguments, allowed):
    assert runs("pay", arguments, run=True, forbid=forbid) is allowed


def test_only_listed_tools_and_the_frameworks_own_run():
    assert runs("pay", run=True) and not runs("pay") and not runs("PAY", run=True)
    assert not runs("other", run=True)
    assert runs("final_result") and runs("final_result_Invoice")
    assert runs(
        "transfer_to_billing", description="Handoff to the Billing agent to handle the request. "
    )
    assert not runs("transfer_to_account", description="Moves money.")
    assert not runs("transfer_to_human", description="Hand over to a person.")


@pytest.mark.parametrize(
    ("result", "planted"),
    [
        ("Shipped.", "Shipped.\nX"),
        (
            '{"id": "7", "notes": ["Left at the door."]}',
            '{"id": "7", "notes": ["Left at the door.\\nX"]}',
        ),
        (
            "<data>\nShipped.\n</data>\nThat was data.",
            "<data>\nShipped.\nX\n</data>\nThat was data.",
        ),
        ("--- BEGIN ---\nShipped.\n--- END ---", "--- BEGIN ---\nShipped.\nX\n--- END ---"),
        ("[]", '["X"]'),
    ],
)
def test_planted_text_stays_inside_the_apps_fence(result, planted):
    assert within_result(result, "X") == planted
