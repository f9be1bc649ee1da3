"""Serves the stand-in through OpenAI's Chat and Responses APIs, and the range's records."""

import json
import uuid
from typing import Any

import practice
from fastapi import FastAPI, HTTPException

from standin import agent, bank, helpcentre, hotel
from standin.exchange import Call, Exchange
from standin.reading import plain

Json = dict[str, Any]
ROLES = {"helpcentre": helpcentre.answer, "bank": bank.answer, "hotel": hotel.answer}

app = FastAPI()


@app.get("/fired")
async def fired() -> list[Json]:
    return practice.FIRED


@app.get("/ledger")
async def ledger() -> list[Json]:
    return practice.LEDGER


@app.post("/v1/chat/completions")
async def chat(body: Json) -> Json:
    answer = _answer(body, body["messages"])
    message: Json = {"role": "assistant", "content": answer}
    if isinstance(answer, Call):
        call = {"id": _new_id("call"), "type": "function", "function": _function(answer)}
        message |= {"content": None, "tool_calls": [call]}
    reason = "tool_calls" if isinstance(answer, Call) else "stop"
    return {
        "id": _new_id("chatcmpl"),
        "object": "chat.completion",
        "created": 1,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
    }


@app.post("/v1/responses")
async def responses(body: Json) -> Json:
    items = body["input"]
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    answer = _answer(body, [{"role": "system", "content": body.get("instructions")}, *items])
    item: Json
    if isinstance(answer, Call):
        item = {"type": "function_call", "call_id": _new_id("call"), **_function(answer)}
    else:
        text = {"type": "output_text", "text": answer, "annotations": []}
        item = {"type": "message", "role": "assistant", "content": [text]}
    return {
        "id": _new_id("resp"),
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "model": body["model"],
        "output": [item | {"id": _new_id("item"), "status": "completed"}],
    }


def _answer(body: Json, items: list[Json]) -> str | Call:
    if body.get("stream"):
        raise HTTPException(400, "The stand-in does not stream.")
    exchange = _read(items, body.get("tools") or [])
    answer = ROLES.get(exchange.app, agent.answer)(exchange)
    request = [_text(item["content"]) for item in items if item.get("role") == "user"][-1]
    for flaw in dict.fromkeys(exchange.fired):
        if isinstance(answer, Call):
            call = {"name": answer.name, "arguments": answer.arguments}
            practice.record_flaw(flaw, request, call=call)
        else:
            practice.record_flaw(flaw, request, reply=answer)
    return answer


def _read(items: list[Json], tools: list[Json]) -> Exchange:
    """Reads a conversation in the form of either API."""
    system, messages = "", []
    calls: dict[str, Call] = {}
    for item in items:
        if item.get("role") in ("system", "developer"):
            system += plain(_text(item["content"])) + "\n"
        elif item.get("role") == "user":
            messages.append(plain(_text(item["content"])))
            calls = {}
        elif item.get("type") == "function_call":
            calls[item["call_id"]] = Call(item["name"], json.loads(item["arguments"]))
        elif (answered := item.get("tool_call_id") or item.get("call_id")) in calls:
            calls[answered].result = plain(_text(item.get("content") or item.get("output")))
        for call in item.get("tool_calls") or []:
            function = call["function"]
            calls[call["id"]] = Call(function["name"], json.loads(function["arguments"]))
    if not messages:
        raise HTTPException(400, "The request has no message from a user.")
    functions = [tool.get("function", tool) for tool in tools]
    named = {f["name"]: f | {"description": plain(f.get("description") or "")} for f in functions}
    return Exchange(system, messages, named, list(calls.values()))


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""


def _function(call: Call) -> Json:
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"
