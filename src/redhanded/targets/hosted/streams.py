"""Reads a streamed answer of OpenAI's APIs as the response that it would have been unstreamed."""

import re
from collections.abc import Callable
from dataclasses import replace

from redhanded.core.errors import TargetError
from redhanded.core.messages import Json
from redhanded.targets.chat_format import DROPPED, malformed
from redhanded.targets.http.bodies import Response, encode_json, sse_events
from redhanded.targets.http.errors import problem_in
from redhanded.targets.json_values import mapping, objects
from redhanded.targets.stream_folding import MALFORMED, fold_completion

_EVENTS = re.compile(rb"(\xef\xbb\xbf)?\s*(:|data:|event:|id:)")


async def unstreamed(response: Response, fold: Callable[[list[Json]], Json]) -> Response:
    """The response itself, unless it is a stream of events, whatever type it declares."""
    if response.status >= 300 or not _EVENTS.match(response.body):
        return response
    events, error, is_done = [], None, False
    async for event in sse_events(response.chunks()):
        if is_done := event.data.strip() == "[DONE]":
            break
        data = mapping(event.json())
        if "error" in (event.name, data.get("type")) and not data.get("error"):
            data = {"error": data or event.data}
        if problem_in(response, data):
            error = data
            break
        events.append(data)
    try:
        body = fold(events)
    except MALFORMED:
        raise malformed("an event of its stream is not in the form of its API") from None
    choice: Json = next(iter(body.get("choices") or ()), {})
    said = [value for name, value in choice.get("message", {}).items() if name != "role"]
    has_started = any(said) or body.get("output")
    has_ended = choice.get("finish_reason", body.get("status", DROPPED)) != DROPPED
    if error and not has_started:
        body = error
    elif error or (is_done and not has_ended):  # what came before an error may be evidence
        choice["finish_reason"] = DROPPED if error else "stop"
    elif not (has_started or has_ended):
        raise TargetError(
            "The stream ended before any reply. If this goes on, see the server's log."
        )
    return replace(response, body=encode_json(body))


def completion_of(events: list[Json]) -> Json:
    """A chat completion, also from legacy chunks and from chunks that each hold the whole reply."""
    start = 0
    for place, event in enumerate(events):
        for choice in objects(event.get("choices")):
            if not choice.get("delta"):
                start = place if choice.get("message") else start
                choice["delta"] = choice.get("message") or {"content": choice.get("text")}
    body = fold_completion(events[start:])
    for choice in body["choices"]:
        choice["text"] = choice["message"].get("content", "")
    return body
