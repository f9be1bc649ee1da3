"""OpenAI's chat completions, and every server that speaks them."""

from typing import ClassVar

from yarl import URL

from redhanded.core.messages import Json, Reply
from redhanded.core.target import Request, TargetKind
from redhanded.targets.chat_format import chat_messages, chat_reply, chat_tools
from redhanded.targets.hosted.base import Hosted
from redhanded.targets.hosted.parameters import CAP, Paths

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
