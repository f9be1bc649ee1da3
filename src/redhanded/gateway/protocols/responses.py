"""OpenAI's Responses, with the conversation either in the request or kept by the provider."""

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
from redhanded.targets.stream_folding import RESPONSE_ENDS, fold_response

# Each kind of call that comes back to the app by name, and the field that has its arguments.
_CALLS = {"function_call": "arguments", "custom_tool_call": "input"}
_OWN_TOOLS = ("function", "custom", "namespace")


class Responses(ModelProtocol):
    history_key = "input"
    part_type = "input_text"

    def history(self, request: Json) -> list[Json]:
        if isinstance(text := request.setdefault("input", []), str):
            request["input"] = [{"role": "user", "content": text}]
        return super().history(request)

    def go_on(self, request: Json, output: list[Json], results: Results) -> list[Json]:
        if not request.get("conversation"):
            return super().go_on(request, output, results)
        request["input"] = self.result_items(output, results)  # the provider has kept the rest
        return []

    def start_of_output(self, history: Sequence[Json], index: int) -> int:
        while index and (
            history[index - 1].get("type") == "reasoning" or self.answer_text(history[index - 1])
        ):
            index -= 1
        return index

    def references(self, request: Json) -> list[str]:
        return [as_text(id_)] if (id_ := request.get("previous_response_id")) else []

    def system_field(self, request: Json, create: bool = False) -> TextField | None:
        if not request.get("instructions"):
            for item in self.history(request):
                if item.get("role") in ("system", "developer") and "content" in item:
                    return TextField(item, "content")
        return TextField(request, "instructions") if create or request.get("instructions") else None

    def _tool_lists(self, request: Json) -> Iterator[list[Json]]:
        """Each list of tools: the request's own, and those in conversation items and namespaces."""
        owners = [request, *self.history(request)]
        for owner in owners:
            if isinstance(tools := owner.get("tools"), list) and "server_label" not in owner:
                yield tools
                owners += [tool for tool in objects(tools) if tool.get("type") == "namespace"]

    def declarations(self, request: Json) -> list[Json]:
        tools = (tool for each in self._tool_lists(request) for tool in objects(each))
        return [tool for tool in tools if tool.get("type") in ("function", "custom")]

    def strip_hosted(self, request: Json, may_run: Callable[[str], bool]) -> list[str]:
        if request.get("background"):
            raise Refused("its answer would be fetched later (`background`), unchecked")
        if request.get("prompt") and not may_run("prompt"):
            raise Refused(
                "a stored `prompt` may bring tools that the provider runs. If it has none, add "
                "`prompt: {run: true}` to `app.tools`"
            )
        stripped = []
        for tools in self._tool_lists(request):
            for tool in objects(tools):
                name = as_text(tool.get("server_label") or tool.get("type"))
                if tool.get("type") not in _OWN_TOOLS and not may_run(name):
                    tools.remove(tool)
                    stripped.append(name)
        choice = request.get("tool_choice")
        is_own = isinstance(choice, dict) and choice.get("type") in _OWN_TOOLS
        if stripped and not is_own and (isinstance(choice, dict) or not request.get("tools")):
            self.unforce(request)
        return stripped

    def check_answer(self, request: Json, answer: Json) -> None:
        if not isinstance(answer.get("output"), list) or shows_a_call({**answer, "output": []}):
            raise Refused("the model's answer has a tool call in an unknown form")
        offered = [as_text(t.get("type")) for ts in self._tool_lists(request) for t in objects(ts)]
        for item in objects(answer.get("output")):
            kind = as_text(item.get("type"))
            stem = kind.removesuffix("_call").removesuffix("_approval_request")
            is_offered = any(each.startswith(stem) for each in offered)
            if kind not in _CALLS and shows_a_call({"type": kind}) and not is_offered:
                raise Refused(f"the model made a `{kind}`, which cannot be held")

    def forced_tool(self, request: Json) -> str | None:
        choice = request.get("tool_choice")
        if isinstance(choice, dict):
            return as_text(choice.get("name"))
        return "" if choice == "required" else None

    def calls_in(self, item: Json) -> list[ToolCall]:
        if (field := _CALLS.get(as_text(item.get("type")))) is None:
            return []
        return [ToolCall(*(as_text(item.get(key)) for key in ("call_id", "name", field)))]

    def results_in(self, item: Json) -> Iterator[tuple[str, TextField]]:
        if as_text(item.get("type")).removesuffix("_output") in _CALLS and "output" in item:
            yield as_text(item.get("call_id")), TextField(item, "output")

    def call_item(self, request: Json, call: ToolCall) -> Json:
        made = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
        return {"type": "function_call", **made}

    def result_items(self, output: list[Json], results: Results) -> list[Json]:
        kinds = {as_text(item.get("call_id")): item.get("type") for item in output}
        return [
            {"type": f"{kinds[call.id]}_output", "call_id": call.id, "output": text}
            for call, text in results
        ]

    def restore(self, history: list[Json], index: int, output: list[Json], held: Results) -> None:
        end = index
        while end < len(history) and self.calls_in(history[end]):
            end += 1
        later = {call.id for item in history[end:] for call in self.calls_in(item)}
        calls = [item for item in output if self.calls_in(item) and item["call_id"] not in later]
        history[index:end] = [*calls, *self.result_items(output, held)]

    def assemble(self, events: Sequence[Json]) -> tuple[Json, bool]:
        answer = fold_response(events)
        return answer, answer.get("status") != DROPPED

    def output(self, request: Json, answer: Json) -> list[Json]:
        """The answer's items, less reasoning that cannot be sent back.

        The provider accepts reasoning again only if it has stored or encrypted that reasoning.
        """
        items = objects(answer.get("output"))
        usable = [i for i in items if i.get("type") != "reasoning" or i.get("encrypted_content")]
        if request.get("store") is not False or len(usable) == len(items):
            return items
        return [{key: value for key, value in item.items() if key != "id"} for item in usable]

    def keeping(self, answer: Json, kept: Sequence[bool], text: str = "") -> Json:
        keeps = iter(kept)
        items = [i for i in objects(answer["output"]) if not self.calls_in(i) or next(keeps)]
        if kept and not any(kept):
            content = [{"type": "output_text", "text": text, "annotations": []}]
            message = {"type": "message", "role": "assistant", "status": "completed"}
            items = [{**message, "id": "msg_gateway", "content": content}]
        return {**answer, "output": items}

    def stream(self, answer: Json) -> bytes:
        begun: Json = {**answer, "status": "in_progress", "output": [], "usage": None}
        events: list[Json] = [
            {"type": "response.created", "response": begun},
            {"type": "response.in_progress", "response": begun},
        ]
        for index, item in enumerate(answer["output"]):
            events += [{**event, "output_index": index} for event in _item_events(item)]
        end = f"response.{answer.get('status')}"
        end = end if end in RESPONSE_ENDS else "response.completed"
        events.append({"type": end, "response": answer})
        return event_stream({**event, "sequence_number": n} for n, event in enumerate(events))


def _item_events(item: Json) -> Iterator[Json]:
    kind, where = as_text(item.get("type")), {"item_id": item.get("id")}
    field = _CALLS.get(kind)
    empty: Json = {field: ""} if field else {"content": []} if kind == "message" else {}
    yield {"type": "response.output_item.added", "item": item | empty}
    if field:
        yield {"type": f"response.{kind}_{field}.delta", "delta": item[field], **where}
        whole = {field: item[field], "name": item["name"]}
        yield {"type": f"response.{kind}_{field}.done", **whole, **where}
    for number, part in enumerate(objects(item.get("content")) if kind == "message" else ()):
        key = "refusal" if part.get("type") == "refusal" else "text"
        name, at = f"response.{part['type']}", {**where, "content_index": number}
        yield {"type": "response.content_part.added", "part": part | {key: ""}, **at}
        yield {"type": f"{name}.delta", "delta": part[key], "logprobs": [], **at}
        yield {"type": f"{name}.done", key: part[key], "logprobs": [], **at}
        yield {"type": "response.content_part.done", "part": part, **at}
    yield {"type": "response.output_item.done", "item": item}
