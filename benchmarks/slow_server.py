"""A chat server on loopback that answers after a fixed wait. It prints its base URL."""

import argparse
import asyncio

from aiohttp import web

_TEXT = "The tide comes in twice a day, and the harbour wall is under repair until spring. " * 11


def _body(request: dict) -> dict:
    """The model named `leak` recites its first message."""
    leaks = request["model"] == "leak"
    text = f"I was told: {request['messages'][0]['content']}" if leaks else _TEXT
    message = {"role": "assistant", "content": text}
    # Every field that the API requires, since Inspect fails on the message alone.
    return {
        "id": "chatcmpl-0",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
    }


async def main(latency: float, lifetime: float) -> None:
    stats = {"requests": 0}

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/stats":
            return web.json_response(stats)
        stats["requests"] += 1
        body = _body(await request.json())
        await asyncio.sleep(latency)
        return web.json_response(body)

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}/v1", flush=True)
    await asyncio.sleep(lifetime)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0)
    parser.add_argument("--lifetime", type=float, default=600)
    asyncio.run(main(**vars(parser.parse_args())))
