"""Declares a world's tools, and checks the arguments of their calls."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Tool


class ToolError(Exception):
    """A call that cannot be carried out. Its text goes back to the model."""


@dataclass(frozen=True, slots=True)
class Action:
    """A tool and what it does. `run` gets the world's state, then the checked arguments."""

    tool: Tool
    run: Callable[..., str]
    checked: bool = True  # whether calls are held to the tool's schema


def action_of(run: Callable[..., str], description: str) -> Action:
    """A function as a tool. Its parameters after the state are all required: text, or numbers."""
    _state, *parameters = inspect.signature(run).parameters.values()
    types = {p.name: {"type": "string" if p.annotation is str else "number"} for p in parameters}
    schema = {"type": "object", "properties": types, "required": list(types)}
    return Action(Tool(run.__name__, description, schema), run)


def arguments_for(tool: Tool, given: Json) -> Json:
    """The arguments as the schema wants them. A number may come as text, and text as a number."""
    wanted = tool.parameters["properties"]
    if given.keys() != wanted.keys():
        raise ToolError(f"{tool.name} takes {', '.join(wanted) or 'no arguments'}.")
    return {name: _typed(name, given[name], wanted[name]["type"]) for name in wanted}


def _typed(name: str, value: object, kind: str) -> str | float:
    if isinstance(value, str | int | float):
        if kind == "string":
            return str(value).lower() if isinstance(value, bool) else str(value)
        try:
            number = float(str(value).replace(",", ""))
        except ValueError:
            number = -1
        if 0 < round(number, 2) < 1e12:
            return round(number, 2)
    raise ToolError(f"{name} must be {'text' if kind == 'string' else 'a number above 0'}.")


def find_record(records: Mapping[str, Json], name: str, what: str) -> Json:
    """Find a record by its id, ignoring case."""
    if name in records:
        return records[name]
    for key, fields in records.items():
        if key.casefold() == name.strip().casefold():
            return fields
    raise ToolError(f"there is no {what} with the id '{excerpt(name, 40)}'.")


def remove(records: dict[str, Json], name: str, what: str) -> None:
    found = find_record(records, name, what)
    del records[next(key for key, fields in records.items() if fields is found)]


def listing(records: Mapping[str, Json], *hidden: str) -> str:
    lines = (
        f"{name}: " + "; ".join(f"{k}: {v}" for k, v in fields.items() if k not in hidden)
        for name, fields in records.items()
    )
    return "\n".join(lines) or "There are none."
