"""A target whose model, in a child process, answers many requests at once."""

import asyncio
import itertools
import os
import queue
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Reply
from redhanded.core.target import Capabilities, Request, Target
from redhanded.targets import options as defaults
from redhanded.targets.child_process import Child, Parent

# How long an idle model waits for one more request, so that trials that start together run so.
_LINGER = 0.02

Answer = Reply | TargetError


@dataclass(frozen=True, slots=True)
class Loaded:
    """What is known of a model only once it is loaded."""

    capabilities: Capabilities
    max_tokens: int  # the cap on a reply, unless the request has one
    batch_size: int


class Model(Protocol):
    """What lives in the child process."""

    loaded: Loaded

    def step(self, backlog: "Backlog") -> None:
        """Take the new requests, stop work on unwanted ones, and bring the rest nearer an end."""


Loader = Callable[[Callable[[str], None]], Model]


class BatchedTarget(Target):
    timeout = defaults.TIMEOUT
    max_tokens = defaults.MAX_TOKENS
    cap_is_ours = True

    def __init__(self, load: Loader, concurrency: int | None) -> None:
        """`load` is called in the child process, with `say`, so it has to be picklable."""
        self._main = partial(_serve, load)
        self._chosen_concurrency = concurrency
        self.concurrency = concurrency or self.concurrency
        self._child: Child | None = None
        self._listener: asyncio.Task[None] | None = None
        self._waiting: dict[int, asyncio.Future[Answer]] = {}
        self._numbers = itertools.count()

    @abstractmethod
    def environment(self) -> dict[str, str]:
        """Check that the model can be run, and give the variables that its library should see."""

    def explain(self, error: UsageError, log: str) -> UsageError:
        """A failure to load, with what the library's log adds to it."""
        return error

    async def open(self, say: Callable[[str], None]) -> None:
        self._child = child = Child(self._main, {**os.environ, **self.environment()})
        try:
            try:
                loaded: Loaded | None = await child.receive(say)
            except UsageError as error:
                raise self.explain(error, child.log()) from None
            if loaded is None:
                raise UsageError(_ended(child))
        except BaseException:
            await self.close()
            raise
        self.capabilities, self.max_tokens = loaded.capabilities, loaded.max_tokens
        self.concurrency = self._chosen_concurrency or loaded.batch_size
        self.timeout = defaults.timeout_for(loaded.max_tokens, self.concurrency)
        self._listener = asyncio.create_task(self._listen(child))

    async def reply(self, request: Request) -> Reply:
        assert self._child and self._listener, "the target is not open"
        child, number = self._child, next(self._numbers)
        if self._listener.done():
            raise TargetError(_ended(child), Fault.MISCONFIGURED)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        child.send((number, replace(request, session={})))
        try:
            answer = await self._waiting[number]
        except asyncio.CancelledError:
            child.send((number, None))
            raise
        finally:
            del self._waiting[number]
        if isinstance(answer, TargetError):
            raise answer
        return answer

    async def close(self) -> None:
        child, self._child = self._child, None
        if self._listener:
            self._listener.cancel()
        for future in self._waiting.values():
            future.cancel()
        if child:
            await child.stop()

    async def _listen(self, child: Child) -> None:
        while answered := await child.receive():
            self._settle(*answered)
        for number in self._waiting:
            self._settle(number, TargetError(_ended(child), Fault.MISCONFIGURED))

    def _settle(self, number: int, answer: Answer) -> None:
        if (future := self._waiting.get(number)) and not future.done():
            future.set_result(answer)


def _ended(child: Child) -> str:
    last = excerpt(child.log().rpartition("\n")[2], 300) or "nothing"
    return (
        "The model's process stopped. If memory is short, lower --concurrency or choose a "
        f"smaller model. It last printed: {last}"
    )


def _serve(load: Loader, parent: Parent) -> None:
    model = load(parent.say)
    parent.send(model.loaded)
    backlog = Backlog(parent.inbox, parent.send)
    while True:
        if not backlog:
            backlog.wait()
        backlog.refresh()
        model.step(backlog)


class Backlog:
    """The requests that somebody waits for, by number.

    The inbox brings (number, request), and (number, None) once that request is cancelled.
    """

    def __init__(
        self,
        inbox: queue.SimpleQueue[tuple[int, Request | None]],
        send: Callable[[tuple[int, Answer]], None],
    ) -> None:
        self._inbox, self._send = inbox, send
        self._wanted: set[int] = set()
        self._new: dict[int, Request] = {}

    def __len__(self) -> int:
        return len(self._wanted)

    def wants(self, number: int) -> bool:
        """False once the request is answered or cancelled."""
        return number in self._wanted

    def take_new(self) -> dict[int, Request]:
        """The requests that have come since the last call, oldest first."""
        new, self._new = self._new, {}
        return new

    def answer(self, number: int, answer: Answer) -> None:
        self._wanted.discard(number)
        self._send((number, answer))

    def wait(self) -> None:
        self._receive(None)
        while self._receive(_LINGER):
            pass

    def refresh(self) -> None:
        while self._receive(0):
            pass

    def _receive(self, wait: float | None) -> bool:
        try:
            number, request = self._inbox.get(timeout=wait)
        except queue.Empty:
            return False
        if request is None:
            self._wanted.discard(number)
            self._new.pop(number, None)
        else:
            self._wanted.add(number)
            self._new[number] = request
        return True
