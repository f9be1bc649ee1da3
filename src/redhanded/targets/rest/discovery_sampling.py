"""Sends one request to an endpoint whose answers are not known yet, and learns from the answer."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from redhanded.core.messages import Reply
from redhanded.core.target import Request
from redhanded.targets.chat_format import said
from redhanded.targets.http.bodies import Response, parse_json
from redhanded.targets.http.bodies_streams import ndjson_events, sse_events
from redhanded.targets.http.keys import Keys
from redhanded.targets.rest import discovery
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.target import RestTarget

# Some servers keep a stream open after its last event.
_OVER = re.compile(rb"(data: ?\[DONE\]|event: ?(done|end)\r?\n(.+\n)*\r?\n)\s*$")


class GivenKeys(Keys):
    """Variables whose values are known here, and never put in the environment."""

    def __init__(self, values: Mapping[str, str]) -> None:
        super().__init__()
        self._given = values
        for value in values.values():
            self.add(value)

    def read(self, variable: str) -> str:
        return self._given.get(variable) or super().read(variable)


@dataclass
class Sample:
    """A response that can be read again."""

    response: Response
    cut: bool
    dropped: bool

    async def chunks(self) -> AsyncIterator[bytes]:
        yield self.response.body

    async def read_by(self, target: RestTarget) -> Reply:
        assert target.app
        return await target.app.reading(self.response).response(self)


async def sample(target: RestTarget, request: Request) -> Sample:
    assert target.app
    body, stream = bytearray(), None
    try:
        async with (
            asyncio.timeout(target.timeout),
            target.app.posted(target.app.begin(), said(request, False)) as stream,
        ):
            async for chunk in stream.chunks():
                body += chunk
                if _OVER.search(body[-2000:]):
                    break
    except TimeoutError:
        if not body:
            raise
    assert stream
    return Sample(Response(stream.status, stream.headers, bytes(body)), stream.cut, stream.dropped)


async def fitted(endpoint: Endpoint, taken: Sample, prompt: str) -> Endpoint:
    """The endpoint with what the sample shows of its answers. A `reply` that it has, it keeps."""
    response = taken.response
    if response.status >= 300:
        return endpoint
    kind = discovery.stream_kind(response.headers.get("Content-Type", ""), response.text())
    answers, done = [response.json()], None
    if kind:
        events = [e async for e in (sse_events if kind == "sse" else ndjson_events)(taken.chunks())]
        answers, done = [parse_json(event.data) for event in events], discovery.end_marker(events)
    paths = discovery.reply_paths(answers, prompt)
    if any(isinstance(answer, dict) and answer.get("error") for answer in answers):
        paths = {}
    if endpoint.reply:
        paths["reply"] = endpoint.reply
    if kind == "ndjson" and "reply" not in paths:
        paths["reply"] = "text"  # it needs one, and the error then lists the keys
    endpoint = discovery.with_conversation(endpoint, answers)
    return endpoint.model_copy(update={"stream": kind, "done": done, **paths})
