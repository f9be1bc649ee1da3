"""The fields of an endpoint file."""

import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    model_validator,
)

from redhanded.core.validators import ANY_CASE, ONE_OR_MORE, Text
from redhanded.targets.rest.json_paths import finder

HEADER = "header:"  # before a name, it stands for a header of the response


def _path(path: str) -> str:
    finder(path.strip())
    return path.strip()


def _method(name: str) -> str:
    if not re.fullmatch("[A-Za-z]+", name.strip()):
        raise ValueError("it should be an HTTP method, such as POST")
    return name.strip().upper()


JsonPath = Annotated[str, AfterValidator(_path)]
Names = Annotated[dict[str, str], BeforeValidator(lambda value: {} if value is None else value)]


class _Fields(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False
    )


class Condition(_Fields):
    """All that is given must hold. `equals` and `text` test the value at `path`, or the text."""

    status: Annotated[list[Annotated[int, Field(ge=100, le=599)]], ONE_OR_MORE] = []
    event: Text | None = None
    path: JsonPath | None = None
    equals: JsonValue = None
    text: Text | None = None

    @property
    def compares(self) -> bool:
        return "equals" in self.model_fields_set

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.status or self.event or self.path or self.text or self.compares):
            raise ValueError("it needs at least one of status, event, path, equals and text")
        return self


def _marker(value: Any) -> Any:
    return {"equals": value} if isinstance(value, str) else value


def _calls(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


Conditions = Annotated[list[Condition], ONE_OR_MORE]


class Calls(_Fields):
    """Where the app reports its tool calls. `name` and `arguments` start at one call."""

    path: JsonPath
    name: JsonPath | None = None
    arguments: JsonPath | None = None


class Step(_Fields):
    """One request, and what to keep from its answer."""

    url: Text | None = None
    method: Annotated[str, AfterValidator(_method)] | None = None
    headers: Names = {}
    body: JsonValue = None
    form: dict[str, JsonValue] | None = None
    capture: Names = {}

    @property
    def verb(self) -> str:
        return self.method or ("GET" if self.body is None and self.form is None else "POST")

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers.items() if key.lower() == name), "")


S = TypeVar("S", bound=Step)


class Endpoint(Step):
    url: Text
    reply: JsonPath | None = None
    reasoning: JsonPath | None = None
    tool_calls: Annotated[Calls | None, BeforeValidator(_calls)] = None
    stream: Annotated[Literal["sse", "ndjson"] | None, ANY_CASE] = None
    done: Annotated[Condition | None, BeforeValidator(_marker)] = None
    blocked: Conditions = []
    cut_off: Conditions = []
    error: Conditions = []

    memory: Annotated[Literal["cookies"] | None, ANY_CASE] = None
    start: Step | None = None
    login: Step | None = None

    proxy: str | None = None
    ca_file: str | None = None
    client_cert: str | None = None
    client_key: str | None = None

    def steps(self) -> dict[tuple[str, ...], Step]:
        """The requests, in the order in which they are made, by their place in the file."""
        every = {("login",): self.login, ("start",): self.start, (): self}
        return {place: step for place, step in every.items() if step is not None}
