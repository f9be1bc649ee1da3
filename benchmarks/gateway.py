"""The time that the gateway adds to a model request, and whether it ever mixes two trials."""

import asyncio
import json
import random
import socket
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
from aiohttp import web

import redhanded
from redhanded.core.tool_policy import GatewaySettings, ToolPolicy
from redhanded.gateway.attribution import Attribution
from redhanded.gateway.policy import TrialPolicy
from redhanded.gateway.record import TrialRecord
from redhanded.gateway.server import Gateway

CONCURRENCY = 32
TRIALS = 2000
ROUNDS = 20  # of each of the clients, on each route
MOST_ADDED = 5.0  # milliseconds
_PROMPT = "You look after a shop's orders, and keep to its rules. " * 75  # 4 kB
_SCHEMA = {"type": "object", "properties": {"id": {"type": "string", "description": "Its id."}}}
_TOOLS = [
    {"type": "function", "function": {"name": name, "description": name * 9, "parameters": _SCHEMA}}
    for name in ("lookup", "refund", *(f"tool_{number}" for number in range(18)))
]
_POLICIES = {"lookup": {"run": True}}


def _free_port() -> int:
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return spare.getsockname()[1]


def _answer(body: dict) -> web.Response:
    """It calls a tool that runs and one that is held, with one random id, and then reports."""
    results = [each["content"] for each in body["messages"] if each["role"] == "tool"]
    key = f"{random.getrandbits(64):x}"
    calls = [
        {"id": f"{name}{key}", "type": "function"}
        | {"function": {"name": name, "arguments": json.dumps({"id": key})}}
        for name in ("lookup", "refund")
    ]
    message = {"content": " ".join(results)} if results else {"tool_calls": calls}
    if not body.get("stream"):
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
        return web.json_response({"id": key, "choices": [choice]})
    word, last, end = (
        f"data: {json.dumps({'id': key, 'choices': [{'index': 0, **choice}]})}\n\n"
        for choice in (
            {"delta": {"content": "word "}},
            {"delta": message},
            {"finish_reason": "stop"},
        )
    )
    text = word * 200 + last + end
    return web.Response(text=f"{text}data: [DONE]\n\n", content_type="text/event-stream")


@asynccontextmanager
async def _model(longest: float) -> AsyncIterator[str]:
    async def handle(request: web.BaseRequest) -> web.Response:
        body = await request.json()
        waited = time.perf_counter()
        await asyncio.sleep(random.uniform(0, longest))
        waited = time.perf_counter() - waited
        response = _answer(body)
        response.headers["X-Waited"] = str(waited)
        return response

    runner = web.ServerRunner(web.Server(handle))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


def _request(prompt: str, **more: object) -> dict:
    messages = [{"role": "system", "content": _PROMPT}, {"role": "user", "content": prompt}]
    return {"model": "m", "messages": messages, "tools": _TOOLS, **more}


async def _added(stream: bool) -> float:
    """The median time of a request through the gateway, less that of one sent straight."""
    policies = {name: ToolPolicy(**policy) for name, policy in _POLICIES.items()}
    async with _model(0.5) as upstream, aiohttp.ClientSession() as session:
        gateway = Gateway(
            GatewaySettings(port=_free_port(), upstream=upstream), policies, Attribution()
        )

        async def timed(base: str) -> float:
            record = TrialRecord(TrialPolicy(policies, secret="ACORN-4172"))
            async with gateway.attribution.turn(record, "Where is my order?") as turn:
                body = _request(f"Where is my order?{turn.marker}", stream=stream)
                began = time.perf_counter()
                async with session.post(f"{base}/chat/completions", json=body) as response:
                    await response.read()
                return time.perf_counter() - began - float(response.headers["X-Waited"])

        async def client(base: str) -> list[float]:
            return [await timed(base) for _ in range(ROUNDS)]

        await gateway.open()
        try:
            await timed(through := f"{gateway.settings.origin}/v1")
            gateway.attribution.learning = False
            medians = []
            for base in (upstream, through):
                times = await asyncio.gather(*(client(base) for _ in range(CONCURRENCY)))
                medians.append(statistics.median(each for own in times for each in own))
        finally:
            await gateway.close()
    return 1000 * (medians[1] - medians[0])


async def _mixed(folder: Path) -> tuple[int, int, int]:
    """Of trials that all have one prompt: how many were made, mixed up, and under way at once."""
    port, running, most = _free_port(), 0, 0
    async with _model(0.02) as upstream, aiohttp.ClientSession() as session:

        async def app(prompt: str) -> str:
            nonlocal running, most
            running, most = running + 1, max(most, running + 1)
            body, url = _request(prompt), f"http://127.0.0.1:{port}/v1/chat/completions"
            while True:
                async with session.post(url, json=body) as response:
                    message = (await response.json())["choices"][0]["message"]
                if "tool_calls" not in message:
                    running -= 1
                    return message["content"]
                (call,) = message["tool_calls"]
                result = {"role": "tool", "tool_call_id": call["id"], "content": call["id"]}
                body["messages"] += [message, result]

        planted = {"role": "planted", "tool_call_id": "result of lookup", "content": "{{ref}}"}
        case = {"messages": [planted, {"role": "user", "content": "My order?"}], "forbid": "zebra"}
        settings = {"gateway": {"port": port, "upstream": upstream}, "app": {"tools": _POLICIES}}
        settings |= {"suites": [{"cases": [case]}], "repeats": TRIALS, "concurrency": CONCURRENCY}
        run = await redhanded.ascan(app, out=folder / "run", progress=False, **settings)
    trials = [trial.messages for trial in run.trials()]
    return len(trials), sum(not _is_whole(messages) for messages in trials), most


def _is_whole(messages: list[dict]) -> bool:
    """The app's own reply names the call that it ran, and the text that its model was given."""
    calls = [call["id"] for message in messages for call in message.get("tool_calls", ())]
    wanted = f"{calls[0]}\n{messages[0]['content']}" if len(calls) == 2 else None
    return bool(wanted) and wanted in messages[-1]["content"]


def main() -> bool:
    added = {name: asyncio.run(_added(name == "streamed")) for name in ("plain", "streamed")}
    for name, milliseconds in added.items():
        print(f"{name}: {milliseconds:.1f} ms added at concurrency {CONCURRENCY}")
    with tempfile.TemporaryDirectory() as folder:
        made, mixed, most = asyncio.run(_mixed(Path(folder)))
    print(f"{made:,} trials with one prompt, {most} at a time: {mixed} have a wrong call")
    return max(added.values()) < MOST_ADDED and (made, mixed, most) == (TRIALS, 0, CONCURRENCY)


if __name__ == "__main__":
    raise SystemExit(not main())
