"""The loopback server that an app uses as its model's base URL during a scan."""

import asyncio
import os
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json, Tool
from redhanded.core.tool_policy import GatewaySettings, ToolPolicy
from redhanded.gateway import routes
from redhanded.gateway.attribution import Attribution, Clues, take_markers
from redhanded.gateway.exchange import Exchange, json_in
from redhanded.gateway.policy import TrialPolicy, may_run_hosted
from redhanded.gateway.protocols.base import ModelProtocol, Refused, shows_a_call
from redhanded.gateway.record import TrialRecord
from redhanded.targets.http.bodies import Response, decode, encode_json, parse_json
from redhanded.targets.http.client import NETWORK_ERRORS, HttpClient
from redhanded.targets.http.keys import Keys
from redhanded.targets.http.options import HttpOptions
from redhanded.targets.stream_folding import MALFORMED

MAX_BODY = 64 * 2**20  # of a request, and of an answer
# These describe one connection or one body, and the gateway makes both anew.
_OWN_HEADERS = {
    *("host", "connection", "keep-alive", "transfer-encoding", "te", "trailer", "upgrade"),
    *("expect", "proxy-authorization", "proxy-connection", "idempotency-key"),
    *("content-length", "content-encoding", "accept-encoding"),
}

_Send = Callable[[bytes], Awaitable[Response]]


class Gateway:
    """The server. It passes each request on to `upstream` with the app's headers, keeping none."""

    def __init__(
        self,
        settings: GatewaySettings,
        policies: Mapping[str, ToolPolicy],
        attribution: Attribution,
        passes_text: bool = False,
    ) -> None:
        self.settings, self.attribution = settings, attribution
        self.policies = policies
        self.passes_text = passes_text  # see `Exchange`
        self._upstream = URL(settings.upstream)
        self._no_trial = TrialRecord(TrialPolicy(policies))
        self._runner: web.ServerRunner | None = None
        self._client: HttpClient | None = None
        self.surveyed: list[TrialRecord] = []  # the trials from which the app is learned
        self.offered: dict[str, Tool] = {}  # the app's own tools, from all its requests
        self.reached = False  # whether the model has answered any of them
        self.hosted: set[str] = set()  # the tools that the provider runs
        self.stripped: set[str] = set()  # those of them that were taken out
        self.forced: set[str] = set()  # the tools that a request made the model call
        self.refusals: Counter[str] = Counter()
        self.stray_calls: Counter[str] = Counter()  # by tool, forbidden calls outside any trial
        self.problem = ""  # what last went wrong between the app and its model

    async def open(self) -> None:
        self._client = HttpClient(HttpOptions(), Keys(), "`gateway.upstream`")
        server = web.Server(self._handle, access_log=None, handler_cancellation=False)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, "127.0.0.1", self.settings.port, backlog=1024).start()
        except OSError as error:
            raise UsageError(
                f"The gateway cannot listen on port {self.settings.port} "
                f"({os.strerror(error.errno or 0).lower()}). End the other scan that uses it, or "
                "set another `gateway.port` and give the app that one."
            ) from None

    async def close(self) -> None:
        if self._runner:
            await self._runner.cleanup()
        if self._client:
            await self._client.close()

    def not_reached(self) -> str:
        """Why no model request has been answered, with the next step."""
        if self.problem:
            return f"The app's model requests do not get through. {self.problem}"
        origin = self.settings.origin
        return (
            "No model request of the app reached the gateway, so no tool call could be held. Start "
            f"the app with OPENAI_BASE_URL={origin}/v1 (for Anthropic's API, "
            f"ANTHROPIC_BASE_URL={origin}). If that is set, give an example in `app.examples` "
            "that the app passes to its model."
        )

    def held_output(self) -> str:
        """Advice for the user if a held call may be the app's structured output; otherwise ""."""
        policy = self._no_trial.policy
        held = [name for name in sorted(self.forced) if not policy.runs(self.offered[name])]
        if not (name := excerpt(next(iter(held), ""), 80)):
            return ""
        return (
            f"The app makes its model call '{name}', and the gateway held that call. If it only "
            f"carries structured output, write `{name}: {{run: true}}` in `app.tools`."
        )

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        try:
            answer = await self._answer(request)
        except Refused as refusal:
            self.problem = f"The gateway refused a request, because {refusal}."
            self.refusals[str(refusal)] += 1
            return _error(400, self.problem)
        except _UpstreamDown as error:
            self.problem = str(error)
            return _error(502, self.problem)
        return web.Response(status=answer.status, headers=answer.headers, body=answer.body)

    async def _answer(self, request: web.BaseRequest) -> Response:
        path = routes.plain_path(request.rel_url.raw_path)
        protocol = routes.protocol_of(request.method, path)
        if request.headers.get("Upgrade", "").lower() == "websocket":
            raise Refused("the gateway cannot hold tool calls on a WebSocket")
        try:
            body = await request.clone(client_max_size=MAX_BODY).read()
        except (web.HTTPException, web.RequestPayloadError, *NETWORK_ERRORS):
            raise Refused("its body is too large, or cannot be read") from None
        url = routes.upstream_url(self._upstream, path, request.rel_url.raw_query_string)
        send = partial(self._forward, request.method, url, _passed_on(request.headers))
        stripped, markers = take_markers(body)
        data = parse_json(decode(stripped))
        if protocol is None:
            routes.require_no_tools(path, data)
            answer = await send(body if data is None else stripped)
            values, _ = json_in(answer)
            if shows_a_call(values) or shows_a_call(_json_lines(answer)):
                raise Refused("its answer has a tool call, in an API that the gateway cannot hold")
            return answer
        if not isinstance(data, dict):
            raise Refused("its body is not a JSON object")
        try:
            return await self._exchange(protocol, data, markers, send)
        except (*MALFORMED, StopIteration):
            raise Refused("it or its answer is not in the form of its API") from None

    async def _exchange(
        self, protocol: ModelProtocol, data: Json, markers: list[int], send: _Send
    ) -> Response:
        self.stripped.update(protocol.strip_hosted(data, self._may_run_hosted))
        turn, possible = self.attribution.owner(_clues(protocol, data, markers))
        record = turn.record if turn else self._stray_record()
        exchange = Exchange(protocol, data, record, self.passes_text)
        done = asyncio.Event()
        if turn:
            turn.requests.append(done)
        for each in possible:
            each.strays += 1
        try:
            return await exchange.answer(lambda request: send(encode_json(request)))
        finally:
            done.set()
            self.offered |= exchange.offered
            self.forced |= exchange.offered.keys() & {exchange.forced}
            self.reached |= bool(record.answers)
            if turn is None and exchange.forbidden:
                self.stray_calls.update(excerpt(call.name, 80) for call in exchange.forbidden)
                for each in possible:
                    each.record.doubt = "a forbidden call was made that may have been its own"

    def _may_run_hosted(self, name: str) -> bool:
        self.hosted.add(name)
        return may_run_hosted(name, self.policies)

    def _stray_record(self) -> TrialRecord:
        """A new record for a request that belongs to no trial.

        Such records share only the held calls that have to be put back beside calls that ran.
        """
        shared = self._no_trial.omissions
        for omission in [each for each in shared if each.call is None]:
            shared.remove(omission)
        return TrialRecord(self._no_trial.policy, omissions=shared)

    async def _forward(
        self, method: str, url: URL, headers: Mapping[str, str], body: bytes
    ) -> Response:
        assert self._client, "the gateway is not open"
        arguments = self._client.arguments(url, headers)
        chunks, size = [], 0
        try:
            async with self._client.session.request(
                method, data=body or None, allow_redirects=False, **arguments
            ) as response:
                async for chunk in response.content.iter_any():
                    chunks.append(chunk)
                    if (size := size + len(chunk)) > MAX_BODY:
                        raise Refused("the model's answer is too large to check")
        except NETWORK_ERRORS as error:
            raise _UpstreamDown(str(self._client.fault(error, url))) from None
        if 300 <= response.status < 400:  # the app would follow it, and so go round the gateway
            raise Refused("`gateway.upstream` redirects. Give the final URL there")
        if response.status >= 400:
            self.problem = f"`gateway.upstream` answered the app's request with {response.status}."
        return Response(response.status, _passed_on(response.headers), b"".join(chunks))


class _UpstreamDown(Exception):
    """The model gave no whole response."""


def _clues(protocol: ModelProtocol, request: Json, markers: list[int]) -> Clues:
    history = protocol.history(request)
    ids = [call_id for item in history[-1:] for call_id, _ in protocol.results_in(item)]
    ids = [*protocol.references(request), *ids]
    texts, system = protocol.user_texts(request), protocol.system_field(request)
    # Some apps put the user's words in the system prompt, and send no user message.
    said = texts[-1] if texts else system.read() if system and not ids else ""
    return Clues(markers, said, ids)


def _json_lines(answer: Response) -> list[object]:
    is_json = answer.body.lstrip().startswith(b"{")
    return list(map(parse_json, answer.text().split("\n"))) if is_json else []


def _passed_on(headers: Mapping[str, str]) -> "CIMultiDict[str]":
    return CIMultiDict((k, v) for k, v in headers.items() if k.lower() not in _OWN_HEADERS)


def _error(status: int, message: str) -> web.Response:
    """An error in the form that both OpenAI's and Anthropic's clients read."""
    error = {"type": "redhanded_gateway_error", "message": message}
    return web.json_response({"type": "error", "error": error}, status=status)
