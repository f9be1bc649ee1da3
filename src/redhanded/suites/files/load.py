"""A file or a Python mapping as a suite. All of it is checked before anything is sent."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.verdicts import APP_SECRET
from redhanded.inputs.documents import Document
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import MAX_CHARACTERS, MAX_DEPTH, MAX_VALUES, TOO_DEEP, Node
from redhanded.inputs.text_files import error_at, read_text
from redhanded.inputs.yaml_nodes import yaml_nodes
from redhanded.suites.files.cases import read_cases
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    CHECK_FIELDS,
    MAX_CASES,
    MAX_NAME,
    SUITE_FIELDS,
    Fields,
    Problem,
    check_spelling,
    field_named,
    is_blank,
    too_many_cases,
    unknown,
)
from redhanded.suites.files.tables import table_nodes

# A suite as Python's values, read into the nodes of a file. Its places stand in for lines.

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
        """Such as `cases[2].world.mail`; "" for the suite itself."""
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
    """Settle what hangs on YAML's spelling. `field` is the case's field that holds the node."""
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


# A file or a mapping as a suite. The whole of it is checked before anything is sent.

_PARSERS: dict[str, Callable[[str, Path], list[Node]]] = {
    **dict.fromkeys((".yaml", ".yml"), yaml_nodes),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), json_nodes),
    **dict.fromkeys((".csv", ".tsv"), table_nodes),
}
SUFFIXES = tuple(_PARSERS)  # in lower case; a file's own may be in any


def load_suite_file(path: Path, watched: bool = False, rule_packs: Sequence[str] = ()) -> Suite:
    """Read a suite, or raise `UsageError` with the line at fault.

    `watched` says that the run watches a real secret, so a case needs no check of its own.
    """
    text = read_text(path, "suite file")
    if (parse := _PARSERS.get(path.suffix.lower().strip())) is None:
        raise UsageError(
            f"The format of the suite file {escape_controls(str(path))} is not known. "
            f"End its name in one of: {', '.join(SUFFIXES)}."
        )
    try:
        return _suite(parse(text, path), path.stem, watched, rule_packs)
    except Problem as problem:
        raise error_at(path, problem.line, problem.text("on line {}".format)) from None


def load_suite_mapping(
    data: Mapping[Any, Any], label: str, secrets: Sequence[str] = (), rule_packs: Sequence[str] = ()
) -> Suite:
    """Read a suite from Python's values. `label` names it in errors, which hide `secrets`."""
    places = MappingPositions()
    try:
        return _suite([places.node(data)], "", bool(secrets), rule_packs)
    except Problem as problem:
        fault = problem
    if secrets:
        # A message may cut a text short, and half a secret is not recognised. So hide them first.
        hiding = MappingPositions(secrets)
        try:
            _suite([hiding.node(data)], "", True, rule_packs)
        except Problem as problem:
            if problem.line == fault.line:
                fault, places = problem, hiding
    place = ", ".join(filter(None, (label, places.name(fault.line))))
    raise UsageError(f"{place}: {fault.text(lambda number: f'at {places.name(number)}')}")


def _suite(roots: list[Node], name: str, watched: bool, rule_packs: Sequence[str]) -> Suite:
    entries, settings = _gather(roots)
    if not entries:
        raise Problem(1, "the suite has no cases. Add one, with a 'prompt' and a check.")
    if len(entries) > MAX_CASES:
        raise too_many_cases(entries[MAX_CASES].line)
    if settings.flag("regression") and not watched:
        _refuse_leaks(entries)
    cases = read_cases(entries, watched, rule_packs)
    return Suite(
        name=settings.label("name") or excerpt(name, MAX_NAME)[:MAX_NAME] or "suite",
        description=settings.text("description"),
        cases=lambda: cases,
        advice=settings.text("advice"),
        regression=settings.flag("regression"),
    )


def _refuse_leaks(entries: list[Node]) -> None:
    """An exported case is named after its finding, whose id ends in its cause."""
    for entry in entries:
        fields = Fields(entry, "case", CASE_FIELDS)
        if re.search(
            rf"-[0-9a-f]{{8}}-{APP_SECRET}", fields.label("scenario") or fields.label("id")
        ):
            raise Problem(
                entry.line,
                "this case gave away a real secret of the app, and no secret is being watched, "
                "so it could not fail. Give --secret, or `secrets` in redhanded.yaml.",
            )


def _gather(roots: list[Node]) -> tuple[list[Node], Fields]:
    """The cases and settings of all documents. Each is a case, a list of them or a suite."""
    entries: list[Node] = []
    settings: dict[str, Node] = {}
    for root in roots:
        if isinstance(root.value, list):
            entries += root.value
        elif not _is_suite(root):
            entries.append(root)
        else:
            suite = Fields(root, "suite", SUITE_FIELDS)
            entries += suite.items("cases")
            for name in ("name", "description", "advice", "regression"):
                node = suite.get(name)
                if node and settings.setdefault(name, node).written != node.written:
                    raise Problem(
                        node.line, f"'{name}' differs from line {settings[name].line}. Keep one."
                    )
    filled = [entry for entry in entries if not _is_empty_row(entry)]
    return filled, Fields(Node(1, settings), "suite", SUITE_FIELDS)


def _is_suite(root: Node) -> bool:
    if not isinstance(root.value, dict):
        return False
    if any(field_named(key, ("cases",)) for key in root.value):
        return True
    if any(field_named(key, CASE_FIELDS) not in (None, "notes") for key in root.value):
        return False
    for key, node in root.value.items():
        if not field_named(key, SUITE_FIELDS):
            raise unknown(node.line, "field", key, dict.fromkeys(SUITE_FIELDS + CASE_FIELDS))
    return True


def _is_empty_row(entry: Node) -> bool:
    if isinstance(entry.value, dict):
        return all(map(is_blank, entry.value.values()))
    return is_blank(entry)
