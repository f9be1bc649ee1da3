"""Calls a model outside any run, with the engine's retries and masking."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redhanded.core.errors import TargetError
from redhanded.core.manifest import Spent
from redhanded.core.messages import Message
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target
from redhanded.engine.listener import Log
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import Caller, Outage


@asynccontextmanager
async def calling(model: Target, name: str, settings: Settings, log: Log) -> AsyncIterator[Caller]:
    """The model is open within this. An outage comes out as a `TargetError`."""
    try:
        await model.open(log.say)
        yield Caller(model, name, settings, Budget(settings), Spent(), log)
    except Outage as outage:
        raise TargetError(str(outage), outage.fault) from None
    finally:
        await model.close()


async def ask_once(
    model: Target, name: str, settings: Settings, log: Log, *messages: Message
) -> Message:
    request = Request(messages)
    async with calling(model, name, settings, log) as caller:
        try:
            return (await caller.ask(request)).message()
        finally:
            await model.end(request.session)
