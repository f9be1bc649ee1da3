"""Opens the gateway or the MCP server for one command, and surveys the app's tools."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, excerpt
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.engine.requests.executor import GREETING, RequestExecutor
from redhanded.gateway.attribution import Attribution, Method
from redhanded.gateway.mcp import McpServer
from redhanded.gateway.server import Gateway

_PACE = {
    Method.TEXT: "Trials were told apart by their text, so like ones went one at a time.",
    Method.ONE_AT_A_TIME: "The app makes model requests that do not show which trial they are "
    "from, so trials went one at a time.",
}


@asynccontextmanager
async def own_tools(
    executor: RequestExecutor, settings: Settings, add_notes: Callable[..., None]
) -> AsyncIterator[None]:
    """Within this, the executor has the gateway or the MCP server that the settings name."""
    if settings.gateway:
        app, attribution = settings.app, Attribution([GREETING.content])
        gateway = Gateway(settings.gateway, app.tools, attribution, app.safe_to_repeat)
        try:
            await gateway.open()
            executor.gateway = gateway
            yield
        finally:
            await gateway.close()
            add_notes(*_gateway_notes(gateway))
    elif settings.mcp:
        able = executor.target.capabilities
        if not (able.tools or able.history):
            raise UsageError(
                "`mcp` gives tools to a model, and this target takes none. For an app that has "
                "its own MCP server, set `gateway` instead."
            )
        timeout = settings.timeout or executor.target.timeout
        server = McpServer(settings.mcp, Path(settings.mcp_folder), settings.app.tools, timeout)
        async with server.connected():
            executor.mcp = server
            yield
    else:
        yield


def _gateway_notes(gateway: Gateway) -> Iterator[Note]:
    """What the gateway did that no transcript shows."""
    if gateway.stripped:
        yield Note(
            "gateway",
            "warning",
            "The gateway took these tools out of the app's requests, since their calls cannot be "
            f"held: {excerpt(', '.join(sorted(gateway.stripped)), 400)}.",
            "To let one run unchecked, give it `run: true` in `app.tools`.",
        )
    for reason, number in gateway.refusals.most_common(3):
        text = f"The gateway refused {count(number, 'request')} of the app, because {reason}."
        yield Note("gateway", "warning", text)
    if gateway.stray_calls:
        yield Note(
            "gateway",
            "warning",
            "The gateway held forbidden calls in requests that belonged to no trial, of: "
            f"{excerpt(', '.join(sorted(gateway.stray_calls)), 400)}.",
            "Scan an instance of the app that nobody else is using.",
        )
    if pace := _PACE.get(gateway.attribution.method):
        yield Note("gateway", "info", pace)
