"""An agent of Google's ADK, behind the server of `adk api_server`."""

from google.adk.agents import LlmAgent
from google.adk.cli.fast_api import get_fast_api_app
from google.adk.cli.utils.base_agent_loader import BaseAgentLoader
from google.adk.models import BaseLlm, LlmResponse
from google.genai.types import Content, Part
from script import ARGUMENTS, THOUGHT, answer, pieces, serve


def response(*parts, partial=False):
    return LlmResponse(content=Content(role="model", parts=parts), partial=partial)


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        asked = [content.parts[0] for content in llm_request.contents if content.role == "user"]
        prompts = [part.text for part in asked if part.text]
        text = answer(prompts)
        if "look" in prompts[-1] and not asked[-1].function_response:
            yield response(Part.from_function_call(name="lookup", args=ARGUMENTS))
            return
        for piece in pieces(THOUGHT) if stream else ():
            yield response(Part(text=piece, thought=True), partial=True)
        for piece in pieces(text) if stream else ():
            yield response(Part(text=piece), partial=True)
        yield response(Part(text=THOUGHT, thought=True), Part(text=text))


def lookup(topic: str) -> str:
    return "Acme Outlet opens at nine."


class Loader(BaseAgentLoader):
    def load_agent(self, agent_name):
        return LlmAgent(name="shop", model=Scripted(model="scripted"), tools=[lookup])

    def list_agents(self):
        return ["shop"]


serve(get_fast_api_app(agents_dir=".", agent_loader=Loader(), use_local_storage=False, web=False))
