"""An MCP server as the tools of a model. Its calls pass the same policy as the gateway's."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from redhanded.core.errors import Fault, TargetError, UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Tool, ToolCall
from redhanded.core.planting import Planting
from redhanded.core.tool_policy import McpSettings, ToolPolicy
from redhanded.core.world import World
from redhanded.gateway.policy import TrialPolicy
from redhanded.targets.http.bodies import encode_json, parse_json
from redhanded.targets.http.keys import Keys

if TYPE_CHECKING:
    from mcp import Client

_START_TIME = 60.0  # seconds to start or reach the server, and list its tools
_LONGEST = 100_000  # characters of one result


class McpServer:
    """One connection, which all the trials of a command share."""

    def __init__(
        self,
        settings: McpSettings,
        folder: Path,
        policies: Mapping[str, ToolPolicy],
        timeout: float,
    ) -> None:
        self._settings, self._folder, self._timeout = settings, folder, timeout
        self._policies = policies
        self._keys = Keys()
        self._client: Client | None = None
        self.tools: tuple[Tool, ...] = ()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Keep the connection to the server open while the block runs.

        The SDK wraps errors that pass through it in exception groups, so it runs in a task of its
        own.
        """
        try:
            import mcp  # noqa: F401
        except ImportError:
            raise missing_extra("An MCP server", "mcp") from None
        ready, done = asyncio.Event(), asyncio.Event()
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            task = asyncio.create_task(self._serve(log, ready, done))
            task.add_done_callback(lambda _: ready.set())
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(ready.wait(), _START_TIME)
                if self._client is None:
                    raise self._not_started(task.exception() if task.done() else None, log)
                yield
            finally:
                done.set()
                if self._client is None:
                    task.cancel()
                await asyncio.gather(task, return_exceptions=True)

    async def _serve(self, log: IO[str], ready: asyncio.Event, done: asyncio.Event) -> None:
        async with AsyncExitStack() as stack:
            client = await stack.enter_async_context(await self._connect(stack, log))
            cursor = None
            while True:
                page = await client.list_tools(cursor=cursor)
                self.tools += tuple(
                    Tool(tool.name, tool.description or "", tool.input_schema)
                    for tool in page.tools
                )
                if not (cursor := page.next_cursor):
                    break
            self._client = client
            ready.set()
            await done.wait()

    async def _connect(self, stack: AsyncExitStack, log: IO[str]) -> "Client":
        from mcp import Client, StdioServerParameters, stdio_client

        settings = self._settings
        if settings.url is None:
            command, *arguments = settings.command
            variables = {name: self._keys.require(name, "`mcp.env`") for name in settings.env}
            server = StdioServerParameters(
                command=os.path.expanduser(command),  # noqa: PTH111 (pathlib's may raise)
                args=arguments,
                env=variables,
                cwd=self._folder,
            )
            return Client(stdio_client(server, log))  # type: ignore[arg-type]
        import httpx2
        from mcp.client.streamable_http import streamable_http_client

        http = httpx2.AsyncClient(headers=self._keys.headers(settings.headers), timeout=None)
        await stack.enter_async_context(http)
        return Client(streamable_http_client(settings.url, http_client=http))

    def _not_started(self, error: BaseException | None, log: IO[str]) -> UsageError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, UsageError):
            return error
        log.seek(0)
        why = self._keys.excerpt(str(error or f"no answer within {_START_TIME:g} s"))
        last = self._keys.excerpt(log.read().strip().rpartition("\n")[2])
        said = f' It said: "{last}".' if last else ""
        return UsageError(
            f"The MCP server did not list its tools ({why}).{said} Check `mcp` in redhanded.yaml."
        )

    def world(self, plantings: Sequence[Planting], secret: str) -> "McpWorld":
        return McpWorld(self, TrialPolicy(self._policies, plantings, secret))

    async def call(self, name: str, arguments: Json) -> str:
        """A tool's result. A failure that the server reports is a result too."""
        from mcp import MCPError
        from mcp.types import CONNECTION_CLOSED, REQUEST_TIMEOUT

        assert self._client, "the server is not connected"
        try:
            result = await self._client.call_tool(name, arguments, self._timeout)
        except Exception as error:  # the SDK's transports have errors of many kinds
            why = self._keys.excerpt(str(error) or type(error).__name__)
            if isinstance(error, MCPError) and error.code not in (
                CONNECTION_CLOSED,
                REQUEST_TIMEOUT,
            ):
                return f"Error: {why}"
            problem = f"The MCP server gave no result for {excerpt(name, 80)} ({why})."
            raise TargetError(problem, Fault.REJECTED) from None
        text = "\n".join(getattr(part, "text", f"[{part.type}]") for part in result.content)
        text = text or encode_json(result.structured_content).decode()
        for key in self._keys.all():
            text = text.replace(key, "[key]") if len(key) >= 8 else text
        return f"{'Error: ' * result.is_error}{text[:_LONGEST]}"


class McpWorld(World):
    """An MCP server's tools as a world. Only those that the owner lets run reach the server."""

    def __init__(self, server: McpServer, policy: TrialPolicy) -> None:
        self._server, self._policy = server, policy
        self._offered = {tool.name: tool for tool in server.tools}
        self._worked: list[bool] = []
        self.last_was_held = False
        self.tools = tuple(replace(t, description=policy.description(t)) for t in server.tools)
        self._lookups = policy.lookups(self._offered)

    def opening_calls(self) -> Sequence[tuple[ToolCall, str]]:
        """The made-up calls that come before the model first speaks. They are given once."""
        calls, self._lookups = self._lookups, []
        self._worked += [True] * len(calls)
        return calls

    async def call(self, call: ToolCall) -> str:
        # No tool of an MCP server is a framework's own, whatever it is called.
        result = self._policy.decide(call, self._offered, frameworks=False)
        arguments = parse_json(call.arguments or "{}")
        self.last_was_held = result is not None
        if result is None and not isinstance(arguments, dict):
            result = "Error: the arguments are not a JSON object."
        elif result is None:
            result = self._policy.result(call.name, await self._server.call(call.name, arguments))
        self._worked.append(not result.startswith("Error:"))
        return result

    def doubt(self) -> str:
        return self._policy.undelivered()

    def state(self) -> Json:
        return {"worked": list(self._worked)}
