"""Folds the events of OpenAI's streams into the body that the answer would have had unstreamed.

An event of an unexpected shape raises one of `MALFORMED`.
"""

from collections.abc import Iterable
from typing import Any

from redhanded.core.messages import Json
from redhanded.targets.chat_format import DROPPED

MALFORMED = (AttributeError, LookupError, TypeError, ValueError, RecursionError)
RESPONSE_ENDS = ("response.completed", "response.incomplete", "response.failed")
# A stream may repeat these in every chunk. Any other text comes in pieces.
_WHOLE = ("role", "id", "type", "format", "thought_signature")


def fold_completion(events: Iterable[Json]) -> Json:
    """A chat completion. A choice that never ended has the reason `DROPPED`."""
    answer: Json = {}
    choices: dict[int, Json] = {}
    for event in events:
        if not answer.get("id") or event.get("usage") or "error" in event:
            answer |= {key: value for key, value in event.items() if value}
        for part in event.get("choices") or ():
            if (index := part.get("index") or 0) not in choices:
                choices[index] = {"index": index, "message": {}, "finish_reason": DROPPED}
            _merge(choices[index]["message"], part.get("delta") or {})
            if part.get("finish_reason"):
                choices[index]["finish_reason"] = part["finish_reason"]
    for choice in choices.values():
        choice["message"].setdefault("role", "assistant")
        for call in choice["message"].get("tool_calls", ()):
            call.pop("index", None)
    return {**answer, "choices": list(choices.values())}


def _merge(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        known = whole.get(key)
        if key == "content" and type(known) is type(value) is str:  # by far the most pieces
            whole[key] += value
        elif key == "content" and known and value:  # Mistral mixes text and lists of typed parts
            parts = whole[key] = _parts(known)
            for part in _parts(value):
                if parts[-1].get("type") != part.get("type"):
                    parts.append({})
                _merge(parts[-1], part)
        elif key == "tool_calls":
            for call in value or ():
                _merge(_continued(whole.setdefault(key, []), call), call)
        elif isinstance(value, dict):
            whole[key] = known or {}
            _merge(whole[key], value)
        elif isinstance(value, str | list) and known and value and key not in _WHOLE:
            whole[key] = known if key == "name" and value == known else known + value
        elif value is not None and (value or known is None):
            whole[key] = value


def _parts(content: Any) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _continued(calls: list[Json], piece: Json) -> Json:
    """The call that a piece belongs to. Some servers give every call the same index, or none."""
    for call in reversed(calls):
        same_id = piece.get("id") in (None, "", call.get("id")) or not call.get("id")
        if call.get("index") == piece.get("index") and same_id:
            return call
    calls.append({})
    return calls[-1]


def fold_response(events: Iterable[Json]) -> Json:
    """An answer of the Responses API. One that never ended has the status `DROPPED`."""
    last: Json = {"status": DROPPED}
    items, pieces = [], []
    for event in events:
        if (kind := event.get("type")) in RESPONSE_ENDS:
            last = event["response"]
        elif kind == "response.output_text.delta":
            pieces.append(event["delta"])
        elif kind == "response.output_item.done":
            items.append(event["item"])
            pieces = [] if event["item"].get("type") == "message" else pieces
    if pieces:
        content = [{"type": "output_text", "text": "".join(pieces)}]
        items.append({"type": "message", "role": "assistant", "content": content})
    # Some servers leave the output out of their last event.
    return {**last, "output": last.get("output") or items}
