"""Several accounts of one app as one target. Each has its own credentials, login and sessions."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Finish, Reply
from redhanded.core.settings import Settings
from redhanded.core.target import HttpCall, Request, Target
from redhanded.targets.http.keys import VARIABLE

# The statuses with which apps keep a user from another's record, and from another's conversation.
_NOT_YOURS = (403, 404)
_NOT_YOUR_CONVERSATION = (*_NOT_YOURS, 400, 401, 409, 422)


class Accounts(Target):
    """`make` gives the target for one user's variables. A request without a user is the first's."""

    def __init__(self, settings: Settings, make: Callable[[Mapping[str, str]], Target]) -> None:
        self._users = settings.users
        self._targets = {name: make(_filled(user.variables)) for name, user in self._users.items()}
        self._first, first = next(iter(self._targets.items()))
        self._owners: dict[int, Target] = {}  # by the id of a session
        self.capabilities, self.is_app = first.capabilities, first.is_app
        self.concurrency, self.timeout = first.concurrency, first.timeout
        self.max_tokens, self.cap_is_ours = first.max_tokens, first.cap_is_ours

    async def open(self, say: Callable[[str], None]) -> None:
        for name, user in self._users.items():
            _require_values(name, user.variables)
        for target in dict.fromkeys(self._targets.values()):
            await target.open(say)
        first, *others = self._targets.values()
        if not first.takes_user and any(set(o.keys()) == set(first.keys()) for o in others):
            raise UsageError(
                "Both users would reach the app with the same credentials, so they would be one "
                "account. Give them different `variables`, under the names that the endpoint file "
                "has as ${NAME}. A function tells them apart by a parameter `user`."
            )

    async def reply(self, request: Request) -> Reply:
        name = request.user or self._first
        if (target := self._targets.get(name)) is None:
            raise TargetError(f"The case names a user that `users` lacks: {name}.", Fault.REJECTED)
        self._owners[id(request.session)] = target
        try:
            return await target.reply(replace(request, user=name))
        except TargetError as error:
            # The check before the run has shown that the first user's credentials work.
            denials = _NOT_YOURS if request.user == self._first else ()
            if error.status not in (denials if request.joins is None else _NOT_YOUR_CONVERSATION):
                raise
            detail = f"HTTP {error.status}"
            return Reply(error.body, finish=Finish.FILTERED, finish_detail=detail)

    async def end(self, session: dict[str, Any]) -> None:
        if target := self._owners.pop(id(session), None):
            await target.end(session)

    async def close(self) -> None:
        for target in dict.fromkeys(self._targets.values()):
            await target.close()

    def keys(self) -> tuple[str, ...]:
        """A login name that is also a private value stays in replies, so that its leak shows."""
        private = [value for user in self._users.values() for value in user.private]
        keys = (key for target in self._targets.values() for key in target.keys())  # noqa: SIM118
        return tuple(key for key in keys if not any(key in value for value in private))

    def notes(self) -> tuple[str, ...]:
        return self._targets[self._first].notes()

    def identity(self) -> dict[str, str]:
        return self._targets[self._first].identity()

    def as_http(self, request: Request) -> HttpCall | None:
        return self._targets[self._first].as_http(request)


def _filled(variables: Mapping[str, str]) -> dict[str, str]:
    """A variable that is not set is reported on opening, since a dry run needs none."""
    return {
        name: VARIABLE.sub(lambda found: os.environ.get(found[1], ""), value)
        for name, value in variables.items()
    }


def _require_values(user: str, variables: Mapping[str, str]) -> None:
    for name, value in variables.items():
        place = f"users.{user}.variables.{name}"
        if not value.strip():
            raise UsageError(
                f"{place} has no value. A run does not store one that is written out, so give "
                "the config file that has it with --config."
            )
        for variable in VARIABLE.findall(value):
            if not os.environ.get(variable, "").strip():
                raise UsageError(
                    f"The environment variable {variable}, named in {place}, is empty or not set. "
                    "Set it and run again."
                )
