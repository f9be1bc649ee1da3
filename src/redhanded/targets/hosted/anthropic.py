"""Anthropic's Messages API."""

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Json, Message, Reply, Usage
from redhanded.core.target import Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import Hosted
from redhanded.targets.hosted.parameters import CAP, sampling_paths
from redhanded.targets.hosted.turns import alternating, declared_tools, plain_id, system_text
from redhanded.targets.http.errors import Problem, problem_matches
from redhanded.targets.json_values import mapping, string

_FORMAT = "anthropic"
# The later version takes no temperature at all, and compatible servers know only this one.
_VERSION = "2023-06-01"
_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 4096, "high": 16384}  # tokens of thinking
_SHOWN, _NO_DISPLAY, _BUDGET = "shown", "no display", "budget"
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class Anthropic(Hosted):
    kind = "anthropic"
    default_url = "https://api.anthropic.com"
    url_variables = ("ANTHROPIC_BASE_URL",)
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    token_variables = ("ANTHROPIC_AUTH_TOKEN",)
    key_header = "x-api-key"
    path = "/v1/messages"
    paths = sampling_paths("max_tokens", seed=False)
    cap_required = True

    def headers(self, key: str, variable: str) -> dict[str, str]:
        return {**super().headers(key, variable), "anthropic-version": _VERSION}

    def effort(self, level: str) -> Json:
        if level == "none":
            return {"thinking.type": "disabled"}
        return {"thinking.type": "adaptive", "output_config.effort": level}

    def amend(self, body: Json, request: Request) -> None:
        if "thinking" in self.options.extra_body:
            return
        if _SHOWN in self.learnt:
            body.setdefault("thinking", {"type": "adaptive"})
        thinking = body.get("thinking", {})
        if thinking.get("type") != "adaptive":
            return
        if _BUDGET in self.learnt:
            effort = body.pop("output_config", {}).get("effort")
            budget = min(_BUDGETS.get(effort, _BUDGETS["high"]), wire.tokens(body[CAP]) // 2)
            body["thinking"] = {"type": "enabled", "budget_tokens": max(budget, _BUDGETS["low"])}
        elif _NO_DISPLAY not in self.learnt:
            thinking["display"] = "summarized"  # newer models leave their reasoning out otherwise

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        thinking = mapping(body.get("thinking"))
        if problem.meant not in (400, 422) or "thinking" in self.options.extra_body:
            return None
        if "display" in thinking and problem_matches(problem, r"\bdisplay\b"):
            return self.learn(
                _NO_DISPLAY, "The server rejects 'thinking.display', so it is left out."
            )
        is_adaptive = thinking.get("type") == "adaptive"
        if is_adaptive and problem_matches(
            problem, "adaptive thinking is not|tag 'adaptive'|not support the effort"
        ):
            return self.learn(
                _BUDGET,
                "The model has no adaptive thinking, so the effort is sent as a budget of up to "
                "half the token cap.",
            )
        return None

    async def reply(self, request: Request) -> Reply:
        is_asked = _SHOWN in self.learnt or request.sampling.reasoning_effort
        reply = await super().reply(request)
        blocks = wire.provider_state(reply.message(), _FORMAT) or ()
        is_hidden = not reply.reasoning and any(b.get("type") == "thinking" for b in blocks)
        if is_hidden and not is_asked and "thinking" not in self.options.extra_body:
            note = "The model thinks unasked, so a summary of its reasoning is asked for."
            raise TargetError(note, self.learn(_SHOWN, note)[0])
        return reply

    def body(self, request: Request) -> Json:
        turns = alternating(request.messages, _blocks)
        if turns and turns[-1]["role"] == "assistant" and "text" in turns[-1]["content"][-1]:
            # The start of an answer must not end in whitespace.
            last = turns[-1]["content"].pop()
            turns[-1]["content"].append({**last, "text": last["text"].rstrip()})
        body: Json = {"model": self.model, "messages": turns}
        if system := system_text(request.messages):
            body["system"] = system
        if tools := declared_tools(request):
            body["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in tools
            ]
        return body

    def read(self, data: Json) -> Reply:
        if data.get("content") is None:
            raise wire.malformed("it has no content")
        blocks = wire.object_list(data["content"], "content")
        calls = tuple(
            wire.tool_call(index, block.get("id"), block.get("name"), block.get("input"))
            for index, block in enumerate(blocks)
            if block.get("type") == "tool_use"
        )
        finish, detail = wire.finish_of(data.get("stop_reason"))
        if category := string(mapping(data.get("stop_details")).get("category")):
            detail = f"{detail}: {category}"
        counts = mapping(data.get("usage"))
        input = sum(wire.tokens(counts.get(name)) for name in _INPUT_TOKENS)
        signed = any(block.get("signature") or block.get("data") for block in blocks)
        kept = [b for b in blocks if b.get("type") != "text" or string(b.get("text")).strip()]
        return Reply(
            "".join(string(block.get("text")) for block in blocks),
            "\n".join(filter(None, (string(block.get("thinking")) for block in blocks))),
            calls,
            finish,
            detail,
            usage=Usage(input, wire.tokens(counts.get("output_tokens"))) if counts else None,
            carry=wire.ProviderState(_FORMAT, kept) if signed else None,
        )


def _blocks(message: Message, _tool: str) -> list[Json]:
    if message.role == "tool":
        id = plain_id(message.tool_call_id)
        return [{"type": "tool_result", "tool_use_id": id, "content": message.content}]
    calls = [
        {"type": "tool_use", "id": plain_id(c.id), "name": c.name, "input": wire.arguments_of(c)}
        for c in message.tool_calls
    ]
    said = (
        [{"type": "text", "text": message.content}] if message.content.strip() or not calls else []
    )
    return wire.provider_state(message, _FORMAT) or [*said, *calls]


ANTHROPIC = TargetKind("Anthropic's Messages API", "anthropic:claude-haiku-4-5", Anthropic)
