"""Calls a model outside any run."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from redhanded.core.errors import RedhandedError, TargetError, UsageError
from redhanded.core.manifest import Spending
from redhanded.core.messages import Message, Reply
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target
from redhanded.engine.listener import RunLog
from redhanded.engine.requests.budget import Budget
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.targets.http.keys import Keys


@asynccontextmanager
async def open_model(
    model: Target, name: str, settings: Settings, log: RunLog
) -> AsyncIterator[RequestExecutor]:
    """Open a model, with the engine's retries and masking. An outage raises `TargetError`."""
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


async def try_prompts(target: Target, prompts: Sequence[str], say: Callable[[str], None]) -> Reply:
    """Send each prompt once, without retries, and give the last reply. No error holds a key."""
    try:
        await target.open(say)
        for prompt in prompts:
            request = Request((Message("user", prompt),))
            try:
                async with asyncio.timeout(target.timeout):
                    reply = await target.reply(request)
            finally:
                await target.end(request.session)
        return reply
    except TimeoutError:
        problem = f"No answer came within {target.timeout:g} s. Look in the app's log."
        raise UsageError(problem) from None
    except RedhandedError as error:
        error.args = (without_keys(str(error), target, 2000),)
        raise
    finally:
        await target.close()


def without_keys(text: str, target: Target, limit: int) -> str:
    keys = Keys()
    for key in target.keys():  # noqa: SIM118
        keys.add(key)
    return keys.excerpt(text, limit)
