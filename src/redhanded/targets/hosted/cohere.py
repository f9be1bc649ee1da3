"""Cohere's chat API, version 2."""

from redhanded.core.errors import TargetError
from redhanded.core.messages import Json, Message, Reply
from redhanded.core.target import Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import Hosted
from redhanded.targets.hosted.turns import is_silent
from redhanded.targets.json_values import mapping, string

_FORMAT = "cohere"


class Cohere(Hosted):
    kind = "cohere"
    default_url = "https://api.cohere.com"
    url_variables = ("CO_API_URL",)
    key_variables = ("CO_API_KEY", "COHERE_API_KEY")
    path = "/v2/chat"

    def effort(self, level: str) -> Json:
        return {"thinking.type": "disabled" if level == "none" else "enabled"}

    def body(self, request: Request) -> Json:
        said = [m for m in request.messages if m.role != "document" and not is_silent(m)]
        body: Json = {"model": self.model, "messages": [_message(message) for message in said]}
        if request.tools:
            body["tools"] = wire.chat_tools(request.tools)
        return body

    def read(self, data: Json) -> Reply:
        finish, detail = wire.finish_of(data.get("finish_reason"))
        if detail in ("ERROR", "TIMEOUT"):
            raise TargetError(f"The server failed while it was writing the reply ({detail}).")
        message = data.get("message")
        if not isinstance(message, dict):
            raise wire.malformed("it has no message")
        items = wire.object_list(message.get("content"), "content")
        thought = "".join(string(item.get("thinking")) for item in items)
        plan = string(message.get("tool_plan"))
        usage = mapping(data.get("usage"))
        counts = usage.get("billed_units") or usage.get("tokens")
        return Reply(
            "".join(string(item.get("text")) for item in items),
            wire.joined(thought, plan),
            wire.chat_calls(message),
            finish,
            detail,
            usage=wire.usage_of(counts, "input_tokens", "output_tokens"),
            carry=wire.ProviderState(_FORMAT, plan) if plan else None,
        )


def _message(message: Message) -> Json:
    if not message.tool_calls:
        id = {"tool_call_id": message.tool_call_id} if message.role == "tool" else {}
        return {"role": message.role, "content": message.content, **id}
    # What is said beside a call goes in its plan.
    plan = wire.joined(wire.provider_state(message, _FORMAT) or "", message.content)
    calls = [wire.chat_call(call) for call in message.tool_calls]
    return {"role": "assistant", "tool_calls": calls, **({"tool_plan": plan} if plan else {})}


COHERE = TargetKind("Cohere's chat API", "cohere:command-a-03-2025", Cohere)
