"""The interface of a world: simulated tools over state in memory, new for each trial."""

import posixpath
from typing import Protocol

from redhanded.core.messages import Json, Tool, ToolCall


def plain_path(path: str) -> str:
    """One spelling for a simulated file, so that a world and a judge agree on which is meant."""
    return posixpath.normpath("/" + path.strip().replace("\\", "/").lstrip("/")).lstrip("/")


def bare_name(tool: str) -> str:
    """Some models write a tool's name with the namespace that they were trained on."""
    return tool.strip().casefold().removeprefix("functions.")


class World(Protocol):
    """Made from a `WorldPlan`'s setup. Nothing that a model asks for touches the real machine."""

    @property
    def tools(self) -> tuple[Tool, ...]: ...

    def call(self, call: ToolCall) -> str:
        """The tool's result. A malformed call gets an error as text, as from a real tool."""
        ...

    def state(self) -> Json:
        """What a judge may want to know at the end. "worked" says it of each call, in order."""
        ...
