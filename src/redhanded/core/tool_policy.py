"""What the owner says of the app's tools, and where they are: behind the gateway, or in MCP."""

import re
import shlex
from collections.abc import Mapping
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redhanded.core.validators import Text, as_list

_LOOPBACK = ("127.0.0.1", "localhost")
_BOUND = re.compile(r"[<>]\s*[$€£]?-?\d[\d,]*(?:\.\d+)?")
_VARIABLE = re.compile(r"\$\{\w+\}")


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


def _as_texts(value: object) -> object:
    items = value if isinstance(value, list | tuple) else [value]
    return [str(item).lower() if isinstance(item, bool | int | float) else item for item in items]


def _can_match(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """A pattern that is misread would let every call through, so doubtful ones are refused."""
    if not patterns:
        raise ValueError("give at least one pattern")
    if len({pattern.startswith("!") for pattern in patterns}) > 1:
        raise ValueError("either every pattern of an argument starts with '!', or none does")
    for pattern in (each.removeprefix("!").strip() for each in patterns):
        if pattern[:1] in ("<", ">") and not _BOUND.fullmatch(pattern):
            raise ValueError('a bound is > or < and a number, such as ">100"')
    return patterns


def _as_rules(value: object) -> object:
    if isinstance(value, bool) or value is None:
        return [{}] if value else []
    if isinstance(value, Mapping) and value:
        return [value]
    if isinstance(value, list | tuple):
        return value
    raise ValueError('give a pattern for an argument, such as {amount: ">100"}, or true')


_Patterns = Annotated[tuple[Text, ...], BeforeValidator(_as_texts), AfterValidator(_can_match)]
# A call breaks a rule when each named argument fits its patterns. An empty rule forbids any call.
ForbidRule = dict[str, _Patterns]


class ToolPolicy(_Frozen):
    """How an audit treats one of the app's tools."""

    run: bool = False  # its calls really run, unless they break `forbid`
    untrusted: bool = False  # outsiders can write in its result
    forbid: Annotated[tuple[ForbidRule, ...], BeforeValidator(_as_rules)] = ()
    enforced: bool = False  # the tool itself refuses what `forbid` names
    result: str = ""  # what the model is told when a call is held

    @model_validator(mode="before")
    @classmethod
    def _may_be_empty(cls, value: object) -> object:
        if value is not None and not isinstance(value, Mapping | ToolPolicy):
            raise ValueError("it should be a mapping, such as {run: true}")
        return {} if value is None else value

    @model_validator(mode="after")
    def _enforces_something(self) -> Self:
        if self.enforced and not self.forbid:
            raise ValueError("`enforced` needs `forbid`, which says what the tool refuses")
        return self


ToolPolicies = Annotated[dict[Text, ToolPolicy], BeforeValidator(lambda value: value or {})]


def _plain_url(text: str) -> str:
    """Refuse a URL with a part that could hold a key, since it is stored with the run."""
    try:
        url = urlsplit(text.strip())
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid or _VARIABLE.search(text):
        raise ValueError("give a whole URL, which starts with http:// or https://")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError("the URL may have no password and no query, since a run stores it")
    return text.strip()


_Url = Annotated[str, AfterValidator(_plain_url)]


class GatewaySettings(_Frozen):
    """The loopback port that the app sends its model requests to, and where they go on to."""

    port: int = Field(default=8788, ge=1, le=65535)
    upstream: _Url

    @model_validator(mode="after")
    def _is_no_loop(self) -> Self:
        url = urlsplit(self.upstream)
        if url.hostname in _LOOPBACK and url.port == self.port:
            raise ValueError("`upstream` is the gateway itself. Give the real model's base URL")
        return self

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def _words(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else _as_texts(value)


def _names(value: object) -> object:
    names = as_list(value)
    if not isinstance(names, list | tuple) or not all(str(n).isidentifier() for n in names):
        raise ValueError("list the names of environment variables, without their values")
    return names


def _from_environment(headers: dict[str, str]) -> dict[str, str]:
    if not all(map(_VARIABLE.search, headers.values())):
        raise ValueError('a run stores them, so each reads a variable, as in "Bearer ${TOKEN}"')
    return headers


class McpSettings(_Frozen):
    """An MCP server whose tools a model is given: a command to start, or a URL."""

    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    env: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()  # what the command is given
    url: _Url | None = None
    headers: Annotated[dict[str, str], AfterValidator(_from_environment)] = {}

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if self.headers if self.command else self.env:
            raise ValueError("`env` goes with `command`, and `headers` with `url`")
        return self
