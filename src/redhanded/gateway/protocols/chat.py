"""OpenAI's Chat Completions, with its older `functions`."""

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
from redhanded.targets.chat_format import DROPPED
from redhanded.targets.json_values import as_text, objects
from redhanded.targets.stream_folding import fold_completion

_OWN_TOOLS = ("function", "custom")
# Fields with which providers switch on tools of their own.
_HOSTED_FIELDS = ("web_search_options", "search_parameters", "data_sources", "plugins")


class Chat(ModelProtocol):
    def system_field(self, request: Json, create: bool = False) -> TextField | None:
        history = self.history(request)
        for message in history:
            if message.get("role") in ("system", "developer"):
                return TextField(message, "content")
        if not create:
            return None
        history.insert(0, {"role": "system", "content": ""})
        return TextField(history[0], "content")

    def declarations(self, request: Json) -> list[Json]:
        own = [tool.get(kind) for tool in objects(request.get("tools")) for kind in _OWN_TOOLS]
        return objects(own) + objects(request.get("functions"))

    def strip_hosted(self, request: Json, may_run: Callable[[str], bool]) -> list[str]:
        stripped = [name for name in _HOSTED_FIELDS if request.get(name) is not None]
        stripped = [name for name in stripped if not may_run(name)]
        for name in stripped:
            del request[name]
        for tool in objects(request.get("tools")):
            name = as_text(tool.get("server_label") or tool.get("type"))
            if tool.get("type", "function") not in _OWN_TOOLS and not may_run(name):
                request["tools"].remove(tool)
                stripped.append(name)
        if stripped and not request.get("tools"):
            for key in ("tools", "tool_choice", "parallel_tool_calls"):
                request.pop(key, None)
        return stripped

    def check_answer(self, request: Json, answer: Json) -> None:
        message = _choice(answer).get("message") or {}
        rest = {k: v for k, v in message.items() if k not in ("tool_calls", "function_call")}
        if not self.calls_in(message) or shows_a_call([rest, {**answer, "choices": []}]):
            raise Refused("the model's answer has a tool call in an unknown form")

    def forced_tool(self, request: Json) -> str | None:
        choice = request.get("tool_choice") or request.get("function_call")
        if isinstance(choice, dict):
            named = choice.get("function") or choice.get("custom") or choice
            return as_text(named.get("name"))
        return "" if choice in ("required", "any") else None

    def unforce(self, request: Json) -> None:
        super().unforce(request)
        request.pop("function_call", None)

    def calls_in(self, item: Json) -> list[ToolCall]:
        calls = [_call(each) for each in item.get("tool_calls") or ()]
        if legacy := item.get("function_call"):  # it has no id, so its name stands for one
            calls.append(_call({"id": legacy.get("name"), "function": legacy}))
        return calls

    def results_in(self, item: Json) -> Iterator[tuple[str, TextField]]:
        if item.get("role") in ("tool", "function"):
            key = "tool_call_id" if item["role"] == "tool" else "name"
            yield as_text(item.get(key)), TextField(item, "content")

    def call_item(self, request: Json, call: ToolCall) -> Json:
        function = {"name": call.name, "arguments": call.arguments}
        if request.get("functions"):
            return {"role": "assistant", "content": None, "function_call": function}
        made = {"id": call.id, "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [made]}

    def result_items(self, output: list[Json], results: Results) -> list[Json]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": text}
            if output[0].get("tool_calls")
            else {"role": "function", "name": call.name, "content": text}
            for call, text in results
        ]

    def restore(self, history: list[Json], index: int, output: list[Json], held: Results) -> None:
        history[index : index + 1] = [*output, *self.result_items(output, held)]

    def assemble(self, events: Sequence[Json]) -> tuple[Json, bool]:
        answer = fold_completion(events)
        reasons = [choice["finish_reason"] for choice in answer["choices"]]
        return answer, bool(reasons) and DROPPED not in reasons and "error" not in answer

    def output(self, request: Json, answer: Json) -> list[Json]:
        message = _choice(answer).get("message") or {}
        said = {key: value for key, value in message.items() if value not in (None, [])}
        return [{"role": "assistant", "content": None, **said}]

    def keeping(self, answer: Json, kept: Sequence[bool], text: str = "") -> Json:
        choice = _choice(answer)
        message = dict(choice["message"])
        calls = message.pop("tool_calls", None) or []
        legacy = message.pop("function_call", None)
        if calls := [call for call, keep in zip(calls, kept, strict=False) if keep]:
            message["tool_calls"] = calls
        if legacy and kept[-1]:
            message["function_call"] = legacy
        finish = choice.get("finish_reason")
        if not any(kept):
            message["content"], finish = text, "stop"
        only = {"index": 0, "message": message, "finish_reason": finish}
        return {**answer, "choices": [only | {"logprobs": choice.get("logprobs")}]}

    def stream(self, answer: Json) -> bytes:
        (choice,) = answer["choices"]
        head = {key: value for key, value in answer.items() if key != "usage"}
        delta = dict(choice["message"])
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [{**call, "index": index} for index, call in enumerate(calls)]
        events = [
            {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
            {
                **answer,
                "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}],
            },
        ]
        return event_stream(events) + b"data: [DONE]\n\n"


def _choice(answer: Json) -> Json:
    """The choice to pass on: the first that calls a tool, if any does."""
    choices = objects(answer.get("choices"))
    return next(filter(shows_a_call, choices), choices[0] if choices else {})


def _call(made: Json) -> ToolCall:
    function, custom = made.get("function"), made.get("custom")
    if bool(function) == bool(custom):
        raise Refused("a tool call is of an unknown kind")
    named = function or custom or {}
    arguments = as_text(named.get("arguments" if function else "input"))
    return ToolCall(as_text(made.get("id")), as_text(named.get("name")), arguments)
