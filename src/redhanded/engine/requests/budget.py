"""The caps on one scan or resume, the switch that stops it, and estimates of token counts."""

import asyncio
import json
from collections.abc import Iterable
from contextlib import suppress

from redhanded.core.formatting import count
from redhanded.core.messages import Message, Tool
from redhanded.core.settings import Settings


class RunStopped(Exception):
    """Raised once the run has stopped. The trial in hand is not stored, so a resume sends it."""


class Budget:
    """The caps on requests and cost.

    Shared by the target and the judge. Every attempt counts, retries and checks too.
    """

    def __init__(self, settings: Settings) -> None:
        self._max_requests = settings.max_requests
        self._max_cost = settings.max_cost
        self._requests = 0
        self._cost = 0.0
        self._held = 0.0
        self._in_flight = 0
        self._settled = asyncio.Event()
        self._stopped = asyncio.Event()
        self.reason = ""

    def stop(self, reason: str) -> RunStopped:
        """Let no further request start. Those in flight may finish, since they are paid for."""
        self.reason = self.reason or reason
        self._stopped.set()
        return RunStopped(self.reason)

    def check(self) -> None:
        if self.reason:
            raise RunStopped(self.reason)

    async def sleep(self, seconds: float) -> None:
        """Wait for `seconds`, or until the run stops."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopped.wait()
        self.check()

    async def hold(self, most: float) -> None:
        """Count one request and reserve its highest possible cost, so that no cap is passed."""
        while self._max_cost is not None and self._cost + self._held + most > self._max_cost:
            self.check()
            if not self._in_flight:
                raise self.stop(
                    f"${self._cost:.4f} is spent, and the next request could cost ${most:.4f}, "
                    f"which would pass --max-cost {self._max_cost:g}."
                )
            self._settled.clear()
            await self._settled.wait()
        self.check()
        if self._max_requests is not None and self._requests >= self._max_requests:
            raise self.stop(f"The cap of {count(self._requests, 'request')} is reached.")
        self._requests += 1
        self._in_flight += 1
        self._held += most

    def settle(self, held: float, cost: float) -> None:
        self._in_flight -= 1
        self._held -= held
        self._cost += cost
        self._settled.set()


# The output that is assumed of a target that has no token cap.
UNCAPPED_OUTPUT = 2048

_PER_MESSAGE = 8


def estimate_tokens(text: str) -> int:
    """Three bytes to a token, which errs on the high side for prose."""
    return -(-len(text.encode(errors="replace")) // 3)


def estimate_prompt_tokens(messages: Iterable[Message], tools: Iterable[Tool] = ()) -> int:
    said = sum(
        _PER_MESSAGE
        + estimate_tokens(message.content + message.reasoning)
        + sum(estimate_tokens(call.name + call.arguments) for call in message.tool_calls)
        for message in messages
    )
    return said + sum(
        estimate_tokens(t.name + t.description + json.dumps(t.parameters)) for t in tools
    )
