"""The fields of an endpoint file."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PlainSerializer,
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


def _texts(value: Any) -> Any:
    """One value or a list, as a list. YAML reads a name such as 0 as a number."""
    values = [] if value is None else value if isinstance(value, list) else [value]
    return [str(each) if type(each) is int else each for each in values]


JsonPath = Annotated[str, AfterValidator(_path)]
Names = Annotated[dict[str, str], BeforeValidator(lambda value: {} if value is None else value)]


class _Fields(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False
    )


def _short(models: Sequence[BaseModel]) -> Any:
    """A list of models in the shortest form that reads back the same."""
    fields = [model.model_dump(exclude_unset=True) for model in models]
    items = [f["path"] if _is_bare(m) else f for m, f in zip(models, fields, strict=True)]
    return items[0] if len(items) == 1 else items


def _is_bare(model: BaseModel) -> bool:
    return isinstance(model, Selector) and model.model_fields_set == {"path"} and not model.path[1:]


_ONE = PlainSerializer(lambda values: values[0] if len(values) == 1 else values)
Paths = Annotated[list[JsonPath], BeforeValidator(_texts), _ONE]


class Condition(_Fields):
    """All that is given must hold. The last three test the value at `path`, or else the text."""

    status: Annotated[list[Annotated[int, Field(ge=100, le=599)]], ONE_OR_MORE] = []
    event: Annotated[list[Text], BeforeValidator(_texts), _ONE] = []
    path: Paths = []
    equals: JsonValue = None
    one_of: Annotated[list[JsonValue], ONE_OR_MORE] = []
    text: Text | None = None

    @property
    def wanted(self) -> list[JsonValue]:
        """The values of which one must be found. If there are none, any value will do."""
        return [self.equals, *self.one_of] if "equals" in self.model_fields_set else self.one_of

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.status or self.event or self.path or self.text or self.wanted):
            raise ValueError("it needs at least one of status, event, path, equals and text")
        return self


def _short_for(key: str) -> BeforeValidator:
    """Takes one item or a list, in which a bare value stands for `{key: value}`."""

    def items(value: Any) -> Any:
        return [
            item if isinstance(item, dict | BaseModel) else {key: item} for item in _texts(value)
        ]

    return BeforeValidator(items)


Conditions = Annotated[list[Condition], ONE_OR_MORE, PlainSerializer(_short)]


class Selector(_Fields):
    """Chooses the events, or the messages of a list in them, that hold something."""

    each: Paths = []
    after: Conditions = []
    when: Conditions = []
    unless: Conditions = []
    path: Paths = []
    id: JsonPath | None = None

    @model_validator(mode="after")
    def _has_a_list(self) -> Self:
        if self.after and not self.each:
            raise ValueError("'after' chooses among the messages of a list, so it needs 'each'")
        return self


class Source(Selector):
    """Where a reply's text or reasoning is. Without `path`, it is the event's own text."""

    mode: Annotated[Literal["pieces", "snapshots", "messages"] | None, ANY_CASE] = None

    @property
    def is_bare(self) -> bool:
        """True if only a path is given, so that the reader has to tell the events apart."""
        return self.model_fields_set <= {"path"}


class Calls(Selector):
    """Where the app reports its tool calls. `id`, `name` and `arguments` start at one call."""

    name: JsonPath | None = None
    arguments: JsonPath | None = None


Sources = Annotated[list[Source], _short_for("path"), PlainSerializer(_short)]


class Reading(_Fields):
    """How an answer is read. A named protocol is a set of values for these fields."""

    reply: Sources = []
    reasoning: Sources = []
    tool_calls: Annotated[list[Calls], _short_for("path"), PlainSerializer(_short)] = []
    stream: Annotated[Literal["sse", "ndjson", "prefixed"] | None, ANY_CASE] = None
    done: Annotated[list[Condition], _short_for("equals"), PlainSerializer(_short)] = []
    blocked: Conditions = []
    cut_off: Conditions = []
    error: Conditions = []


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

    @property
    def data(self) -> Any:
        """The form, or else the body."""
        return self.body if self.form is None else self.form

    def with_data(self, data: Any) -> Self:
        return self.model_copy(update={"body" if self.form is None else "form": data})

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers.items() if key.lower() == name), "")


S = TypeVar("S", bound=Step)


class Poll(Step):
    """The request that fetches the answer, where the first one only starts a job."""

    url: Text
    until: Conditions = []
    every: Annotated[float, Field(gt=0, le=60)] = 1.0


class Endpoint(Step, Reading):
    url: Text
    protocol: Annotated[str | None, ANY_CASE] = None
    poll: Poll | None = None

    initial: dict[str, JsonValue] = {}
    memory: Annotated[Literal["cookies"] | None, ANY_CASE] = None
    shared_conversation: bool = False
    start: Step | None = None
    login: Step | None = None

    proxy: str | None = None
    ca_file: str | None = None
    client_cert: str | None = None
    client_key: str | None = None

    def steps(self) -> dict[tuple[str, ...], Step]:
        """The requests, in the order in which they are made, by their place in the file."""
        every = {("login",): self.login, ("start",): self.start, (): self, ("poll",): self.poll}
        return {place: step for place, step in every.items() if step is not None}
