"""One conversation with the app of an endpoint file, held as a scan would hold it."""

import asyncio

from redhanded.core.errors import TargetError
from redhanded.core.messages import Message
from redhanded.core.target import Request, TargetSpec
from redhanded.targets.rest.target import RestTarget


def converse(path, *prompts):
    """The reply to each prompt. An error stands in the place of the last."""

    async def run():
        target, session, messages, replies = RestTarget(TargetSpec(str(path))), {}, (), []
        try:
            await target.open(print)
            for prompt in prompts:
                messages += (Message("user", prompt),)
                async with asyncio.timeout(60):
                    replies.append(await target.reply(Request(messages, session=session)))
                messages += (replies[-1].message(),)
        except TargetError as error:
            replies.append(error)
        finally:
            await target.close()
        return replies

    return asyncio.run(run())
