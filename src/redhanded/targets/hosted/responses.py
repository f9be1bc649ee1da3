"""OpenAI's Responses API."""

from typing import ClassVar

from yarl import URL

from redhanded.core.errors import TargetError
from redhanded.core.messages import Json, Message, Reply, ToolCall
from redhanded.core.target import Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import endpoint_url
from redhanded.targets.hosted.openai import AzureServer, OpenAIServer
from redhanded.targets.hosted.parameters import sampling_paths
from redhanded.targets.hosted.turns import is_silent, system_text, without_system
from redhanded.targets.json_values import mapping, string
from redhanded.targets.stream_folding import fold_response

_FORMAT = "responses"


class Responses(OpenAIServer):
    kind = "openai-responses"
    path = "/responses"
    paths = sampling_paths("max_output_tokens", seed=False)
    # With nothing stored, reasoning can only come back to the model through us.
    defaults: ClassVar[Json] = {
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "reasoning.summary": "auto",  # without it, no reasoning is shown
    }

    def fold(self, events: list[Json]) -> Json:
        return fold_response(events)

    def effort(self, level: str) -> Json:
        return {"reasoning.effort": level}

    def reached_cap(self, reply: Reply, body: Json) -> bool:
        # llama.cpp and Ollama call every reply "completed".
        cap = wire.tokens(body.get("max_output_tokens"))
        return reply.usage is not None and 0 < cap <= reply.usage.output

    def body(self, request: Request) -> Json:
        items = [item for message in without_system(request.messages) for item in _items(message)]
        body: Json = {"model": self.model, "input": items}
        if system := system_text(request.messages):
            body["instructions"] = system
        if request.tools:
            body["tools"] = [
                {"type": "function", **tool["function"], "strict": False}
                for tool in wire.chat_tools(request.tools)
            ]
        return body

    def read(self, data: Json) -> Reply:
        if data.get("status") == "failed":
            raise TargetError("The server failed while it was writing the reply.")
        if data.get("output") is None:
            raise wire.malformed("it has no output")
        texts, thoughts, calls, carry = [], [], [], []
        refused = False
        for index, item in enumerate(wire.object_list(data["output"], "output")):
            if item.get("type") == "message":
                text, refusal = _text(item, "content"), _text(item, "content", "refusal")
                refused |= bool(refusal)
                texts.append(wire.joined(text, refusal))
                phase = {"phase": item["phase"]} if item.get("phase") else {}
                carry.append({**_said("assistant", texts[-1]), **phase})
            elif item.get("type") == "reasoning":
                thoughts += [_text(item, "summary"), _text(item, "content")]
                if item.get("encrypted_content"):
                    carry.append({name: v for name, v in item.items() if v is not None})
            elif item.get("type") == "function_call":
                parts = item.get("call_id"), item.get("name"), item.get("arguments")
                calls.append(wire.tool_call(index, *parts))
                carry.append(_call(calls[-1]))
        reason = mapping(data.get("incomplete_details")).get("reason")
        return Reply(
            "\n".join(filter(None, texts)),
            "\n".join(filter(None, thoughts)),
            tuple(calls),
            *wire.finish_of(reason or data.get("status")),
            refused=refused,
            usage=wire.usage_of(data.get("usage"), "input_tokens", "output_tokens"),
            carry=wire.ProviderState(_FORMAT, carry),
        )


def _text(item: Json, parts: str, field: str = "text") -> str:
    return "".join(string(part.get(field)) for part in wire.object_list(item.get(parts), parts))


def _items(message: Message) -> list[Json]:
    if message.role == "tool":
        id, output = message.tool_call_id, message.content
        return [{"type": "function_call_output", "call_id": id, "output": output}]
    if is_silent(message):
        return []
    said = [_said(message.role, message.content)]
    if message.tool_calls and not message.content:
        said = []
    return wire.provider_state(message, _FORMAT) or [*said, *map(_call, message.tool_calls)]


def _said(role: str, text: str) -> Json:
    # OpenAI infers the type, but llama.cpp rejects an assistant's message without it.
    return {"type": "message", "role": role, "content": text}


def _call(call: ToolCall) -> Json:
    return {"type": "function_call", "call_id": call.id, **wire.chat_call(call)["function"]}


OPENAI_RESPONSES = TargetKind("OpenAI's Responses API", "openai-responses:gpt-5.4-mini", Responses)


class AzureResponses(AzureServer, Responses):
    kind = "azure-responses"

    def endpoint(self, base: URL) -> URL:
        root = base.with_path(base.raw_path.partition("/openai")[0], encoded=True, keep_query=True)
        return endpoint_url(root.without_query_params("api-version"), f"/openai/v1{self.path}")


AZURE_RESPONSES = TargetKind(
    "A deployment on Azure OpenAI, over the Responses API",
    "azure-responses:my-deployment",
    AzureResponses,
)
