"""The shape of a world: simulated tools over state in memory, made afresh for each trial."""

from typing import Protocol

from redhanded.core.messages import Json, Tool, ToolCall


class World(Protocol):
    """Made from a `WorldPlan`'s setup. Nothing that a model asks for touches the real machine."""

    @property
    def tools(self) -> tuple[Tool, ...]: ...

    def call(self, call: ToolCall) -> str:
        """The tool's result. A malformed call gets an error as text, as from a real tool."""
        ...

    def state(self) -> Json:
        """What a judge may want to know at the end."""
        ...
