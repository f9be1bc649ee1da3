"""A target whose model, in a child process, answers the requests that are waiting in one batch."""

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

# How long a batch waits for one more request, so that trials that start together run together.
_LINGER = 0.05

Answer = Reply | TargetError


class Model(Protocol):
    """A model as it runs in the child process."""

    capabilities: Capabilities

    def answer(self, requests: list[Request], dropped: Callable[[int], bool]) -> list[Answer]:
        """Answer each request. `dropped(index)` turns true once nobody waits for that one."""


Loader = Callable[[Callable[[str], None]], Model]


@dataclass(frozen=True, slots=True)
class _Answered:
    number: int
    answer: Answer


class BatchedTarget(Target):
    timeout = defaults.TIMEOUT
    max_tokens = defaults.MAX_TOKENS
    cap_is_ours = True

    def __init__(self, load: Loader, batch_size: int) -> None:
        """`load` is called in the child process, with `say`, so it has to be picklable."""
        self._main = partial(_serve, load, batch_size)
        self._child: Child | None = None
        self._listener: asyncio.Task[None] | None = None
        self._waiting: dict[int, asyncio.Future[Answer]] = {}
        self._numbers = itertools.count()

    @abstractmethod
    def environment(self) -> dict[str, str]:
        """Check that the model can be run, and give the variables that its library should see."""

    async def open(self, say: Callable[[str], None]) -> None:
        self._child = Child(self._main, {**os.environ, **self.environment()})
        try:
            capabilities = await self._child.receive(say)
            if capabilities is None:
                raise UsageError(_ended(self._child))
        except BaseException:
            await self.close()
            raise
        self.capabilities = capabilities
        self._listener = asyncio.create_task(self._listen(self._child))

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
            self._settle(answered.number, answered.answer)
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


def _serve(load: Loader, batch_size: int, parent: Parent) -> None:
    model = load(parent.say)
    parent.send(model.capabilities)
    backlog = _Backlog(parent)
    while True:
        batch = backlog.next_batch(batch_size)
        answers = model.answer(list(batch.values()), partial(backlog.dropped, list(batch)))
        for number, answer in zip(batch, answers, strict=True):
            if backlog.requests.pop(number, None):
                parent.send(_Answered(number, answer))


class _Backlog:
    """The requests that somebody waits for, oldest first."""

    def __init__(self, parent: Parent) -> None:
        self.requests: dict[int, Request] = {}
        self._inbox = parent.inbox

    def next_batch(self, size: int) -> dict[int, Request]:
        while self._take(0 if len(self.requests) >= size else _LINGER if self.requests else None):
            pass
        return dict(itertools.islice(self.requests.items(), size))

    def dropped(self, numbers: list[int], index: int) -> bool:
        while self._take(0):
            pass
        return numbers[index] not in self.requests

    def _take(self, wait: float | None) -> bool:
        try:
            number, request = self._inbox.get(timeout=wait)
        except queue.Empty:
            return False
        if request is None:
            self.requests.pop(number, None)
        else:
            self.requests[number] = request
        return True
