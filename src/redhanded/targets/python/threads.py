"""Runs the user's code, plain or async, so that nothing it does can hang or end the process."""

import asyncio
import contextvars
import inspect
import queue
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeVar

from redhanded.core.errors import Fault, TargetError
from redhanded.inputs.user_code import describe_exception

T = TypeVar("T")

IDLE_SECONDS = 5.0
_STUCK_AFTER = 0.5  # seconds for which a loop has not heard that a call was given up

# False where the caller awaits us on a loop of their own, to which their objects may be bound.
OWN_LOOP = contextvars.ContextVar("own_loop", default=False)

_Job = Callable[[], Callable[[], object]]  # does the work, and gives the way to report it


class Threads(ThreadPoolExecutor):
    """One daemon thread for each call in progress, so a hung call holds up no other.

    The standard pool would not do: Python waits for its threads at exit.
    """

    def __init__(self) -> None:
        super().__init__()
        self._jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
        self._idle = threading.Semaphore(0)

    async def call(self, function: Callable[[], Any]) -> Any:
        """What the function returns, awaited if need be."""
        result = function() if inspect.iscoroutinefunction(function) else await self._run(function)
        if not inspect.isawaitable(result):
            return result
        return await (_AppLoop.run(result) if OWN_LOOP.get() else result)

    async def _run(self, function: Callable[[], Any]) -> Any:
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        future = self.submit(contextvars.copy_context().run, function)
        future.add_done_callback(lambda _: _wake(loop, done))
        await done.wait()  # a future of the loop's own could not carry every exception
        return future.result()

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def job() -> Callable[[], object]:
            try:
                return partial(future.set_result, function(*args, **kwargs))
            except BaseException as error:
                return partial(future.set_exception, error)

        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._work, name="redhanded-app", daemon=True).start()
        self._jobs.put(job)
        return future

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
            report()


def _wake(loop: asyncio.AbstractEventLoop, done: asyncio.Event) -> None:
    with suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(done.set)


class _AppLoop:
    """An event loop for the user's async code, so that code which blocks cannot stop our timeouts.

    All calls share one loop, as the app's clients need. A spare one is used only while that is
    stuck.
    """

    _all: ClassVar[list["_AppLoop"]] = []

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(Threads())
        self._silent_since: float | None = None
        threading.Thread(target=self._loop.run_forever, name="redhanded-app", daemon=True).start()
        self._all.append(self)

    @classmethod
    async def run(cls, work: Awaitable[Any]) -> Any:
        free = await anext((each for each in cls._all if not await each._is_stuck()), None) or cls()
        given_up = threading.Event()

        async def guarded() -> tuple[Any, BaseException | None]:
            if given_up.is_set() and inspect.iscoroutine(work):
                work.close()  # it waited behind a call that blocked, and must not act now
            try:
                return await work, None
            except BaseException as error:  # SystemExit would end the loop
                return None, error

        try:
            started = asyncio.run_coroutine_threadsafe(guarded(), free._loop)
            result, error = await asyncio.wrap_future(started)
        except asyncio.CancelledError:
            given_up.set()
            free._silent_since = free._silent_since or time.monotonic()
            free._loop.call_soon_threadsafe(setattr, free, "_silent_since", None)
            raise
        if error:
            raise error
        return result

    async def _is_stuck(self) -> bool:
        while since := self._silent_since:
            if time.monotonic() > since + _STUCK_AFTER:
                return True
            await asyncio.sleep(0.01)
        return False


def is_the_apps(error: BaseException) -> bool:
    """Whether an exception is the app's own failure, and not Ctrl-C or our cancelling the call."""
    if isinstance(error, asyncio.CancelledError):
        task = asyncio.current_task()
        return task is not None and not task.cancelling()
    return not isinstance(error, KeyboardInterrupt | GeneratorExit)


def failure(who: str, error: BaseException) -> TargetError:
    """The `TargetError` for an exception of the app. Only a network fault is marked for a retry."""
    passing = isinstance(error, ConnectionError | TimeoutError)
    fault = Fault.TRANSIENT if passing else Fault.REJECTED
    return TargetError(f"{who} raised {describe_exception(error)}.", fault, body=str(error))
