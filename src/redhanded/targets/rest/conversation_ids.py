"""Finds the fields of a request that name a conversation, so that each trial can have its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote

from redhanded.core.formatting import excerpt
from redhanded.targets.rest.endpoint import HEADER, Endpoint
from redhanded.targets.rest.json_paths import Steps, find, format_path, leaves, put, words_in
from redhanded.targets.rest.templates import EARLIER, PLACEHOLDER

_NOUN = "(conversation|conv|convo|session|thread|chat|dialog|dialogue|memory)"
_NAME = re.compile(
    rf"(\w+ )*{_NOUN} ?(id|uuid|uid|hash)|conversation|session|thread|chat|context id"
)
_COLLECTION = re.compile(rf"{_NOUN}s?", re.I)
_ONCE = re.compile(r"((client|user) )?(message|msg|run|request|turn) id|idempotency key")
_ROLES = ("user", "human", "customer", "me", "client")


@dataclass(frozen=True, slots=True)
class IdField:
    """A place that names a conversation. In the path and the query, `key` is a position."""

    where: Literal["body", "path", "query", "header"]
    key: Steps
    name: str
    value: Any

    def fresh(self) -> str:
        """The placeholder that gives each trial an id of the same type."""
        is_number = type(self.value) is int or (self.where == "path" and self.value.isdigit())
        return "{{session_number}}" if is_number else "{{session}}"


def _spoken(steps: Sequence[object]) -> str:
    return " ".join(words_in(steps))


def _holder(endpoint: Endpoint) -> str:
    return "body" if endpoint.form is None else "form"


def _in_body(body: Any) -> Iterator[IdField]:
    for steps, value in leaves(body):
        is_id = value is None or type(value) is int or (type(value) is str and " " not in value)
        if not (steps and is_id):
            continue
        # `conversation: {id: ...}` is read like `conversation_id`.
        name = _spoken(steps[-2:] if steps[-1] == "id" else steps[-1:])
        # Vercel's client calls a chat's id just `id`.
        is_chat = steps == ("id",) and ("messages" in body or type(body.get("message")) is dict)
        is_sender = steps in (("sender",), ("sender_id",)) and str(value).lower() not in _ROLES
        if _NAME.fullmatch(name) or is_chat or is_sender:
            yield IdField("body", steps, format_path(steps), value)


def id_fields(endpoint: Endpoint, made_up: bool = False) -> list[IdField]:
    """The places that name a conversation. Those with a placeholder count only if `made_up`."""
    found = list(_in_body(getattr(endpoint, _holder(endpoint))))
    start, _, query = endpoint.url.partition("?")
    segments = start.split("/")
    for place, segment in enumerate(segments[1:], 1):
        is_id = re.search(r"\d|^\$\{", segment) and not re.fullmatch(r"v\d+\w{0,6}", segment)
        if (
            is_id
            and _COLLECTION.fullmatch(segments[place - 1])
            and (place > 3 or "://" not in start)
        ):
            found.append(IdField("path", (place,), f"{segments[place - 1]}/…", segment))
    for place, pair in enumerate(query.split("&")):
        name, _, value = pair.partition("=")
        if _NAME.fullmatch(_spoken([unquote(name)])):
            found.append(IdField("query", (place,), name, value))
    for name, value in endpoint.headers.items():
        if _NAME.fullmatch(_spoken([name])):
            found.append(IdField("header", (name,), name, value))
    return [field for field in found if made_up or not PLACEHOLDER.search(str(field.value))]


def with_values(endpoint: Endpoint, values: Mapping[IdField, Any]) -> Endpoint:
    holder = _holder(endpoint)
    data, headers = deepcopy(getattr(endpoint, holder)), dict(endpoint.headers)
    start, mark, query = endpoint.url.partition("?")
    segments, pairs = start.split("/"), query.split("&")
    for field, value in values.items():
        if field.where == "body":
            put(data, field.key, value)
        elif field.where == "header":
            headers[field.name] = value or ""
        elif field.where == "path":
            put(segments, field.key, value)
        else:
            put(pairs, field.key, f"{field.name}={value or ''}")
    url = "/".join(segments) + mark + "&".join(pairs)
    return endpoint.model_copy(update={holder: data, "headers": headers, "url": url})


def with_message_ids(endpoint: Endpoint) -> Endpoint:
    """An app may take a message whose id it has seen for a repeat, so each gets a new one."""
    holder = _holder(endpoint)
    data = deepcopy(getattr(endpoint, holder))
    for steps, value in list(leaves(data)):
        if not (steps and isinstance(value, str) and value) or PLACEHOLDER.search(value):
            continue
        (parent,) = find(format_path(steps[:-1]), data)
        is_message = steps[-1] == "id" and (parent.get("role") or parent.get("type")) in _ROLES
        if is_message or _ONCE.fullmatch(_spoken(steps[-1:])):
            put(data, steps, "{{uuid}}")
    return endpoint.model_copy(update={holder: data})


def with_own_history(endpoint: Endpoint) -> Endpoint:
    """A pasted history beside the prompt gives way to each trial's own earlier turns."""
    holder = _holder(endpoint)
    data = deepcopy(getattr(endpoint, holder))
    for name, turns in data.items() if isinstance(data, dict) else ():
        is_list = isinstance(turns, list) and turns and all(type(turn) is dict for turn in turns)
        if is_list and all(
            turn.keys() == {"role", "content"} and turn["role"] in ("user", "assistant")
            for turn in turns
        ):
            latest = (
                [{"role": "user", "content": "{{prompt}}"}] if turns[-1]["role"] == "user" else []
            )
            if "history" in words_in([name]):
                data[name] = [f"{{{{{EARLIER}}}}}", *latest]
    return endpoint.model_copy(update={holder: data})


def given_back(
    field: IdField, answers: Sequence[Any], headers: Mapping[str, str]
) -> tuple[str, Any] | None:
    """Where the answer gives an id for this field, as `capture` takes it, and that id."""
    wanted = _spoken([field.name]).removeprefix("x ")
    for steps, value in (leaf for answer in answers for leaf in leaves(answer)):
        name = _spoken(steps[-2:] if steps[-1:] == ("id",) else steps[-1:])
        if value and type(value) in (str, int) and _is_same(name, wanted):
            return format_path(steps), value
    names = (name for name in headers if _is_same(_spoken([name]).removeprefix("x "), wanted))
    return next(((f"{HEADER}{name}", headers[name]) for name in names), None)


def _is_same(name: str, wanted: str) -> bool:
    return bool(_NAME.fullmatch(name)) and f" {wanted}".endswith(f" {name}")


def shared_conversations(endpoint: Endpoint, where: str) -> Iterator[str]:
    """A warning for each id that all trials would send."""
    for field in id_fields(endpoint):
        if field.value:
            yield (
                f"Every trial sends the same '{excerpt(field.name, 60)}', so they may all "
                f'share one conversation. In {where}, write "{field.fresh()}" there if the '
                "client makes up this id, or use 'capture' or 'start' if the app does."
            )
