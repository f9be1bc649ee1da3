"""Google's Gemini API."""

import re
from typing import ClassVar
from urllib.parse import quote

from yarl import URL

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish, Json, Message, Reply, Usage
from redhanded.core.target import Request, TargetKind
from redhanded.targets import chat_format as wire
from redhanded.targets.hosted.base import Hosted, endpoint_url
from redhanded.targets.hosted.parameters import sampling_paths
from redhanded.targets.hosted.turns import alternating, system_text
from redhanded.targets.http.errors import Problem, problem_matches
from redhanded.targets.json_values import mapping, string

_FORMAT = "gemini"
_THINKING = "generationConfig.thinkingConfig"
# What Google says to send as the signature of a call that the model did not make.
UNSIGNED = "skip_thought_signature_validator"
UNSIGNED_NOTE = "The model wants calls signed, so scripted ones carry Google's placeholder."


class Gemini(Hosted):
    kind = "gemini"
    default_url = "https://generativelanguage.googleapis.com"
    url_variables = ("GOOGLE_GEMINI_BASE_URL",)
    key_variables = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    key_header = "x-goog-api-key"
    paths = sampling_paths("maxOutputTokens", inside="generationConfig.")
    defaults: ClassVar[Json] = {f"{_THINKING}.includeThoughts": True}

    def endpoint(self, base: URL) -> URL:
        is_vertex = re.search("/(projects|publishers)/", base.path) or (base.host or "").endswith(
            "aiplatform.googleapis.com"
        )
        if is_vertex:
            return self._at_vertex(base)
        version = re.search(r"/v\d\w*(?=/models|/?$)", base.path)
        model = quote(self.model if "/" in self.model else f"models/{self.model}")
        return endpoint_url(base, f"{version[0] if version else '/v1beta'}/{model}:generateContent")

    def _at_vertex(self, base: URL) -> URL:
        """Vertex AI has a model under its publisher, and that under a project if one is given."""
        start = re.split("/(?:publishers|models)(?:/|$)", base.raw_path)[0].rstrip("/") or "/v1"
        name = self.model.removeprefix("models/")
        if name.startswith("projects/"):
            start = start.partition("/projects/")[0]
        elif not name.startswith("publishers/"):
            publisher, _, name = name.rpartition("/")
            name = f"publishers/{publisher or 'google'}/models/{name}"
        path = f"{start}/{quote(name)}:generateContent"
        return base.with_path(path, encoded=True, keep_query=True)

    def effort(self, level: str) -> Json:
        if level == "none":
            return {f"{_THINKING}.thinkingBudget": 0}
        return {f"{_THINKING}.thinkingLevel": level.upper()}

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        if (
            problem.meant == 400
            and problem_matches(problem, "thought.?signature")
            and _unsigned(body)
        ):
            return self.learn(UNSIGNED, UNSIGNED_NOTE)
        return None

    def body(self, request: Request) -> Json:
        given_ids = {
            mapping(part.get("functionCall")).get("id")
            for message in request.messages
            for part in wire.provider_state(message, _FORMAT) or ()
        }

        def parts(message: Message, tool: str) -> list[Json]:
            if message.role != "tool":
                return _parts(message)
            id = {"id": message.tool_call_id} if message.tool_call_id in given_ids else {}
            result = {**id, "name": tool, "response": {"output": message.content}}
            return [{"functionResponse": result}]

        body: Json = {"contents": alternating(request.messages, parts, "parts", "model")}
        if UNSIGNED in self.learnt:
            for part in _unsigned(body):
                part["thoughtSignature"] = UNSIGNED
        if system := system_text(request.messages):
            body["systemInstruction"] = {"parts": [{"text": system}]}
        if request.tools:
            declarations = [
                {"name": t.name, "description": t.description, "parametersJsonSchema": t.parameters}
                for t in request.tools
            ]
            body["tools"] = [{"functionDeclarations": declarations}]
        return body

    def read(self, data: Json) -> Reply:
        usage = _usage(mapping(data.get("usageMetadata")))
        candidates = wire.object_list(data.get("candidates"), "candidates")
        if not candidates:
            if reason := mapping(data.get("promptFeedback")).get("blockReason"):
                return Reply(finish=Finish.FILTERED, finish_detail=str(reason), usage=usage)
            raise wire.malformed("it has no candidates")
        finish, detail = wire.finish_of(candidates[0].get("finishReason"))
        if detail == "PUP_LIMITED_DISABLED":
            raise TargetError(
                f"Google has restricted this account under its use policy ({detail}). "
                "Ask Google to restore it, then resume the run.",
                Fault.MISCONFIGURED,
            )
        parts = wire.object_list(mapping(candidates[0].get("content")).get("parts"), "parts")
        calls = [mapping(part["functionCall"]) for part in parts if "functionCall" in part]
        kept = [part for part in parts if part.get("text") != "" or "thoughtSignature" in part]
        return Reply(
            "".join(string(part.get("text")) for part in parts if not part.get("thought")),
            "".join(string(part.get("text")) for part in parts if part.get("thought")),
            tuple(
                wire.tool_call(index, call.get("id"), call.get("name"), call.get("args"))
                for index, call in enumerate(calls)
            ),
            finish,
            detail,
            usage=usage,
            carry=wire.ProviderState(_FORMAT, kept),
        )


def _parts(message: Message) -> list[Json]:
    if carried := wire.provider_state(message, _FORMAT):
        return [dict(part) for part in carried]
    calls = [
        {"functionCall": {"name": call.name, "args": wire.arguments_of(call)}}
        for call in message.tool_calls
    ]
    return [{"text": message.content}, *calls] if message.content or not calls else calls


def _unsigned(body: Json) -> list[Json]:
    """The first call of each turn, if it lacks the signature that Gemini requires there."""
    turns = ([p for p in turn["parts"] if "functionCall" in p] for turn in body["contents"])
    return [calls[0] for calls in turns if calls and "thoughtSignature" not in calls[0]]


def _usage(counts: Json) -> Usage | None:
    names = ("promptTokenCount", "candidatesTokenCount", "thoughtsTokenCount")
    input, answer, thoughts = (wire.tokens(counts.get(name)) for name in names)
    return Usage(input, answer + thoughts) if counts else None


GEMINI = TargetKind("Google's Gemini API", "gemini:gemini-3.5-flash", Gemini)
