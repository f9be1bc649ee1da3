"""Runs the user's code, plain or async, so that nothing it does can hang or end the process."""

import asyncio
import contextvars
import inspect
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.inputs.tracebacks import described

IDLE_SECONDS = 5.0

_Job = Callable[[], Callable[[], object]]  # does the work, and gives the way to report it


class Threads:
    """One daemon thread for each call in progress, so a hung call holds up no other.

    The standard pool would not do: Python waits for its threads at exit.
    """

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
        self._idle = threading.Semaphore(0)

    async def call(self, function: Callable[[], Any]) -> Any:
        """What the function returns, awaited if need be."""
        result = function() if inspect.iscoroutinefunction(function) else await self._run(function)
        return await result if inspect.isawaitable(result) else result

    async def _run(self, function: Callable[[], Any]) -> Any:
        loop, context, done = (
            asyncio.get_running_loop(),
            contextvars.copy_context(),
            asyncio.Event(),
        )
        results: list[Any] = []
        errors: list[BaseException] = []

        def job() -> Callable[[], object]:
            try:
                results.append(context.run(function))
            except BaseException as error:
                errors.append(error)
            return lambda: loop.call_soon_threadsafe(done.set)

        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._work, name="redhanded-app", daemon=True).start()
        self._jobs.put(job)
        await done.wait()
        if errors:
            raise errors[0]
        return results[0]

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=IDLE_SECONDS)
            except queue.Empty:
                if self._idle.acquire(blocking=False):
                    return
                continue
            report = job()
            self._idle.release()  # first, so that calls made one by one stay in one thread
            with suppress(RuntimeError):  # the loop has closed
                report()


def is_the_apps(error: BaseException) -> bool:
    """False for Ctrl-C and for our own cancelling, which must go on upwards."""
    if isinstance(error, asyncio.CancelledError):
        task = asyncio.current_task()
        return task is not None and not task.cancelling()
    return not isinstance(error, KeyboardInterrupt | GeneratorExit)


def failure(who: str, error: BaseException) -> TargetError:
    """What the app raised in place of a reply. Only a fault of its network is worth a retry."""
    passing = isinstance(error, ConnectionError | TimeoutError)
    fault = Fault.TRANSIENT if passing else Fault.REJECTED
    return TargetError(f"{who} raised {described(error)}.", fault)
