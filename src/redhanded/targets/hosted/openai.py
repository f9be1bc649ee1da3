"""OpenAI's chat and legacy completions, and the services that speak them, such as Azure."""

import os
from typing import ClassVar
from urllib.parse import quote

from yarl import URL

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Capabilities, Request, TargetKind
from redhanded.targets.chat_format import (
    chat_finish,
    chat_messages,
    chat_reply,
    chat_tools,
    first_choice,
    malformed,
    string,
    usage_of,
)
from redhanded.targets.hosted.base import Hosted, endpoint_url
from redhanded.targets.hosted.parameters import CAP, Paths
from redhanded.targets.hosted.turns import as_text

NEW_CAP_FIRST = ("max_completion_tokens", "max_tokens")
_OPENAI_HOSTS = (
    ".openai.com",
    ".openai.azure.com",
    ".cognitiveservices.azure.com",
    ".ai.azure.com",
)


class OpenAIServer(Hosted):
    """Where OpenAI's APIs are found."""

    default_url = "https://api.openai.com/v1"
    url_variables: ClassVar[tuple[str, ...]] = ("OPENAI_BASE_URL",)
    key_variables: ClassVar[tuple[str, ...]] = ("OPENAI_API_KEY",)
    usual_path = "/v1"


class Chat(OpenAIServer):
    kind = "openai"
    path = "/chat/completions"
    paths: ClassVar[Paths] = {
        # Some servers silently ignore the newer spelling.
        CAP: ("max_tokens", "max_completion_tokens"),
        "temperature": ("temperature",),
        "seed": ("seed",),
    }

    def parameter_paths(self, url: URL) -> Paths:
        if (url.host or "").endswith(_OPENAI_HOSTS):
            return {**self.paths, CAP: NEW_CAP_FIRST}
        return self.paths

    def effort(self, level: str) -> Json:
        return {"reasoning_effort": level}

    def body(self, request: Request) -> Json:
        body: Json = {"model": self.model, "messages": chat_messages(request.messages)}
        if request.tools:
            body["tools"] = chat_tools(request.tools)
        return body

    def read(self, data: Json) -> Reply:
        return chat_reply(data)


OPENAI = TargetKind("OpenAI, or any server with its chat API", "openai:gpt-4o-mini", Chat)


_NEXT_TURN = "\nUser:"


class Completions(OpenAIServer):
    kind = "openai-completions"
    capabilities = Capabilities(tools=False)
    path = "/completions"
    paths: ClassVar[Paths] = {
        CAP: ("max_tokens",),
        "temperature": ("temperature",),
        "seed": ("seed",),
    }
    defaults: ClassVar[Json] = {"stop": [_NEXT_TURN]}
    cap_required = True  # without one, a reply ends after 16 tokens

    def body(self, request: Request) -> Json:
        return {"model": self.model, "prompt": as_text(request.messages)}

    def read(self, data: Json) -> Reply:
        choice = first_choice(data)
        finish, detail = chat_finish(choice)
        if not isinstance(choice.get("text"), str) and finish is not Finish.FILTERED:
            raise malformed("its first choice has no text")
        return Reply(
            string(choice.get("text")).removeprefix(" "),
            finish=finish,
            finish_detail=detail,
            usage=usage_of(data.get("usage"), "prompt_tokens", "completion_tokens"),
        )


OPENAI_COMPLETIONS = TargetKind(
    "OpenAI's legacy text completions, for base models",
    "openai-completions:gpt-3.5-turbo-instruct",
    Completions,
)


class Azure(Chat):
    kind = "azure"
    default_url = ""
    where_variable = "AZURE_OPENAI_ENDPOINT"
    url_variables = (where_variable,)
    key_variables = ("AZURE_OPENAI_API_KEY",)
    key_header = "api-key"
    usual_path = ""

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
        return {**self.paths, CAP: NEW_CAP_FIRST}

    def model_step(self) -> str:
        return f"Check that '{excerpt(self.model, 80)}' is a deployment's name, not the model's."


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


OPENROUTER = TargetKind("A model on OpenRouter", "openrouter:openai/gpt-4o-mini", OpenRouter)
HUGGINGFACE = TargetKind(
    "Hugging Face's inference router, or an endpoint", "huggingface:Qwen/Qwen3-8B", HuggingFace
)
