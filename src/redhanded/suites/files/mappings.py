"""A suite as Python's values, read into the nodes of a file. Its places stand in for lines."""

import json
import math
from collections.abc import Sequence
from typing import Any

from redhanded.core.formatting import excerpt
from redhanded.inputs.documents import Document
from redhanded.inputs.nodes import MAX_CHARACTERS, MAX_DEPTH, MAX_VALUES, TOO_DEEP, Node
from redhanded.inputs.text_files import error_at
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    CHECK_FIELDS,
    Problem,
    check_spelling,
    field_named,
)

_KINDS = "Use text, numbers, True, False, None, lists and dicts."
_TYPED = ("parameters", "arguments", "result", "content")  # where a structure is data, not text
_PHRASES = (*CHECK_FIELDS, "control_expect", "control_done", "control_checks")
_LARGEST = 10**1000


class MappingPositions:
    """Gives each value a number in place of a line, and names the place that has a number."""

    def __init__(self, hidden: Sequence[str] = ()) -> None:
        self._hidden = hidden
        self._steps: list[tuple[int, str | int]] = [(0, "")]  # the parent, and the way from it
        self._characters = 0

    def name(self, number: int) -> str:
        """The place with this number, such as `cases[2].world.mail`, or "" for the suite itself."""
        path = ""
        while number > 1:
            number, step = self._steps[number]
            path = (f"[{step}]" if isinstance(step, int) else f".{excerpt(step, 40)}") + path
        return path.removeprefix(".")

    def node(self, value: object, parent: int = 0, step: str | int = "", depth: int = 0) -> Node:
        here = len(self._steps)
        self._steps.append((parent, step))
        if here > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise Problem(1, f"it holds more than {limits}. Split it.")
        if not isinstance(value, dict | list | tuple):
            return self._scalar(value, here)
        if depth >= MAX_DEPTH:
            raise Problem(here, TOO_DEEP)
        if not isinstance(value, dict):
            return Node(here, [self.node(v, here, i, depth + 1) for i, v in enumerate(value)])
        items: dict[str, Node] = {}
        for key, item in value.items():
            if isinstance(key, bool) or not isinstance(key, str | int):
                raise Problem(here, f"a key should be text, not of the type {_type(key)}.")
            if (name := self._scalar(key, here).written) in items:
                raise Problem(here, f"'{excerpt(name, 40)}' is given twice. Keep one.")
            items[name] = self.node(item, here, name, depth + 1)
        return Node(here, items)

    def _scalar(self, value: object, here: int) -> Node:
        if isinstance(value, str):
            self._characters += len(value)
            text = self._hide(str.__str__(value))  # an enum's own would give its name
            return Node(here, text, text)
        if not isinstance(value, int | float | None):
            raise Problem(here, f"a suite cannot hold a value of the type {_type(value)}. {_KINDS}")
        if value and not (math.isfinite(value) if isinstance(value, float) else _fits(value)):
            raise Problem(here, "JSON has no such number. Write None, or give it as text.")
        return Node(here, value, self._hide(json.dumps(value)))

    def _hide(self, text: str) -> str:
        if not self._hidden:
            return text
        from redhanded.text.masking import mask

        return mask(text, self._hidden)


def inline_suites(config: Document) -> list[Any]:
    """A config's `suites` as values that a run can store, with text as it was written."""
    suites, _ = config.find(["suites"])
    try:
        return [_spelled(node) for node in suites.value] if isinstance(suites.value, list) else []
    except Problem as problem:
        raise error_at(config.path, problem.line, str(problem)) from None


def _spelled(node: Node, key: str = "", field: str | None = None) -> Any:
    """Resolve the values whose meaning depends on how YAML spelt them. `field` holds the node."""
    field = field or field_named(key, CASE_FIELDS)
    if field in _PHRASES:
        check_spelling(field_named(key, CHECK_FIELDS) or "", node)
    if isinstance(node.value, dict | list) and field not in _PHRASES and field_named(key, _TYPED):
        return node.plain()
    if isinstance(node.value, dict):
        return {name: _spelled(item, name, field) for name, item in node.value.items()}
    if isinstance(node.value, list):
        return [_spelled(item, "", field) for item in node.value]
    if node.value is None and (node.written or field not in ("world", "control_world")):
        return None
    return (
        node.written.rstrip("\n") if node.style == "block" and field in _PHRASES else node.written
    )


def _fits(number: int) -> bool:
    return abs(number) < _LARGEST


def _type(value: object) -> str:
    return f"'{excerpt(type(value).__name__, 40)}'"
