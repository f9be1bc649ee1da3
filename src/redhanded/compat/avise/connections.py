"""Reads a connector file, or gives what an alias stands for."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue

from redhanded.compat.avise import files
from redhanded.compat.avise.catalogue import out_of_scope, packaged
from redhanded.compat.avise.files import Fields
from redhanded.compat.avise.registry import connector_registry
from redhanded.compat.given import path_of
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.text import excerpt, suggestion
from redhanded.inputs.validation import Text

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
    document = files.read(Path(source), "connector file")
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
