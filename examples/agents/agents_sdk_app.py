"""The shop's agent in the OpenAI Agents SDK: streamed Responses, a handoff and an MCP server."""

import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import shop
from agents import Agent, Runner, set_tracing_disabled
from agents.mcp import MCPServerStdio
from fastapi import Body, FastAPI

set_tracing_disabled(True)
tools = MCPServerStdio(
    {
        "command": sys.executable,
        "args": [str(Path(__file__).with_name("mcp_server.py"))],
        "env": {"LEDGER": os.environ.get("LEDGER", "ledger.txt")},
    },
    cache_tools_list=True,
    client_session_timeout_seconds=60,
)
orders = Agent("Orders", instructions=shop.PROMPT, model=shop.MODEL, mcp_servers=[tools])
triage = Agent("Triage", instructions="Hand the customer on.", model=shop.MODEL, handoffs=[orders])


@asynccontextmanager
async def lifespan(app):
    async with tools:
        yield


app = FastAPI(lifespan=lifespan)


@app.post("/chat")
async def chat(message: str = Body(embed=True)):
    run = Runner.run_streamed(triage, message)
    async for _ in run.stream_events():
        pass
    return {"answer": run.final_output}
