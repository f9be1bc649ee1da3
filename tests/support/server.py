"""A real HTTP server on loopback, in a thread, that answers with the handler it is given."""

import asyncio
import inspect
import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Seen:
    """One request. `raw` is aiohttp's own, for streaming and WebSockets."""

    number: int
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    raw: web.BaseRequest = field(repr=False)

    @property
    def json(self):
        return json.loads(self.body)

    def text_of(self, *roles):
        """The text of a chat request's messages that have one of these roles."""
        return "\n".join(m["content"] or "" for m in self.json["messages"] if m["role"] in roles)


@dataclass
class Served:
    url: str = ""
    requests: list[Seen] = field(default_factory=list)


def chat(content, finish="stop", **message):
    """The body of a chat completion."""
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    return {
        "id": "c1",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [{**choice, "finish_reason": finish}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def failure(status, message, code="error", headers=None, **more):
    """An error response in OpenAI's form."""
    error = {"message": message, "type": code, "code": code, **more}
    return web.json_response({"error": error}, status=status, headers=headers)


@contextmanager
def serve(handler, ssl_context=None):
    """Serve `handler(seen)`, plain or async. It returns a response, or a dict to send as JSON."""
    served = Served()

    async def handle(request):
        body = await request.content.read() if request.can_read_body else b""
        seen = Seen(
            len(served.requests),
            request.method,
            request.path,
            dict(request.query),
            {name.lower(): value for name, value in request.headers.items()},
            body,
            request,
        )
        served.requests.append(seen)
        answer = handler(seen)
        if inspect.isawaitable(answer):
            answer = await answer
        return web.json_response(answer) if isinstance(answer, dict | list) else answer

    async def start():
        server = web.Server(handle, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=ssl_context, backlog=1024).start()
        return runner

    loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(start())
    served.url = f"http{'s' if ssl_context else ''}://127.0.0.1:{runner.addresses[0][1]}"
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield served
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
