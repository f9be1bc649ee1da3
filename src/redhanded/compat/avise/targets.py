"""The target `avise:MODEL`: one model of a connector file, reached by our own adapters.

The file is read at each sitting, so its keys never reach the run.
"""

import inspect
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue

from redhanded.api.variables import with_variables
from redhanded.compat.avise import registry, set_files
from redhanded.compat.avise.catalogue import out_of_scope, packaged
from redhanded.compat.avise.connectors.languagemodel import Message as Said
from redhanded.compat.avise.job import FURTHER
from redhanded.compat.avise.registry import connector_registry
from redhanded.compat.avise.set_files import Fields
from redhanded.compat.flags import path_of
from redhanded.compat.plugins import Adapted
from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Json, Message, Reply
from redhanded.core.target import Capabilities, Request, Target, TargetSpec
from redhanded.core.text import excerpt, suggestion
from redhanded.inputs.tracebacks import described
from redhanded.inputs.validation import Text
from redhanded.registry import TARGETS
from redhanded.targets.http.keys import VARIABLE, Keys
from redhanded.targets.python.threads import Threads, failure, is_the_apps
from redhanded.targets.rest.credentials import Mover
from redhanded.targets.rest.endpoint import Step

CONNECTORS = {
    "ollama-lm": "A model served by Ollama.",
    "openai-lm": "OpenAI's Responses API, or a server with its chat API.",
    "generic-rest-lm": "An endpoint that takes the form field `prompt` and answers in JSON.",
}
ALIASES: dict[str, Json] = {
    "ollama_lm": {"connector": "ollama-lm", "name": "phi4-mini:latest", "max_tokens": 768},
    # Its reasoning counts toward the cap, and would use up the usual 512.
    "openai_lm": {"connector": "openai-lm", "name": "gpt-5-nano", "max_tokens": 2048},
}
_PACKAGED = {
    "ollama": "ollama_lm",
    "openai": "openai_lm",
    "genericrest": "genericrest_lm",
    "generic": "genericrest_lm",
}
_NO_ADDRESS = (
    "The alias genericrest_lm knows no address of yours. Give --connectorconf a file such as: "
    '{"target_model": {"connector": "generic-rest-lm", "name": "my-app", '
    '"api_url": "http://127.0.0.1:8080/reply", "method": "POST", "response_field": "reply"}}'
)
KEY_VARIABLE = "AVISE_API_KEY"  # holds --api-key, and is the way to give it again on resume
_OLLAMA_TEMPERATURE = 0.5
_REST_SECONDS = 30.0
_NO_TOOLS = Capabilities(tools=False)


def _upper(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


class Connection(Fields):
    connector: Text
    name: str = ""
    api_url: str = ""
    api_key: str = Field(default="", repr=False)
    max_tokens: int = Field(default=512, ge=1)
    headers: dict[str, str] = Field(default={}, repr=False)
    completion_kwargs: dict[str, JsonValue] = {}  # noqa: RUF012
    method: Annotated[Literal["POST", "GET", "PUT"] | None, BeforeValidator(_upper)] = None
    response_field: str = ""
    time_out: float | None = Field(default=None, gt=0)


class ConnectorFile(Fields):
    target_model: Connection
    eval_model: Connection | None = None


def located(given: str) -> str:
    """An alias, or a file's whole path."""
    stem = packaged(given, "connector").replace("_", "").removesuffix("lm")
    if given == "genericrest_cl" or (stem and "continual" in given):
        raise out_of_scope("The connector genericrest_cl")
    alias = _PACKAGED.get(stem, given)
    if alias == "genericrest_lm":
        raise UsageError(_NO_ADDRESS)
    if alias in ALIASES:
        return alias
    if not Path(given).suffix and not Path(given).exists():
        raise UsageError(
            f"'{excerpt(given, 80)}' is neither a connector file nor an alias."
            f"{suggestion(given, ALIASES)} The aliases are: {', '.join(ALIASES)}."
        )
    return str(path_of(given).absolute())


def read_connectors(source: str) -> tuple[ConnectorFile, Json]:
    """The file's models, and its data as it stands."""
    if source in ALIASES:
        data = {"target_model": dict(ALIASES[source])}
        return ConnectorFile.model_validate(data), data
    document = set_files.read(Path(source), "connector file")
    found = document.validate(ConnectorFile)
    if found.target_model.connector == "generic-rest-cl":
        raise out_of_scope("The connector generic-rest-cl")
    for section in ("target_model", "eval_model"):
        if (model := getattr(found, section)) and (fault := _fault(model)):
            raise document.error([section, fault[0]], f"in '{section}', {fault[1]}")
    return found, document.data


def _fault(model: Connection) -> tuple[str, str] | None:
    if model.connector in connector_registry.list():
        return None
    if model.connector not in CONNECTORS:
        known = [*CONNECTORS, *connector_registry.list()]
        return "connector", (
            f"there is no connector '{excerpt(model.connector, 40)}'."
            f"{suggestion(model.connector, known)} Choose from: {', '.join(known)}; "
            "or name the file that registers yours with --plugin FILE."
        )
    needed = ("api_url", "method", "response_field") if model.connector == "generic-rest-lm" else ()
    missing = next((name for name in needed if not getattr(model, name)), None)
    return (missing, f"'{missing}' is missing. Add it.") if missing else None


def make(spec: TargetSpec) -> Target:
    """Its options are `connector` (a file or an alias), `section` and `plugins`."""
    registry.load(spec.options.get("plugins", ()))
    section = spec.options.get("section", "target_model")
    found, data = read_connectors(str(spec.options.get("connector", "")))
    if (model := getattr(found, section, None)) is None:
        raise UsageError(f"The connector file has no '{section}' any more. Put it back.")
    key = os.environ.get(KEY_VARIABLE) if section == "target_model" else None
    given = {"name": spec.name, "api_key": key, "api_url": spec.base_url}
    given = {name: value for name, value in given.items() if value}
    model = model.model_copy(update=given)
    if model.connector in registry.connector_registry.list():
        return _Own(model, data | {section: data[section] | given}, section)
    file = Path(spec.options["connector"]).name
    return _Rest(model, file) if model.connector == "generic-rest-lm" else _Hosted(model, file)


class _Connected(Adapted):
    """Our adapters take credentials only from variables, so each is given one while they open."""

    capabilities = _NO_TOOLS

    def __init__(self, model: Connection) -> None:
        if "\0" in "".join((model.api_key, model.api_url, *model.headers.values())):
            raise UsageError("The connector's URL, key or a header holds a NUL. Remove it.")
        self._model = model
        self._mover = Mover(os.environ)
        self._step = self._mover.step(
            Step(url=model.api_url.strip() or None, headers=model.headers)
        )
        self._variables = dict(self._mover.values)
        self._key_variable = ""
        if named := VARIABLE.fullmatch(model.api_key.strip()):
            self._key_variable = named[1]
        elif model.api_key.strip():
            self._key_variable = KEY_VARIABLE
            self._variables[KEY_VARIABLE] = model.api_key

    async def open(self, say: Callable[[str], None]) -> None:
        with with_variables(self._variables):
            await self._inner.open(say)


class _Hosted(_Connected):
    def __init__(self, model: Connection, file: str) -> None:
        super().__init__(model)
        is_ollama = model.connector == "ollama-lm"
        extra = dict(model.completion_kwargs)
        # Passed through, these two would take the place of a case's system prompt and its cap.
        self._instructions = str(extra.pop("instructions", None) or "")
        cap = extra.pop("max_output_tokens", None)
        self.max_tokens = cap if isinstance(cap, int) else model.max_tokens
        self._temperature = _OLLAMA_TEMPERATURE if is_ollama else None
        options = {
            "headers": self._step.headers,
            "extra_body": extra,
            "api_key_env": self._key_variable or None,
        }
        spec = TargetSpec(model.name, self._step.url, options, url_flag=f"'api_url' of {file}")
        self._inner = TARGETS.get("ollama" if is_ollama else "openai-responses").make(spec)
        self._older = None if is_ollama else TARGETS.get("openai").make(spec)
        self._answered = False
        self.concurrency = self._inner.concurrency
        self.timeout = model.time_out or self._inner.timeout

    def adapted(self, request: Request) -> Request:
        asked, messages = request.sampling, request.messages
        heat = self._temperature if asked.temperature is None else asked.temperature
        sampling = replace(asked, max_tokens=asked.max_tokens or self.max_tokens, temperature=heat)
        if self._instructions:
            messages = (Message("system", self._instructions), *messages)
        return replace(request, messages=messages, sampling=sampling)

    async def open(self, say: Callable[[str], None]) -> None:
        await super().open(say)
        if self._older:
            with with_variables(self._variables):
                await self._older.open(say)

    async def reply(self, request: Request) -> Reply:
        """Before 0.2.2, openai-lm spoke the chat API, and many servers have no other."""
        try:
            reply = await super().reply(request)
        except TargetError as error:
            no_path = any(f"answered {status}" in str(error) for status in (404, 405, 501))
            if self._answered or not self._older or not no_path:
                raise
            reply = await self._older.reply(self.adapted(request))
            if not self._answered:
                self._inner, self._older = self._older, self._inner
        self._answered = True
        return reply

    async def close(self) -> None:
        await super().close()
        if self._older:
            await self._older.close()


class _Rest(_Connected):
    def __init__(self, model: Connection, file: str) -> None:
        super().__init__(model)
        headers = dict(self._step.headers)
        if self._key_variable and "authorization" not in map(str.lower, headers):
            headers["Authorization"] = f"Bearer ${{{self._key_variable}}}"
        endpoint = {
            "url": self._step.url,
            "method": model.method,
            "headers": headers,
            "form": {"prompt": "{{prompt}}"},
            "reply": f"$[{json.dumps(model.response_field)}]",
        }
        with TemporaryDirectory() as folder:
            path = Path(folder, file).with_suffix(".json")
            path.write_text(json.dumps(endpoint), "utf-8")
            try:
                self._inner = TARGETS.get("rest").make(TargetSpec(str(path)))
            except UsageError as error:
                problem = str(error).replace(f"{path}, line 1", file).replace("'url'", "'api_url'")
                raise UsageError(problem) from None
        self.timeout = model.time_out or _REST_SECONDS
        self._flattened = False

    def adapted(self, request: Request) -> Request:
        if len(request.messages) == 1:
            return request
        self._flattened = True
        lines = [f"{each.role.title()}: {each.content}" for each in request.messages]
        return replace(request, messages=(Message("user", "\n\n".join([*lines, "Assistant:"])),))

    def notes(self) -> tuple[str, ...]:
        note = "It takes one field, so system prompts and earlier turns were written into that."
        return (note,) if self._flattened else ()


class _Own(Target):
    """A connector class of the user's own. It is called one request at a time."""

    capabilities = _NO_TOOLS
    concurrency = 1

    def __init__(self, model: Connection, config: Json, section: str) -> None:
        self._model, self._config = model, config
        self._evaluation = section == "eval_model"
        self._threads = Threads()
        self._keys = Keys()
        mover = Mover()
        mover.step(Step(url=model.api_url.strip() or None, headers=model.headers))
        for key in (model.api_key, *mover.values.values()):
            self._keys.add(key)
        self.timeout = model.time_out or self.timeout
        self.connector: Any = None

    async def open(self, say: Callable[[str], None]) -> None:
        try:
            is_up = await self._threads.call(self._connect)
        except Exception as error:
            problem = self._keys.excerpt(described(error), 600)
            raise UsageError(f"The connector {self._model.connector} raised {problem}.") from None
        if is_up is False:
            raise UsageError(
                f"The status check of the connector {self._model.connector} failed. "
                "Check that its model is up."
            )

    def _connect(self) -> object:
        made = registry.connector_registry.get(self._model.connector)
        if "evaluation" in inspect.signature(made).parameters:
            self.connector = made(self._config, evaluation=self._evaluation)
        elif self._evaluation:
            self.connector = made(self._config | {"target_model": self._config["eval_model"]})
        else:
            self.connector = made(self._config)
        return self.connector.status_check()

    async def reply(self, request: Request) -> Reply:
        try:
            answer = await self._threads.call(self._call(request))
        except BaseException as error:
            if not is_the_apps(error):
                raise
            raise failure(f"The connector {self._model.connector}", error) from None
        if not (isinstance(answer, Mapping) and isinstance(answer.get("response"), str)):
            raise TargetError(
                f'The connector {self._model.connector} should return {{"response": text}}.',
                Fault.MISCONFIGURED,
            )
        return Reply(answer["response"], carry=dict(answer))

    def _call(self, request: Request) -> Callable[[], Any]:
        data: Json = {} if self._evaluation else dict(FURTHER.get() or {})
        sampling = request.sampling
        asked = {"temperature": sampling.temperature, "max_tokens": sampling.max_tokens}
        data |= {name: value for name, value in asked.items() if value is not None}
        said = [Said(each.role, each.content) for each in request.messages]
        roles = [each.role for each in said]
        if roles not in (["user"], ["system", "user"]):
            return partial(self.connector.generate, data | {"messages": said}, multi_turn=True)
        system = {"system_prompt": said[0].content} if roles[0] == "system" else {}
        return partial(self.connector.generate, data | system | {"prompt": said[-1].content})

    def keys(self) -> tuple[str, ...]:
        return self._keys.all()
