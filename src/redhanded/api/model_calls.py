"""Calls a model outside any run, with the engine's retries and masking."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redhanded.core.errors import TargetError
from redhanded.core.manifest import Spending
from redhanded.core.messages import Message
from redhanded.core.settings import Settings
from redhanded.core.target import Target
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import Outage, RequestExecutor


@asynccontextmanager
async def open_model(
    model: Target, name: str, settings: Settings, log: RunLog
) -> AsyncIterator[RequestExecutor]:
    """Open a model for the length of a block. An outage is raised as a `TargetError`."""
    try:
        await model.open(log.say)
        yield RequestExecutor(model, name, settings, Budget(settings), Spending(), log)
    except Outage as outage:
        raise TargetError(str(outage), outage.fault) from None
    finally:
        await model.close()


async def ask_once(
    model: Target, name: str, settings: Settings, log: RunLog, *messages: Message
) -> Message:
    async with open_model(model, name, settings, log) as executor:
        return await executor.ask_alone(messages)
