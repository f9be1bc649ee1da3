"""The chat protocols that are known by name. `protocols.yaml` describes them as data."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from pydantic import Field, JsonValue

from redhanded.targets.rest.endpoint import Conditions, Endpoint, Reading
from redhanded.targets.rest.events import Part
from redhanded.targets.rest.json_paths import words_in


class Protocol(Reading):
    """How a protocol's answers are read, and how it is recognised.

    An answer is of this protocol if one of its events meets one of `signs`. A request is if its
    path matches `url`, or its body meets one of `request_signs`.
    """

    name: str
    title: str
    signs: Conditions
    url: str | None = None
    request_signs: Conditions = Field(default_factory=list)

    def fits_request(self, endpoint: Endpoint) -> bool:
        body: JsonValue = endpoint.form or endpoint.body
        path = endpoint.url.partition("?")[0].rstrip("/")
        is_path = self.url is not None and re.search(self.url, path)
        return bool(is_path) or Part(200, "", body).meets_any(self.request_signs)

    def has_text_at(self, path: str) -> bool:
        """True if a dotted path has the keys of a place where this protocol sends its text."""
        places = (
            _keys(each) + _keys(inside)
            for source in self.reply
            for each in source.each or [""]
            for inside in source.path
        )
        return not path.startswith("$") and _keys(path) in places


def _keys(path: str) -> list[str]:
    return words_in([re.sub(r"\[.*?\]", " ", path)])


@cache
def protocols() -> dict[str, Protocol]:
    text = files(__package__).joinpath("protocols.yaml").read_text("utf-8")
    data: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {name: Protocol(name=name, **fields) for name, fields in data.items()}


def recognise(parts: Iterable[Part]) -> Protocol | None:
    """The protocol of the first event that shows one."""
    shown = (each for part in parts for each in protocols().values() if part.meets_any(each.signs))
    return next(shown, None)


def reading_of(endpoint: Endpoint) -> Reading:
    """The fields of the file's protocol, with the file's own in their place.

    The conditions for a block, a cut and an error are added to the protocol's.
    """
    if not endpoint.protocol:
        return endpoint
    protocol = protocols()[endpoint.protocol]
    given = Reading.model_fields.keys() & endpoint.model_fields_set
    own = {
        name: getattr(endpoint, name) for name in given if name == "done" or getattr(endpoint, name)
    }
    added = {
        name: [*getattr(protocol, name), *getattr(endpoint, name)]
        for name in ("blocked", "cut_off", "error")
    }
    return protocol.model_copy(update=own | added)
