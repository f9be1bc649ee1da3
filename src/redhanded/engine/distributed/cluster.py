"""`--ray`: a target that runs on a Ray cluster's workers, which are restarted when they die."""

import asyncio
import itertools
import os
import pickle
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from redhanded.core.errors import Fault, RedhandedError, TargetError, UsageError, missing_extra
from redhanded.core.formatting import count, excerpt
from redhanded.core.messages import Reply
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.engine.distributed.load_balancer import LoadBalancer, Member, MemberLost
from redhanded.engine.distributed.placement import (
    MODEL_KINDS,
    Node,
    Placement,
    place_workers,
    spec_at,
)
from redhanded.engine.distributed.ray_driver import WorkerLost, serve
from redhanded.engine.distributed.worker import TargetInfo, WorkerAnswer, WorkerConfig, digest
from redhanded.targets.child_process import Child

_CONNECT_TIMEOUT = 5.0
_JOIN_TIMEOUT = 30.0
_BROKEN = WorkerLost("the connection to the cluster ended", with_node=True)


class DriverLink:
    def __init__(self, address: str) -> None:
        """`address` is a host and a port, with which Ray only ever joins a cluster."""
        self.address = address
        host, _, port = address.rpartition(":")
        self._host, self._port = host.strip("[]"), int(port)
        self._child: Child | None = None
        self._listener: asyncio.Task[None] | None = None
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    async def join(self) -> list[Node]:
        if not find_spec("ray"):
            raise missing_extra("--ray", "ray")
        if not await self.has_head():
            raise UsageError(
                f"No Ray cluster answers at {self.address}. Check --ray against what "
                "`ray start --head` printed. To run on this machine alone, give --ray none."
            )
        child = self._child = Child(partial(serve, self.address), driver_environment(self._host))
        try:
            nodes: list[Node] | None = await asyncio.wait_for(child.receive(), _JOIN_TIMEOUT)
        except TimeoutError:
            why = f"it did not let us in within {_JOIN_TIMEOUT:g} s"
        else:
            if nodes is not None:
                self._listener = asyncio.create_task(self._listen(child))
                return nodes
            why = excerpt(child.log().rpartition("\n")[2], 300) or "its driver ended"
        raise UsageError(
            f"Could not join the Ray cluster at {self.address}: {why}. Check that this is the "
            "port that `ray start --head` printed, and that this machine is one of its nodes."
        )

    async def has_head(self) -> bool:
        """Whether the head node accepts a connection. Ray itself would keep trying for a minute."""
        try:
            async with asyncio.timeout(_CONNECT_TIMEOUT):
                _, writer = await asyncio.open_connection(self._host, self._port)
        except (OSError, UnicodeError):
            return False
        writer.close()
        return True

    def start(self, place: Placement) -> int:
        """Gives the new worker's number."""
        worker = next(self._numbers)
        self._send("start", worker, place)
        return worker

    def stop(self, worker: int) -> None:
        self._send("stop", worker)

    async def call(self, worker: int, message: bytes | None) -> Any:
        """The worker's answer, or `WorkerLost`. Cancelling this cancels it there."""
        if self._listener is None or self._listener.done():
            return _BROKEN
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        self._send("call", number, worker, message)
        try:
            return await self._waiting[number]
        except asyncio.CancelledError:
            self._send("cancel", number)
            raise
        finally:
            del self._waiting[number]

    async def leave(self) -> None:
        child, self._child = self._child, None
        if self._listener:
            self._listener.cancel()
        if child:
            await child.stop()

    def _send(self, *message: object) -> None:
        if self._child:
            self._child.send(message)

    async def _listen(self, child: Child) -> None:
        try:
            while answered := await child.receive():
                self._settle(*answered)
        finally:
            for number in self._waiting:
                self._settle(number, _BROKEN)

    def _settle(self, number: int, answer: object) -> None:
        if (future := self._waiting.get(number)) and not future.done():
            future.set_result(answer)


def driver_environment(host: str) -> dict[str, str]:
    """The environment of Ray's driver process. None of it goes to the workers."""
    ours = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # Under `uv run`, Ray would upload the working folder, with its runs and any .env file.
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    }
    if host.lower() in ("localhost", "127.0.0.1", "::1"):
        # Or Ray would swap the host for the address from which it can reach a public DNS server.
        ours["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    return {**os.environ, **ours}


TO_BE_PLACED = 45.0  # seconds for Ray to start a worker; loading the model has no limit
_CLEANUP_TIMEOUT = 5.0
_TRIAL = "trial"
_NODE_FAULTS = (Fault.UNREACHABLE, Fault.MISCONFIGURED)  # another node may not have these


class NodeLost(MemberLost):
    """A node is gone, so no worker can be started there again."""


class RemoteWorker(Target):
    """One worker of the cluster, as a target.

    The real session stays on the worker. The local one holds only the number under which it is
    kept.
    """

    def __init__(self, link: DriverLink, place: Placement, config: WorkerConfig) -> None:
        self._link = link
        self._place = place
        self._config = config
        self._worker: int | None = None
        self._trials = itertools.count()
        self._identity: dict[str, str] | None = None  # until it is open
        self._notes: tuple[str, ...] = ()

    def successor(self) -> "RemoteWorker":
        return RemoteWorker(self._link, self._place, self._config)

    async def open(self, say: Callable[[str], None]) -> None:
        self._worker = self._link.start(self._place)
        await self._require_our_version()
        try:
            info: TargetInfo = _result(await self._ask("open", None, self._config))
        except (UsageError, RuntimeError) as error:
            raise UsageError(
                f"On {self._place.name}: {error} (A worker has only its node's files, and the "
                "environment in which `ray start` ran there.)"
            ) from None
        self.capabilities, self.concurrency = info.capabilities, info.concurrency
        self.timeout, self.max_tokens = info.timeout, info.max_tokens
        self._identity = info.identity

    async def reply(self, request: Request) -> Reply:
        if self._identity is None:
            raise MemberLost(f"The worker on {self._place.name} is still starting.")
        trial = request.session.setdefault(_TRIAL, next(self._trials))
        answer = await self._ask("reply", trial, replace(request, session={}))
        if not answer.remembers:
            request.session.clear()
        if isinstance(error := answer.result, TargetError) and error.fault in _NODE_FAULTS:
            error.args = (f"On {self._place.name}: {error}",)
        reply: Reply = _result(answer)
        return reply

    async def end(self, session: dict[str, Any]) -> None:
        if _TRIAL in session:
            await self._ask_quietly("end", session.pop(_TRIAL))

    async def close(self) -> None:
        if self._identity is not None:
            await self._ask_quietly("close", None)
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

    async def _ask_quietly(self, verb: str, trial: int | None) -> None:
        with suppress(MemberLost, TimeoutError):
            await asyncio.wait_for(self._ask(verb, trial, None), _CLEANUP_TIMEOUT)

    async def _ask(self, verb: str, trial: int | None, argument: object) -> WorkerAnswer:
        answer: WorkerAnswer = pickle.loads(await self._call(pickle.dumps((verb, trial, argument))))
        self._notes = answer.notes
        return answer

    async def _call(self, message: bytes | None) -> Any:
        worker = self._worker
        got = (
            WorkerLost("it was stopped")
            if worker is None
            else await self._link.call(worker, message)
        )
        if isinstance(got, WorkerLost):
            kind = NodeLost if got.with_node else MemberLost
            raise kind(f"The worker on {self._place.name} is gone: {got.why}")
        return got


def _result(answer: WorkerAnswer) -> Any:
    if isinstance(answer.result, Exception):
        raise answer.result
    return answer.result


# A worker that ends this often in this many seconds is given up, or a request that kills its
# worker would keep a run going round for ever.
_MAX_ENDS, _WITHIN = 5, 600.0


class Cluster(LoadBalancer):
    def __init__(self, kind: str, spec: TargetSpec, like: Target, settings: Settings) -> None:
        """`like` is the target as this machine would make it. It is never opened."""
        assert settings.ray
        super().__init__([], like)
        self._link = DriverLink(settings.ray)
        spec = replace(spec, folder=spec.folder.absolute())
        watched = frozenset(map(digest, settings.secrets))
        self._config = WorkerConfig(
            kind, spec, like.identity(), settings.plugins, str(Path.cwd()), watched
        )
        self._restarts: dict[Member, asyncio.Task[None]] = {}
        self._ends: dict[Member, list[float]] = defaultdict(list)
        self._last_loss = ""

    async def open(self, say: Callable[[str], None]) -> None:
        kind, spec = self._config.kind, self._config.spec
        chosen = place_workers(await self._link.join(), kind, spec)
        for place in chosen:
            config = replace(self._config, spec=spec_at(place, kind, spec, len(chosen)))
            self.members.append(Member(place.name, RemoteWorker(self._link, place, config)))
        load = ". Each loads the model, and may first download it" if kind in MODEL_KINDS else ""
        say(f"Starting {count(len(chosen), 'worker')} on the cluster at {self._link.address}{load}")
        await super().open(say)
        for member in self.members:
            if not member.running:
                self._restart(member, f"{member.name} had no worker at first")

    async def open_member(self, member: Member) -> None:
        """Start a worker. One that fails to start is an error only if no other is running."""
        try:
            await super().open_member(member)
        except MemberLost as error:
            member.running = False
            if not any(each.running for each in self.members):
                raise TargetError(str(error)) from None
            self.say(str(error))

    async def ready(self) -> None:
        while not any(member.running for member in self.members):
            if not (coming := [task for task in self._restarts.values() if not task.done()]):
                raise TargetError(
                    f"No worker is left on the Ray cluster at {self._link.address}. Resume when "
                    f"it is back, or with --ray none. {self._last_loss}",
                    Fault.EXHAUSTED,
                )
            await asyncio.wait(coming, return_when=asyncio.FIRST_COMPLETED)

    def set_aside(self, member: Member, error: TargetError | None) -> None:
        # A model that refuses what another copy answers has lost its own process.
        unloaded = self._config.kind in MODEL_KINDS and error and error.fault is Fault.MISCONFIGURED
        if not (unloaded or isinstance(error, MemberLost)):
            super().set_aside(member, error)
        elif member.running:
            member.running, self._last_loss = False, str(error)
            self.say(f"The worker on {member.name} is gone. Its trials are sent again.")
            self._restart(member, f"The worker on {member.name} ended during the run")

    async def close(self) -> None:
        try:
            for task in self._restarts.values():
                task.cancel()
            await asyncio.gather(*self._restarts.values(), return_exceptions=True)
            await super().close()
        finally:
            await self._link.leave()

    def _restart(self, member: Member, what: str) -> None:
        self.note(f"{what}. No trial was lost to that.")
        self._restarts[member] = asyncio.create_task(self._replace_worker(member))

    async def _replace_worker(self, member: Member) -> None:
        why = f"A worker ended {_MAX_ENDS} times in {_WITHIN / 60:g} minutes: see Ray's logs."
        while self._may_start(member):
            assert isinstance(member.target, RemoteWorker)
            for note in member.target.notes():
                self.note(note)
            await member.target.close()
            if not await self._link.has_head():
                why = "The cluster's head does not answer."
                break
            member.target = member.target.successor()
            try:
                await member.target.open(self.say)
                self.require_alike(member.name, member.target)
            except RedhandedError as error:
                why = str(error)
                if isinstance(error, NodeLost) or not isinstance(error, MemberLost):
                    break
            else:
                member.running, member.failures = True, 0
                self.say(f"A new worker runs on {member.name}.")
                return
        await member.target.close()
        self._last_loss = why
        self.say(f"The run goes on without {member.name}. {why}")

    def _may_start(self, member: Member) -> bool:
        now = time.monotonic()
        self._ends[member] = [*(then for then in self._ends[member] if now - then < _WITHIN), now]
        return len(self._ends[member]) < _MAX_ENDS
