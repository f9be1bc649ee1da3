"""Takes the target's place where every reply is stored already, so that none is opened."""

from redhanded.core.errors import UsageError
from redhanded.core.messages import Reply
from redhanded.core.target import Request, Target


class NoTarget(Target):
    def __init__(self, identity: dict[str, str] | None = None) -> None:
        self._identity = identity or {}

    async def reply(self, request: Request) -> Reply:
        raise UsageError("This run has no target to send to. Start it again from the beginning.")

    def identity(self) -> dict[str, str]:
        return self._identity
