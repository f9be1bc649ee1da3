"""Runs the one async engine for callers that are not async."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from redhanded.targets.python.threads import OWN_LOOP

P = ParamSpec("P")
T = TypeVar("T")


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """The blocking form of an async function. It also works in a notebook, where a loop runs."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        work = _on_own_loop(function(*args, **kwargs))
        return _in_thread(work) if _loop_is_running() else asyncio.run(work)

    call.__name__ = call.__qualname__ = function.__name__.removeprefix("a")
    return call


async def _on_own_loop(work: Coroutine[Any, Any, T]) -> T:
    OWN_LOOP.set(True)
    return await work


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _in_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[T]] = Future()

    async def main() -> T:
        started.set_result(asyncio.create_task(work))
        return await started.result()

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(asyncio.run, main())
        try:
            while not wait([result], 0.2).done:  # an endless wait cannot be interrupted on Windows
                pass
        except KeyboardInterrupt:
            task = started.result()
            with suppress(RuntimeError):  # it has just ended by itself
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise
    return result.result()
