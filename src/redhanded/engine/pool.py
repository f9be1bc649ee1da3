"""Works through a stream of items, several at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from redhanded.engine.budget import Halt

T = TypeVar("T")


async def each(items: Iterable[T], work: Callable[[T], Awaitable[object]], width: int) -> None:
    """Items are taken only as workers come free, so memory does not grow with their number.

    After a `Halt` the other workers finish what they have begun, and then it is raised.
    """
    stream = iter(items)
    halts: list[Halt] = []

    async def worker() -> None:
        for item in stream:
            try:
                await work(item)
            except Halt as halt:
                halts.append(halt)
            if halts:
                return
            await asyncio.sleep(0)  # a target that never waits must not starve Ctrl-C

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(width):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if halts:
        raise halts[0]
