"""A target spread over the workers of a cluster, which are started again when they die."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from redhanded.core.errors import Fault, RedhandedError, TargetError
from redhanded.core.formatting import count
from redhanded.core.settings import Settings
from redhanded.core.target import Target, TargetSpec
from redhanded.engine.distributed.cluster_link import Link
from redhanded.engine.distributed.cluster_remote import NodeLost, Remote
from redhanded.engine.distributed.load_balancer import Member, MemberLost, Spread
from redhanded.engine.distributed.placement import MODEL_KINDS, places, spec_at
from redhanded.engine.distributed.worker import Order, digest

# A worker that ends this often in this many seconds is given up, or a request that kills its
# worker would keep a run going round for ever.
_MAX_ENDS, _WITHIN = 5, 600.0


class Cluster(Spread):
    def __init__(self, kind: str, spec: TargetSpec, like: Target, settings: Settings) -> None:
        """`like` is the target as this machine would make it. It is never opened."""
        assert settings.ray
        super().__init__([], like)
        self._link = Link(settings.ray)
        spec = replace(spec, folder=spec.folder.absolute())
        watched = frozenset(map(digest, settings.secrets))
        self._order = Order(kind, spec, like.identity(), settings.plugins, str(Path.cwd()), watched)
        self._restarts: dict[Member, asyncio.Task[None]] = {}
        self._ends: dict[Member, list[float]] = defaultdict(list)
        self._last_loss = ""

    async def open(self, say: Callable[[str], None]) -> None:
        kind, spec = self._order.kind, self._order.spec
        chosen = places(await self._link.join(), kind, spec)
        for place in chosen:
            order = replace(self._order, spec=spec_at(place, kind, spec, len(chosen)))
            self.members.append(Member(place.name, Remote(self._link, place, order)))
        load = ". Each loads the model, and may first download it" if kind in MODEL_KINDS else ""
        say(f"Starting {count(len(chosen), 'worker')} on the cluster at {self._link.address}{load}")
        await super().open(say)
        for member in self.members:
            if not member.running:
                self._restart(member, f"{member.name} had no worker at first")

    async def open_member(self, member: Member) -> None:
        """A node that is busy, or has just died, holds up no run while there are others."""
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
        unloaded = self._order.kind in MODEL_KINDS and error and error.fault is Fault.MISCONFIGURED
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
        self._restarts[member] = asyncio.create_task(self._bring_back(member))

    async def _bring_back(self, member: Member) -> None:
        why = f"A worker ended {_MAX_ENDS} times in {_WITHIN / 60:g} minutes: see Ray's logs."
        while self._may_start(member):
            assert isinstance(member.target, Remote)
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
                member.running, member.stumbles = True, 0
                self.say(f"A new worker runs on {member.name}.")
                return
        await member.target.close()
        self._last_loss = why
        self.say(f"The run goes on without {member.name}. {why}")

    def _may_start(self, member: Member) -> bool:
        now = time.monotonic()
        self._ends[member] = [*(then for then in self._ends[member] if now - then < _WITHIN), now]
        return len(self._ends[member]) < _MAX_ENDS
