"""A file or a mapping as a suite. The whole of it is checked before anything is sent."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, visible
from redhanded.core.verdicts import APP_SECRET
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import Node
from redhanded.inputs.text_files import error_at, read_text
from redhanded.inputs.yaml_nodes import yaml_nodes
from redhanded.suites.files.cases import read_cases
from redhanded.suites.files.fields import (
    CASE_FIELDS,
    MAX_CASES,
    MAX_NAME,
    SUITE_FIELDS,
    Fields,
    Problem,
    field_named,
    is_blank,
    too_many_cases,
    unknown,
)
from redhanded.suites.files.load_mappings import Places
from redhanded.suites.files.tables import table_nodes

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
            f"The format of the suite file {visible(str(path))} is not known. "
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
    places = Places()
    try:
        return _suite([places.node(data)], "", bool(secrets), rule_packs)
    except Problem as problem:
        fault = problem
    if secrets:
        # A message may cut a text short, and half a secret is not recognised. So hide them first.
        hiding = Places(secrets)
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
