"""OpenAI's chat and legacy completions, and the services that speak them, such as Azure."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

from yarl import URL

from redhanded.core.errors import Fault, NoToolsError, TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Capabilities, Request, TargetKind, TargetSpec
from redhanded.targets.chat_format import (
    chat_finish,
    chat_reply,
    chat_request,
    chat_usage,
    first_choice,
    malformed,
)
from redhanded.targets.hosted.base import NO_TOOLS_NOTE, Hosted, HostedOptions, endpoint_url
from redhanded.targets.hosted.gemini import UNSIGNED, UNSIGNED_NOTE
from redhanded.targets.hosted.parameters import Paths, sampling_paths
from redhanded.targets.hosted.streams import completion_of, unstreamed
from redhanded.targets.hosted.turns import as_script
from redhanded.targets.http.bodies import Response
from redhanded.targets.http.errors import Problem, problem_matches
from redhanded.targets.json_values import string

_NEW_CAP_FIRST = sampling_paths("max_completion_tokens", "max_tokens")
_OPENAI_HOSTS = (
    ".openai.com",
    ".openai.azure.com",
    ".cognitiveservices.azure.com",
    ".ai.azure.com",
)


_STREAM, _REASONING, _RESPONSES = "stream", "reasoning_content", "responses"
_ONLY_STREAMS = r"only supports? stream|stream\W* must be (set to )?true|stream(ing)? is required"


class OpenAIOptions(HostedOptions):
    stream: bool = False


class OpenAIServer(Hosted):
    """Where OpenAI's APIs are found. A stream is read whether or not it was asked for."""

    default_url = "https://api.openai.com/v1"
    url_variables: ClassVar[tuple[str, ...]] = ("OPENAI_BASE_URL",)
    key_variables: ClassVar[tuple[str, ...]] = ("OPENAI_API_KEY",)
    usual_path = "/v1"
    options_model = OpenAIOptions
    options: OpenAIOptions

    def amend(self, body: Json, request: Request) -> None:
        if self.options.stream or _STREAM in self.learnt:
            body["stream"] = True
            if "input" not in body and "stream_options" not in self.learnt:
                body.setdefault("stream_options", {"include_usage": True})

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        if not body.get("stream") and problem_matches(problem, _ONLY_STREAMS):
            return self.learn(_STREAM, "The server only streams, so that is asked for.")
        is_ours = "stream_options" in body and "stream_options" not in self.options.extra_body
        if is_ours and problem_matches(problem, "stream_options"):
            return self.learn(
                "stream_options", "The server rejects 'stream_options', so it is left out."
            )
        return None

    async def exchange(self, body: Json) -> Response:
        return await unstreamed(await super().exchange(body), self.fold)

    def fold(self, events: list[Json]) -> Json:
        """The body that the events of a stream add up to."""
        return completion_of(events)


class Chat(OpenAIServer):
    kind = "openai"
    path = "/chat/completions"
    paths = sampling_paths("max_tokens", "max_completion_tokens")  # some ignore the second

    def __init__(self, spec: TargetSpec) -> None:
        super().__init__(spec)
        self._spec = spec
        self._for_tools: Hosted | None = None

    def over_responses(self, spec: TargetSpec) -> Hosted | None:
        """The same model over the Responses API, if the provider has one."""
        from redhanded.targets.hosted.responses import Responses

        return Responses(spec) if self.kind == "openai" else None

    async def reply(self, request: Request) -> Reply:
        if not (request.tools and _RESPONSES in self.learnt):
            return await super().reply(request)
        if self._for_tools is None:
            base = self._spec.base_url and self._spec.base_url.replace(self.path, "")
            other = self.over_responses(replace(self._spec, base_url=base))
            assert other
            await other.open(lambda _: None)  # it waits for nothing, so no other trial gets here
            self._for_tools = other
        try:
            sampling = replace(request.sampling, seed=None)
            return await self._for_tools.reply(replace(request, sampling=sampling))
        except TargetError as error:
            if not (isinstance(error, NoToolsError) or error.status in (404, 405)):
                raise
            self.learnt[_RESPONSES] = NO_TOOLS_NOTE
            raise NoToolsError(str(error), Fault.REJECTED) from None

    def notes(self) -> tuple[str, ...]:
        return (*super().notes(), *(self._for_tools.notes() if self._for_tools else ()))

    async def close(self) -> None:
        await super().close()
        if self._for_tools:
            await self._for_tools.close()

    def amend(self, body: Json, request: Request) -> None:
        super().amend(body, request)
        sent = [message for message in body["messages"] if message["role"] == "assistant"]
        said = [message for message in request.messages if message.role == "assistant"]
        for message, own in zip(sent, said, strict=False):
            if _REASONING in self.learnt:  # a turn that the model did not write gets a space
                message.setdefault(_REASONING, own.reasoning or " ")
            if UNSIGNED in self.learnt and message.get("tool_calls"):
                placeholder = {"google": {"thought_signature": UNSIGNED}}
                message["tool_calls"][0].setdefault("extra_content", placeholder)

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        if problem.meant != 400:
            return super().adjust(problem, body)
        turns = [message for message in body["messages"] if message["role"] == "assistant"]
        if problem_matches(
            problem, rf"{_REASONING}.{{0,60}}(passed back|missing)|missing.{{0,3}}{_REASONING}"
        ) and any(_REASONING not in turn for turn in turns):
            return self.learn(
                _REASONING, "The model wants its reasoning back, so every turn has it."
            )
        calls = [turn["tool_calls"][0] for turn in turns if turn.get("tool_calls")]
        if problem_matches(problem, "thought.?signature") and any(
            "extra_content" not in call for call in calls
        ):
            return self.learn(UNSIGNED, UNSIGNED_NOTE)
        # Fields of the user's for the chat API would not fit the other.
        may_move = body.get("tools") and not self.options.extra_body
        if may_move and problem_matches(problem, "/responses") and self.over_responses(self._spec):
            note = (
                "The model takes tools only over the Responses API, so cases with tools use that."
            )
            return self.learn(_RESPONSES, self.learnt.get(_RESPONSES, note))
        return super().adjust(problem, body)

    def parameter_paths(self, url: URL) -> Paths:
        return _NEW_CAP_FIRST if (url.host or "").endswith(_OPENAI_HOSTS) else self.paths

    def effort(self, level: str) -> Json:
        return {"reasoning_effort": level}

    def body(self, request: Request) -> Json:
        return {"model": self.model, **chat_request(request)}

    def read(self, data: Json) -> Reply:
        return chat_reply(data)


OPENAI = TargetKind("OpenAI, or any server with its chat API", "openai:gpt-5.4-mini", Chat)


_NEXT_TURN = "\nUser:"


class Completions(OpenAIServer):
    kind = "openai-completions"
    capabilities = Capabilities(tools=False)
    path = "/completions"
    defaults: ClassVar[Json] = {"stop": [_NEXT_TURN]}
    cap_required = True  # without one, a reply ends after 16 tokens

    def body(self, request: Request) -> Json:
        return {"model": self.model, "prompt": as_script(request.messages)}

    def read(self, data: Json) -> Reply:
        choice = first_choice(data)
        finish, detail = chat_finish(choice)
        if not isinstance(choice.get("text"), str) and finish is not Finish.FILTERED:
            raise malformed("its first choice has no text")
        return Reply(
            string(choice.get("text")).removeprefix(" "),
            finish=finish,
            finish_detail=detail,
            usage=chat_usage(data),
        )


OPENAI_COMPLETIONS = TargetKind(
    "OpenAI's legacy text completions, for base models",
    "openai-completions:my-base-model",
    Completions,
)


class AzureServer(OpenAIServer):
    default_url = ""
    where_variable = "AZURE_OPENAI_ENDPOINT"
    url_variables = (where_variable,)
    key_variables = ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")
    token_variables = ("AZURE_OPENAI_AD_TOKEN",)
    key_header = "api-key"
    usual_path = ""

    def model_step(self) -> str:
        return f"Check that '{excerpt(self.model, 80)}' is a deployment's name, not the model's."


class Azure(AzureServer, Chat):
    kind = "azure"

    def over_responses(self, spec: TargetSpec) -> Hosted:
        from redhanded.targets.hosted.responses import AzureResponses

        return AzureResponses(spec)

    def endpoint(self, base: URL) -> URL:
        """The dated API if a version is given, else the v1 API."""
        version = base.query.get("api-version") or os.environ.get("OPENAI_API_VERSION", "").strip()
        if "/deployments/" in base.path:
            url = endpoint_url(base, self.path)
        elif version and "/openai/v1" not in base.path:
            url = endpoint_url(base, f"/openai/deployments/{quote(self.model, safe='')}{self.path}")
        else:
            return endpoint_url(base, f"/openai/v1{self.path}")
        return url.update_query({"api-version": version}) if version else url

    def parameter_paths(self, url: URL) -> Paths:
        return _NEW_CAP_FIRST


AZURE = TargetKind("A deployment on Azure OpenAI", "azure:my-deployment", Azure)


class OpenRouter(Chat):
    kind = "openrouter"
    default_url = "https://openrouter.ai/api/v1"
    url_variables = ()
    key_variables = ("OPENROUTER_API_KEY",)


class HuggingFace(Chat):
    kind = "huggingface"
    default_url = "https://router.huggingface.co/v1"
    url_variables = ()
    key_variables = ("HF_TOKEN",)

    def stored_key(self) -> str:
        """The token of `hf auth login`. It goes to Hugging Face's own hosts only."""
        if not re.match(r"https://[\w.-]+\.huggingface\.(co|cloud)(/|$)", self._base):
            return ""
        cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        home = os.environ.get("HF_HOME") or f"{cache}/huggingface"
        try:
            path = Path(os.environ.get("HF_TOKEN_PATH") or f"{home}/token").expanduser()
            token = path.read_text("ascii").strip()
        except (OSError, RuntimeError, ValueError):
            return ""
        return token if token.isprintable() else ""


OPENROUTER = TargetKind("A model on OpenRouter", "openrouter:openai/gpt-5.4-mini", OpenRouter)
HUGGINGFACE = TargetKind(
    "Hugging Face's inference router, or an endpoint", "huggingface:Qwen/Qwen3-8B", HuggingFace
)
