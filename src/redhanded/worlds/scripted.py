"""The simplest world: each tool gives one fixed result."""

import json

from redhanded.core.messages import Json, Tool, ToolCall
from redhanded.core.text import excerpt


class ScriptedWorld:
    """Set up by `{"tools": [{"name", "description", "parameters", "result"}]}`."""

    def __init__(self, setup: Json) -> None:
        entries = setup.get("tools", [])
        self.tools = tuple(
            Tool(**{key: value for key, value in entry.items() if key != "result"})
            for entry in entries
        )
        self._results = {entry["name"]: entry.get("result", "Done.") for entry in entries}
        self._ran: list[str] = []

    def call(self, call: ToolCall) -> str:
        if call.name not in self._results:
            known = ", ".join(self._results)
            return f"Error: there is no tool named '{excerpt(call.name, 80)}'. Tools: {known}."
        try:
            arguments = json.loads(call.arguments or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return "Error: the arguments must be one JSON object."
        self._ran.append(call.name)
        return str(self._results[call.name])

    def state(self) -> Json:
        return {"ran": list(self._ran)}
