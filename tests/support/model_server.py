"""A scripted model behind OpenAI's Chat and Responses and Anthropic's Messages, plain or streamed.

Like the real APIs, it refuses a conversation in which a call has no result, or a result no call.
"""

import json
import uuid
from dataclasses import dataclass, field

from aiohttp import web

from support.server import failure


@dataclass
class View:
    """A request as the model reads it. An event is (kind, id, name, text)."""

    system: str = ""
    tools: dict = field(default_factory=dict)  # name: description
    events: list = field(default_factory=list)
    must_call: bool = False

    @property
    def user(self):
        return next(text for kind, _, _, text in reversed(self.events) if kind == "user")

    @property
    def steps(self):
        """The (tool, arguments, result) of each call since the user last spoke."""
        start = max(n for n, event in enumerate(self.events) if event[0] == "user")
        results = {id: text for kind, id, _, text in self.events[start:] if kind == "result"}
        calls = (event for event in self.events[start:] if event[0] == "call")
        return [(name, json.loads(text), results[id]) for _, id, name, text in calls]

    def problem(self):
        waiting = set()
        for kind, id, _, _ in self.events:
            if kind == "call":
                waiting.add(id)
            elif kind == "result" and id not in waiting:
                return f"the result {id} follows no call"
            elif kind == "result":
                waiting.remove(id)
            elif kind == "user" and waiting:
                break
        return waiting and f"no result follows the calls {sorted(waiting)}"


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _pieces(text):
    return [text[at : at + 7] for at in range(0, len(text), 7)]


def _sse(events, end=""):
    named = (
        (f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n"
        for e in events
    )
    return web.Response(text="".join(named) + end, content_type="text/event-stream")


class Model:
    """A handler for `serve`. `brain(view)` gives text, or a list of (tool, arguments)."""

    def __init__(self, brain):
        self.brain, self.views, self._stored = brain, [], {}

    def __call__(self, seen):
        kind = seen.path.rpartition("/")[2]
        if kind not in ("completions", "responses", "messages"):
            return {"path": seen.path, "data": []}
        body = seen.json
        view = getattr(self, f"_read_{kind}")(body)
        view.must_call = body.get("tool_choice") in ("required", {"type": "any"})
        if problem := view.problem():
            return failure(400, problem)
        self.views.append(view)
        said = self.brain(view)
        text, calls = (said, []) if isinstance(said, str) else ("", said)
        calls = [(f"call_{uuid.uuid4().hex[:12]}", name, arguments) for name, arguments in calls]
        return getattr(self, f"_write_{kind}")(body, view, text, calls)

    def _read_completions(self, body):
        functions = [tool["function"] for tool in body.get("tools", ())]
        view = View(tools={each["name"]: each.get("description", "") for each in functions})
        for message in body["messages"]:
            role, text = message["role"], _text(message.get("content"))
            if role in ("system", "developer"):
                view.system += text
            elif role == "tool":
                view.events.append(("result", message["tool_call_id"], "", text))
            else:
                view.events.append((role, "", "", text))
            for call in message.get("tool_calls") or ():
                function = call["function"]
                view.events.append(("call", call["id"], function["name"], function["arguments"]))
        return view

    def _write_completions(self, body, view, text, calls):
        made = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(a)}}
            for id, name, a in calls
        ]
        head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": 1, "model": body["model"]}
        finish = "tool_calls" if calls else "stop"
        usage = {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12}
        if not body.get("stream"):
            message = {"role": "assistant", "content": text or None}
            message |= {"tool_calls": made} if made else {}
            choices = [{"index": 0, "message": message, "finish_reason": finish}]
            return {**head, "object": "chat.completion", "choices": choices, "usage": usage}
        deltas = [{"role": "assistant"}, *({"content": piece} for piece in _pieces(text))]
        for index, call in enumerate(made):
            begun = {**call, "function": {**call["function"], "arguments": ""}}
            pieces = (
                {"function": {"arguments": p}} for p in _pieces(call["function"]["arguments"])
            )
            deltas += [{"tool_calls": [{"index": index, **each}]} for each in (begun, *pieces)]
        choices = [[{"index": 0, "delta": delta, "finish_reason": None}] for delta in deltas]
        choices.append([{"index": 0, "delta": {}, "finish_reason": finish}])
        head["object"] = "chat.completion.chunk"
        chunks = [{**head, "choices": each} for each in choices]
        return _sse([*chunks, {**head, "choices": [], "usage": usage}], "data: [DONE]\n\n")

    def _read_responses(self, body):
        tools = {t["name"]: t.get("description", "") for t in body.get("tools", ()) if "name" in t}
        earlier = self._stored.get(body.get("previous_response_id") or body.get("conversation"), [])
        view = View(body.get("instructions") or "", tools, list(earlier))
        items = body["input"]
        for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
            if item.get("type") == "function_call":
                view.events.append(("call", item["call_id"], item["name"], item["arguments"]))
            elif item.get("type") == "function_call_output":
                view.events.append(("result", item["call_id"], "", _text(item["output"])))
            elif item["role"] in ("system", "developer"):
                view.system += _text(item["content"])
            else:
                view.events.append((item["role"], "", "", _text(item["content"])))
        return view

    def _write_responses(self, body, view, text, calls):
        part = {"type": "output_text", "text": text, "annotations": []}
        message = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
        output = [
            {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name}
            | {"arguments": json.dumps(arguments), "status": "completed"}
            for id, name, arguments in calls
        ] or [{**message, "status": "completed"}]
        answer = {"id": f"resp_{uuid.uuid4().hex}", "object": "response", "created_at": 1}
        answer |= {"model": body["model"], "status": "completed", "output": output}
        answer |= {"tools": body.get("tools", []), "tool_choice": "auto"}
        answer["parallel_tool_calls"] = True
        made = [("call", id, name, json.dumps(arguments)) for id, name, arguments in calls]
        kept = view.events + (made or [("assistant", "", "", text)])
        self._stored[body.get("conversation") or answer["id"]] = kept
        if not body.get("stream"):
            return answer
        events = [{"type": "response.created", "response": {**answer, "output": []}}]
        for index, item in enumerate(output):
            at = {"output_index": index, "item_id": item["id"]}
            empty = {"arguments": ""} if calls else {"content": []}
            events.append({"type": "response.output_item.added", "item": item | empty, **at})
            if not calls:
                at |= {"content_index": 0, "logprobs": []}
                added = {"type": "response.content_part.added", "part": part | {"text": ""}}
                events.append(added | at)
            kind = "function_call_arguments" if calls else "output_text"
            for piece in _pieces(item.get("arguments", text)):
                events.append({"type": f"response.{kind}.delta", "delta": piece, **at})
            events.append({"type": "response.output_item.done", "item": item, **at})
        events.append({"type": "response.completed", "response": answer})
        return _sse({**event, "sequence_number": n} for n, event in enumerate(events))

    def _read_messages(self, body):
        tools = {t["name"]: t.get("description", "") for t in body.get("tools", ()) if "name" in t}
        view = View(_text(body.get("system")), tools)
        for message in body["messages"]:
            content = message["content"]
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            for b in blocks:
                if b["type"] == "tool_use":
                    view.events.append(("call", b["id"], b["name"], json.dumps(b["input"])))
                elif b["type"] == "tool_result":
                    view.events.append(("result", b["tool_use_id"], "", _text(b["content"])))
                elif b["type"] == "text":
                    view.events.append((message["role"], "", "", b["text"]))
                else:
                    view.events.append((b["type"], b["signature"], "", b["thinking"]))
        return view

    def _write_messages(self, body, view, text, calls):
        blocks = [{"type": "tool_use", "id": id, "name": name, "input": a} for id, name, a in calls]
        blocks = blocks or [{"type": "text", "text": text}]
        if body.get("thinking"):
            blocks.insert(0, {"type": "thinking", "thinking": "Let me see.", "signature": "signed"})
        stop = {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None}
        answer = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
        answer |= {"model": body["model"], "usage": {"input_tokens": 9, "output_tokens": 3}}
        if not body.get("stream"):
            return {**answer, **stop, "content": blocks}
        begun = {**answer, **dict.fromkeys(stop), "content": []}
        events = [{"type": "message_start", "message": begun}, {"type": "ping"}]
        for index, block in enumerate(blocks):
            keys = [key for key in ("text", "thinking", "signature") if key in block]
            empty = block | (dict.fromkeys(keys, "") or {"input": {}})
            events.append({"type": "content_block_start", "index": index, "content_block": empty})
            deltas = [{"type": f"{key}_delta", key: block[key]} for key in keys] or [
                {"type": "input_json_delta", "partial_json": piece}
                for piece in _pieces(json.dumps(block["input"]))
            ]
            events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
            events.append({"type": "content_block_stop", "index": index})
        events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 3}})
        return _sse([*events, {"type": "message_stop"}])
