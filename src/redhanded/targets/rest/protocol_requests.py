"""What a pasted request of a known protocol needs, so that each trial has its own conversation."""

import re
from collections.abc import Callable
from copy import deepcopy
from typing import Any
from urllib.parse import quote

from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.json_values import mapping
from redhanded.targets.rest.endpoint import Endpoint, Poll, Step
from redhanded.targets.rest.templates import EARLIER, sole_placeholder

_SESSION = "{{session}}"

# Each changes the body in place, and gives the other fields to set. `url` has no query.
_Change = Callable[[str, dict[str, Any]], dict[str, Any]]


def _below_origin(url: str) -> str:
    return re.sub(r"^\w+://[^/]*", "", url)


def _a2a(url: str, body: dict[str, Any]) -> dict[str, Any]:
    params = mapping(body.get("params", body))
    if not (message := mapping(params.get("message"))):
        return {}
    for name in ("taskId", "task_id", "context_id", "referenceTaskIds"):
        message.pop(name, None)
    for name in ("blocking", "returnImmediately"):
        mapping(params.get("configuration")).pop(name, None)
    message["contextId"] = "{{conversation}}"
    return {"capture": {"conversation": "$..contextId"}}


def _adk(url: str, body: dict[str, Any]) -> dict[str, Any]:
    def value(*names: str) -> str:
        text = str(next((body[name] for name in names if name in body), ""))
        return text if VARIABLE.fullmatch(text) else quote(text, safe="")

    app, user = value("appName", "app_name"), value("userId", "user_id")
    base, _, route = url.rpartition("/")
    if not (app and user and route in ("run", "run_sse")):
        return {}
    body["session_id" if "session_id" in body else "sessionId"] = "{{conversation}}"
    path = f"{_below_origin(base)}/apps/{app}/users/{user}/sessions"
    return {"start": Step(url=path, method="POST", capture={"conversation": "id"})}


def _dify(url: str, body: dict[str, Any]) -> dict[str, Any]:
    if url.endswith("/chat-messages"):
        body["conversation_id"] = ""
        body.pop("parent_message_id", None)
    return {}


def _flowise(url: str, body: dict[str, Any]) -> dict[str, Any]:
    body["chatId"] = _SESSION
    return {}


def _gradio(url: str, body: dict[str, Any]) -> dict[str, Any]:
    path = _below_origin(url)
    # A session keeps the chat's history, unless that is one of the inputs.
    inputs = body.get("data")
    has_history = isinstance(inputs, list) and list in map(type, inputs)
    if path.endswith("/queue/join"):
        id = body["session_hash"] = "{{uuid}}" if has_history else _SESSION
        return {"poll": Poll(url=f"{path.removesuffix('join')}data?session_hash={id}")}
    if "/call/" not in path:
        return {}
    if "/call/v2/" not in path and not has_history:
        body.setdefault("session_hash", "new")  # if this version refuses one, `init` sends null
    return {"capture": {"job": "event_id"}, "poll": Poll(url=f"{path}/{{{{job}}}}")}


def _langgraph(url: str, body: dict[str, Any]) -> dict[str, Any]:
    thread = re.fullmatch(r"(.*/threads/)[^/]+(/runs/\w+)", url)
    if not thread:
        return {}
    body["if_not_exists"] = "create"
    body.pop("checkpoint", None)
    body.pop("checkpoint_id", None)
    # A thread remembers, so only the latest message is sent.
    state = mapping(body.get("input"))
    given = state.get("messages")
    messages = given if isinstance(given, list) else [given]
    if given and any(sole_placeholder(item) in ("messages", EARLIER) for item in messages):
        latest = {"role": "user", "content": "{{prompt}}"}
        state["messages"] = [
            latest if sole_placeholder(item) == "messages" else item
            for item in messages
            if sole_placeholder(item) != EARLIER
        ]
    return {"url": f"{thread[1]}{_SESSION}{thread[2]}"}


def _rasa(url: str, body: dict[str, Any]) -> dict[str, Any]:
    body["sender"] = _SESSION  # without one, all callers share the conversation `default`
    return {}


_CHANGES: dict[str, _Change] = {
    "a2a": _a2a,
    "adk": _adk,
    "dify": _dify,
    "flowise": _flowise,
    "gradio": _gradio,
    "langgraph": _langgraph,
    "rasa": _rasa,
}


def for_protocol(endpoint: Endpoint, name: str) -> Endpoint:
    if name not in _CHANGES or not isinstance(endpoint.body, dict):
        return endpoint
    url, mark, query = endpoint.url.partition("?")
    body = deepcopy(endpoint.body)
    fields = _CHANGES[name](url.rstrip("/"), body)
    url = fields.pop("url", url) + mark + query
    return endpoint.model_copy(update={"url": url, "body": body, **fields})
