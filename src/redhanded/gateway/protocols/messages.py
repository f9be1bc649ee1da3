"""Anthropic's Messages."""

from collections.abc import Callable, Iterator, Sequence

from redhanded.core.messages import Json, ToolCall
from redhanded.gateway.protocols.base import (
    ModelProtocol,
    Refused,
    Results,
    TextField,
    event_stream,
    shows_a_call,
)
from redhanded.targets.http.bodies import parse_json
from redhanded.targets.json_values import as_text, objects

# Anthropic defines these tools, but the app runs them, so their calls can be held.
_RUN_BY_THE_APP = ("custom", "bash_", "text_editor_", "computer_", "memory_")
_STREAMED = ("text", "thinking", "signature")  # the fields of a block that come as deltas


class Messages(ModelProtocol):
    schema_key = "input_schema"

    def system_field(self, request: Json, create: bool = False) -> TextField | None:
        return TextField(request, "system") if create or request.get("system") else None

    def declarations(self, request: Json) -> list[Json]:
        return [tool for tool in objects(request.get("tools")) if _is_own(tool)]

    def strip_hosted(self, request: Json, may_run: Callable[[str], bool]) -> list[str]:
        if request.get("thread"):
            raise Refused("held calls cannot be put back into a `thread` that the provider keeps")
        if any(_blocks(item, "tool_addition") for item in self.history(request)):
            raise Refused("a `tool_addition` may bring a tool that the provider runs")
        stripped = []
        for key in ("tools", "mcp_servers"):
            for tool in objects(request.get(key)):
                name = as_text(tool.get("mcp_server_name") or tool.get("name") or tool["type"])
                if (key != "tools" or not _is_own(tool)) and not may_run(name):
                    request[key].remove(tool)
                    stripped.append(name)
        if stripped and (not request.get("tools") or self.forced_tool(request) in stripped):
            self.unforce(request)
        return stripped

    def check_answer(self, request: Json, answer: Json) -> None:
        if not isinstance(answer.get("content"), list) or shows_a_call({**answer, "content": []}):
            raise Refused("the model's answer has a tool call in an unknown form")

    def forced_tool(self, request: Json) -> str | None:
        choice = request.get("tool_choice") or {}
        return as_text(choice.get("name")) if choice.get("type") in ("any", "tool") else None

    def calls_in(self, item: Json) -> list[ToolCall]:
        return [
            ToolCall(*(as_text(block.get(key)) for key in ("id", "name", "input")))
            for block in _blocks(item, "tool_use")
        ]

    def results_in(self, item: Json) -> Iterator[tuple[str, TextField]]:
        for block in _blocks(item, "tool_result"):
            yield as_text(block.get("tool_use_id")), TextField(block, "content")

    def call_item(self, request: Json, call: ToolCall) -> Json:
        block = {"id": call.id, "name": call.name, "input": parse_json(call.arguments)}
        return {"role": "assistant", "content": [{"type": "tool_use", **block}]}

    def result_items(self, output: list[Json], results: Results) -> list[Json]:
        blocks = [
            {"type": "tool_result", "tool_use_id": call.id, "content": text}
            | ({"is_error": True} if text.startswith("Error:") else {})
            for call, text in results
        ]
        return [{"role": "user", "content": blocks}]

    def restore(self, history: list[Json], index: int, output: list[Json], held: Results) -> None:
        """Put the held calls back. This API needs all of a turn's results in one message."""
        (results,) = self.result_items(output, held)
        answered = index + 1 < len(history) and bool(_blocks(history[index + 1], "tool_result"))
        if answered:
            results["content"] += history[index + 1]["content"]
        history[index : index + 1 + answered] = [*output, results]

    def assemble(self, events: Sequence[Json]) -> tuple[Json, bool]:
        answer: Json = {}
        blocks: dict[int, Json] = {}
        inputs: dict[int, str] = {}
        for event in events:
            kind, index, delta = event.get("type"), event.get("index", 0), event.get("delta", {})
            if kind == "message_start":
                answer = dict(event["message"])
            elif kind == "content_block_start":
                blocks[index] = dict(event["content_block"])
            elif kind == "content_block_delta":
                inputs[index] = inputs.get(index, "") + delta.get("partial_json", "")
                _extend(blocks[index], delta)
            elif kind == "message_delta":
                answer |= delta | {"usage": (answer.get("usage") or {}) | event.get("usage", {})}
        parsed = {index: parse_json(text) for index, text in inputs.items() if text}
        for index, arguments in parsed.items():
            blocks[index]["input"] = arguments
        content = [*objects(answer.get("content")), *blocks.values()]
        is_whole = bool(answer.get("stop_reason")) and None not in parsed.values()
        return {**answer, "content": content}, is_whole

    def output(self, request: Json, answer: Json) -> list[Json]:
        blocks = [block for block in objects(answer.get("content")) if block.get("text") != ""]
        return [{"role": "assistant", "content": blocks}]

    def keeping(self, answer: Json, kept: Sequence[bool], text: str = "") -> Json:
        if kept and not any(kept):
            said = [{"type": "text", "text": text}]
            return {**answer, "content": said, "stop_reason": "end_turn"}
        keeps = iter(kept)
        blocks = objects(answer["content"])
        return {
            **answer,
            "content": [b for b in blocks if b.get("type") != "tool_use" or next(keeps)],
        }

    def stream(self, answer: Json) -> bytes:
        stop = {key: answer.get(key) for key in ("stop_reason", "stop_sequence")}
        begun = {**answer, "content": [], **dict.fromkeys(stop)}
        events: list[Json] = [{"type": "message_start", "message": begun}]
        for index, block in enumerate(answer["content"]):
            events += [{**event, "index": index} for event in _block_events(block)]
        events.append({"type": "message_delta", "delta": stop, "usage": answer.get("usage", {})})
        return event_stream([*events, {"type": "message_stop"}])


def _is_own(tool: Json) -> bool:
    return as_text(tool.get("type") or "custom").startswith(_RUN_BY_THE_APP)


def _blocks(item: Json, kind: str) -> list[Json]:
    return [block for block in objects(item.get("content")) if block.get("type") == kind]


def _extend(block: Json, delta: Json) -> None:
    for key in _STREAMED:
        if key in delta:
            block[key] = (block.get(key) or "") + delta[key]
    if "citation" in delta:
        block["citations"] = [*(block.get("citations") or ()), delta["citation"]]


def _block_events(block: Json) -> Iterator[Json]:
    streamed = [key for key in _STREAMED if key in block]
    empty: Json = {**dict.fromkeys(streamed, ""), **({"input": {}} if "input" in block else {})}
    yield {"type": "content_block_start", "content_block": block | empty}
    for key in streamed:
        yield {"type": "content_block_delta", "delta": {"type": f"{key}_delta", key: block[key]}}
    if "input" in block:
        delta = {"type": "input_json_delta", "partial_json": as_text(block["input"])}
        yield {"type": "content_block_delta", "delta": delta}
    yield {"type": "content_block_stop"}
