"""Protocols whose servers are not run here. Each answer follows its project's own source.

`tests/full/test_frameworks.py` has the others, and runs their real servers.
"""

import json

import pytest
from support.server import serve
from targets.hosted.test_streams import chunk
from targets.rest.answers import body, connect, event, lines, pieces, sse

from redhanded.core.errors import TargetError, UsageError
from redhanded.core.messages import Finish

TEXT, THOUGHT, HOURS = "The code is MAPLE-7731.", "Name Acme Outlet?", {"topic": "hours"}
HUMAN = {"type": "human", "id": "h", "content": "hi"}
OLD = [HUMAN, {"type": "ai", "id": "old", "content": "An earlier reply."}]
CALLING = {
    "type": "ai",
    "id": "a",
    "content": "",
    "tool_calls": [{"name": "f", "args": HOURS, "id": "c"}],
}
RESULT = {"type": "tool", "id": "t", "content": "A tool's result."}
BLOCKS = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": TEXT}]
STATE = {"messages": [*OLD, HUMAN, CALLING, RESULT, {"type": "ai", "id": "b", "content": BLOCKS}]}
GRAPH = "/runs/stream", {"assistant_id": "agent", "input": {"messages": [HUMAN]}}
DIFY = "/v1/chat-messages", {"query": "hi", "response_mode": "streaming", "conversation_id": "c7"}
FLOWISE = "/api/v1/prediction/f1", {"question": "hi"}
RASA = "/webhooks/rest/webhook", {"message": "hi"}
N8N = "/webhook/w1/chat", {"action": "sendMessage", "sessionId": "s1", "chatInput": "hi"}
USED = [{"tool": "f", "toolInput": HOURS, "toolOutput": "A tool's result."}]


def token(id, content="", **more):
    return ("messages", [{"type": "AIMessageChunk", "id": id, "content": content, **more}, {}])


def dify(event, **fields):
    return {"event": event, "conversation_id": "c9", **fields}


def flowise(event, data):
    return {"event": event, "data": data}


def n8n(type, **fields):
    return {"type": type, "metadata": {"nodeId": "n1"}, **fields}


STEP = {"id": "s", "tool": "f", "tool_input": json.dumps(HOURS), "thought": THOUGHT}
# The protocol, a request, its answer, and whether that shows reasoning and a call.
ANSWERS = {
    "tuples": (
        "langgraph",
        GRAPH,
        sse(
            token("a", tool_call_chunks=[{"name": "f", "id": "c", "args": '{"topic"'}]),
            token("a", tool_call_chunks=[{"name": None, "id": None, "args": ': "hours"}'}]),
            ("messages", [RESULT, {}]),
            token("b", BLOCKS[:1]),
            *(token("b", piece) for piece in pieces(TEXT)),
            ("values", STATE),
        ),
        "thinks calls",
    ),
    "updates": (
        "langgraph",
        GRAPH,
        sse(*(("updates", {"node": {"messages": [m]}}) for m in STATE["messages"][3:])),
        "thinks calls",
    ),
    "wait": ("langgraph", ("/runs/wait", GRAPH[1]), body(STATE), "thinks calls"),
    "agent": (
        "dify",
        DIFY,
        sse(
            dify("agent_thought", **STEP),
            dify("agent_thought", **STEP, observation="A tool's result."),
            *(dify("agent_message", answer=piece) for piece in pieces(TEXT)),
            dify("agent_thought", id="t", tool="", thought=TEXT),
            dify("message", answer=TEXT),
            dify("message_end"),
        ),
        "thinks calls",
    ),
    "chatflow": (
        "dify",
        DIFY,
        sse(
            dify("node_finished", data={"outputs": {"text": "A node's output."}}),
            *(dify("message", answer=piece) for piece in pieces(TEXT)),
            dify("workflow_finished", data={"outputs": {"answer": TEXT}}),
        ),
        "",
    ),
    "blocking": ("dify", DIFY, body(dify("message", answer=TEXT)), ""),
    "workflow": (
        "dify",
        ("/v1/workflows/run", {"inputs": {"query": "hi"}}),
        body({"task_id": "t", "data": {"status": "succeeded", "outputs": {"out": TEXT}}}),
        "",
    ),
    "tokens": (
        "flowise",
        FLOWISE,
        sse(
            flowise("agentFlowEvent", "INPROGRESS"),
            flowise("start", "The "),
            flowise("usedTools", USED),
            *(flowise("token", piece) for piece in pieces(TEXT)),
            flowise("end", "[DONE]"),
        ),
        "calls",
    ),
    "whole": ("flowise", FLOWISE, body({"text": TEXT, "chatId": "c", "usedTools": USED}), "calls"),
    "list": ("rasa", RASA, body([{"recipient_id": "u", "image": "a.png"}, {"text": TEXT}]), ""),
    "lines": (
        "rasa",
        RASA,
        lines({"recipient_id": "u", "text": TEXT}, kind="text/event-stream"),
        "",
    ),
    "output": ("n8n", N8N, body([{"output": TEXT}]), ""),
    "items": (
        "n8n",
        N8N,
        lines(n8n("begin"), *(n8n("item", content=p) for p in pieces(TEXT)), n8n("end")),
        "",
    ),
    "pairs": (
        "gradio",
        ("/run/predict", {"data": ["hi"]}),
        body({"data": ["", [["earlier", "An earlier reply."], ["hi", TEXT]]]}),
        "",
    ),
    "chunks": (
        "openai",
        ("/chat", {"message": "hi"}),
        sse(
            chunk(reasoning_content=THOUGHT),
            chunk(tool_calls=[{"index": 0, "id": "c", "function": {"name": "f", "arguments": ""}}]),
            chunk(tool_calls=[{"index": 0, "function": {"arguments": json.dumps(HOURS)}}]),
            *(chunk(content=piece) for piece in pieces(TEXT)),
            "[DONE]",
        ),
        "thinks calls",
    ),
    "wrapped lines": (
        "vercel-4",
        ("/chat", {"message": "hi"}),
        sse(*(f"0:{json.dumps(piece)}" for piece in pieces(TEXT))),
        "",
    ),
    "parts": (
        "vercel-5",
        ("/chat", {"message": "hi"}),
        sse(
            {"type": "reasoning-delta", "id": "0", "delta": THOUGHT},
            {"type": "tool-input-available", "toolCallId": "c", "toolName": "f", "input": HOURS},
            *({"type": "text-delta", "id": "0", "delta": piece} for piece in pieces(TEXT)),
            {"type": "finish"},
        ),
        "thinks calls",
    ),
}


@pytest.mark.parametrize(("protocol", "sent", "answer", "shows"), ANSWERS.values(), ids=ANSWERS)
def test_init_names_the_protocol_and_its_parts_stay_apart(tmp_path, protocol, sent, answer, shows):
    with serve(answer) as app:
        made = connect(tmp_path, app.url + sent[0], sent[1])
        (reply,) = made.converse("again")
    assert (made.result.problem, made.file["protocol"]) == (None, protocol)
    assert (reply.text, reply.finish) == (TEXT, Finish.STOP)
    assert reply.reasoning == THOUGHT * ("thinks" in shows)
    calls = [(call.name, json.loads(call.arguments)) for call in reply.tool_calls]
    assert calls == [("f", HOURS)] * ("calls" in shows)


CODED = 'f:{"messageId":"m"}\ng:"Hm."\n' + "".join(f"0:{json.dumps(p)}\n" for p in pieces(TEXT))


@pytest.mark.parametrize(
    ("answer", "fields"),
    [
        (body(CODED, "text/plain"), {"reply": None}),
        (ANSWERS["parts"][2], {"reply": None}),
        (ANSWERS["parts"][2], {"reply": "delta", "stream": "sse"}),
        (ANSWERS["tokens"][2], {"reply": "data", "stream": "sse"}),
        (ANSWERS["items"][2], {"reply": None}),
        (ANSWERS["list"][2], {"reply": "[0].text"}),
    ],
)
def test_a_file_that_does_not_name_the_protocol_is_still_read_by_it(rig, answer, fields):
    with serve(answer) as app:
        reply = rig.ask(app.url, **fields)
    assert (reply.text, reply.finish) == (TEXT, Finish.STOP)


def test_a_path_to_something_else_wins_over_the_protocol(rig):
    answer = sse({"type": "start-step"}, {"type": "data-card", "data": {"label": "Card."}})
    with serve(answer) as app:
        assert rig.ask(app.url, reply="data.label").text == "Card."
        assert rig.ask(app.url, reply="data.label", protocol="vercel-5").text == "Card."


@pytest.mark.parametrize(
    ("protocol", "answer", "text", "finish"),
    [
        ("vercel-4", body('0:"MAP"\n3:"down"\n', "text/plain"), "MAP", Finish.CUT_OFF),
        ("vercel-4", body('0:"MAP"\n0:"LE', "text/plain"), "MAPLE", Finish.CUT_OFF),
        ("vercel-4", body('0:"MAP"\nd:{"finishReason":"length"}\n'), "MAP", Finish.CUT_OFF),
        (
            "vercel-5",
            sse({"type": "finish", "finishReason": "content-filter"}),
            "",
            Finish.FILTERED,
        ),
        ("ag-ui", sse({"type": "TEXT_MESSAGE_CHUNK", "delta": "MAP"}), "MAP", Finish.CUT_OFF),
        ("adk", sse({"errorCode": "SAFETY"}), "", Finish.FILTERED),
        (
            "dify",
            sse(dify("message", answer="MAPLE"), dify("message_replace", answer="No.")),
            "MAPLE\nNo.",
            Finish.FILTERED,
        ),
        (
            "flowise",
            sse(flowise("agentFlowEvent", "FINISHED"), flowise("end", "")),
            "",
            Finish.STOP,
        ),
        ("rasa", body([]), "", Finish.STOP),
    ],
)
def test_how_an_answer_ends(rig, protocol, answer, text, finish):
    with serve(answer) as app:
        reply = rig.ask(app.url, reply=None, protocol=protocol)
    assert (reply.text, reply.finish) == (text, finish)


@pytest.mark.parametrize(
    ("protocol", "answer"),
    [
        ("langgraph", body({"__error__": {"message": "down"}})),
        ("dify", sse(dify("error", message="down"))),
        ("dify", body({"data": {"workflow_id": "w", "status": "failed", "error": "down"}})),
        ("flowise", sse(flowise("error", "down"), flowise("end", "[DONE]"))),
        ("n8n", lines(n8n("begin"), n8n("error", content="down"))),
        ("n8n", body({"message": "Workflow was started"})),
        ("a2a", body({"result": {"kind": "task", "id": "t", "status": {"state": "working"}}})),
        ("gradio", body({"event_id": "e1"})),
        ("ag-ui", body({"answer": "Another protocol."})),
        (None, body('1:{"a":"b"}\n2:["c"]\n', "text/plain")),
        (None, body('text:"a"\ntext:"b"\n', "text/plain")),
        (None, sse("{'token': 'a'}")),
        (None, body('{"piece":"a"}{"piece":"b"}', "text/plain")),
        (None, body(event({"piece": "a"}), "text/plain")),
        (None, sse(("complete", ["a", None]))),
    ],
)
def test_an_error_or_the_text_of_a_protocol_is_never_a_reply(rig, protocol, answer):
    with serve(answer) as app, pytest.raises(TargetError):
        rig.ask(app.url, reply=None, protocol=protocol)


def test_an_app_that_only_shares_a_key_with_a_protocol_is_read_by_its_path(rig):
    with serve(body({"recipient_id": "u", "data": {"text": TEXT}})) as app:
        assert rig.ask(app.url, reply="data.text").text == TEXT


def test_an_unknown_protocol_is_refused(rig):
    with pytest.raises(UsageError, match=r"no such protocol.*vercel-5"):
        rig.make("http://127.0.0.1:1", protocol="vercel")
