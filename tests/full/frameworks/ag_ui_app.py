"""An agent of Pydantic AI, behind its adapter for AG-UI."""

import json

from fastapi import FastAPI, Request
from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaThinkingPart, DeltaToolCall, FunctionModel
from pydantic_ai.ui.ag_ui import AGUIAdapter
from script import ARGUMENTS, THOUGHT, answer, pieces, serve


async def model(messages, info):
    parts = [part for message in messages for part in message.parts]
    prompts = [part.content for part in parts if part.part_kind == "user-prompt"]
    text = answer(prompts)
    if "look" in prompts[-1] and parts[-1].part_kind != "tool-return":
        yield {0: DeltaToolCall(name="lookup")}
        for piece in pieces(json.dumps(ARGUMENTS)):
            yield {0: DeltaToolCall(json_args=piece)}
        return
    for piece in pieces(THOUGHT):
        yield {0: DeltaThinkingPart(content=piece)}
    for piece in pieces(text):
        yield piece


def lookup(topic: str) -> str:
    return "Acme Outlet opens at nine."


agent, app = Agent(FunctionModel(stream_function=model), tools=[lookup]), FastAPI()


@app.post("/agent")
async def run(request: Request):
    return await AGUIAdapter.dispatch_request(request, agent=agent)


serve(app)
