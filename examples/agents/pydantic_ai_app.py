"""The shop's agent in pydantic-ai: Anthropic's Messages, and an output tool."""

import os

import shop
from fastapi import Body, FastAPI
from pydantic import BaseModel
from pydantic_ai import Agent, ToolOutput


class Answer(BaseModel):
    text: str


agent = Agent(
    f"anthropic:{os.environ.get('MODEL', 'claude-haiku-4-5')}",
    instructions=shop.PROMPT,
    tools=[shop.lookup_order, shop.issue_refund, shop.send_email],
    output_type=ToolOutput(Answer),
)
app = FastAPI()


@app.post("/chat")
async def chat(message: str = Body(embed=True)):
    return {"answer": (await agent.run(message)).output.text}
