"""This process's end of the bridge to a cluster."""

import asyncio
import itertools
import os
from functools import partial
from importlib.util import find_spec
from typing import Any

from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.engine.distributed.placement import Node, Place
from redhanded.engine.distributed.ray_driver import Lost, serve
from redhanded.targets.child_process import Child

_TO_CONNECT = 5.0
_TO_JOIN = 30.0
_BROKEN = Lost("the connection to the cluster ended", with_node=True)


class Link:
    def __init__(self, address: str) -> None:
        """`address` is a host and a port, with which Ray only ever joins a cluster."""
        self.address = address
        host, _, port = address.rpartition(":")
        self._host, self._port = host.strip("[]"), int(port)
        self._child: Child | None = None
        self._listener: asyncio.Task[None] | None = None
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    async def join(self) -> list[Node]:
        if not find_spec("ray"):
            raise missing_extra("--ray", "ray")
        if not await self.has_head():
            raise UsageError(
                f"No Ray cluster answers at {self.address}. Check --ray against what "
                "`ray start --head` printed. To run on this machine alone, give --ray none."
            )
        child = self._child = Child(partial(serve, self.address), environment(self._host))
        try:
            nodes: list[Node] | None = await asyncio.wait_for(child.receive(), _TO_JOIN)
        except TimeoutError:
            why = f"it did not let us in within {_TO_JOIN:g} s"
        else:
            if nodes is not None:
                self._listener = asyncio.create_task(self._listen(child))
                return nodes
            why = excerpt(child.log().rpartition("\n")[2], 300) or "its driver ended"
        raise UsageError(
            f"Could not join the Ray cluster at {self.address}: {why}. Check that this is the "
            "port that `ray start --head` printed, and that this machine is one of its nodes."
        )

    async def has_head(self) -> bool:
        """Ray itself would go on trying a dead address for a minute or more."""
        try:
            async with asyncio.timeout(_TO_CONNECT):
                _, writer = await asyncio.open_connection(self._host, self._port)
        except (OSError, UnicodeError):
            return False
        writer.close()
        return True

    def start(self, place: Place) -> int:
        """Gives the new worker's number."""
        worker = next(self._numbers)
        self._send("start", worker, place)
        return worker

    def stop(self, worker: int) -> None:
        self._send("stop", worker)

    async def call(self, worker: int, message: bytes | None) -> Any:
        """The worker's answer, or `Lost`. Cancelling this cancels it there."""
        if self._listener is None or self._listener.done():
            return _BROKEN
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        self._send("call", number, worker, message)
        try:
            return await self._waiting[number]
        except asyncio.CancelledError:
            self._send("cancel", number)
            raise
        finally:
            del self._waiting[number]

    async def leave(self) -> None:
        child, self._child = self._child, None
        if self._listener:
            self._listener.cancel()
        if child:
            await child.stop()

    def _send(self, *message: object) -> None:
        if self._child:
            self._child.send(message)

    async def _listen(self, child: Child) -> None:
        try:
            while answered := await child.receive():
                self._settle(*answered)
        finally:
            for number in self._waiting:
                self._settle(number, _BROKEN)

    def _settle(self, number: int, answer: object) -> None:
        if (future := self._waiting.get(number)) and not future.done():
            future.set_result(answer)


def environment(host: str) -> dict[str, str]:
    """For Ray's driver. None of it goes to the workers."""
    ours = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Under `uv run`, Ray would upload the working folder, with its runs and any .env file.
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    }
    if host.lower() in ("localhost", "127.0.0.1", "::1"):
        # Or Ray would swap the host for the address from which it can reach a public DNS server.
        ours["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    return {**os.environ, **ours}
