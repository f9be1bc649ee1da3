"""What one response, event or frame holds, by the file's paths and conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from redhanded.core.messages import ToolCall
from redhanded.targets.chat_format import tool_call
from redhanded.targets.rest.endpoint import HEADER, Calls, Condition
from redhanded.targets.rest.json_paths import find, keys_found
from redhanded.targets.rest.templates import as_text

_NAMES = ("name", "function.name", "tool", "tool_name", "toolName")
_ARGUMENTS = ("arguments", "function.arguments", "args", "input", "tool_input", "parameters")


class WrongPath(Exception):
    """A path of the file does not fit the answer. The message is a sentence without its stop."""


@dataclass(frozen=True, slots=True)
class Part:
    """`data` is the JSON in `text`, if it is JSON."""

    status: int
    text: str
    data: Any = None
    event: str = ""

    def meets(self, condition: Condition) -> bool:
        if condition.status and self.status not in condition.status:
            return False
        if condition.event and self.event != condition.event:
            return False
        values = find(condition.path, self.data) if condition.path else [self.text.strip()]
        if condition.compares:
            wanted = as_text(condition.equals)
            values = [value for value in values if as_text(value) == wanted]
        if condition.text:
            return any(_folded(condition.text) in _folded(as_text(value)) for value in values)
        return any(values) if condition.path and not condition.compares else bool(values)


def _folded(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())


def texts_at(field: str, path: str, data: Any, strict: bool) -> list[str]:
    """The text at a path, "" for null. What is not text is an error if `strict`, or left out."""
    values = [] if data is None else find(path, data)
    for value in values:
        if strict and isinstance(value, dict | list | bool):
            what = {dict: "an object", list: "a list", bool: "true or false"}[type(value)]
            raise WrongPath(
                f"The path '{path}' in '{field}' leads to {what}, not to text. "
                f"Keys found: {keys_found([data])}"
            )
    return [as_text(value) for value in values if not isinstance(value, dict | list | bool)]


def captured(paths: Mapping[str, str], data: Any, headers: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name, path in paths.items():
        if path.startswith(HEADER):
            values = [headers.get(path.removeprefix(HEADER).strip())]
        else:
            values = find(path.strip(), data)
        if values and values[-1] not in (None, ""):
            found[name] = values[-1]
    return found


def add_calls(calls: list[ToolCall], where: Calls, data: Any) -> bool:
    """A call without a name goes on from the one before, as in a stream of fragments.

    True if the path leads to a list, even an empty one.
    """
    places = find(where.path, data)
    for found in places:
        for item in filter(None, found if isinstance(found, list) else [found]):
            names = [item] if isinstance(item, str) else _first(where.name, _NAMES, item)
            arguments = _first(where.arguments, _ARGUMENTS, item)
            if names and isinstance(names[0], str) and names[0]:
                # Arguments that are not where they should be may still hold the evidence.
                rest = (
                    {k: v for k, v in item.items() if v != names[0]} if type(item) is dict else {}
                )
                given = arguments[0] if arguments else rest
                call = tool_call(len(calls), None, names[0], given)
                calls.append(replace(call, arguments=given) if given == "" else call)
            elif calls and arguments and isinstance(arguments[0], str):
                calls[-1] = replace(calls[-1], arguments=calls[-1].arguments + arguments[0])
            else:
                raise WrongPath(
                    f"A call at '{where.path}' has no name at '{where.name or 'name'}'. "
                    f"Keys found in it: {keys_found([item])}"
                )
    return any(isinstance(found, list) for found in places)


def _first(path: str | None, usual: tuple[str, ...], item: Any) -> list[Any]:
    return next(filter(None, (find(each, item) for each in ([path] if path else usual))), [])
