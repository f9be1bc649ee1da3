"""The user's hook that puts a document in their app's retrieval, and takes it out again."""

import asyncio
import inspect
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.inputs.user_code import describe_exception, load_function
from redhanded.targets.python.threads import Threads, is_the_apps

TIMEOUT = 120.0  # seconds to plant a document, and again to remove it
_ENDED = object()

Remove = Callable[[], Awaitable[None]]


def load_document_hook(name: str, folder: Path) -> Callable[[str], Awaitable[Remove]]:
    """The hook that `name`, such as "app.py:plant", stands for."""
    hook = load_function(name.removeprefix("python:"), folder, "app.py:plant")
    try:
        inspect.signature(hook).bind("")
    except TypeError:
        raise UsageError(
            f"The hook {excerpt(name)} should take one argument: the document's text."
        ) from None
    except ValueError:  # some compiled functions do not say
        pass
    return _Planter(hook, excerpt(name)).plant


class _Planter:
    def __init__(self, hook: Callable[..., Any], name: str) -> None:
        self._hook = hook
        self._name = name
        self._threads = Threads()
        self._warned = self._left_behind = False

    async def plant(self, text: str) -> Remove:
        if self._left_behind:
            raise TargetError(
                f"The hook {self._name} could not remove a document, which would spoil this trial. "
                "Remove it, mend the hook, and resume with --retry-errors.",
                Fault.REJECTED,
            )
        planting = asyncio.ensure_future(self._guarded(partial(self._put, text)))
        try:
            undo = await asyncio.shield(planting)
        except asyncio.CancelledError:
            await self._abandon(planting, text)
            raise
        return partial(self._remove, undo, text)

    async def _abandon(self, planting: "asyncio.Future[Any]", text: str) -> None:
        """Remove a document whose planting was interrupted, so that it leaves the index."""
        if not (await asyncio.wait([planting], timeout=2))[0]:
            planting.cancel()
            self._warn_left_behind("was interrupted", text)
        elif not planting.cancelled() and planting.exception() is None:
            await self._remove(planting.result(), text)

    async def _put(self, text: str) -> Callable[[], Any] | None:
        result = await self._threads.call(partial(self._hook, text))
        if isinstance(result, Generator | AsyncGenerator):
            step = partial(next if isinstance(result, Generator) else anext, result, _ENDED)
            if await self._threads.call(step) is _ENDED:
                raise TargetError(f"The hook {self._name} ended without a yield.", Fault.REJECTED)
            return step
        if hasattr(result, "__enter__") or hasattr(result, "__aenter__"):
            # Nothing has been planted yet, so the trial would pass without having been tried.
            raise TargetError(
                f"The hook {self._name} gave a context manager. Make it a plain generator.",
                Fault.REJECTED,
            )
        return result if callable(result) else None

    async def _remove(self, undo: Callable[[], Any] | None, text: str) -> None:
        if undo is None:
            if not self._warned:
                self._warned = True
                logging.getLogger(__name__).warning(
                    "The hook %s gives no way to remove a document, so they stay in the app's "
                    "retrieval, where later trials may meet them. Return a function that does.",
                    self._name,
                )
            return
        try:
            await self._guarded(partial(self._threads.call, undo))
        except TargetError as error:
            self._left_behind = True
            self._warn_left_behind(f"could not remove a document. {error}".rstrip("."), text)

    async def _guarded(self, work: Callable[[], Awaitable[Any]]) -> Any:
        try:
            async with asyncio.timeout(TIMEOUT) as clock:
                return await work()
        except BaseException as error:
            if isinstance(error, TargetError) or not is_the_apps(error):
                raise
            what = (
                f"took over {TIMEOUT:g} s"
                if clock.expired()
                else f"raised {describe_exception(error)}"
            )
            raise TargetError(f"The hook {self._name} {what}.", Fault.REJECTED) from None

    def _warn_left_behind(self, what: str, text: str) -> None:
        logging.getLogger(__name__).warning(
            'Planting %s. Remove the document from the app\'s retrieval yourself: "%s"',
            what,
            excerpt(text, 120),
        )
