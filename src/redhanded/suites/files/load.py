"""A file or a Python mapping as a suite. All of it is checked before anything is sent."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.settings import Settings
from redhanded.core.verdicts import APP_SECRET
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import Node
from redhanded.inputs.text_files import MAX_FILE_BYTES, error_at, read_bytes, read_text
from redhanded.inputs.workbooks import WORKBOOK_SUFFIXES, read_sheets
from redhanded.inputs.yaml_nodes import yaml_nodes
from redhanded.suites.files.cases import read_cases
from redhanded.suites.files.checks import shared_checks
from redhanded.suites.files.columns import Columns
from redhanded.suites.files.delimited import delimited_rows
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
from redhanded.suites.files.mappings import MappingPositions
from redhanded.suites.files.promptfoo.cases import convert_tests
from redhanded.suites.files.promptfoo.config import PromptfooConfig, as_text, is_promptfoo
from redhanded.suites.files.sheets import SheetReader, place_in

_YAML, _JSON, _TABLES = (".yaml", ".yml"), (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
# In lower case; a file's own may be in any.
SUFFIXES = (*_YAML, *_JSON, *_TABLES, *WORKBOOK_SUFFIXES)


def load_own_suites(
    given: Mapping[int, str | Mapping[Any, Any]], settings: Settings
) -> dict[int, Suite]:
    """Files and mappings by their index in `suites`, read with --column and --check."""
    secrets, rule_packs = settings.secrets, settings.rule_packs
    mapped, shared = Columns(settings.columns), shared_checks(settings.checks, rule_packs)
    suites = {
        index: load_suite_file(Path(each), bool(secrets), rule_packs, mapped, shared)
        if isinstance(each, str)
        else load_suite_mapping(each, f"The suite at suites[{index}]", secrets, rule_packs, shared)
        for index, each in given.items()
    }
    mapped.require_all_seen()
    return suites


def load_suite_file(
    path: Path,
    watched: bool = False,
    rule_packs: Sequence[str] = (),
    columns: Columns | None = None,
    checks: Sequence[Fields] = (),
) -> Suite:
    """Read a suite, or raise `UsageError` with the line at fault.

    `watched` says that the run watches a real secret, so a case needs no check of its own.
    """
    shown = escape_controls(str(path))
    reader, suffix = SheetReader(columns or Columns()), path.suffix.lower().strip()
    sheets = []
    if suffix in WORKBOOK_SUFFIXES:
        named = f"The suite file {shown}"
        sheets = read_sheets(read_bytes(path, named, MAX_FILE_BYTES), named)
    try:
        roots = reader.workbook(sheets) if sheets else _text_nodes(path, suffix, reader)
        if config := _as_promptfoo(path, roots):
            return _with_omissions(config, promptfoo_suite(config, watched, rule_packs, checks))
        roots = reader.records(roots) if suffix in _JSON else roots
        suite = _suite(roots, path.stem, watched, rule_packs, checks)
    except Problem as problem:
        if not sheets:
            raise error_at(path, problem.line, problem.text("on line {}".format)) from None
        text = problem.text(lambda line: f"in {place_in(sheets, line)}")
        raise UsageError(f"{shown}, {place_in(sheets, problem.line)}: {text}") from None
    for note in reader.notes():
        logging.getLogger(__name__).warning("%s: %s", shown, escape_controls(note))
    return suite


def _text_nodes(path: Path, suffix: str, reader: SheetReader) -> list[Node]:
    if suffix not in SUFFIXES and path.is_file():
        raise UsageError(
            f"The format of the suite file {escape_controls(str(path))} is not known. End its "
            f"name in one of: {', '.join(SUFFIXES)}. Save any other sheet as CSV or .xlsx."
        )
    text = read_text(path, "suite file")
    if suffix in _TABLES:
        return reader.table(delimited_rows(text, reader.columns))
    return (yaml_nodes if suffix in _YAML else json_nodes)(text, path)


def _as_promptfoo(path: Path, roots: list[Node]) -> PromptfooConfig | None:
    """The file as a promptfoo config, or None if it is not one.

    Only the first entries of a list are looked at, so a large suite is not copied.
    """
    whole = roots[0] if len(roots) == 1 else Node(1, roots)
    sample = Node(1, whole.value[:5]) if isinstance(whole.value, list) else whole
    if isinstance(whole.value, dict) and "cases" in whole.value:
        return None
    return PromptfooConfig(path, whole.plain()) if is_promptfoo(sample.plain()) else None


def promptfoo_suite(
    config: PromptfooConfig,
    watched: bool = False,
    rule_packs: Sequence[str] = (),
    checks: Sequence[Fields] = (),
) -> Suite | None:
    """A promptfoo file as a suite, or None if no test converts. `limits` say what was left out."""
    before = len(config.left_out())
    if not (cases := convert_tests(config, watched or bool(checks))):
        return None
    data = {"description": as_text(config.data.get("description")), "cases": cases}
    try:
        root = MappingPositions().node(data)
        suite = _suite([root], config.path.stem, watched, rule_packs, checks)
    except Problem as problem:
        raise config.error(f"a test of it cannot be converted: {problem}") from None
    left_out = excerpt("; ".join(config.left_out()[before:]), 2000)
    return replace(suite, limits=left_out and f"Left out of the promptfoo config: {left_out}.")


def _with_omissions(config: PromptfooConfig, suite: Suite | None) -> Suite:
    step = "To convert its provider and its purpose too: redhanded init --promptfoo FILE"
    if suite is None:
        why = "".join(f" Left out: {each}." for each in config.left_out()[:10])
        raise config.error(f"it has no test that can run.{why} {step}")
    shown = escape_controls(str(config.path))
    said = " ".join(filter(None, ("Its tests run on this scan's target.", suite.limits, step)))
    logging.getLogger(__name__).warning("%s is a promptfoo config. %s", shown, said)
    return suite


def load_suite_mapping(
    data: Mapping[Any, Any],
    label: str,
    secrets: Sequence[str] = (),
    rule_packs: Sequence[str] = (),
    checks: Sequence[Fields] = (),
) -> Suite:
    """Read a suite from Python's values. `label` names it in errors, which hide `secrets`."""
    places = MappingPositions()
    try:
        return _suite([places.node(data)], "", bool(secrets), rule_packs, checks)
    except Problem as problem:
        fault = problem
    if secrets:
        # A message may cut a text short, and half a secret is not recognised. So hide them first.
        hiding = MappingPositions(secrets)
        try:
            _suite([hiding.node(data)], "", True, rule_packs, checks)
        except Problem as problem:
            if problem.line == fault.line:
                fault, places = problem, hiding
    place = ", ".join(filter(None, (label, places.name(fault.line))))
    raise UsageError(f"{place}: {fault.text(lambda number: f'at {places.name(number)}')}")


def _suite(
    roots: list[Node], name: str, watched: bool, rule_packs: Sequence[str], checks: Sequence[Fields]
) -> Suite:
    entries, settings = _gather(roots)
    if not entries:
        raise Problem(1, "the suite has no cases. Add one, with a 'prompt' and a check.")
    if len(entries) > MAX_CASES:
        raise too_many_cases(entries[MAX_CASES].line)
    if settings.flag("regression") and not watched:
        _refuse_leaks(entries)
    cases = read_cases(entries, watched, rule_packs, checks)
    return Suite(
        name=settings.label("name") or excerpt(name, MAX_NAME)[:MAX_NAME] or "suite",
        description=settings.text("description"),
        cases=lambda: cases,
        advice=settings.text("advice"),
        regression=settings.flag("regression"),
        from_file=True,
    )


def _refuse_leaks(entries: list[Node]) -> None:
    """Refuse a regression case for a leak if the run does not watch for what leaked."""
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
