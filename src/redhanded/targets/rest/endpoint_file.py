"""Reads and checks an endpoint file, and writes one for a person to edit."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.target import Capabilities
from redhanded.inputs.documents import Location, read_document
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.http.network import HTTP, check_url
from redhanded.targets.http.options import HEADER_NAME
from redhanded.targets.rest.bodies import structured
from redhanded.targets.rest.conversation_ids import with_fresh, written_ids
from redhanded.targets.rest.endpoint import HEADER, Endpoint, Poll, S, Step
from redhanded.targets.rest.json_paths import finder, leaves
from redhanded.targets.rest.protocols import protocols
from redhanded.targets.rest.templates import (
    EARLIER,
    FROM_CASE,
    NEW_IDS,
    PLACEHOLDER,
    names_in,
    sole_placeholder,
)

SOCKET = ("ws", "wss")
# The placeholders that tell the app of a trial's earlier turns.
CARRIERS = ("messages", EARLIER, "session", "session_number")

_Faults = Iterator[tuple[Location, str]]
_ORIGIN = re.compile(r"\s*(?:\w+://)?[^/?#]*")


@dataclass(frozen=True, slots=True)
class EndpointFile:
    """An endpoint, and what follows from its file."""

    endpoint: Endpoint
    path: Path
    socket: bool
    written: Endpoint  # `endpoint` has placeholders for the conversation ids that this writes out

    @property
    def uses(self) -> set[str]:
        return {name for step in self.endpoint.steps().values() for name in names_in(_sent(step))}

    @property
    def capabilities(self) -> Capabilities:
        endpoint, uses = self.endpoint, self.uses
        polled = set(names_in(_sent(endpoint.poll or endpoint))) - set(names_in(_sent(endpoint)))
        carried = {*CARRIERS, *endpoint.capture} - polled
        return Capabilities(
            system=bool(uses & {"system", "messages"}),
            turns=bool(uses & carried or endpoint.start or endpoint.memory or self.socket),
            history="messages" in uses,
            tools=False,
        )


def load_endpoint(path: Path, socket: bool = False) -> EndpointFile:
    document = read_document(path, "endpoint file")
    endpoint = document.validate(Endpoint)

    def as_data(step: S, *place: str) -> S:
        try:
            return structured(step)
        except ValueError as error:
            raise document.error([*place, "body"], str(error)) from None

    before = {place[0]: as_data(step, *place) for place, step in endpoint.steps().items() if place}
    endpoint = as_data(endpoint).model_copy(update=before)
    url = VARIABLE.sub(lambda match: os.environ.get(match[1], ""), endpoint.url).strip()
    socket = socket or url.lower().partition(":")[0] in SOCKET
    fresh = with_fresh(endpoint, ids) if (ids := written_ids(endpoint)) else endpoint
    described = EndpointFile(fresh, path, socket, endpoint)
    for location, problem in _faults(described):
        raise document.error(location, problem)
    return described


def _sent(step: Step) -> dict[str, object]:
    return {"url": step.url, "headers": step.headers, "body": step.body, "form": step.form}


def _faults(described: EndpointFile) -> _Faults:
    endpoint = described.endpoint
    known = list(NEW_IDS)
    for place, step in endpoint.steps().items():
        if step is endpoint:
            known += [*FROM_CASE, *step.capture]
        on_socket = described.socket and (not place or (place == ("start",) and not step.url))
        offered = {"login": ["uuid"], "start": [*known, "system"]}.get("".join(place), known)
        for faults in (
            _url_faults(step, on_socket),
            _field_faults(step, on_socket),
            _placeholder_faults(step, offered),
        ):
            yield from (([*place, *location], problem) for location, problem in faults)
        known += step.capture
    main = _sent(endpoint) if not described.socket else [endpoint.body, endpoint.form]
    if not {"prompt", "messages"} & set(names_in(main)):
        yield ["body"], 'the prompt is never sent. Put "{{prompt}}" or "{{messages}}" in the body.'
    if endpoint.protocol and endpoint.protocol not in protocols():
        hint = suggestion(endpoint.protocol, list(protocols()))
        yield (
            ["protocol"],
            f"there is no such protocol.{hint} Choose from: {', '.join(protocols())}.",
        )
    if endpoint.poll and described.socket:
        yield ["poll"], "a WebSocket has no 'poll'. Remove it."
    if endpoint.poll and endpoint.poll.capture:
        yield ["poll", "capture"], "the file's own 'capture' reads both answers. Move it there."
    for name in endpoint.initial.keys() - endpoint.capture.keys():
        yield ["initial", name], "'initial' gives the first values of the names under 'capture'."
    if endpoint.stream == "ndjson" and not (endpoint.reply or endpoint.protocol):
        yield ["stream"], "'stream: ndjson' needs 'reply', the path of the text in each line."
    if endpoint.stream and described.socket:
        yield ["stream"], "a WebSocket has no 'stream'. To join several frames, set 'done'."
    if endpoint.done and not (endpoint.stream or endpoint.protocol or described.socket):
        yield ["done"], "'done' marks the end of a stream. Add 'stream: sse' or 'stream: ndjson'."


def _url_faults(step: Step, on_socket: bool) -> _Faults:
    if step.url is None:
        if not on_socket:
            yield [], "this request has no 'url'. Add it."
        return
    if isinstance(step, Poll) and sole_placeholder(step.url):
        return  # the app gives the URL, which is checked when it comes
    origin = _ORIGIN.match(step.url)
    if origin and PLACEHOLDER.search(origin[0]):
        yield ["url"], "a placeholder cannot stand in the host. Put it in the path or the query."
    if "#" in step.url and PLACEHOLDER.search(step.url.partition("#")[2]):
        yield ["url"], "what follows # in a URL is never sent. Write that sign as %23."
    if re.search(r"[\x00-\x1f]", step.url.strip()):
        yield ["url"], "the URL holds a line break or a control character. Remove it."
    if isinstance(step, Endpoint) or not step.url.startswith("/"):
        try:
            check_url(step.url, "'url'", SOCKET if on_socket else HTTP)
        except UsageError as error:
            yield ["url"], f"t{str(error)[1:]}"


def _field_faults(step: Step, on_socket: bool) -> _Faults:
    if step.body is not None and step.form is not None:
        yield ["form"], "there is both a 'body' and a 'form'. Keep one."
    if on_socket and step.method:
        yield ["method"], "a WebSocket has no 'method'. Remove it."
    for name, value in step.headers.items():
        if not HEADER_NAME.fullmatch(name):
            yield ["headers", name], "a header's name cannot hold spaces, colons or other signs."
        if not (value.isascii() and value.strip().isprintable()):
            yield ["headers", name], "a header takes plain ASCII on one line. Percent-encode it."
    for name, path in step.capture.items():
        if (name in (*FROM_CASE, *NEW_IDS) and name != "session") or not (
            name.isascii() and name.isidentifier()
        ):
            problem = f"'{excerpt(name, 40)}' cannot name a captured value. Try conversation_id."
            yield ["capture", name], problem
        try:
            finder(path.removeprefix(HEADER).strip())
        except ValueError as error:
            yield ["capture", name], f"{error}."


def _placeholder_faults(step: Step, offered: list[str]) -> _Faults:
    for location, text in leaves(_sent(step)):
        for name in names_in(text):
            if name in FROM_CASE and location[0] == "headers":
                yield location, f"{{{{{name}}}}} cannot stand in a header. Put it in the body."
            if name not in offered:
                yield (
                    location,
                    f"there is no placeholder {{{{{excerpt(name, 40)}}}}} here."
                    f"{suggestion(name, offered)} Choose from: {', '.join(dict.fromkeys(offered))};"
                    " or write ${NAME} for an environment variable.",
                )


_NOTES = {
    "url": "A ${NAME} is read from the environment. The fields are in "
    "docs/reference/endpoint-file.md.",
    "reply": "Where the text is, in the answer or in each event.",
    "protocol": "It says where the reply, the reasoning, the tool calls and the errors are.",
    "poll": "The first request starts a job, and this one fetches its answer.",
    "start": "This request opens each trial's conversation.",
    "shared_conversation": "The app took only the pasted id, so all trials send it.",
    "done": "A stream that ends without this counts as cut off.",
    "capture": "Kept from each answer, and sent back in the later turns of the same trial.",
}
_HINTS = {
    "reply": ("reply: data.answer", "where the text is; leave it out for plain text"),
    "blocked": ("blocked: {path: flagged}", "how the app says that its guardrail stepped in"),
    "tool_calls": ("tool_calls: data.tool_calls", "where it reports the tools that it ran"),
    "memory": ("memory: cookies", "if a cookie holds the conversation"),
}
_ORDER = (
    *("url", "method", "headers", "body", "form", "protocol", "reply", "reasoning", "tool_calls"),
    *("stream", "done", "capture", "initial"),
)


def scalar(value: Any) -> str:
    """A value on one line. Text is always quoted, so it is read back as text."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def _lines(name: str, value: Any, indent: str = "") -> Iterator[str]:
    key = name if re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII) else scalar(name)
    if isinstance(value, dict) and value:
        yield f"{indent}{key}:"
        for inner, item in value.items():
            yield from _lines(inner, item, f"{indent}  ")
    else:
        yield f"{indent}{key}: {scalar(value)}"


def endpoint_text(endpoint: Endpoint, heading: str) -> str:
    given = endpoint.model_dump(exclude_unset=True)
    fields = {name: given[name] for name in (*_ORDER, *given) if given.get(name)}
    if endpoint.protocol and given.get("done") == []:
        fields["done"] = None  # this app does not send the protocol's own last event
    lines = [heading]
    for name, value in fields.items():
        if name in _NOTES:
            lines += ["", f"# {_NOTES[name]}"]
        lines += _lines(name, value)
    known = {*fields, *(("reply", "tool_calls") if endpoint.protocol else ())}
    hints = [f"# {line:<29} # {why}" for name, (line, why) in _HINTS.items() if name not in known]
    return "\n".join([*lines, "", *hints, ""])
