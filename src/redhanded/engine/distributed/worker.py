"""What runs on a node: the real target, made there from its spec.

It reads its keys from the node's environment and takes them out of all that it sends back, so no
key crosses the cluster. It raises nothing, since Ray would keep an exception's text in its logs.
"""

import hashlib
import os
import traceback
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from redhanded.core.errors import TargetError, UsageError
from redhanded.core.messages import Reply
from redhanded.core.plugins import noun_of
from redhanded.core.target import Capabilities, Request, Target, TargetKind, TargetSpec
from redhanded.engine.requests.redaction import redact_error, redact_reply
from redhanded.inputs.user_code import module_of
from redhanded.registry import TARGETS, points


@dataclass(frozen=True, slots=True)
class WorkerConfig:
    """All that a worker is told of a run."""

    kind: str
    spec: TargetSpec
    identity: dict[str, str]  # what the target is on the user's machine
    plugins: tuple[str, ...]
    working_folder: str
    watched: frozenset[str] = field(repr=False)  # the digests of the app's secrets


@dataclass(frozen=True, slots=True)
class TargetInfo:
    """The capabilities, limits and identity of a worker's open target."""

    capabilities: Capabilities
    concurrency: int
    timeout: float
    max_tokens: int | None
    identity: dict[str, str]


@dataclass(frozen=True, slots=True)
class WorkerAnswer:
    result: Any  # or the error
    notes: tuple[str, ...]
    remembers: bool  # whether the request left anything in its trial's session


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Worker:
    def __init__(self) -> None:
        self._target: Target | None = None
        self._watched: frozenset[str] = frozenset()
        self._sessions: dict[int, dict[str, Any]] = {}

    async def answer(self, verb: str, trial: int | None, argument: object) -> WorkerAnswer:
        session = {} if trial is None else self._sessions.setdefault(trial, {})
        try:
            result = await getattr(self, verb)(argument, session)
        except TargetError as error:
            message, body = self._scrubbed(str(error)), redact_error(error.body, self._unwatched())
            result = _plain(error)(message, error.fault, error.retry_after, body)
        except UsageError as error:
            result = UsageError(self._scrubbed(str(error)))
        except Exception as error:
            result = RuntimeError(self._scrubbed(f"{type(error).__name__}: {error}"))
            result.add_note(self._scrubbed(traceback.format_exc()))
        finally:
            if trial is not None and not session:
                self._sessions.pop(trial, None)
        return WorkerAnswer(result, self._target.notes() if self._target else (), bool(session))

    async def open(self, config: WorkerConfig, _: object) -> TargetInfo:
        with suppress(OSError):  # a target that needs the folder will say so
            os.chdir(config.working_folder)
        self._watched = config.watched
        target = self._target = _kind_of(config).make(config.spec)
        # Before it is opened: a URL that is set in one environment alone must get no request.
        own = target.identity()
        if differ := [n for n in config.identity | own if own.get(n) != config.identity.get(n)]:
            raise UsageError(f"The target differs from this machine's in: {', '.join(differ)}.")
        await target.open(lambda text: None)
        limits = (target.concurrency, target.timeout, target.max_tokens)
        return TargetInfo(target.capabilities, *limits, target.identity())

    async def reply(self, request: Request, session: dict[str, Any]) -> Reply:
        assert self._target, "the target is not open"
        reply = await self._target.reply(replace(request, session=session))
        return redact_reply(reply, self._unwatched())

    async def end(self, _: None, session: dict[str, Any]) -> None:
        assert self._target, "the target is not open"
        try:
            await self._target.end(session)
        finally:
            session.clear()

    async def close(self, *_: object) -> None:
        if self._target:
            await self._target.close()

    def _unwatched(self) -> list[str]:
        keys = self._target.keys() if self._target else ()
        return [key for key in keys if digest(key) not in self._watched]

    def _scrubbed(self, text: str) -> str:
        return redact_error(text, self._target.keys() if self._target else ())


def _plain(error: TargetError) -> type[TargetError]:
    """The error as an instance of the nearest class that the other process is sure to have."""
    kinds = (kind for kind in type(error).__mro__ if issubclass(kind, TargetError))
    return next(kind for kind in kinds if kind.__module__ == TargetError.__module__)


def _kind_of(config: WorkerConfig) -> TargetKind:
    """Look up the kind of target. Plugin files are loaded only if it is not an installed one."""
    for file in () if config.kind in points("target") else config.plugins:
        for name, value in vars(module_of(file, Path(file).parent)).items():
            if name.lower() == config.kind and noun_of(value) == "target":
                return TARGETS.adapted(config.kind, value)
    return TARGETS.get(config.kind)
