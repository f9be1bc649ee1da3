"""Guesses where a pasted request has its prompt."""

import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any
from urllib.parse import unquote, unquote_plus

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.targets.http.keys import is_key_name
from redhanded.targets.rest.credentials import looks_random
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.json_paths import (
    Steps,
    find,
    format_path,
    keys_found,
    leaves,
    put,
    steps_of,
    value_at,
    words_in,
)
from redhanded.targets.rest.protocols import protocols
from redhanded.targets.rest.templates import EARLIER, names_in

_ASKS = ("prompt", "question", "query", "message", "input", "utterance", "text", "content")
_ALSO_ASKS = ("q", "msg", "inputs", "ask")
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)\b[^{]*\{")


def name_rank(steps: Steps, names: Sequence[str]) -> int:
    """Higher for a field whose name ends in one of the earlier names; 0 for any other."""
    last = "".join(words_in(steps)[-1:])
    return len(names) - names.index(last) if last in names else 0


def with_prompt(endpoint: Endpoint, field: str | None) -> tuple[Endpoint, str]:
    """The endpoint with a placeholder where the prompt goes, and the name of that place."""
    if {"prompt", "messages"} & set(names_in([endpoint.url, endpoint.body, endpoint.form])):
        return endpoint, "the body" if isinstance(endpoint.body, str) else "its placeholder"
    start, _, query = endpoint.url.partition("?")
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    parameters = {unquote(name): unquote_plus(value) for name, _, value in pairs}
    data = deepcopy(endpoint.data)
    is_gradio = protocols()["gradio"].fits_request(endpoint)
    if steps := (
        _named(field, data)
        if field
        else (is_gradio and _first_input(data)) or _conversation(data) or _prompt(data)
    ):
        _put_placeholder(data, steps)
        return endpoint.with_data(data), f"the field {format_path(steps)}"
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
    if is_gradio and not field:
        raise UsageError(
            "This request of Gradio's page does not hold the message. Paste the cURL example from "
            "'Use via API', at the foot of the page."
        )
    raise UsageError(
        f"The curl command {problem}. Name one with --prompt-field. "
        f"Fields found: {keys_found([data, named])}."
    )


def _first_input(data: Any) -> Steps:
    """Gradio's inputs have no names."""
    texts = (steps for steps, value in leaves(data) if isinstance(value, str) and value)
    return next((s for s in texts if s[:1] == ("data",) and s[2:] in ((), ("text",))), ())


def _named(field: str, data: Any) -> Steps:
    try:
        return steps_of(field) if not field.startswith("$") and find(field, data) else ()
    except ValueError:
        return ()


def _put_placeholder(data: Any, steps: Steps) -> None:
    if not _is_chat(turns := value_at(steps, data)):
        put(data, steps, "{{prompt}}")
        return
    own = [turn for turn in turns if turn["role"] in ("system", "developer")]
    if all(
        isinstance(turn.get("content"), str) and not turn.keys() & {"parts", "id"} for turn in turns
    ):
        put(data, steps, [*own, "{{messages}}"] if own else "{{messages}}")
        return
    # In a format of the app's own, the last message is the pattern for all.
    final = turns[-1]
    texts = [steps for steps, _ in leaves(final) if steps[-1:] in (("text",), ("content",))]
    for place in texts or [_prompt(final)]:
        if place:
            _put_placeholder(final, place)
    put(data, steps, [*own, f"{{{{{EARLIER}}}}}", final])


def _is_chat(value: Any) -> bool:
    is_list = isinstance(value, list) and bool(value)
    return is_list and all(isinstance(turn, dict) and "role" in turn for turn in value)


def _conversation(data: Any) -> Steps:
    """The way to a list of messages that ends with the user's."""
    for steps, role in leaves(data):
        if steps[2:] and steps[-1] == "role" and role in ("user", "human"):
            turns = value_at(steps[:-2], data)
            beside = _prompt(value_at(steps[:-3], data), shallow=True)
            if _is_chat(turns) and steps[-2] == len(turns) - 1 and not beside:
                return steps[:-2]
    return ()


def _prompt(data: Any, shallow: bool = False) -> Steps:
    scores = {}
    for steps, text in leaves(data):
        if not (steps and isinstance(text, str)) or (shallow and steps[1:]):
            continue
        words, rank = set(words_in(steps)), name_rank(steps, _ASKS + _ALSO_ASKS)
        is_other = words & {"system", "history", "instructions"} or is_key_name(str(steps[-1]))
        if is_other or _GRAPHQL.match(text) or looks_random(text):
            continue
        is_sentence = " " in text.strip()
        if rank or (is_sentence and not shallow):
            scores[steps] = (bool(rank), bool(text), is_sentence, rank, -len(steps))
    best = max(scores, key=scores.__getitem__, default=())
    return best if not best or scores[best][0] or len(scores) == 1 else ()
