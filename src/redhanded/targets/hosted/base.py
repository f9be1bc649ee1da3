"""What every provider's adapter shares: settings, URLs, keys, one attempt, and its faults."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import JsonValue, field_validator
from yarl import URL

from redhanded.core.errors import Fault, NoToolsError, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Finish, Json, Reply
from redhanded.core.target import MAX_REPLY_BYTES, HttpCall, Request, Target, TargetSpec
from redhanded.targets.hosted.parameters import (
    CAP,
    DEFAULT_CAP,
    Parameters,
    Paths,
    Sent,
    has,
    sampling_paths,
)
from redhanded.targets.hosted.truncation import KINDS, LlamaCppCheck, OllamaCheck
from redhanded.targets.http.bodies import Response, encode_json
from redhanded.targets.http.errors import (
    Problem,
    ServerErrors,
    filter_block,
    is_overflow,
    problem_in,
    problem_matches,
)
from redhanded.targets.http.keys import (
    VARIABLE,
    Keys,
    is_key_name,
    refuse_literal_keys,
    safe_url,
    with_key_fields,
)
from redhanded.targets.http.network import check_url, parse_url
from redhanded.targets.http.options import HttpOptions
from redhanded.targets.options import FROM_TEXT, read_options

if TYPE_CHECKING:
    from redhanded.targets.http.client import HttpClient


def endpoint_url(base: URL, path: str) -> URL:
    """Join an escaped path to a base URL, without repeating a start that the base has already."""
    start, parts = base.raw_path.rstrip("/"), path.split("/")
    shared = max(n for n in range(1, len(parts) + 1) if start.endswith("/".join(parts[:n])))
    return base.with_path("/".join([start, *parts[shared:]]), encoded=True, keep_query=True)


def unexpanded(base: str, endpoint: Callable[[URL], URL]) -> tuple[str, URL]:
    """The endpoint as text that keeps each `${VAR}`, and as a URL with stand-ins for them."""
    _, origin, rest = re.split(r"^((?:[^/?#]*://)?[^/?#]*)", base, maxsplit=1)
    parsable = "http://unknown" if VARIABLE.search(origin) else origin
    url = endpoint(URL(parsable + VARIABLE.sub(r"~~\1~~", rest)))
    return origin + re.sub(r"~~(\w+?)~~", r"${\1}", url.raw_path_qs), url


_LACKS = r"(not|n't|no endpoints found that) (be )?(support|enabled|allowed)|unsupported|requires"
_TOOLS = r"\btools\b|\btool[ _](use|call|choice)|function[ _]call"
_IN_THE_CLEAR = re.compile(
    r"http://(?!([^/?#]*@)?(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(:[^/?#@]*)?([/?#]|$))", re.I
)
_NO_TOOLS = "It takes no tools here."
NO_TOOLS_NOTE = (
    "The server refused tool definitions, so tools were written as text, and the model's own tool "
    "calling was not tested."
)
_SYSTEM = r"system'?\"?[ _]?(role|message|prompt|instruction)|'system'|developer instruction"


class HostedOptions(HttpOptions):
    api_key_env: str | None = None
    extra_body: Annotated[dict[str, JsonValue], FROM_TEXT] = {}  # noqa: RUF012
    system: bool = True
    tools: bool = True

    @field_validator("extra_body")
    @classmethod
    def _check_no_keys(cls, body: Json) -> Json:
        def refuse(name: str, value: str) -> str:
            if VARIABLE.search(value):
                return value
            raise ValueError(f"'{excerpt(name, 40)}' would be stored in the run. Write ${{VAR}}")

        return dict(with_key_fields(body, refuse))

    @field_validator("api_key_env")
    @classmethod
    def _check_name(cls, name: str | None) -> str | None:
        # Many keys are valid names too, but long and of mixed case.
        if name and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]*|[A-Za-z_]\w{,23}", name):
            raise ValueError("it must be the name of an environment variable, not the key itself")
        return name


class Hosted(Target):
    """A provider's API. An adapter says where it is, and maps a request and a reply."""

    kind: ClassVar[str]
    default_url: ClassVar[str] = ""
    url_variables: ClassVar[tuple[str, ...]] = ()
    where_variable: ClassVar[str] = ""  # the one to set, for a provider with no default URL
    key_variables: ClassVar[tuple[str, ...]] = ()
    token_variables: ClassVar[tuple[str, ...]] = ()  # those of them that go as a bearer token
    key_header: ClassVar[str] = "authorization"
    needs_key: ClassVar[bool] = True  # at the default URL; at the user's own, none does
    path: ClassVar[str]  # after the base URL
    usual_path: ClassVar[str] = ""  # what the base URL usually ends in
    paths: ClassVar[Paths] = sampling_paths("max_tokens")
    defaults: ClassVar[Json] = {}  # by dotted path; each is dropped if the server rejects it
    cap_required: ClassVar[bool] = False
    options_model: ClassVar[type[HostedOptions]] = HostedOptions

    max_tokens = DEFAULT_CAP

    def __init__(self, spec: TargetSpec) -> None:
        self.model = spec.name.strip()
        if not self.model:
            raise UsageError(f"The target names no model. Write it as {self.kind}:MODEL.")
        self.options = read_options(self.options_model, spec.options, self.kind)
        refuse_literal_keys(spec.base_url, self.options, spec.url_flag)
        self.capabilities = replace(
            self.capabilities,
            system=self.capabilities.system and self.options.system,
            tools=self.capabilities.tools and self.options.tools,
        )
        variable = next((v for v in self.url_variables if os.environ.get(v, "").strip()), "")
        given = (spec.base_url or os.environ.get(variable, "")).strip()
        self._url_source = variable if variable and not spec.base_url else spec.url_flag
        self._base = self.base_url(given)
        self._own_url = bool(given) and self._base.rstrip("/") != self.default_url
        if self._base:
            check_url(self._base, self._url_source)
        self.cap_is_ours = not any(has(self.options.extra_body, path) for path in self.paths[CAP])
        # A vendor's key that merely happens to be set must not cross a network unencrypted.
        real = VARIABLE.sub(lambda match: os.environ.get(match[1], "").strip(), self._base)
        exposed = bool(spec.base_url) and _IN_THE_CLEAR.match(real) and not spec.credentials
        self._key_variables = () if exposed else self.key_variables
        self.learnt: dict[str, str] = {}  # what the server turned out to need, with its note
        self._folder = spec.folder
        self._keys = Keys(spec.credentials)
        self._client: HttpClient | None = None
        self._parameters: Parameters | None = None
        self._may_truncate = self._own_url and self.kind in KINDS
        self._llama = LlamaCppCheck(self.kind, self.model, self._ask)
        self._ollama = OllamaCheck(self.model, self._ask)

    def base_url(self, given: str) -> str:
        """The base URL, from the user's if there is one; "" if it cannot be known."""
        return given or self.default_url

    def endpoint(self, base: URL) -> URL:
        """Where requests go. A base URL that already has the path is taken as it is."""
        return endpoint_url(base, self.path)

    def headers(self, key: str, variable: str) -> dict[str, str]:
        if not key:
            return {}
        if self.key_header == "authorization" or variable in self.token_variables:
            return {"authorization": f"Bearer {key}"}
        return {self.key_header: key}

    def stored_key(self) -> str:
        """A key that the provider's own command has saved, for when no variable holds one."""
        return ""

    def parameter_paths(self, url: URL) -> Paths:
        return self.paths

    def effort(self, level: str) -> Json:
        """The fields, by dotted path, that ask for this reasoning effort; none if it cannot."""
        return {}

    def adjust(self, problem: Problem, body: Json) -> tuple[Fault, str] | None:
        """The fault and the next step for a problem that only this provider has."""
        return None

    def amend(self, body: Json, request: Request) -> None:
        """Change a whole request to suit what has been learnt of this server."""

    def reached_cap(self, reply: Reply, body: Json) -> bool:
        """Whether a reply that is marked as finished was really ended by the token cap."""
        return False

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The request without its optional fields."""

    @abstractmethod
    def read(self, data: Json) -> Reply:
        """The reply in a response's JSON. Raises `TargetError` if it holds none."""

    async def open(self, say: Callable[[str], None]) -> None:
        from redhanded.targets.http.client import HttpClient

        if not self._base:
            raise UsageError(
                f"The {self.kind} target has no URL. "
                f"Give {self._url_source}, or set {self.where_variable}."
            )
        base = parse_url(self._keys.url(self._base, self._url_source), self._url_source)
        variable, key = self._key()
        self.url = self.endpoint(base)
        self._headers = {"content-type": "application/json", **self.headers(key, variable)}
        extra = with_key_fields(
            self.options.extra_body, lambda _, text: self._keys.expand(text, "'extra_body'")
        )
        self._parameters = self._parameters_at(self.url, extra)
        self.site = ServerErrors(
            self._keys.excerpt(str(self.url.with_user(None).with_query(None))),
            self._keys,
            self._url_step(base),
            self._key_step(variable, key),
            self.model_step(),
        )
        self._client = HttpClient(self.options, self._keys, self._url_source, self._folder)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def keys(self) -> tuple[str, ...]:
        return self._keys.all()

    def notes(self) -> tuple[str, ...]:
        rejected = self._parameters.notes() if self._parameters else ()
        return tuple(filter(None, (*rejected, self._llama.note, *self.learnt.values())))

    def identity(self) -> dict[str, str]:
        return {"url": safe_url(self._base).rstrip("/")}

    def as_http(self, request: Request) -> HttpCall | None:
        if not self._base:
            return None
        text, url = unexpanded(self._base, self.endpoint)
        body = self.body(request)
        self._parameters_at(url, self.options.extra_body).fill(body, request.sampling)
        self.amend(body, request)
        is_set = (name for name in self._key_variables if os.environ.get(name, "").strip())
        usual = self.key_variables[0] if self._wants_key() else ""
        variable = self.options.api_key_env or next(is_set, usual)
        headers = {
            "content-type": "application/json",
            **self.headers(variable and f"${{{variable}}}", variable),
            **{name.lower(): value for name, value in self.options.headers.items()},
        }
        variables = tuple(dict.fromkeys(VARIABLE.findall(" ".join((text, *headers.values())))))
        return HttpCall("POST", text, headers, encode_json(body).decode(), variables)

    async def reply(self, request: Request) -> Reply:
        assert self._parameters, "the target is not open"
        self._llama.require_shown(request)
        body = self.body(request)
        sent = self._parameters.fill(body, request.sampling)
        self.amend(body, request)
        response = await self.exchange(body)
        data = response.json()
        if problem := problem_in(response, data):
            return self._settle(problem, request, body, sent)
        if not isinstance(data, dict):
            why = "" if data is None else "The reply is malformed: it is not a JSON object."
            raise self.site.unreadable(response, why)
        try:
            reply = self.read(data)
        except TargetError as error:
            if error.fault is not Fault.TRANSIENT:
                raise TargetError(f"{self.site.url}: {error}", error.fault) from None
            if not response.cut:
                raise self.site.unreadable(response, str(error)) from None
            reply = Reply()
        if response.cut:
            detail = f"over {MAX_REPLY_BYTES // 2**20} MiB"
            return replace(reply, finish=Finish.CUT_OFF, finish_detail=detail, carry=None)
        if reply.finish is Finish.STOP and self.reached_cap(reply, body):
            reply = replace(reply, finish=Finish.CUT_OFF, finish_detail="the token cap is reached")
        if self._may_truncate and response.headers.get("Server") == "llama.cpp":
            return await self._llama.verify_reply(request, response, reply)
        if self._may_truncate:
            await self._ollama.require_whole(request, reply)
        return reply

    async def exchange(self, body: Json) -> Response:
        """The response that holds the reply."""
        return await self.send("POST", self.url, body)

    async def send(self, method: str, url: URL, body: Json | None = None) -> Response:
        assert self._client, "the target is not open"
        raw = None if body is None else encode_json(body)
        # llama.cpp closes a connection after a stream without saying so, which would lose the
        # next request that is sent on it.
        closing = {"connection": "close"} if body and body.get("stream") else {}
        return await self._client.send(method, url, raw, await self.headers_for(raw) | closing)

    async def headers_for(self, body: bytes | None) -> dict[str, str]:
        return self._headers

    def model_step(self) -> str:
        name = excerpt(self.model, 80)
        return f"Check the model's name, '{name}', against those that the server offers."

    def _parameters_at(self, url: URL, extra: Json) -> Parameters:
        paths = self.parameter_paths(url)
        return Parameters(self.kind, paths, self.effort, self.defaults, extra)

    def learn(self, need: str, note: str) -> tuple[Fault, str]:
        """Remember that later requests need something, and have this one sent again."""
        self.learnt[need] = note
        return Fault.ADJUSTED, note

    def _wants_key(self) -> bool:
        in_headers = any(map(is_key_name, self.options.headers))
        return self.needs_key and not self._own_url and not in_headers

    async def _ask(self, path: str, body: Json | None) -> Json:
        root = self.url.raw_path.removesuffix(self.path).removesuffix("/v1")
        url = self.url.with_path(root + path, encoded=True, keep_query=True)
        response = await self.send("GET" if body is None else "POST", url, body)
        data = response.json()
        return data if response.status == 200 and isinstance(data, dict) else {}

    def _settle(self, problem: Problem, request: Request, body: Json, sent: list[Sent]) -> Reply:
        assert self._parameters
        if not filter_block(problem):
            found = (
                self.adjust(problem, body)
                or _lacking(problem, request)
                or self._parameters.mend(problem, sent, request.sampling, self.cap_required)
            )
            if found:
                error = self.site.error(problem, *found)
                if not found[1].startswith(_NO_TOOLS):
                    raise error
                self.learnt["no tools"] = NO_TOOLS_NOTE
                raise NoToolsError(str(error), error.fault)
        return self.site.settle(problem)

    def _key(self) -> tuple[str, str]:
        """The key's variable, and the key; "" if none is set and none is needed."""
        if variable := self.options.api_key_env:
            return variable, self._keys.require(variable, "the option 'api_key_env'")
        for variable in self._key_variables:
            if key := self._keys.read(variable):
                return variable, key
        variable = self.key_variables[0]
        if key := self.stored_key():
            self._keys.add(key)
            return variable, key
        if self._wants_key():
            raise UsageError(
                f"The {self.kind} target needs a key, and {variable} is not set. "
                f"Set it, or give your own server's URL in {self._url_source}."
            )
        return variable, ""

    def _key_step(self, variable: str, key: str) -> str:
        if any(name.lower() == self.key_header for name in self.options.headers):
            return "Check the credentials in the option 'headers'."
        if key:
            return f"Check that the key in {variable} is right, and may use this model."
        if not self._key_variables:
            return (
                f"{variable} is not sent to another machine over http://. Use https://, or name "
                "this server's key with --option api_key_env=VARIABLE."
            )
        return f"No key was sent from {variable}: set it to this server's key."

    def _url_step(self, base: URL) -> str:
        if self.usual_path and self.usual_path not in base.path:
            return f"Check {self._url_source}: it usually ends in {self.usual_path}."
        return f"Check the path in {self._url_source}, and the model's name."


def _lacking(problem: Problem, request: Request) -> tuple[Fault, str] | None:
    """Recognise an error that means "no tools" or "no system prompt", whatever its status."""
    if (
        problem.meant in (401, 403, 429)
        or is_overflow(problem)
        or not problem_matches(problem, _LACKS)
    ):
        return None
    if request.tools and problem_matches(problem, _TOOLS):
        other = " Over openai-responses: it may." if "responses" in problem.message.lower() else ""
        return Fault.REJECTED, f"{_NO_TOOLS}{other}"
    if problem_matches(problem, _SYSTEM) and any(
        message.role == "system" for message in request.messages
    ):
        return Fault.REJECTED, "It takes no system prompt: skip those with --option system=false."
    return None
