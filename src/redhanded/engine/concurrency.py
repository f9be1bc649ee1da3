"""Runs many small jobs at once: a pool of tasks, batched writes, and threads for judges."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

from redhanded.engine.requests.budget import RunStopped

T = TypeVar("T")
R = TypeVar("R")

_THREADS = min(os.cpu_count() or 1, 4)


class WriteBatcher(Generic[T, R]):
    """Hands over, in one call, the items that come in one turn of the event loop.

    `handle` gives a result for each item.
    """

    def __init__(self, handle: Callable[[Sequence[T]], Sequence[R]]) -> None:
        self._handle = handle
        self._items: list[T] = []
        self._waiting: list[asyncio.Future[R]] = []

    def put(self, item: T) -> asyncio.Future[R]:
        """Add an item. It is handled even if the task that waits for that is cancelled."""
        loop = asyncio.get_running_loop()
        if not self._items:
            loop.call_soon(self._flush)
        self._items.append(item)
        self._waiting.append(loop.create_future())
        return self._waiting[-1]

    def _flush(self) -> None:
        items, waiting, self._items, self._waiting = self._items, self._waiting, [], []
        try:
            for future, result in zip(waiting, self._handle(items), strict=True):
                if not future.done():
                    future.set_result(result)
        except Exception as error:
            for future in waiting:
                if not future.done():
                    future.set_exception(error)


class JudgeThreadPool:
    """Runs functions in a few threads, while the event loop goes on."""

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(_THREADS)

    async def run(self, function: Callable[[], T]) -> T:
        async with self._free:
            return await asyncio.to_thread(_with_plain_errors, function)


def _with_plain_errors(function: Callable[[], T]) -> T:
    """Wrap an error that asyncio cannot pass on, such as `StopIteration` or a panic in Rust."""
    try:
        return function()
    except BaseException as error:
        if isinstance(error, Exception) and not isinstance(error, StopIteration):
            raise
        raise RuntimeError(f"a function raised {type(error).__name__}") from error


class SharedLock:
    """Lets many tasks in at once, or one through `alone`. The first to come enters first."""

    def __init__(self) -> None:
        self._entry = asyncio.Lock()
        self._inside = 0
        self._empty = asyncio.Event()
        self._empty.set()

    async def __aenter__(self) -> None:
        async with self._entry:
            self._inside += 1
            self._empty.clear()

    async def __aexit__(self, *_: object) -> None:
        self._inside -= 1
        if not self._inside:
            self._empty.set()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        async with self._entry:
            await self._empty.wait()
            yield


_YIELD_EVERY = 0.05  # seconds


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]], width: int) -> None:
    """Do `work` on each item, `width` at a time. Items are taken only as workers come free.

    After a `RunStopped` the other workers finish what they have begun, and then it is raised.
    """
    stream = iter(items)
    stops: list[RunStopped] = []
    next_yield = time.monotonic() + _YIELD_EVERY

    async def worker() -> None:
        nonlocal next_yield
        for item in stream:
            try:
                await work(item)
            except RunStopped as stop:
                stops.append(stop)
            if stops:
                return
            if time.monotonic() > next_yield:  # work that never waits must not starve Ctrl-C
                await asyncio.sleep(0)
                next_yield = time.monotonic() + _YIELD_EVERY

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(width):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if stops:
        raise stops[0]
