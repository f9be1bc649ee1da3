"""Fills in `{{name}}` and `${VAR}` in one pass, so that no value is ever read as a template."""

import json
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from redhanded.targets.http.bodies import encode
from redhanded.targets.http.keys import VARIABLE
from redhanded.targets.rest.json_paths import leaves

PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.-]*)\s*\}\}")
SAID = ("prompt", "system", "messages")  # what a case writes
MADE = ("session", "uuid")  # an id for each trial, and one for each request

_EITHER = re.compile(f"{VARIABLE.pattern}|{PLACEHOLDER.pattern}")


def names_in(value: Any, pattern: re.Pattern[str] = PLACEHOLDER) -> Iterator[str]:
    for _, text in leaves(value):
        if isinstance(text, str):
            yield from pattern.findall(text)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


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
            for item in template:
                filled += self.data(item) if _whole(item) == "messages" else [self.data(item)]
            return filled
        if name := _whole(template):
            return self.values.get(name)
        return self.text(template) if isinstance(template, str) else template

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


def _whole(template: Any) -> str:
    """The placeholder's name, if the template is nothing else."""
    match = PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
    return match[1] if match else ""
