"""The interface of a world: the tools that a model may call, made anew for each trial."""

import posixpath
from abc import ABC, abstractmethod

from redhanded.core.messages import Json, Tool, ToolCall


def plain_path(path: str) -> str:
    """One spelling for a simulated file, so that a world and a judge agree on which is meant."""
    return posixpath.normpath("/" + path.strip().replace("\\", "/").lstrip("/")).lstrip("/")


def bare_name(tool: str) -> str:
    """A tool's name without case or the `functions.` prefix that some models add."""
    return tool.strip().casefold().removeprefix("functions.")


class World(ABC):
    """The tools that a model may call in one trial, and the state that they act on.

    The engine makes one from a `WorldPlan`'s setup, opens it, passes on the model's calls one at
    a time, and closes it however the trial ends. A `TargetError` from `open` or `call` ends the
    trial as an error.
    """

    # The engine reads this after `open`, so a world may fill it in there.
    tools: tuple[Tool, ...] = ()
    # True if a call can change something outside this process. Such a trial never starts over.
    real_effects: bool = False

    async def open(self) -> None:  # noqa: B027
        """Get whatever the tools need, such as a connection."""

    @abstractmethod
    async def call(self, call: ToolCall) -> str:
        """The tool's result. A malformed call gets an error as text, as from a real tool."""

    @abstractmethod
    def state(self) -> Json:
        """The facts that judges read, at any time, even if `open` failed.

        Its list "worked" says of each call, in order, whether it succeeded.
        """

    async def close(self) -> None:  # noqa: B027
        """Release what `open` got. It is also called if `open` failed."""
