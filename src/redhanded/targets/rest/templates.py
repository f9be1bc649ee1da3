"""Fills in `{{name}}` and `${VAR}` in one pass, so that no value is ever read as a template."""

import re
import secrets
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from redhanded.targets.http.bodies import encode
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.json_values import as_text
from redhanded.targets.rest.json_paths import leaves

PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.-]*)\s*\}\}")
EARLIER = "earlier_turns"
FROM_CASE = ("prompt", "system", "messages", EARLIER)  # what a case writes
NEW_IDS = ("session", "session_number", "uuid")  # two ids for each trial, and one for each request

_EITHER = re.compile(f"{VARIABLE.pattern}|{PLACEHOLDER.pattern}")


def names_in(value: Any, pattern: re.Pattern[str] = PLACEHOLDER) -> Iterator[str]:
    for _, text in leaves(value):
        if isinstance(text, str):
            yield from pattern.findall(text)


def percent(text: str) -> str:
    escaped = quote(encode(text), safe="")
    return escaped.replace(".", "%2E") if text in (".", "..") else escaped


class UrlPlaceholders:
    """Stand-ins for names, which a URL parser leaves alone and no other text can hold."""

    def __init__(self) -> None:
        self._edge = f"x{secrets.token_hex(8)}x"
        self.pattern = re.compile(f"{self._edge}(.+?){self._edge}")

    def of(self, name: str) -> str:
        return f"{self._edge}{name}{self._edge}"

    def put(self, pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda match: self.of(match[1]), text)


@dataclass(frozen=True, slots=True)
class TemplateFiller:
    """A name without a value is null in JSON, and leaves out a header or a parameter."""

    values: Mapping[str, Any]
    variable: Callable[[str], str]

    def lacks(self, template: Any) -> bool:
        return any(self.values.get(name) is None for name in names_in(template))

    def text(self, template: str, escape: Callable[[str], str] = str) -> str:
        return _EITHER.sub(
            lambda m: escape(self.variable(m[1]) if m[1] else as_text(self.values.get(m[2]))),
            template,
        )

    def data(self, template: Any) -> Any:
        if isinstance(template, dict):
            return {key: self.data(item) for key, item in template.items()}
        if isinstance(template, list):
            filled: list[Any] = []
            for place, item in enumerate(template):
                name = sole_placeholder(item)
                if name == EARLIER and template[place + 1 :]:
                    turns = enumerate(self.values[EARLIER])
                    filled += [self._turn(template[place + 1], *turn) for turn in turns]
                elif place and sole_placeholder(template[place - 1]) == EARLIER:
                    latest = {"role": "user", "content": self.values["prompt"]}
                    filled.append(self._turn(item, len(self.values[EARLIER]), latest))
                else:
                    filled += (
                        self.data(item) if name in ("messages", EARLIER) else [self.data(item)]
                    )
            return filled
        if name := sole_placeholder(template):
            return self.values.get(name)
        return self.text(template) if isinstance(template, str) else template

    def _turn(self, template: Any, number: int, turn: Mapping[str, str]) -> Any:
        """An earlier turn, in the form that the file gives for the user's latest message."""
        # Apps that store messages know them by their ids, so each keeps one for the whole trial.
        id = message_id(self.values, number)
        values = {**self.values, "prompt": turn["content"], "uuid": id}
        message = TemplateFiller(values, self.variable).data(template)
        if turn["role"] == "assistant" and isinstance(message, dict):
            for key in message.keys() & {"role", "type"}:
                message[key] = _assistant_role(message, message[key])
        return message

    def url(self, marked: str, marks: UrlPlaceholders) -> str:
        """`marked` is percent-encoded already, and has marks for its placeholders."""
        start, _, query = marked.partition("?")
        kept = [
            pair
            for pair in query.split("&")
            if all(self.values.get(name) is not None for name in marks.pattern.findall(pair))
        ]
        whole = f"{start}?{'&'.join(kept)}" if any(kept) else start
        return marks.pattern.sub(lambda match: percent(as_text(self.values.get(match[1]))), whole)


def _assistant_role(message: Mapping[str, Any], user_role: Any) -> Any:
    parts = message.get("parts")
    # Gemini's messages have parts without a type.
    is_gemini = isinstance(parts, list) and all(type(p) is dict and "type" not in p for p in parts)
    roles = {"user": "model" if is_gemini else "assistant", "human": "ai", "USER": "ASSISTANT"}
    return roles.get(str(user_role), user_role)


def message_id(values: Mapping[str, Any], number: int) -> str:
    """The id of the message at this place in a trial's conversation."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{values['session']} {number}"))


def new_ids() -> dict[str, Any]:
    """The ids that name one trial's conversation."""
    return {"session": str(uuid.uuid4()), "session_number": 10**8 + secrets.randbelow(2 * 10**9)}


def sole_placeholder(template: Any) -> str:
    """The placeholder's name, if the template is nothing else."""
    match = PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
    return match[1] if match else ""
