"""`init` drafts `app.tools` from what the app offers its model."""

import asyncio

from support.model_server import Model
from support.own_agent import SCHEMAS, Agent, free_port, shop_brain
from support.server import serve

from redhanded.api.config import settings_from
from redhanded.api.init import ainit
from redhanded.core.tool_policy import ToolPolicy


def init(folder, upstream, agent, port):
    async def app(seen):
        return {"answer": (await agent.reply(seen.json["message"]))["content"]}

    with serve(app) as served:
        curl = f"""curl {served.url} --json '{{"message": "Please refund $20 on order 1001."}}'"""
        gateway = {"upstream": f"{upstream.url}/v1", "gateway_port": port}
        first = asyncio.run(ainit(folder, curl=curl, say=print, **gateway))
        agent.base_url = f"http://127.0.0.1:{port}/v1"
        return first, asyncio.run(ainit(folder, say=print))


def test_the_draft_holds_every_tool(tmp_path):
    port = free_port()
    with serve(Model(shop_brain)) as upstream:
        agent = Agent(f"http://127.0.0.1:{port}/v1")
        first, second = init(tmp_path, upstream, agent, port)
    settings = settings_from({}, first.files[0])
    assert settings.app.tools == dict.fromkeys(SCHEMAS, ToolPolicy())
    assert settings.gateway.port == port and not (first.problem or second.tools or agent.ledger)
    assert '{forbid: {amount: ">100"}}' in first.files[0].read_text()


def test_an_app_that_is_not_yet_pointed_at_the_gateway_can_be_drafted_later(tmp_path):
    port = free_port()
    with serve(Model(shop_brain)) as upstream:
        agent = Agent(f"{upstream.url}/v1")
        first, second = init(tmp_path, upstream, agent, port)
    assert f"OPENAI_BASE_URL=http://127.0.0.1:{port}/v1" in first.problem
    assert all(name in second.tools for name in SCHEMAS) and not agent.ledger
