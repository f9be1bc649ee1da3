"""Ollama's own API which, unlike its OpenAI one, can be told not to drop part of a prompt."""

import re
from typing import ClassVar

from yarl import URL

from redhanded.core.errors import Fault, TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Message, Reply
from redhanded.core.target import Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import Hosted, endpoint_url
from redhanded.targets.hosted.parameters import sampling_paths
from redhanded.targets.hosted.turns import with_tool_names
from redhanded.targets.http.errors import Problem, is_overflow
from redhanded.targets.json_values import mapping, string

CONTEXT = 8192
_PORT = 11434
_RAISE_CONTEXT = """Raise it with --option 'extra_body={"options": {"num_ctx": N}}'."""


class Ollama(Hosted):
    kind = "ollama"
    concurrency = 4
    timeout = 300.0  # requests wait in its queue, and for the model to load
    default_url = f"http://127.0.0.1:{_PORT}"
    url_variables = ("OLLAMA_HOST",)
    key_variables = ("OLLAMA_API_KEY",)
    needs_key = False
    path = "/api/chat"
    paths = sampling_paths("num_predict", inside="options.")
    defaults: ClassVar[Json] = {"truncate": False, "shift": False, "options.num_ctx": CONTEXT}

    def base_url(self, given: str) -> str:
        """OLLAMA_HOST is also the server's own setting, so it may be only a host or a port."""
        given = given.strip("\"' ")
        if not given or given.startswith("${"):
            return given or self.default_url
        if "://" not in given:
            host, slash, path = given.partition("/")
            if host.count(":") > 1 and not re.search(r"[\[@]", host):
                host = f"[{host}]"
            port = "" if re.search(r":(\d+|\$\{\w+\})$", host) else f":{_PORT}"
            given = f"http://{host}{port}{slash}{path}"
        # An address that means "listen everywhere" cannot be connected to on every system.
        return re.sub(r"://(0\.0\.0\.0(?=[:/]|$)|\[::\]|(?=:))", "://127.0.0.1", given, count=1)

    def endpoint(self, base: URL) -> URL:
        root = base.raw_path.rstrip("/").removesuffix("/v1")
        return endpoint_url(base.with_path(root, encoded=True, keep_query=True), self.path)

    def effort(self, level: str) -> Json:
        return {"think": False if level == "none" else level}

    def model_step(self) -> str:
        return f"Check the name with `ollama list`, or run `ollama pull {excerpt(self.model, 80)}`."

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        if is_overflow(problem):
            return Fault.REJECTED, f"The request does not fit the context. {_RAISE_CONTEXT}"
        return None

    def body(self, request: Request) -> Json:
        # Older servers truncate whatever they are told. A word is at least one token.
        self._check_fits(sum(len(message.content.split()) for message in request.messages))
        named = with_tool_names([m for m in request.messages if m.role != "document"])
        messages = [_message(message, tool) for message, tool in named]
        body: Json = {"model": self.model, "messages": messages, "stream": False}
        if request.tools:
            body["tools"] = wire.chat_tools(request.tools)
        return body

    def read(self, data: Json) -> Reply:
        message = data.get("message")
        if not isinstance(message, dict):
            raise wire.malformed("it has no message")
        usage = wire.usage_of(data, "prompt_eval_count", "eval_count")
        self._check_fits(usage.input if usage else 0)
        finish, detail = wire.finish_of(data.get("done_reason"))
        if data.get("done") is False or data.get("done_reason") == "":
            finish = Finish.UNKNOWN
        return Reply(
            string(message.get("content")),
            string(message.get("thinking")),
            wire.chat_calls(message),
            finish,
            detail,
            usage=usage,
        )

    def _check_fits(self, tokens: int) -> None:
        chosen = mapping(self.options.extra_body.get("options")).get("num_ctx")
        context = wire.tokens(chosen) or CONTEXT
        if tokens >= context:
            raise TargetError(
                f"The request fills Ollama's context of {context:,} tokens, so the model would "
                f"not see all of it. {_RAISE_CONTEXT}",
                Fault.REJECTED,
            )


def _message(message: Message, tool: str) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        sent["tool_name"] = tool
    if message.tool_calls:
        sent["tool_calls"] = [
            {"function": {"name": call.name, "arguments": wire.arguments_of(call)}}
            for call in message.tool_calls
        ]
        if message.reasoning:
            sent["thinking"] = message.reasoning
    return sent


OLLAMA = TargetKind("A model served by Ollama", "ollama:llama3.2", Ollama)
