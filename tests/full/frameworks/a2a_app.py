"""An agent of the A2A SDK, over JSON-RPC in versions 0.3 and 1, and over plain HTTP."""

from collections import defaultdict

from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard
from script import THOUGHT, answer, pieces, serve
from starlette.applications import Starlette

PROMPTS = defaultdict(list)


class Scripted(AgentExecutor):
    async def execute(self, context, queue):
        task = new_task_from_user_message(context.message)
        await queue.enqueue_event(task)
        updater = TaskUpdater(queue, task.id, task.context_id)
        await updater.start_work(updater.new_agent_message([new_text_part(THOUGHT)]))
        PROMPTS[task.context_id].append(context.get_user_input())
        try:
            text = answer(PROMPTS[task.context_id])
        except RuntimeError as error:
            return await updater.failed(updater.new_agent_message([new_text_part(str(error))]))
        for number, piece in enumerate(pieces(text)):
            await updater.add_artifact([new_text_part(piece)], "answer", append=number > 0)
        return await updater.complete()

    async def cancel(self, context, queue):
        raise NotImplementedError


card = AgentCard(name="shop", capabilities=AgentCapabilities(streaming=True))
handler = DefaultRequestHandler(Scripted(), InMemoryTaskStore(), card)
routes = create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=True)
serve(Starlette(routes=[*routes, *create_rest_routes(handler)]))
