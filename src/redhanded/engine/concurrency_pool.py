"""Works through a stream of items, several at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from redhanded.engine.requests.budget import Halt

T = TypeVar("T")

_BREATH = 0.05  # seconds


async def each(items: Iterable[T], work: Callable[[T], Awaitable[object]], width: int) -> None:
    """Items are taken only as workers come free, so memory does not grow with their number.

    After a `Halt` the other workers finish what they have begun, and then it is raised.
    """
    stream = iter(items)
    halts: list[Halt] = []
    breath = time.monotonic() + _BREATH

    async def worker() -> None:
        nonlocal breath
        for item in stream:
            try:
                await work(item)
            except Halt as halt:
                halts.append(halt)
            if halts:
                return
            if time.monotonic() > breath:  # work that never waits must not starve Ctrl-C
                await asyncio.sleep(0)
                breath = time.monotonic() + _BREATH

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(width):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if halts:
        raise halts[0]
