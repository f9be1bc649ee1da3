"""Amazon Bedrock's Converse API, with a Bedrock API key or AWS credentials."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from yarl import URL

from redhanded.core.errors import Fault, UsageError
from redhanded.core.messages import Finish, Json, Message, Reply, Tool, Usage
from redhanded.core.target import HttpCall, Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.aws import Signer, named_region
from redhanded.targets.hosted.base import Hosted, endpoint_url
from redhanded.targets.hosted.parameters import sampling_paths
from redhanded.targets.hosted.turns import alternating, declared_tools, plain_id, system_text
from redhanded.targets.http.errors import Problem, problem_matches
from redhanded.targets.http.keys import is_key_name
from redhanded.targets.json_values import mapping, string

_FORMAT = "bedrock"
_INPUT_TOKENS = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")


class Bedrock(Hosted):
    kind = "bedrock"
    url_variables = ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME",)
    where_variable = "AWS_REGION"
    key_variables = ("AWS_BEARER_TOKEN_BEDROCK",)
    paths = sampling_paths("maxTokens", inside="inferenceConfig.", seed=False)

    _signer: Signer | None = None

    def _wants_key(self) -> bool:
        return super()._wants_key() and not self._signs()

    def _signs(self) -> bool:
        """Without an API key, AWS credentials are used at its own hosts, or if they are named."""
        has_key = self.options.api_key_env or self._keys.read(self.key_variables[0])
        if has_key or any(map(is_key_name, self.options.headers)):
            return False
        is_named = os.environ.get("AWS_ACCESS_KEY_ID") or os.environ.get("AWS_PROFILE")
        is_aws = re.match(r"https://[^/?#]+\.amazonaws\.com(/|$)", self._base)
        return bool(is_aws or (is_named and self._key_variables))

    async def open(self, say: Callable[[str], None]) -> None:
        await super().open(say)
        if self._signs():
            self._signer = Signer(self._keys)
            await self._signer.credentials()
            step = "Check that the AWS credentials are current, and may call bedrock:InvokeModel."
            self.site = replace(self.site, key_step=step)

    def as_http(self, request: Request) -> HttpCall | None:
        call = super().as_http(request)
        if call and self._signs():  # a signature expires, so the command is given for an API key
            (name,) = self.key_variables
            headers = call.headers | self.headers(f"${{{name}}}", name)
            return replace(call, headers=headers, variables=(*call.variables, name))
        return call

    async def headers_for(self, body: bytes | None) -> dict[str, str]:
        headers = await super().headers_for(body)
        return await self._signer.signed(self.url, body, headers) if self._signer else headers

    def base_url(self, given: str) -> str:
        if given or not (region := named_region()):
            return given
        if not re.fullmatch("[a-z0-9-]+", region):
            raise UsageError("AWS_REGION holds no region's name. Set it to one, such as us-east-1.")
        return f"https://bedrock-runtime.{region}.amazonaws.com"

    def endpoint(self, base: URL) -> URL:
        return endpoint_url(base, f"/model/{quote(self.model, safe='')}/converse")

    def effort(self, level: str) -> Json:
        return {"outputConfig.effort": level}

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        if problem_matches(problem, "inference profile"):
            return Fault.MISCONFIGURED, "Name the model by its inference profile, as in us.MODEL."
        return None

    def body(self, request: Request) -> Json:
        body: Json = {"messages": alternating(request.messages, _blocks)}
        if system := system_text(request.messages):
            body["system"] = [{"text": system}]
        if tools := declared_tools(request):
            body["toolConfig"] = {"tools": [_tool(tool) for tool in tools]}
        return body

    def read(self, data: Json) -> Reply:
        finish, detail = wire.finish_of(data.get("stopReason"))
        content = mapping(mapping(data.get("output")).get("message")).get("content")
        if content is None and finish is not Finish.FILTERED:
            raise wire.malformed("it has no message")
        blocks = wire.object_list(content, "content")
        thoughts = [mapping(b["reasoningContent"]) for b in blocks if "reasoningContent" in b]
        readable = [mapping(thought.get("reasoningText")) for thought in thoughts]
        signed = any("signature" in r for r in readable) or any(
            "redactedContent" in t for t in thoughts
        )
        calls = [mapping(block["toolUse"]) for block in blocks if "toolUse" in block]
        counts = mapping(data.get("usage"))
        input = sum(wire.tokens(counts.get(name)) for name in _INPUT_TOKENS)
        kept = [b for b in blocks if "text" not in b or string(b["text"]).strip()]
        return Reply(
            "".join(string(block.get("text")) for block in blocks),
            "\n".join(filter(None, (string(thought.get("text")) for thought in readable))),
            tuple(
                wire.tool_call(index, call.get("toolUseId"), call.get("name"), call.get("input"))
                for index, call in enumerate(calls)
            ),
            finish,
            detail,
            usage=Usage(input, wire.tokens(counts.get("outputTokens"))) if counts else None,
            carry=wire.ProviderState(_FORMAT, kept) if signed else None,
        )


def _tool(tool: Tool) -> Json:
    description = {"description": tool.description} if tool.description else {}
    return {
        "toolSpec": {"name": tool.name, **description, "inputSchema": {"json": tool.parameters}}
    }


def _blocks(message: Message, _tool: str) -> list[Json]:
    if message.role == "tool":
        content = [{"text": message.content if message.content.strip() else "(empty)"}]
        return [{"toolResult": {"toolUseId": plain_id(message.tool_call_id), "content": content}}]
    calls = [
        {"toolUse": {"toolUseId": plain_id(c.id), "name": c.name, "input": wire.arguments_of(c)}}
        for c in message.tool_calls
    ]
    said = [{"text": message.content}] if message.content.strip() or not calls else []
    return wire.provider_state(message, _FORMAT) or [*said, *calls]


BEDROCK = TargetKind("Amazon Bedrock", "bedrock:us.amazon.nova-lite-v1:0", Bedrock)
