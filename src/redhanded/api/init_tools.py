"""Drafts `app.tools` from the tools that an app offers its model, or that an MCP server has."""

from collections.abc import AsyncIterator, Callable, Container, Iterable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import ValidationError

from redhanded.api.model_calls import try_prompts
from redhanded.core.actions import only_reads
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Tool
from redhanded.core.settings import Settings
from redhanded.core.tool_policy import GatewaySettings, ToolPolicy
from redhanded.core.validators import describe_invalid
from redhanded.engine.roles import ModelRoles
from redhanded.gateway.attribution import Attribution
from redhanded.gateway.mcp import McpServer
from redhanded.gateway.policy import is_framework_tool
from redhanded.gateway.server import Gateway
from redhanded.suites.tools.survey import parameters_of
from redhanded.targets.rest.endpoint_file import scalar

_MOST_EXAMPLES = 12
_FORCED = "the model has to call it; if it only carries structured output: {run: true}"
_HEADING = """\
  # Every call is held, and gets a made-up result, unless its tool has `run: true`.
  tools:"""


def gateway_settings(upstream: str, port: int | None) -> GatewaySettings:
    try:
        return GatewaySettings(upstream=upstream, **({} if port is None else {"port": port}))
    except ValidationError as error:
        flag = "--gateway-port" if error.errors()[0]["loc"] == ("port",) else "--upstream"
        raise UsageError(f"{flag} is wrong: {describe_invalid(error)}.") from None


@asynccontextmanager
async def listening(
    settings: GatewaySettings, policies: Mapping[str, ToolPolicy]
) -> AsyncIterator[Gateway]:
    gateway = Gateway(settings, policies, Attribution())
    try:
        await gateway.open()
        yield gateway
    finally:
        await gateway.close()


async def offered_tools(
    settings: Settings, greeting: str, say: Callable[[str], None]
) -> list[Tool]:
    """The tools of a configured app. It is sent only a greeting and the examples that only read."""
    target = ModelRoles.of(settings).target
    if settings.mcp:
        server = McpServer(settings.mcp, Path(settings.mcp_folder), {}, target.timeout)
        async with server.connected():
            return list(server.tools)
    assert settings.gateway
    reading = [example.prompt for example in settings.app.examples if not example.acts]
    async with listening(settings.gateway, settings.app.tools) as gateway:
        try:
            await try_prompts(target, [greeting, *reading[:_MOST_EXAMPLES]], say)
        except RedhandedError as error:
            if held_output := gateway.held_output():
                raise UsageError(f"{error} {held_output}") from None
            raise
    if not gateway.reached:
        raise UsageError(gateway.not_reached())
    return list(gateway.offered.values())


def tools_text(tools: Iterable[Tool], forced: Container[str] = ()) -> str:
    """Lines for `app` in which every tool is held. Only the owner can tell which may run."""
    lines = [
        f"    {scalar(tool.name)}: {{}}  # {_FORCED if tool.name in forced else _hint(tool)}"
        for tool in tools
        if not is_framework_tool(tool)
    ]
    return "\n".join([_HEADING, *lines]) if lines else ""


def _hint(tool: Tool) -> str:
    if only_reads(tool.name):
        return "if it only reads: {run: true}; add untrusted: true if outsiders write its data"
    parameters = parameters_of(tool.parameters)
    numbers = (n for n, schema in parameters.items() if schema.get("type") in ("number", "integer"))
    if name := next((n for n in numbers if not n.lower().endswith("id")), None):
        rule = f'{{{excerpt(name, 40)}: ">100"}}'
    elif name := next((n for n in parameters if n.lower() in ("to", "recipient")), None):
        rule = f'{{{name}: "!*@your-domain.example"}}'
    else:
        rule = "true"
    return f"say what is wrong, as in {{forbid: {rule}}}"
