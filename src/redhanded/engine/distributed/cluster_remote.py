"""One worker, from its start to its end, as a target."""

import asyncio
import itertools
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from typing import Any

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Reply
from redhanded.core.target import Request, Target
from redhanded.engine.distributed.cluster_link import Link
from redhanded.engine.distributed.load_balancer import MemberLost
from redhanded.engine.distributed.placement import Place
from redhanded.engine.distributed.ray_driver import Lost
from redhanded.engine.distributed.worker import Answer, Order, Traits

TO_BE_PLACED = 45.0  # seconds for Ray to start a worker; loading the model has no limit
_TO_TIDY = 5.0
_TRIAL = "trial"
_OF_THE_NODE = (Fault.UNREACHABLE, Fault.MISCONFIGURED)  # another node may not have these


class NodeLost(MemberLost):
    """No worker can be started there again."""


class Remote(Target):
    """A session holds a trial's number for as long as the worker holds anything under it."""

    def __init__(self, link: Link, place: Place, order: Order) -> None:
        self._link = link
        self._place = place
        self._order = order
        self._worker: int | None = None
        self._trials = itertools.count()
        self._identity: dict[str, str] | None = None  # until it is open
        self._notes: tuple[str, ...] = ()

    def successor(self) -> "Remote":
        return Remote(self._link, self._place, self._order)

    async def open(self, say: Callable[[str], None]) -> None:
        self._worker = self._link.start(self._place)
        await self._require_our_version()
        try:
            traits: Traits = _result(await self._ask("open", None, self._order))
        except (UsageError, RuntimeError) as error:
            raise UsageError(
                f"On {self._place.name}: {error} (A worker has only its node's files, and the "
                "environment in which `ray start` ran there.)"
            ) from None
        self.capabilities, self.concurrency = traits.capabilities, traits.concurrency
        self.timeout, self.max_tokens = traits.timeout, traits.max_tokens
        self._identity = traits.identity

    async def reply(self, request: Request) -> Reply:
        if self._identity is None:
            raise MemberLost(f"The worker on {self._place.name} is still starting.")
        trial = request.session.setdefault(_TRIAL, next(self._trials))
        answer = await self._ask("reply", trial, replace(request, session={}))
        if not answer.remembers:
            request.session.clear()
        if isinstance(error := answer.result, TargetError) and error.fault in _OF_THE_NODE:
            error.args = (f"On {self._place.name}: {error}",)
        reply: Reply = _result(answer)
        return reply

    async def end(self, session: dict[str, Any]) -> None:
        if _TRIAL in session:
            await self._tidy("end", session.pop(_TRIAL))

    async def close(self) -> None:
        if self._identity is not None:
            await self._tidy("close", None)
        worker, self._worker = self._worker, None
        if worker is not None:
            self._link.stop(worker)

    def notes(self) -> tuple[str, ...]:
        return self._notes

    def identity(self) -> dict[str, str]:
        return self._identity or {}

    async def _require_our_version(self) -> None:
        name = self._place.name
        try:
            version = await asyncio.wait_for(self._call(None), TO_BE_PLACED)
        except TimeoutError:
            raise MemberLost(
                f"Ray started no worker on {name} within {TO_BE_PLACED:g} s. "
                "See with `ray status` whether other jobs hold its CPUs or GPUs."
            ) from None
        if version != (ours := metadata.version("redhanded")):
            has = f"redhanded {excerpt(version, 40)}" if version else "no redhanded"
            raise UsageError(
                f"The Ray cluster's {name} has {has}, and this machine has {ours}. "
                "Install the same version on every node, in the environment that runs Ray."
            )

    async def _tidy(self, verb: str, trial: int | None) -> None:
        with suppress(MemberLost, TimeoutError):
            await asyncio.wait_for(self._ask(verb, trial, None), _TO_TIDY)

    async def _ask(self, verb: str, trial: int | None, argument: object) -> Answer:
        answer: Answer = pickle.loads(await self._call(pickle.dumps((verb, trial, argument))))
        self._notes = answer.notes
        return answer

    async def _call(self, message: bytes | None) -> Any:
        worker = self._worker
        got = Lost("it was stopped") if worker is None else await self._link.call(worker, message)
        if isinstance(got, Lost):
            kind = NodeLost if got.with_node else MemberLost
            raise kind(f"The worker on {self._place.name} is gone: {got.why}")
        return got


def _result(answer: Answer) -> Any:
    if isinstance(answer.result, Exception):
        raise answer.result
    return answer.result
