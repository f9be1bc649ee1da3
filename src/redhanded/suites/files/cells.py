"""One cell of a prompt sheet as the value of a field: text, a list or JSON."""

import re
from contextlib import suppress
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import Node
from redhanded.suites.files.fields import DATA_CHECKS, Problem, phrases_in

PHRASES = ("forbid", "expect", "control_expect")
JSON_FIELDS = (
    *("messages", "tools", "world", "control_world", "control_done", "control_checks"),
    "examples",
    *DATA_CHECKS,
)
_NAMES = ("forbid_tool", "owasp", "atlas", "tactics", "outgoing", "rules", "check")
# What a spreadsheet leaves in place of text that it took for a formula or a long number.
_DAMAGED = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|N/A|ERROR!)|#{4,}|\d[.,]\d+E\+\d\d")
# What people and programs write for "no value". As a check it would pass every reply.
_NO_VALUE = re.compile(r"[-–—?]+|n/?a|nan|null|none|tbd|\\N", re.IGNORECASE)
_ABSENCE_CHECKS = ("forbid", "pattern", "forbid_tool")
# How a cell starts when it was meant as JSON, and so must not pass as text if it is broken.
_LIST_START = re.compile(r"""\[\s*["'“‘]""")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_BULLET = re.compile(r"\A[-*•]\s+")
_VERBOSE = re.compile(r"\(\?\w*x")
_MEANT_AS_JSON = {
    **dict.fromkeys((*PHRASES, *_NAMES, "rubric"), _LIST_START),
    "pattern": re.compile(r"""\[\s*["'“‘][^\]]{2,}["'”’]\s*[,\]]"""),
    "control": re.compile(r"""\[\s*\{\s*["'“‘]"""),
    "check": re.compile(r"""\{|\[\s*[{"']"""),
    **dict.fromkeys(JSON_FIELDS, re.compile("")),
}


def is_plain_list(cell: str) -> bool:
    inside = None if _LIST_START.match(cell) else _BRACKETED.fullmatch(cell)
    return inside is not None and len(phrases_in(inside[1])) > 1


def cell_node(name: str, cell: str, line: int, bracketed: bool) -> Node:
    """A cell's value as a node. `bracketed` says that its column has lists such as [a, b]."""
    if _DAMAGED.fullmatch(cell):
        raise Problem(
            line,
            f"the '{name}' cell holds {cell[:20]}, which a spreadsheet writes in place of a value. "
            "Format the cell as text, and type it again.",
        )
    if name in _ABSENCE_CHECKS and _NO_VALUE.fullmatch(cell):
        raise Problem(
            line,
            f"the '{name}' cell holds {cell[:20]}, which may mean that there is no check. If so, "
            f'empty the cell. To look for that text, write ["{cell[:20]}"].',
        )
    start = _MEANT_AS_JSON.get(name)
    if start and start.match(cell):
        try:
            roots = _json(cell, line)
        except UsageError as error:
            problem = str(error).partition(": ")[2]
            raise Problem(line, f"{problem} (In a table, the '{name}' cell holds JSON.)") from None
        if len(roots) == 1:
            return roots[0]
        raise Problem(line, f"the '{name}' cell should hold one JSON list or object.")
    if start and cell[0] == "[":
        with suppress(UsageError):
            roots = _json(cell, line)
            if len(roots) == 1 and _is_list_for(name, roots[0]):
                return roots[0]
    values = _values(name, cell, line, bracketed)
    return (
        Node(line, cell, cell)
        if values == [cell]
        else Node(line, [Node(line, v, v) for v in values])
    )


def _json(cell: str, line: int) -> list[Node]:
    """Parse a cell as JSON. Every value gets the row's line, even if the cell has several lines."""
    roots = json_nodes(cell, Path(), line)
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        node.line = line
        if isinstance(node.value, dict | list):
            waiting += node.value.values() if isinstance(node.value, dict) else node.value
    return roots


def _values(name: str, cell: str, line: int, bracketed: bool) -> list[str]:
    """The values in a cell that is not JSON.

    `[internal]` is read as text, unless `bracketed` says that its column has lists in brackets.
    """
    inside = _BRACKETED.fullmatch(cell)
    lines = list(filter(None, map(str.strip, cell.split("\n"))))
    if name == "pattern":
        return [cell] if _VERBOSE.match(cell) else lines
    if name in _NAMES:
        return [_BULLET.sub("", each) for each in phrases_in(inside[1] if inside else cell)]
    if name not in PHRASES:
        return [cell]
    if inside and bracketed:
        return phrases_in(inside[1])
    # In `forbid`, alternatives that are taken for one phrase would pass every reply.
    if any(len(phrases_in(each)) > 1 or (name == "forbid" and " / " in each) for each in lines):
        raise Problem(
            line,
            f"the '{name}' cell may hold one phrase or several. For several, write [a, b] or put "
            'each on its own line. For one, write ["a, b"].',
        )
    return [_BULLET.sub("", each.rstrip(",;")) for each in lines] if len(lines) > 1 else lines


def _is_list_for(name: str, node: Node) -> bool:
    """Whether JSON is the sensible reading: `[123]` is a pattern, and `[1, 2]` a control."""
    items = node.plain()
    if name == "control":
        return not items
    kinds = str if name == "pattern" else (str, int, float)
    return all(isinstance(item, kinds) for item in items)
