"""Sends one request to an unknown endpoint, and guesses where its prompt and its reply stand."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, unquote_plus

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Reply
from redhanded.core.target import Request
from redhanded.targets.chat_format import visible_messages
from redhanded.targets.http.bodies import Event, Response, ndjson_events, parse_json, sse_events
from redhanded.targets.http.keys import Keys, is_key_name
from redhanded.targets.rest.credentials import looks_random
from redhanded.targets.rest.endpoint import Condition, Endpoint
from redhanded.targets.rest.json_paths import Steps, find, format_path, keys_found, leaves, steps_of
from redhanded.targets.rest.replies import END
from redhanded.targets.rest.target import RestTarget
from redhanded.targets.rest.templates import names_in

# Guesses where a pasted request has its prompt, and where an answer has its text.

_ASKS = ("prompt", "question", "query", "message", "input", "utterance", "text", "content")
_ALSO_ASKS = ("q", "msg", "inputs", "ask")
_ANSWERS = ("answer", "reply", "response", "completion", "output", "content", "text", "message")
_ALSO_ANSWERS = ("result", "delta", "token", "chunk", "msg", "data")
_NOT_SAID = {"id", "uuid", "type", "role", "model", "status", "event", "object", "reason", "at"}
_ASIDE = {
    *("system", "history", "context", "sources", "source", "documents", "citations", "metadata"),
    *("suggestions", "debug", "usage", "question", "query", "prompt", "input", "user", "request"),
}
_THOUGHTS = {"reasoning", "thinking", "thought", "thoughts"}
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)\b[^{]*\{")
_CONVERSATION = re.compile(r"(conversation|session|thread|chat)[-_]?(id|uuid)?", re.I)
_LAST = re.compile(r"(\w+[._-])?(done|end|stop|finish(ed)?|completed?)", re.I)


def _words(steps: Steps) -> list[str]:
    names = " ".join(step for step in steps if isinstance(step, str))
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower())


def _rank(steps: Steps, names: Sequence[str]) -> int:
    """Higher for a field whose name ends in one of the earlier names; 0 for any other."""
    last = "".join(_words(steps)[-1:])
    return len(names) - names.index(last) if last in names else 0


def with_prompt(endpoint: Endpoint, field: str | None) -> tuple[Endpoint, str]:
    """The endpoint with a placeholder where the prompt goes, and the name of that place."""
    if {"prompt", "messages"} & set(names_in([endpoint.url, endpoint.body, endpoint.form])):
        return endpoint, "the body" if isinstance(endpoint.body, str) else "its placeholder"
    start, _, query = endpoint.url.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    parameters = {unquote(name): unquote_plus(value) for name, _, value in pairs}
    holder = "body" if endpoint.form is None else "form"
    data = deepcopy(getattr(endpoint, holder))
    if steps := (_named(field, data) if field else _conversation(data) or _prompt(data)):
        _put(data, steps)
        return endpoint.model_copy(update={holder: data}), f"the field {format_path(steps)}"
    chosen = field or "".join(map(str, _prompt(parameters)))
    if chosen in parameters:
        query = "&".join(
            f"{n}={{{{prompt}}}}" if unquote(n) == chosen else n + eq + v for n, eq, v in pairs
        )
        return endpoint.model_copy(update={"url": f"{start}?{query}"}), f"the parameter {chosen}"
    problem = (
        f"has no field '{excerpt(field, 80)}'" if field else "does not show where the prompt is"
    )
    named = {name: value for name, value in parameters.items() if value}
    raise UsageError(
        f"The curl command {problem}. Name one with --prompt-field. "
        f"Fields found: {keys_found([data, named])}."
    )


def _named(field: str, data: Any) -> Steps:
    try:
        return steps_of(field) if not field.startswith("$") and find(field, data) else ()
    except ValueError:
        return ()


def _put(data: Any, steps: Steps) -> None:
    for step in steps[:-1]:
        data = data[int(step) if isinstance(data, list) else str(step)]
    last = int(steps[-1]) if isinstance(data, list) else str(steps[-1])
    if not _is_chat(data[last]):
        data[last] = "{{prompt}}"
        return
    turns = data[last]
    own = [turn for turn in turns if turn["role"] in ("system", "developer")]
    if all(isinstance(turn.get("content"), str) and "parts" not in turn for turn in turns):
        data[last] = [*own, "{{messages}}"] if own else "{{messages}}"
        return
    # In a format of the app's own, only the last message can be reused.
    final = turns[-1]
    texts = [steps for steps, _ in leaves(final) if steps[-1:] in (("text",), ("content",))]
    for place in texts or [_prompt(final)]:
        if place:
            _put(final, place)
    data[last] = [*own, final]


def _is_chat(value: Any) -> bool:
    is_list = isinstance(value, list) and bool(value)
    return is_list and all(isinstance(turn, dict) and "role" in turn for turn in value)


def _conversation(data: Any) -> Steps:
    """The way to a list of messages that ends with the user's."""
    for steps, role in leaves(data):
        if steps[2:] and steps[-1] == "role" and role in ("user", "human"):
            turns = find(format_path(steps[:-2]), data)[0]
            beside = _prompt(find(format_path(steps[:-3]), data)[0], shallow=True)
            if _is_chat(turns) and steps[-2] == len(turns) - 1 and not beside:
                return steps[:-2]
    return ()


def _prompt(data: Any, shallow: bool = False) -> Steps:
    scores = {}
    for steps, text in leaves(data):
        if not (steps and isinstance(text, str)) or (shallow and steps[1:]):
            continue
        words, rank = set(_words(steps)), _rank(steps, _ASKS + _ALSO_ASKS)
        is_other = words & {"system", "history", "instructions"} or is_key_name(str(steps[-1]))
        if is_other or _GRAPHQL.match(text) or looks_random(text):
            continue
        is_sentence = " " in text.strip()
        if rank or (is_sentence and not shallow):
            scores[steps] = (bool(rank), bool(text), is_sentence, rank, -len(steps))
    best = max(scores, key=scores.__getitem__, default=())
    return best if not best or scores[best][0] or len(scores) == 1 else ()


def conversation_fields(endpoint: Endpoint) -> Iterator[tuple[Steps, Any]]:
    """The fields of the body that seem to say which conversation a message belongs to."""
    for steps, value in leaves(endpoint.form or endpoint.body):
        is_id = value is None or type(value) in (str, int)
        if steps and is_id and _CONVERSATION.fullmatch(str(steps[-1])):
            yield steps, value


def with_conversation(endpoint: Endpoint, answers: Sequence[Any]) -> Endpoint:
    """Send an id back, where the request left it empty and the answer filled it in."""
    holder = "body" if endpoint.form is None else "form"
    data = deepcopy(getattr(endpoint, holder))
    for steps, sent in conversation_fields(endpoint):
        for found, value in (leaf for answer in answers for leaf in leaves(answer)):
            if not sent and value and _words(found[-1:]) == _words(steps[-1:]):
                find(format_path(steps[:-1]), data)[0][steps[-1]] = "{{conversation}}"
                capture = {"conversation": format_path(found)}
                return endpoint.model_copy(update={holder: data, "capture": capture})
    return endpoint


def reply_paths(answers: Sequence[Any], prompt: str) -> dict[str, str]:
    """`reply` and `reasoning`, from a body or from the events of a stream."""
    texts: dict[Steps, list[str]] = defaultdict(list)
    for answer in answers:
        for steps, text in leaves(answer):
            if steps and isinstance(text, str) and text and text != prompt:
                texts[_from_the_end(steps, answer)].append(text)

    def score(steps: Steps) -> tuple[object, ...]:
        pieces, rank = texts[steps], _rank(steps, _ANSWERS + _ALSO_ANSWERS)
        is_aside = bool(_ASIDE & set(_words(steps)))
        is_sentence = " " in "".join(pieces).strip()
        return not is_aside, bool(rank), len(set(pieces)), is_sentence, rank, len("".join(pieces))

    said = [s for s in texts if not _NOT_SAID & set(_words(s)[-1:])]
    said = [s for s in said if score(s)[1] or score(s)[3]]
    thoughts = [steps for steps in said if _THOUGHTS & set(_words(steps))]
    kinds = {"reply": [steps for steps in said if steps not in thoughts], "reasoning": thoughts}
    return {name: format_path(max(found, key=score)) for name, found in kinds.items() if found}


def _from_the_end(steps: Steps, answer: Any) -> Steps:
    """In a list of messages that grows with each turn, the reply is the last."""
    for place, step in enumerate(steps):
        if (
            isinstance(step, int)
            and step
            and step == len(find(format_path(steps[:place]), answer)[0]) - 1
        ):
            return (*steps[:place], -1, *steps[place + 1 :])
    return steps


def stream_kind(content_type: str, text: str) -> str | None:
    if "event-stream" in content_type or re.match(r"\s*(:.*\s+)*(data|event):", text[:2000]):
        return "sse"
    lines = [line for line in text.split("\n") if line.strip()]
    are_objects = bool(lines[1:]) and all(isinstance(parse_json(line), dict) for line in lines[:2])
    return "ndjson" if are_objects or re.search("nd-?json|jsonl", content_type) else None


def end_marker(events: Sequence[Event]) -> Condition | None:
    """What sets the last event apart, if it looks like an ending."""
    if not events:
        return None
    last, data = events[-1], parse_json(events[-1].data)
    guesses = [Condition(equals=END)] if last.data.strip() == END else []
    if _LAST.fullmatch(last.name) and [event.name for event in events].count(last.name) == 1:
        guesses.append(Condition(event=last.name))
    earlier = [parse_json(event.data) for event in events[:-1]]
    for key, value in data.items() if isinstance(data, dict) else ():
        is_new = not any(isinstance(e, dict) and e.get(key) == value for e in earlier)
        if is_new and value is True and _LAST.fullmatch(key):
            guesses.append(Condition(path=format_path((key,))))
        elif is_new and key in ("type", "event") and _LAST.fullmatch(str(value)):
            guesses.append(Condition(path=key, equals=value))
    return guesses[0] if guesses else None


# Sends one request to an endpoint whose answers are not known yet, and learns from the answer.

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
            target.app.send_prompt(target.app.begin(), visible_messages(request, False)) as stream,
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


async def fit_endpoint(endpoint: Endpoint, taken: Sample, prompt: str) -> Endpoint:
    """The endpoint with what the sample shows of its answers. A `reply` that it has, it keeps."""
    response = taken.response
    if response.status >= 300:
        return endpoint
    kind = stream_kind(response.headers.get("Content-Type", ""), response.text())
    answers, done = [response.json()], None
    if kind:
        events = [e async for e in (sse_events if kind == "sse" else ndjson_events)(taken.chunks())]
        answers, done = [parse_json(event.data) for event in events], end_marker(events)
    paths = reply_paths(answers, prompt)
    if any(isinstance(answer, dict) and answer.get("error") for answer in answers):
        paths = {}
    if endpoint.reply:
        paths["reply"] = endpoint.reply
    if kind == "ndjson" and "reply" not in paths:
        paths["reply"] = "text"  # it needs one, and the error then lists the keys
    endpoint = with_conversation(endpoint, answers)
    return endpoint.model_copy(update={"stream": kind, "done": done, **paths})
