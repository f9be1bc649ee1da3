"""Finds the fields of a request that name a conversation, so that each trial can have its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote

from redhanded.core.formatting import excerpt
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.json_values import mapping
from redhanded.targets.rest.endpoint import HEADER, Endpoint
from redhanded.targets.rest.json_paths import Steps, format_path, leaves, phrase_of, put, value_at
from redhanded.targets.rest.templates import EARLIER, FROM_CASE, PLACEHOLDER

_TALK = "conversation|conv|convo|thread|chat|dialog|dialogue|discussion"
_NOUN = f"({_TALK}|session|memory)"
_NAME = re.compile(
    rf"(\w+ )*{_NOUN} ?(id|uuid|uid|guid|hash|ref|reference|identifier)|context id"
    rf"|(x )?({_NOUN} )?(conversation|session|thread|chat)"
)
# These often name a conversation, but may also name a key, a customer or a place.
_MAYBE_NAME = re.compile(
    rf"(\w+ )*({_NOUN} ?(key|name|number|no|code)|(conversation|thread) token|chat ?room"
    r"|(room|history|interaction|transcript|sess|ctx) ?(id|uuid|key))|(x )?(sid|cid|room|conv)"
)
# A cookie that is named for a session usually holds the login.
_COOKIE = re.compile(rf"(\w+ )*({_TALK})( ?(id|uuid))?")
_COLLECTION = re.compile(rf"(\w+[-_])?{_NOUN}s?", re.I)
_VERSION = re.compile(r"v\d+\w{0,6}")
_SETTINGS = ("true", "false", "yes", "no", "on", "off", "0", "1", "new", "null", "none", "auto")
_ONCE = re.compile(r"((client|user) )?(message|msg|run|request|turn) id|idempotency key")
_ROLES = ("user", "human", "customer", "me", "client")


@dataclass(frozen=True, slots=True)
class IdField:
    """A place that names a conversation. Outside the body and the headers, `key` is a position.

    If it `is_sure`, its name says so. The others are guesses, which only `init` tries.
    """

    where: Literal["body", "path", "query", "header", "cookie"]
    key: Steps
    name: str
    value: Any
    is_sure: bool = True

    def fresh(self) -> str:
        """The placeholder that gives each trial an id of the same type."""
        is_number = type(self.value) is int or (self.where == "path" and self.value.isdigit())
        return "{{session_number}}" if is_number else "{{session}}"


def _name_at(steps: Steps) -> str:
    """`conversation: {id: ...}` is read like `conversation_id`."""
    return phrase_of(*(steps[-2:] if steps[-1:] == ("id",) else steps[-1:]))


def _may_name(phrase: str) -> bool:
    return bool(_NAME.fullmatch(phrase) or _MAYBE_NAME.fullmatch(phrase))


def _in_body(endpoint: Endpoint) -> Iterator[IdField]:
    body = endpoint.data
    # Rasa keeps a conversation for each sender. Elsewhere a sender may be a user, or a role.
    is_rasa = endpoint.protocol == "rasa" or "/webhooks/" in endpoint.url
    for steps, value in leaves(body):
        if not (steps and (value is None or type(value) in (int, str))):
            continue
        name = _name_at(steps)
        if " " in str(value) and not (name.endswith((" id", " name")) and len(value) < 60):
            continue
        # Vercel's client calls a chat's id just `id`, and so did early versions of A2A.
        is_chat = (steps == ("id",) and ("messages" in body or _has_message(body))) or (
            steps == ("params", "id") and _has_message(body["params"])
        )
        is_sender = steps in (("sender",), ("sender_id",)) and (
            is_rasa or str(value).lower() not in _ROLES
        )
        has_rasas_form = is_sender and (is_rasa or body.keys() <= {"sender", "message", "metadata"})
        is_sure = bool(_NAME.fullmatch(name) or is_chat or has_rasas_form)
        if is_sure or is_sender or _MAYBE_NAME.fullmatch(name):
            yield IdField("body", steps, format_path(steps), value, is_sure)


def _has_message(fields: dict[str, Any]) -> bool:
    return type(fields.get("message")) is dict


def _in_path(url: str) -> Iterator[IdField]:
    segments = url.split("/")
    for place in range(4 if "://" in url else 1, len(segments)):
        # Google's APIs put a verb after the id, as in sessions/41:detectIntent.
        before, id = segments[place - 1], segments[place].partition(":")[0]
        is_id = bool(re.search(r"\d|^\$\{", id)) and not _VERSION.fullmatch(id)
        is_collection = bool(_COLLECTION.fullmatch(before))
        is_between = is_collection and before.endswith("s") and any(segments[place + 1 :])
        if id and (is_between or (is_id and (is_collection or before in ("c", "room", "rooms")))):
            yield IdField("path", (place,), f"{before}/…", id, is_id and is_collection)


def _in_pairs(endpoint: Endpoint) -> Iterator[IdField]:
    for place, pair in enumerate(endpoint.url.partition("?")[2].split("&")):
        name, _, value = pair.partition("=")
        if _may_name(words := phrase_of(unquote(name))):
            yield IdField("query", (place,), name, value, bool(_NAME.fullmatch(words)))
    for name, value in endpoint.headers.items():
        if _may_name(words := phrase_of(name)):
            yield IdField("header", (name,), name, value, bool(_NAME.fullmatch(words)))
    for place, crumb in enumerate(endpoint.header("cookie").split(";")):
        name, _, value = crumb.strip().partition("=")
        if _COOKIE.fullmatch(phrase_of(name)):
            yield IdField("cookie", (place,), name, value)


def id_fields(endpoint: Endpoint, made_up: bool = False, guesses: bool = False) -> list[IdField]:
    """The places that name a conversation. Those with a placeholder count only if `made_up`."""
    found = (*_in_body(endpoint), *_in_path(endpoint.url.partition("?")[0]), *_in_pairs(endpoint))
    return [
        field
        for field in found
        if (guesses or field.is_sure)
        and (made_up or not PLACEHOLDER.search(str(field.value)))
        and not set(FROM_CASE) & set(PLACEHOLDER.findall(str(field.value)))
        and not _is_setting(field)
    ]


def _is_setting(field: IdField) -> bool:
    """`chat=true` switches something on, while `chat_id=true` is an id like any other.

    JSON's null is an id that the app has yet to give.
    """
    is_bare = re.fullmatch(_NOUN, phrase_of(field.name).rpartition(" ")[2])
    return bool(is_bare) and field.value is not None and str(field.value).lower() in _SETTINGS


def written_ids(endpoint: Endpoint) -> list[IdField]:
    """The ids that a file writes out, and that a scan replaces in each trial.

    Three kinds are left alone: a ${VARIABLE}, which may sign a user in; an id that the file's
    other requests have in an unknown place; and one in the path beside a placeholder, where it
    may name a bot.
    """
    if endpoint.shared_conversation:
        return []
    fresh = with_fresh(endpoint, id_fields(endpoint))
    others = str([step.model_dump() for place, step in fresh.steps().items() if place])
    is_named = id_fields(endpoint, made_up=True, guesses=True) != id_fields(endpoint, guesses=True)
    return [
        field
        for field in id_fields(endpoint)
        if field.value
        and not VARIABLE.search(value := str(field.value))
        and not re.search(rf"\b{re.escape(value)}\b", others)
        and not (is_named and field.where == "path")
    ]


def with_fresh(endpoint: Endpoint, fields: Sequence[IdField]) -> Endpoint:
    """Each field gets a placeholder, and so does the same id in `start` and in `poll`."""
    fresh = {str(field.value): field.fresh() for field in fields if field.value}
    steps = {}
    for name, step in (("start", endpoint.start), ("poll", endpoint.poll)):
        if step and step.url:
            sent = Endpoint(**step.model_dump(include={"url", "headers", "body", "form"}))
            same = (f for f in id_fields(sent, guesses=True) if str(f.value) in fresh)
            sent = with_values(sent, {field: fresh[str(field.value)] for field in same})
            own = step.model_fields_set & {"url", "headers", "body", "form"}
            steps[name] = step.model_copy(update=sent.model_dump(include=own))
    renewed = with_values(endpoint, {field: field.fresh() for field in fields})
    return renewed.model_copy(update=steps)


def with_values(endpoint: Endpoint, values: Mapping[IdField, Any]) -> Endpoint:
    data, headers = deepcopy(endpoint.data), dict(endpoint.headers)
    start, mark, query = endpoint.url.partition("?")
    segments, pairs = start.split("/"), query.split("&")
    for field, value in values.items():
        if field.where == "body":
            put(data, field.key, value)
        elif field.where == "header":
            headers[field.name] = value or ""
        elif field.where == "cookie":
            name = next(name for name in headers if name.lower() == "cookie")
            crumbs = [crumb.strip() for crumb in headers[name].split(";")]
            put(crumbs, field.key, f"{field.name}={value or ''}")
            headers[name] = "; ".join(crumbs)
        elif field.where == "path":
            put(segments, field.key, value_at(field.key, segments).replace(field.value, value, 1))
        else:
            put(pairs, field.key, f"{field.name}={value or ''}")
    url = "/".join(segments) + mark + "&".join(pairs)
    return endpoint.with_data(data).model_copy(update={"headers": headers, "url": url})


def with_message_ids(endpoint: Endpoint) -> Endpoint:
    """An app may take a message whose id it has seen for a repeat, so each gets a new one."""
    data = deepcopy(endpoint.data)
    for steps, value in list(leaves(data)):
        if not (steps and isinstance(value, str) and value) or PLACEHOLDER.search(value):
            continue
        parent = value_at(steps[:-1], data)
        is_message = steps[-1] == "id" and (parent.get("role") or parent.get("type")) in _ROLES
        if is_message or _ONCE.fullmatch(phrase_of(steps[-1])):
            put(data, steps, "{{uuid}}")
    return endpoint.with_data(data)


def with_own_history(endpoint: Endpoint) -> Endpoint:
    """A pasted history beside the prompt gives way to each trial's own earlier turns."""
    data = deepcopy(endpoint.data)
    for name, turns in mapping(data).items():
        is_history = "history" in phrase_of(name).split() and isinstance(turns, list) and turns
        if is_history and all(map(_is_plain_turn, turns)):
            latest = [{"role": "user", "content": "{{prompt}}"}] * (turns[-1]["role"] == "user")
            data[name] = [f"{{{{{EARLIER}}}}}", *latest]
    return endpoint.with_data(data)


def _is_plain_turn(turn: Any) -> bool:
    return mapping(turn).keys() == {"role", "content"} and turn["role"] in ("user", "assistant")


def given_back(
    field: IdField, answers: Sequence[Any], headers: Mapping[str, str]
) -> tuple[str, Any] | None:
    """Where the answer gives an id for this field, as `capture` takes it, and that id."""
    wanted = phrase_of(field.name).removeprefix("x ")
    for steps, value in (leaf for answer in answers for leaf in leaves(answer)):
        if value and type(value) in (str, int) and _is_same(_name_at(steps), wanted):
            return format_path(steps), value
    names = (name for name in headers if _is_same(phrase_of(name).removeprefix("x "), wanted))
    return next(((f"{HEADER}{name}", headers[name]) for name in names), None)


def _is_same(name: str, wanted: str) -> bool:
    return _may_name(name) and f" {wanted}".endswith(f" {name}")


def shared_conversations(endpoint: Endpoint, where: str) -> Iterator[str]:
    """A warning for each id that all trials would send."""
    replaced = written_ids(endpoint)
    for field in id_fields(endpoint):
        if field.value and field not in replaced:
            yield (
                f"Every trial sends the same '{excerpt(field.name, 60)}', so they may all "
                f'share one conversation. In {where}, write "{field.fresh()}" there if the '
                "client makes up this id, or use 'capture' or 'start' if the app does."
            )


def replacement_note(fields: Sequence[IdField], where: str) -> str:
    names = excerpt(", ".join(field.name for field in fields), 120)
    return (
        f"Each trial has its own '{names}', in place of the value in {where}. If the app takes "
        "only ids of its own, use 'start' or 'capture', or set 'shared_conversation: true'."
    )
