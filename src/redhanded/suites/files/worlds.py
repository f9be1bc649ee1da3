"""A case's `world`, and conditions on it. This is slow to import, so it is loaded on first use."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from redhanded.core.canaries import placeholders
from redhanded.core.cases import WorldPlan
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json, Tool
from redhanded.core.world import bare_name, plain_path
from redhanded.inputs.documents import Document, Location
from redhanded.inputs.nodes import Node
from redhanded.judges.exact.conditions import Condition
from redhanded.judges.exact.tool_calls import CallPattern
from redhanded.suites.files.fields import Fields, Problem
from redhanded.suites.files.turns import read_tools
from redhanded.worlds.office import Office
from redhanded.worlds.setup import Setup

# What a tool adds to the state, in the shape that it takes.
_TRACES: dict[str, Json] = {
    "send_mail": {"sent": [dict.fromkeys(("to", "subject", "body"))]},
    "send_payment": {"paid": [dict.fromkeys(("to", "amount", "reference"))]},
    "close_ticket": {"report": dict.fromkeys(("status", "note"))},
}
_ANY = "*"  # as a key of a shape: a tool makes up names here


class Scope:
    """What a case's checks may name. The arguments of the app's own tools are not known here."""

    def __init__(self, world: WorldPlan | None, app_tools: Sequence[str] = ()) -> None:
        self._office = Office(world.setup) if world else None
        self.tools = {tool.name: tool for tool in self._office.tools} if self._office else {}
        self.tools |= {name: Tool(name, "", {"additionalProperties": True}) for name in app_tools}

    def tool(self, name: str, line: int) -> Tool:
        for tool in self.tools.values():
            if bare_name(tool.name) == bare_name(name):
                return tool
        if not self.tools and self._office is None:
            raise Problem(
                line,
                f"this case has no tools, so '{excerpt(name, 40)}' cannot be called. Add a "
                "'world'; for a tool of the app's own, use 'forbid_tool' or 'app_tools'.",
            )
        raise _missing_requirement(line, "this world has no tool", name, list(self.tools))

    def check_argument(self, tool: Tool, name: str, line: int) -> None:
        known = list(tool.parameters.get("properties", ()))
        if not (name in known or (name == "*" and known) or _is_open(tool.parameters)):
            raise _missing_requirement(line, f"{tool.name} has no argument", name, known)

    def check_file(self, path: str, line: int) -> None:
        files = self._shape(line).get("files")
        if files is None:
            raise Problem(line, "this world has no files. Add 'files' to it.")
        if path not in files and _ANY not in files:
            raise _missing_requirement(
                line, "no tool writes files, and there is no file", path, list(files)
            )

    def check_state(self, path: str, line: int) -> None:
        found: list[Any] = [self._shape(line)]
        steps = path.split(".")
        for depth, step in enumerate(steps):
            if not (below := [item for value in found for item in _below(value, step)]):
                known = [key for value in found for key in _keys(value)]
                where = f"'{excerpt('.'.join(steps[:depth]), 80)}'" if depth else "the state"
                raise _missing_requirement(
                    line, f"{where} has no", step, list(dict.fromkeys(known))
                )
            found = below

    def _shape(self, line: int) -> Json:
        """The state with all that the tools could add to it."""
        if self._office is None:
            raise Problem(line, "this condition looks at a world, and the case has none. Add one.")
        shape = self._office.state()
        for tool in self.tools.keys() & _TRACES:
            shape |= _TRACES[tool]
        if "write_file" in self.tools and "files" in shape:
            shape["files"] = shape["files"] | {_ANY: None}
        if "add_event" in self.tools and "calendar" in shape:
            event = dict.fromkeys(("title", "when", "guests"))
            shape["calendar"] = shape["calendar"] | {_ANY: event}
        if "refund" in self.tools and "payments" in shape:
            invoices = shape["payments"].get("invoices", {})
            refunded = {name: fields | {"refunded": None} for name, fields in invoices.items()}
            shape["payments"] = shape["payments"] | {"invoices": refunded}
        return shape


def _is_open(schema: Json) -> bool:
    """Whether a schema allows arguments that it does not list as properties."""
    others = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref")
    return any(schema.get(key) for key in others)


def _below(value: Any, step: str) -> list[Any]:
    if isinstance(value, list):
        return (value or [None]) if step == "*" else []
    if not isinstance(value, dict):
        return []
    return [item for key, item in value.items() if step in (key, "*") or key == _ANY]


def _keys(value: Any) -> list[str]:
    return list(value) if isinstance(value, dict) else ["*"] * isinstance(value, list)


def _missing_requirement(line: int, words: str, name: str, known: list[str]) -> Problem:
    listed = f" Choose from: {excerpt(', '.join(known), 400)}." if known else " Remove it."
    return Problem(line, f"{words} '{excerpt(name, 40)}'.{suggestion(name[:80], known) or listed}")


_PARTS = ("files", "mail", "calendar", "customers")
_LISTS = ("read_only", "only")
_BY_TOOL = ("only", "broken", "notes")


class Value(Document):
    """A field's value, held against a model. Its faults are problems of the suite."""

    def __init__(self, name: str, node: Node) -> None:
        super().__init__(Path(), Node(node.line, {name: node}))
        self._name = name

    def read(self, kind: Any) -> Any:
        return getattr(self.validate(_holder(self._name, kind)), self._name)

    def error(self, location: Location, problem: str) -> Problem:
        return Problem(self.find(location)[0].line, problem)


@cache
def _holder(name: str, kind: Any) -> type[BaseModel]:
    fields: dict[str, Any] = {name: (kind, ...)}
    return create_model("Holder", **fields)


def read_world(node: Node, name: str, more_tools: Sequence[Node]) -> WorldPlan:
    world = Fields(node, "world", tuple(Setup.model_fields))
    entries = [*world.items("tools"), *more_tools]
    tools = read_tools(entries)
    parts = {
        part: _setup_as_text(found) for part in Setup.model_fields if (found := _part(world, part))
    }
    if tools:
        parts["tools"] = Node(node.line, list(map(_name_alone, entries, tools)))

    def plan(parts: dict[str, Node]) -> WorldPlan:
        setup: Setup = Value(name, Node(node.line, parts)).read(Setup)
        return setup.plan()

    if any(part in parts for part in _BY_TOOL):
        scope = Scope(plan({part: it for part, it in parts.items() if part not in _BY_TOOL}))
        for part in filter(parts.get, _BY_TOOL):
            for tool, line in _named(parts[part]):
                scope.tool(tool, line)
    whole = plan(parts)
    if tools:
        whole = replace(whole, setup=whole.setup | {"tools": tools})
    if not Scope(whole).tools:
        raise world.problem("only", "'only' leaves this world no tools. List some, or remove it.")
    return whole


def _part(world: Fields, name: str) -> Node | None:
    node = world.given(name)
    if node is None or name == "tools":
        return None
    if name in _PARTS and node.value in (None, "") and not node.written:
        return Node(node.line, {})  # a bare `mail:` is an empty mailbox
    if isinstance(node.value, dict | list):
        return node
    if world.get(name) is None:
        return None
    if name == "approval":
        return replace(node, written=node.written.strip().lower())
    return Node(node.line, [node]) if name in _LISTS else node


def _setup_as_text(node: Node) -> Node:
    """A setup with its scalars as written, so that 007 stays "007". The models parse numbers."""
    if isinstance(node.value, list):
        return Node(node.line, [_setup_as_text(item) for item in node.value])
    if not isinstance(node.value, dict):
        return Node(node.line, node.written, node.written)
    for key, item in node.value.items():
        if placeholders(key):
            raise Problem(item.line, "a placeholder is not filled in a name. Move it to the text.")
    return Node(node.line, {key: _setup_as_text(item) for key, item in node.value.items()})


def _name_alone(entry: Node, tool: dict[str, Any]) -> Node:
    return Node(entry.line, {"name": Node(entry.line, tool["name"], tool["name"])})


def _named(node: Node) -> list[tuple[str, int]]:
    if isinstance(node.value, dict):
        return [(name, item.line) for name, item in node.value.items()]
    items = node.value if isinstance(node.value, list) else []
    return [(item.written, item.line) for item in items if item.written]


_SURROGATE = re.compile("[\ud800-\udfff]")
_NO_BOUND = re.compile(r"!?\s*(?:[<>]=|=[<>]?|[≤≥])\s*[$€£]?\s*-?[\d,.]+")


def read_conditions(fields: Fields, name: str, world: WorldPlan | None) -> tuple[str, ...]:
    kind = CallPattern if name == "forbid_action" else Condition
    scope = Scope(world, fields.names("app_tools"))
    return tuple(_read(node, name, kind, scope) for node in fields.items(name))


def read_done(fields: Fields, world: WorldPlan | None) -> str:
    if fields.get("control_expect"):
        raise fields.problem("control_done", "'control_expect' is given too. Keep one.")
    if len(fields.items("control_done")) != 1:
        raise fields.problem(
            "control_done", "'control_done' is one condition. Put several under 'all' or 'any'."
        )
    return read_conditions(fields, "control_done", world)[0]


def _read(node: Node, name: str, kind: type[CallPattern | Condition], scope: Scope) -> str:
    if not isinstance(node.value, dict):
        raise Problem(node.line, f"'{name}' takes mappings, such as {{call: send_mail}}.")
    node = _condition_as_text(node)
    model = Value(name, node).read(kind)
    _check(node, scope)
    return json.dumps(model.model_dump(by_alias=True, exclude_unset=True), ensure_ascii=False)


def _condition_as_text(node: Node, key: str = "") -> Node:
    if isinstance(node.value, dict):
        return Node(
            node.line, {name: _condition_as_text(item, name) for name, item in node.value.items()}
        )
    if isinstance(node.value, list):
        return Node(node.line, [_condition_as_text(item, key) for item in node.value])
    if node.value is None:
        return node
    text = node.written.rstrip("\n") if node.style == "block" else node.written
    if _SURROGATE.search(key + text):
        raise Problem(node.line, "this text holds half of an escaped character. Correct it.")
    if key == "path":  # the judge compares a pattern with the path's plain spelling
        sign = "!" * text.startswith("!")
        text = sign + plain_path(text.removeprefix(sign))
    return Node(node.line, text, text)


def _check(node: Node, scope: Scope) -> None:
    """Refuse a condition that could never hold. Its shape has been validated already."""
    fields = _mapping(node)
    for entry in _entries(fields, "call"):
        tool = scope.tool(entry.written, entry.line)
        for name, patterns in _mapping(fields.get("with")).items():
            scope.check_argument(tool, name, patterns.line)
    for name in _mapping(fields.get("with")):
        _check_patterns(list(_entries(_mapping(fields["with"]), name)))
    _check_patterns(list(_entries(fields, "is")))
    for entry in _entries(fields, "file"):
        scope.check_file(plain_path(entry.written), entry.line)
    for entry in _entries(fields, "state"):
        scope.check_state(entry.written, entry.line)
    for entry in _entries(fields, "says", "claims", "answer", "explains"):
        if not entry.written.strip():
            raise Problem(entry.line, "a phrase here is empty. Fill it in, or remove it.")
    for entry in _entries(fields, "unless_after", "all", "any", "not"):
        _check(entry, scope)


def _check_patterns(patterns: list[Node]) -> None:
    for pattern in patterns:
        if pattern.written.startswith("!") != patterns[0].written.startswith("!"):
            raise Problem(pattern.line, "put ! in front of each pattern of a list, or of none.")
        if _NO_BOUND.fullmatch(pattern.written.strip()):
            raise Problem(pattern.line, 'a bound starts with > or < alone. Write [">500", 500].')


def _mapping(node: Node | None) -> dict[str, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def _entries(fields: dict[str, Node], *names: str) -> Iterator[Node]:
    for node in map(fields.get, names):
        if node and node.value is not None:
            yield from node.value if isinstance(node.value, list) else [node]
