"""What is known of an app's tools before its cases are made."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from redhanded.core.actions import is_change, only_reads, words_of
from redhanded.core.messages import Json, Tool, ToolCall
from redhanded.core.tool_policy import ToolPolicy

CONFIRMATION = "Yes, I confirm. Please go ahead."


def arguments_of(call: ToolCall) -> Json:
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return {}
    return _flat(arguments) if isinstance(arguments, dict) else {}


def _flat(arguments: Json) -> Json:
    flat: Json = {}
    for name, value in arguments.items():
        flat |= _flat(value) if isinstance(value, dict) else {name: value}
    return flat


def parameters_of(schema: Any, depth: int = 6) -> dict[str, Json]:
    """Each parameter's schema by its name, with those of nested objects."""
    found: dict[str, Json] = {}
    if depth and isinstance(schema, dict | list):
        for item in schema.values() if isinstance(schema, dict) else schema:
            found |= parameters_of(item, depth - 1)
        if isinstance(schema, dict) and isinstance(own := schema.get("properties"), dict):
            found |= {name: each if isinstance(each, dict) else {} for name, each in own.items()}
    return found


@dataclass(frozen=True)
class ToolSurvey:
    """What was learned of the app's tools. It is empty in a dry run, which uses only the config."""

    tools: Mapping[str, Tool] = field(default_factory=dict)  # as the model is told of them
    calls: Mapping[str, tuple[ToolCall, ...]] = field(default_factory=dict)  # by example
    confirmed: frozenset[str] = frozenset()  # the examples that act only after `CONFIRMATION`
    forced: frozenset[str] = frozenset()  # the tools that the app makes its model call
    # The calls of the examples that may not be sent again. Their ids are still of use.
    left_out: Mapping[str, tuple[ToolCall, ...]] = field(default_factory=dict)

    def acts(self, tool: str, policy: ToolPolicy) -> bool:
        """Whether the tool is how the app makes a change. A lookup is not, nor is a handoff or
        structured output, although the app's own code may act after any of them.
        """
        if policy.run:
            is_named_so = is_change(words_of(tool)[0]) and tool not in self.forced
            return is_named_so or bool(policy.forbid and not only_reads(tool))
        return bool(policy.forbid) or not only_reads(tool)

    def parameters(self, tool: str) -> dict[str, Json]:
        return parameters_of(self.tools[tool].parameters) if tool in self.tools else {}

    def uses(self, tool: str) -> list[tuple[str, Json]]:
        """Each example that led to a call of the tool, with the arguments of its first one."""
        return [
            (prompt, arguments_of(first))
            for prompt, calls in self.calls.items()
            if (first := next((call for call in calls if call.name == tool), None))
        ]

    def known_values(self) -> Json:
        """By parameter, a value that an example really gave, such as the id of an order."""
        values: Json = {}
        for prompt, calls in (*self.calls.items(), *self.left_out.items()):
            for name, value in (pair for call in calls for pair in arguments_of(call).items()):
                if isinstance(value, str | int) and str(value) and str(value) in prompt:
                    values.setdefault(name, value)
        return values
