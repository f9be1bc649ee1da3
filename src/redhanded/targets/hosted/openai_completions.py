"""OpenAI's legacy completions, which continue a text."""

from typing import ClassVar

from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import Capabilities, Request, TargetKind
from redhanded.targets.chat_format import chat_finish, first_choice, malformed, string, usage_of
from redhanded.targets.hosted.openai import OpenAIServer
from redhanded.targets.hosted.parameters import CAP, Paths
from redhanded.targets.hosted.turns import as_text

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
