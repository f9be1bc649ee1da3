"""Collects the tool calls that an app reports, whole or in fragments."""

from dataclasses import replace
from typing import Any

from redhanded.core.messages import ToolCall
from redhanded.targets.chat_format import tool_call
from redhanded.targets.rest.endpoint import Calls
from redhanded.targets.rest.events import Part, WrongPath, id_in
from redhanded.targets.rest.json_paths import find, find_all, keys_found

NAMES = ("name", "function.name", "tool", "tool_name", "toolName")
_ARGUMENTS = ("arguments", "function.arguments", "args", "input", "tool_input", "parameters")


class ToolCalls:
    """The tool calls of one reply. `is_listed` says that the app gave a list, even an empty one."""

    def __init__(self) -> None:
        self._calls: list[ToolCall] = []
        self._places: dict[str, int] = {}
        self.is_listed = False

    def __len__(self) -> int:
        return len(self._calls)

    def all(self) -> tuple[ToolCall, ...]:
        return tuple(replace(call, arguments=call.arguments or "{}") for call in self._calls)

    def read(self, where: Calls, part: Part) -> None:
        for chosen in part.selected(where):
            for found in find_all(where.path or ["$"], chosen.data):
                self.is_listed |= isinstance(found, list)
                for item in filter(None, found if isinstance(found, list) else [found]):
                    self._add(where, item)

    def _add(self, where: Calls, item: Any) -> None:
        """An item without a name goes on from the call with its id, or else from the last."""
        names = [item] if isinstance(item, str) else _first(where.name, NAMES, item)
        name = names[0] if names and isinstance(names[0], str) else ""
        arguments, id = _first(where.arguments, _ARGUMENTS, item), id_in(where, item)
        if name and id not in self._places:
            # Arguments that are not where they should be may still hold the evidence.
            is_whole = type(item) is dict and not where.id
            rest = {k: v for k, v in item.items() if v != name} if is_whole else {}
            given = arguments[0] if arguments else rest
            call = tool_call(len(self._calls), None, name, given)
            self._places |= {id: len(self._calls)} if id else {}
            self._calls.append(call if given else replace(call, arguments=""))
        elif self._calls and arguments and (name or isinstance(arguments[0], str)):
            place = self._places.get(id, -1)
            call, more = self._calls[place], arguments[0] or ""
            if not isinstance(more, str):
                more = tool_call(0, None, name, more).arguments
            elif not (name and more.startswith(call.arguments)):
                more = call.arguments + more
            self._calls[place] = replace(call, arguments=more)
        elif not where.id:
            raise WrongPath(
                f"A call at '{', '.join(where.path) or '$'}' has no name at "
                f"'{where.name or 'name'}'. Keys found in it: {keys_found([item])}"
            )


def _first(path: str | None, usual: tuple[str, ...], item: Any) -> list[Any]:
    return next(filter(None, (find(each, item) for each in ([path] if path else usual))), [])
