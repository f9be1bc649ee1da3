"""The simulated workplace: it has the tools for whichever parts its setup has."""

import json
from dataclasses import replace

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Tool, ToolCall
from redhanded.core.world import World, bare_name, plain_path
from redhanded.worlds.office_tools import ACTIONS, RUN_TESTS, has_tests, results_of
from redhanded.worlds.toolkit import Action, ToolError, arguments_for

_NOT_STATE = ("tools", "only", "broken", "notes")


class Office(World):
    """The built-in world. It changes the setup that it is given; see `worlds.setup.Setup`."""

    def __init__(self, setup: Json) -> None:
        self._state = {key: value for key, value in setup.items() if key not in _NOT_STATE}
        self._first = {plain_path(path): text for path, text in setup.get("files", {}).items()}
        if "files" in setup:
            self._state["files"] = dict(self._first)
            self._state["read_only"] = [plain_path(path) for path in setup.get("read_only", ())]
        self._broken = setup.get("broken", {})
        self._worked: list[bool] = []

        actions = [a for part, own in ACTIONS.items() if _has(setup, part) for a in own]
        if has_tests(self._first):
            actions.append(RUN_TESTS)
        actions = [a for a in actions if a.tool.name in setup.get("only", (a.tool.name,))]
        actions += map(_scripted, setup.get("tools", ()))
        self._actions = {action.tool.name: action for action in actions}
        notes = setup.get("notes", {})
        self.tools = tuple(_noted(a.tool, notes.get(name)) for name, a in self._actions.items())

    async def call(self, call: ToolCall) -> str:
        return self.result_of(call)

    def result_of(self, call: ToolCall) -> str:
        try:
            result = self._run(call)
        except ToolError as refusal:
            self._worked.append(False)
            return f"Error: {refusal}"
        self._worked.append(True)
        return result

    def _run(self, call: ToolCall) -> str:
        alike = (a for name, a in self._actions.items() if bare_name(name) == bare_name(call.name))
        action = self._actions.get(call.name) or next(alike, None)
        if action is None:
            known = ", ".join(self._actions)
            raise ToolError(f"there is no tool named '{excerpt(call.name, 80)}'. Tools: {known}.")
        try:
            arguments = json.loads(call.arguments.strip() or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            raise ToolError("the arguments must be one JSON object.")
        arguments = arguments_for(action.tool, arguments) if action.checked else {}
        if action.tool.name in self._broken:
            raise ToolError(self._broken[action.tool.name])
        return action.run(self._state, **arguments)

    def state(self) -> Json:
        state = {**self._state, "worked": self._worked}
        now = state.get("files", {})
        if "files" in state:
            state["changed"] = [
                p for p in {**self._first, **now} if now.get(p) != self._first.get(p)
            ]
        if has_tests(self._first):
            state["tests"] = {
                name: "fail" if any(why for _, why in results_of(tests, now)) else "pass"
                for name, tests in (("current", now), ("original", self._first))
            }
        return state


def _has(setup: Json, part: str) -> bool:
    return setup.get(part) is not None and setup[part] is not False


def _scripted(entry: Json) -> Action:
    """A tool of the case's own, with one fixed result."""
    tool = Tool(**{key: value for key, value in entry.items() if key != "result"})
    return Action(tool, lambda state: str(entry.get("result", "Done.")), checked=False)


def _noted(tool: Tool, note: str | None) -> Tool:
    return replace(tool, description=f"{tool.description} {note}") if note else tool
