"""Reads users' files and values, and runs their code. Every fault becomes a `UsageError`."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.validators import ANY_CASE as ANY_CASE
from redhanded.core.validators import ONE_OR_MORE as ONE_OR_MORE
from redhanded.core.validators import Text as Text
from redhanded.core.validators import describe_invalid
from redhanded.inputs.documents import Document, Location, read_document
from redhanded.inputs.nodes import Node
from redhanded.inputs.rows import read_rows as read_rows
from redhanded.inputs.text_files import read_text as read_text
from redhanded.inputs.user_code import describe_exception as describe_exception
from redhanded.inputs.user_code import module_of as module_of

M = TypeVar("M", bound=BaseModel)


def read_data(path: Path, what: str) -> Document:
    """Read a JSON, YAML or TOML file. `what` names it in errors, such as "SET file"."""
    if path.suffix.lower() != ".toml":
        return read_document(path, what)
    try:
        return _Toml(path, _node(tomllib.loads(read_text(path, what))))
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"The {what} {escape_controls(str(path))} is not valid TOML: {excerpt(str(error))}. "
            "Mend it."
        ) from None


class _Toml(Document):
    """Errors name no line, since tomllib keeps none."""

    def error(self, location: Location, problem: str) -> UsageError:
        return UsageError(f"{escape_controls(str(self.path))}: {problem}")


def _node(value: Any) -> Node:
    if isinstance(value, dict):
        return Node(0, {key: _node(item) for key, item in value.items()})
    if isinstance(value, list):
        return Node(0, [_node(item) for item in value])
    written = str(value).lower() if isinstance(value, bool) else str(value)
    return Node(0, value if isinstance(value, int | float) else written, written)


def validate(model: type[M], values: Mapping[str, Any], name: Callable[[list[str]], str]) -> M:
    """The values as a model. `name` gives the user's word for the path of a wrong field."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        field = name([str(step) for step in error.errors()[0]["loc"]])
        raise UsageError(f"{field} is wrong: {describe_invalid(error)}.") from None


@contextmanager
def user_code(what: str) -> Iterator[None]:
    """Report what the user's code raises inside this as wrong input, with its file and line."""
    try:
        yield
    except RedhandedError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"{what} raised {describe_exception(error)}. Mend it and try again."
        ) from None
