"""A YAML or JSON file as data, with errors that give the line and never repeat a value."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from pydantic import BaseModel, ValidationError

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import Node
from redhanded.inputs.text_files import error_at, read_text
from redhanded.inputs.yaml_nodes import yaml_nodes

M = TypeVar("M", bound=BaseModel)
Location = Sequence[str | int]

_MAPPING = "should be a mapping of 'name: value' lines"
_EXPECTED = {
    "string_type": "should be text",
    **dict.fromkeys(("list_type", "tuple_type", "set_type"), "should be a list"),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), _MAPPING),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "should be a number"),
    "union_tag_invalid": "is not one of the known kinds",  # pydantic's own words quote the value
}


class Document:
    """One file's content. `data` is plain Python, typed by the core rules of YAML 1.2."""

    def __init__(self, path: Path, root: Node) -> None:
        self.path = path
        self.data: Any = root.plain()
        self._root = root

    def error(self, location: Location, problem: str) -> UsageError:
        """The error for a place in `data`, or for the nearest place above it that exists."""
        return error_at(self.path, self.find(location)[0].line, problem)

    def validate(self, model: type[M]) -> M:
        """The data as a model. A field that takes text gets it as written: 007, 1.10, true."""
        data = self._root.plain()
        while True:
            try:
                return model.model_validate(data)
            except ValidationError as error:
                faults = error.errors(include_url=False)
            if not sum(self._respell(data, fault) for fault in faults):
                raise self._explain(model, faults)

    def find(self, location: Location) -> tuple[Node, list[str | int]]:
        """The node at a location, and the steps that exist: pydantic adds names of
        union members.
        """
        node, steps = self._root, []
        for step in location:
            items: Any = node.value
            if isinstance(items, dict | list):
                with suppress(LookupError, TypeError):
                    node = items[cast(Any, step)]
                    steps.append(step)
        return node, steps

    def _respell(self, data: Any, fault: Mapping[str, Any]) -> bool:
        """Put back the spelling of a number or a boolean where text was wanted."""
        node, steps = self.find(fault["loc"])
        if fault["type"] != "string_type" or not steps:
            return False
        try:
            for step in steps[:-1]:
                data = data[step]
            if not isinstance(data[steps[-1]], int | float):
                return False
        except (LookupError, TypeError):  # a validator has reshaped the data
            return False
        data[steps[-1]] = node.written
        return True

    def _explain(self, model: type[BaseModel], faults: Sequence[Mapping[str, Any]]) -> UsageError:
        # A misspelt key also makes a field go missing, and is the cause.
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        location, kind = fault["loc"], fault["type"]
        steps = self.find(location)[1]
        if kind == "extra_forbidden":
            key, known = str(location[-1]), _fields_at(model, steps[:-1])
            hint = suggestion(key, known) or (f" Use: {', '.join(known)}." if known else "")
            return self.error(location, f"there is no field '{excerpt(key, 40)}'.{hint}")
        if kind == "missing":
            return self.error(location, f"{_name([*steps, location[-1]])} is missing. Add it.")
        if kind in ("value_error", "assertion_error"):
            words = fault["msg"].partition(", ")[2].rstrip(".")
            return self.error(location, f"{_name(steps)}: {words}." if steps else f"{words}.")
        words = _EXPECTED.get(kind) or "should" + fault["msg"].partition(" should")[2]
        if words == "should":
            words = f"is not valid ({fault['msg']})"
        return self.error(location, f"{_name(steps)} {words}.")


def read_document(path: Path, what: str) -> Document:
    """Read a file as JSON if its name ends in .json, else as YAML. An empty one is `{}`."""
    parse = json_nodes if path.suffix.lower() == ".json" else yaml_nodes
    roots = parse(read_text(path, what), path)
    if len(roots) > 1:
        raise error_at(path, roots[1].line, f"a second document starts here. A {what} holds one.")
    return Document(path, roots[0] if roots else Node(1, {}))


def _name(steps: Location) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return f"'{excerpt(path.removeprefix('.'), 80)}'" if steps else "the file"


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation


def _fields_at(model: type[BaseModel], steps: Location) -> list[str]:
    """The names that a file may use at a place."""

    def fields(models: list[type[BaseModel]]) -> dict[str, Any]:
        return {
            info.alias or name: info.annotation
            for each in models
            for name, info in each.model_fields.items()
        }

    known = fields([model])
    for step in steps:
        if isinstance(step, str) and step in known:
            known = fields(list(_models_in(known[step])))
    return list(known)
