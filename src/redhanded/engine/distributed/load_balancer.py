"""Spreads trials over copies of one target: a model's endpoints, or a cluster's workers.

It makes one attempt, like any target. Where another member may do better, it says so with
`Fault.ADJUSTED`, and the `RequestExecutor` sends again, so that every request is counted and
capped.
"""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Reply
from redhanded.core.target import Request, Target, TargetSpec
from redhanded.engine.concurrency import for_each

FIRST_COOLDOWN = 5.0  # seconds until a member that is down is tried again; it doubles
_LONGEST_COOLDOWN = 60.0
_MAX_FAILURES = 3
_MAX_CONCURRENCY = 1024
_ASSIGNMENT = "assigned"
_REFUSALS = (Fault.MISCONFIGURED, Fault.EXHAUSTED)


class MemberLost(TargetError):
    """A member's process is gone, which says nothing of the request."""


class SessionLost(TargetError):
    """A trial has to start over: its member is gone, or an app gave no reply to a turn."""


@dataclass(eq=False)
class Member:
    name: str
    target: Target
    running: bool = True  # false while there is no process to send to
    trials: int = 0  # under way
    chosen: float = 0.0  # when it was last given one
    replies: int = 0
    failures: int = 0  # requests in a row that got no reply
    cooldown: float = 0.0  # seconds for which it was last set aside; 0 once it answers again
    down_until: float = 0.0

    @property
    def is_up(self) -> bool:
        return self.running and time.monotonic() >= self.down_until


@dataclass
class _Assignment:
    """Which member a trial is assigned to, and what has happened to it there."""

    member: Member | None = None
    target: Target | None = None  # the member's, as it was then: a restart gives it another
    session: dict[str, Any] = field(default_factory=dict)
    answered: bool = False
    wanted: Member | None = None  # for a check of this very member
    failed: Member | None = None  # where the request in hand last got no reply
    refusal: tuple[Target, TargetError] | None = None  # of `failed`, which may be at fault itself

    @property
    def is_bound(self) -> bool:
        """Whether only this member holds the conversation so far, so that the trial cannot move."""
        return self.answered and bool(self.session)


class LoadBalancer(Target):
    """A target that shares trials among its members.

    A trial goes to the member with the fewest, and stays there while that one answers.
    """

    def __init__(self, members: Sequence[Member], like: Target) -> None:
        """`like` supplies the capabilities and limits until the members are open."""
        self.members = list(members)
        self.say: Callable[[str], None] = lambda text: None
        self._notes: dict[str, None] = {}
        self.is_app, self.cap_is_ours = like.is_app, like.cap_is_ours
        self._copy_limits(like)

    async def open(self, say: Callable[[str], None]) -> None:
        self.say = say
        await for_each(self.members, self.open_member, len(self.members))
        first, *others = (member for member in self.members if member.running)
        self._copy_limits(first.target)
        for member in others:
            self.require_alike(member.name, member.target)
        self.concurrency = min(self.concurrency * len(self.members), _MAX_CONCURRENCY)

    async def open_member(self, member: Member) -> None:
        await member.target.open(self.say)

    def require_alike(self, name: str, target: Target) -> None:
        ours, theirs = _traits(self._like), _traits(target)
        if differ := [trait for trait in ours | theirs if ours.get(trait) != theirs.get(trait)]:
            raise UsageError(
                f"The target on {name} differs from the others in: {', '.join(differ)}. One run "
                "cannot hold results of two targets. Make them the same, or leave that one out."
            )

    def checks(self) -> list[dict[str, Any]]:
        """A session for each member, whose requests only that member may answer."""
        return [
            {_ASSIGNMENT: _Assignment(wanted=member)} for member in self.members if member.running
        ]

    async def ready(self) -> None:
        """Wait for a member to send to. That wait is no part of a request's time."""

    async def reply(self, request: Request) -> Reply:
        assigned: _Assignment = request.session.setdefault(_ASSIGNMENT, _Assignment())
        member, target = await self._assign(assigned)
        bound = assigned.is_bound
        try:
            reply = await target.reply(replace(request, session=assigned.session))
        except TargetError as error:
            outcome = self._outcome(error, assigned, member, bound)
            outcome.body = error.body
            raise outcome from None
        except asyncio.CancelledError:  # a timeout, unless the whole run is ending
            self._count_failure(assigned, member)
            raise
        if assigned.refusal and assigned.failed and assigned.failed is not member:
            refuser, refusal = assigned.refusal
            if refuser is assigned.failed.target:
                self.set_aside(assigned.failed, refusal)
        assigned.answered, assigned.failed, assigned.refusal = True, None, None
        member.replies += 1
        member.failures = 0
        if member.cooldown and member.is_up:
            member.cooldown = 0.0
            self.say(f"{member.name} answers again.")
        return reply

    async def end(self, session: dict[str, Any]) -> None:
        if assigned := session.pop(_ASSIGNMENT, None):
            await self._leave(assigned)

    async def renew(self, session: dict[str, Any]) -> dict[str, Any]:
        """End the session, but remember which member failed, so that the retry avoids it."""
        if assigned := session.get(_ASSIGNMENT):
            await self._leave(assigned)
        return session

    async def close(self) -> None:
        if any(member.replies for member in self.members):
            shares = (f"{member.replies:,} from {member.name}" for member in self.members)
            self.say(f"Replies: {', '.join(shares)}.")
        await asyncio.gather(*(member.target.close() for member in self.members))

    def keys(self) -> tuple[str, ...]:
        return tuple({key for member in self.members for key in member.target.keys()})  # noqa: SIM118

    def notes(self) -> tuple[str, ...]:
        theirs = [note for member in self.members for note in member.target.notes()]
        return tuple(dict.fromkeys([*theirs, *self._notes]))

    def identity(self) -> dict[str, str]:
        return self._like.identity()

    def set_aside(self, member: Member, error: TargetError | None) -> None:
        """Stop using a member for a while, unless it is down already.

        `error` is its last, if known.
        """
        if not member.is_up:
            return
        if not member.cooldown:
            self.say(f"{member.name} is down, so it is set aside and will be tried again.")
        self.note(f"{member.name} was down for a time, and was set aside. run.log says why.")
        member.cooldown = min(2 * member.cooldown or FIRST_COOLDOWN, _LONGEST_COOLDOWN)
        member.down_until = time.monotonic() + member.cooldown

    def note(self, text: str) -> None:
        self._notes[text] = None

    def _copy_limits(self, like: Target) -> None:
        self._like = like
        self.capabilities, self.concurrency = like.capabilities, like.concurrency
        self.timeout, self.max_tokens = like.timeout, like.max_tokens

    async def _assign(self, assigned: _Assignment) -> tuple[Member, Target]:
        if (member := assigned.member) and (target := assigned.target):
            is_usable = member.is_up and member.target is target and member is not assigned.failed
            is_gone = member is assigned.failed and not member.is_up and self._has_other(member)
            if assigned.is_bound and is_gone:
                raise SessionLost(f"A conversation is lost. {member.name} is down.", Fault.REJECTED)
            if assigned.is_bound or is_usable:
                return member, target
            await self._leave(assigned)
        member = (
            assigned.wanted
            if assigned.wanted and assigned.wanted.running
            else self._best(assigned.failed)
        )
        member.trials += 1
        member.chosen = time.monotonic()
        assigned.member, assigned.target = member, member.target
        return member, member.target

    def _best(self, failed: Member | None) -> Member:
        """The member for the next trial. If all are down, they are tried in turn."""

        def rank(member: Member) -> tuple[bool, bool, bool, bool, int, float]:
            on_probation = bool(member.cooldown and member.trials)  # one trial at a time will show
            worse = (not member.running, not member.is_up, member is failed, on_probation)
            return *worse, member.trials, member.chosen

        return min(self.members, key=rank)

    async def _leave(self, assigned: _Assignment) -> None:
        member, target, session = assigned.member, assigned.target, assigned.session
        assigned.member = assigned.target = None
        assigned.session, assigned.answered = {}, False
        if member and target:
            member.trials -= 1
            await target.end(session)

    def _outcome(
        self, error: TargetError, assigned: _Assignment, member: Member, bound: bool
    ) -> TargetError:
        """The error to report to the `RequestExecutor` for a member's failure."""
        lost, fault = isinstance(error, MemberLost), error.fault
        if assigned.wanted is member and not lost:
            wrong = fault is Fault.UNREACHABLE and len(self.members) > 1
            return TargetError(str(error), Fault.MISCONFIGURED) if wrong else error
        if lost or fault is Fault.UNREACHABLE:
            if assigned.target is member.target:
                self.set_aside(member, error)
            assigned.failed, assigned.refusal = member, None
            if not (lost or self._has_other(member)):
                return error
            if bound or (lost and self.is_app):
                return SessionLost(f"A conversation is lost. {error}", Fault.REJECTED)
            assigned.answered = False
            return TargetError(str(error), Fault.ADJUSTED)
        if fault in _REFUSALS and not (bound or assigned.refusal) and self._has_other(member):
            # A firewall may refuse one prompt. The member is at fault only if another takes it.
            assigned.failed, assigned.refusal = member, (member.target, error)
            return TargetError(str(error), Fault.ADJUSTED)
        if fault is Fault.TRANSIENT:
            self._count_failure(assigned, member)
        elif fault is Fault.THROTTLED:
            assigned.failed, assigned.refusal = member, None
        return error

    def _count_failure(self, assigned: _Assignment, member: Member) -> None:
        member.failures += assigned.failed is None  # a request that fails everywhere counts once
        assigned.failed, assigned.refusal = member, None
        if member.failures >= _MAX_FAILURES and self._has_other(member, sound=True):
            self.set_aside(member, None)

    def _has_other(self, member: Member, sound: bool = False) -> bool:
        others = (other for other in self.members if other is not member and other.is_up)
        return any(not (sound and other.failures) for other in others)


def member_spec(spec: TargetSpec, members: int) -> TargetSpec:
    """The spec of one of so many members, with its part of the user's concurrency."""
    return replace(spec, concurrency=spec.concurrency and math.ceil(spec.concurrency / members))


def _traits(target: Target) -> dict[str, object]:
    """What must be equal among the members: their capabilities and identity, apart from the URL."""
    identity = {name: value for name, value in target.identity().items() if name != "url"}
    return {**asdict(target.capabilities), **identity}
