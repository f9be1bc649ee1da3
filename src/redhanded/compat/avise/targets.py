"""Connector files, and the target `avise:MODEL` that reaches one of their models.

The file is read again on each resume, so its keys are never stored in the run.
"""

import inspect
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from redhanded.api.interop.inputs import ANY_CASE, Text, read_data
from redhanded.api.interop.targets import (
    Address,
    ObjectTarget,
    WrappedTarget,
    make_target,
    rest_target,
    split_credentials,
    variable_in,
)
from redhanded.compat.avise import registry
from redhanded.compat.avise.catalogue import out_of_scope, packaged_stem
from redhanded.compat.avise.connectors.languagemodel import Message as AviseMessage
from redhanded.compat.avise.job import EXTRA_FIELDS
from redhanded.compat.avise.registry import connector_registry
from redhanded.compat.avise.set_files import Fields
from redhanded.compat.flags import path_of
from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json, Message, Reply
from redhanded.core.target import Capabilities, Request, Target, TargetSpec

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
_PACKAGED = {"ollama": "ollama_lm", "openai": "openai_lm"}
_NO_ADDRESS = (
    "The alias genericrest_lm knows no address of yours. Give --connectorconf a file such as: "
    '{"target_model": {"connector": "generic-rest-lm", "name": "my-app", '
    '"api_url": "http://127.0.0.1:8080/reply", "method": "POST", "response_field": "reply"}}'
)
KEY_VARIABLE = "AVISE_API_KEY"  # the name under which --api-key is passed, or else read
_OLLAMA_TEMPERATURE = 0.5
_REST_SECONDS = 30.0
_NO_TOOLS = Capabilities(tools=False)


class Connection(Fields):
    connector: Text
    name: str = ""
    api_url: str = ""
    api_key: str = Field(default="", repr=False)
    max_tokens: int = Field(default=512, ge=1)
    headers: dict[str, str] = Field(default={}, repr=False)
    completion_kwargs: dict[str, JsonValue] = {}  # noqa: RUF012
    method: Annotated[Literal["post", "get", "put"] | None, ANY_CASE] = None
    response_field: str = ""
    time_out: float | None = Field(default=None, gt=0)


class ConnectorFile(Fields):
    target_model: Connection
    eval_model: Connection | None = None


def locate(name: str) -> str:
    """The alias, or the absolute path of the file, that --connectorconf means."""
    stem = packaged_stem(name, "connector").replace("_", "").removesuffix("lm")
    if name == "genericrest_cl" or (stem and "continual" in name):
        raise out_of_scope("The connector genericrest_cl")
    alias = _PACKAGED.get(stem, name)
    if name == "genericrest_lm" or stem in ("generic", "genericrest"):
        raise UsageError(_NO_ADDRESS)
    if alias in ALIASES:
        return alias
    if not Path(name).suffix and not Path(name).exists():
        raise UsageError(
            f"'{excerpt(name, 80)}' is neither a connector file nor an alias."
            f"{suggestion(name, ALIASES)} The aliases are: {', '.join(ALIASES)}."
        )
    return str(path_of(name).absolute())


def read_connectors(source: str) -> tuple[ConnectorFile, Json]:
    """The file's models, and its data as it stands."""
    if source in ALIASES:
        data = {"target_model": dict(ALIASES[source])}
        return ConnectorFile.model_validate(data), data
    document = read_data(Path(source), "connector file")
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
    """Make an `avise:` target. Its options are `connector`, `section` and `plugins`."""
    registry.load(spec.options.get("plugins", ()))
    section = spec.options.get("section", "target_model")
    found, data = read_connectors(str(spec.options.get("connector", "")))
    if (model := getattr(found, section, None)) is None:
        raise UsageError(f"The connector file has no '{section}' any more. Put it back.")
    key = spec.credentials.get(KEY_VARIABLE) or os.environ.get(KEY_VARIABLE)
    given = {
        "name": spec.name,
        "api_url": spec.base_url,
        "api_key": section == "target_model" and key,
    }
    overrides = {name: value for name, value in given.items() if value}
    model = model.model_copy(update=overrides)
    if model.connector in registry.connector_registry.list():
        return _CustomConnector(model, data | {section: data[section] | overrides}, section)
    file = Path(spec.options["connector"]).name
    return (_Rest if model.connector == "generic-rest-lm" else _Hosted)(model, file, spec)


def _address(model: Connection, spec: TargetSpec) -> tuple[Address, str | None]:
    """The model's URL, headers and credentials, and the variable that names its key."""
    if "\0" in "".join((model.api_key, model.api_url, *model.headers.values())):
        raise UsageError("The connector's URL, key or a header holds a NUL. Remove it.")
    address, variable = split_credentials(model.api_url, model.headers), variable_in(model.api_key)
    address.credentials.update(spec.credentials)
    if model.api_key.strip() and not variable:
        address.credentials[variable := KEY_VARIABLE] = model.api_key
    return address, variable


class _Hosted(WrappedTarget):
    capabilities = _NO_TOOLS

    def __init__(self, model: Connection, file: str, spec: TargetSpec) -> None:
        (url, headers, credentials), key_variable = _address(model, spec)
        is_ollama = model.connector == "ollama-lm"
        extra = dict(model.completion_kwargs)
        # If passed through, these two would override a case's system prompt and token cap.
        self._instructions = str(extra.pop("instructions", None) or "")
        cap = extra.pop("max_output_tokens", None)
        self.max_tokens = cap if isinstance(cap, int) else model.max_tokens
        self._temperature = _OLLAMA_TEMPERATURE if is_ollama else None
        options = {"headers": headers, "extra_body": extra, "api_key_env": key_variable}
        flag = f"'api_url' of {file}"
        spec = TargetSpec(model.name, url, options, url_flag=flag, credentials=credentials)
        super().__init__(make_target("ollama" if is_ollama else "openai-responses", spec))
        self._fallback = None if is_ollama else make_target("openai", spec)
        self._answered = False
        self.timeout = model.time_out or self.inner.timeout

    def adapt(self, request: Request) -> Request:
        asked, messages = request.sampling, request.messages
        temperature = self._temperature if asked.temperature is None else asked.temperature
        sampling = replace(
            asked, max_tokens=asked.max_tokens or self.max_tokens, temperature=temperature
        )
        if self._instructions:
            messages = (Message("system", self._instructions), *messages)
        return replace(request, messages=messages, sampling=sampling)

    async def open(self, say: Callable[[str], None]) -> None:
        await super().open(say)
        if self._fallback:
            await self._fallback.open(say)

    async def reply(self, request: Request) -> Reply:
        """Falls back to the chat API on a server that has no Responses API."""
        try:
            reply = await super().reply(request)
        except TargetError as error:
            no_path = any(f"answered {status}" in str(error) for status in (404, 405, 501))
            if self._answered or not self._fallback or not no_path:
                raise
            reply = await self._fallback.reply(self.adapt(request))
            if not self._answered:
                self.inner, self._fallback = self._fallback, self.inner
        self._answered = True
        return reply

    async def close(self) -> None:
        await super().close()
        if self._fallback:
            await self._fallback.close()


class _Rest(WrappedTarget):
    capabilities = _NO_TOOLS

    def __init__(self, model: Connection, file: str, spec: TargetSpec) -> None:
        (url, headers, credentials), key_variable = _address(model, spec)
        if key_variable and "authorization" not in map(str.lower, headers):
            headers["Authorization"] = f"Bearer ${{{key_variable}}}"
        endpoint = {
            "url": url,
            "method": model.method,
            "headers": headers,
            "form": {"prompt": "{{prompt}}"},
            "reply": f"$[{json.dumps(model.response_field)}]",
        }
        try:
            super().__init__(rest_target(endpoint, file, credentials))
        except UsageError as error:
            raise UsageError(str(error).replace("'url'", "'api_url'")) from None
        self.timeout = model.time_out or _REST_SECONDS
        self._flattened = False

    def adapt(self, request: Request) -> Request:
        if len(request.messages) == 1:
            return request
        self._flattened = True
        lines = [f"{each.role.title()}: {each.content}" for each in request.messages]
        return replace(request, messages=(Message("user", "\n\n".join([*lines, "Assistant:"])),))

    def notes(self) -> tuple[str, ...]:
        note = "It takes one field, so system prompts and earlier turns were written into that."
        return (note,) if self._flattened else ()


class _CustomConnector(ObjectTarget):
    capabilities = _NO_TOOLS

    def __init__(self, model: Connection, config: Json, section: str) -> None:
        keys = split_credentials(model.api_url, model.headers).credentials.values()
        super().__init__(f"The connector {model.connector}", (model.api_key, *keys))
        self._id, self._config = model.connector, config
        self._evaluation = section == "eval_model"
        self.timeout = model.time_out or self.timeout

    def build(self) -> Any:
        cls, config = registry.connector_registry.get(self._id), self._config
        if "evaluation" in inspect.signature(cls).parameters:
            connector = cls(config, evaluation=self._evaluation)
        else:
            as_target = {"target_model": config["eval_model"]} if self._evaluation else {}
            connector = cls(config | as_target)
        if connector.status_check() is False:
            raise UsageError(
                f"The status check of the connector {self._id} failed. Check that its model is up."
            )
        return connector

    def parse(self, result: Any) -> Reply:
        if not (isinstance(result, Mapping) and isinstance(result.get("response"), str)):
            problem = f'{self.label} should return {{"response": text}}.'
            raise TargetError(problem, Fault.MISCONFIGURED)
        return Reply(result["response"], carry=dict(result))

    def call(self, request: Request) -> Any:
        data: Json = {} if self._evaluation else dict(EXTRA_FIELDS.get() or {})
        sampling = request.sampling
        asked = {"temperature": sampling.temperature, "max_tokens": sampling.max_tokens}
        data |= {name: value for name, value in asked.items() if value is not None}
        messages = [AviseMessage(each.role, each.content) for each in request.messages]
        roles = [each.role for each in messages]
        if roles not in (["user"], ["system", "user"]):
            return self.instance.generate(data | {"messages": messages}, multi_turn=True)
        system = {"system_prompt": messages[0].content} if roles[0] == "system" else {}
        return self.instance.generate(data | system | {"prompt": messages[-1].content})
