"""What the translators' own judges and targets are made of."""

import json
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from redhanded.core.cases import Check
from redhanded.core.judge import Judge
from redhanded.core.messages import Reply
from redhanded.core.target import HttpCall, Request, Target, TargetKind

# A plugin file's values are known by this mark, which a frozen instance cannot be given. Such a
# file names these classes through this module, or they would count as plugins themselves.


class PluginJudge(Judge):
    __redhanded__ = "judge"


class PluginKind(TargetKind):
    __redhanded__ = "target"


def json_check(judge: str, value: object) -> Check:
    """Braces are escaped, so that no text of the user's is taken for a placeholder."""
    return Check(judge, (json.dumps(value).replace("{{", r"{\u007b"),))


class Adapted(Target):
    """Another target, whose requests pass through `adapted`."""

    _inner: Target

    @abstractmethod
    def adapted(self, request: Request) -> Request: ...

    async def open(self, say: Callable[[str], None]) -> None:
        await self._inner.open(say)

    async def reply(self, request: Request) -> Reply:
        return await self._inner.reply(self.adapted(request))

    async def end(self, session: dict[str, Any]) -> None:
        await self._inner.end(session)

    async def close(self) -> None:
        await self._inner.close()

    def keys(self) -> tuple[str, ...]:
        return self._inner.keys()

    def notes(self) -> tuple[str, ...]:
        return self._inner.notes()

    def identity(self) -> dict[str, str]:
        return self._inner.identity()

    def as_http(self, request: Request) -> HttpCall | None:
        return self._inner.as_http(self.adapted(request))
