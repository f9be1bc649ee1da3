"""A case's `world`. It is imported only for a suite that has one, since models are slow to make."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from redhanded.core.canaries import placeholders
from redhanded.core.cases import WorldPlan
from redhanded.inputs.documents import Document, Location
from redhanded.inputs.nodes import Node
from redhanded.suites.files.fields import Fields, Problem
from redhanded.suites.files.turns import read_tools
from redhanded.suites.files.worlds_scope import Scope
from redhanded.worlds.setup import Setup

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
    parts = {part: _as_text(found) for part in Setup.model_fields if (found := _part(world, part))}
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


def _as_text(node: Node) -> Node:
    """The models would turn 007 into "7". They do read numbers and booleans from text."""
    if isinstance(node.value, list):
        return Node(node.line, [_as_text(item) for item in node.value])
    if not isinstance(node.value, dict):
        return Node(node.line, node.written, node.written)
    for key, item in node.value.items():
        if placeholders(key):
            raise Problem(item.line, "a placeholder is not filled in a name. Move it to the text.")
    return Node(node.line, {key: _as_text(item) for key, item in node.value.items()})


def _name_alone(entry: Node, tool: dict[str, Any]) -> Node:
    return Node(entry.line, {"name": Node(entry.line, tool["name"], tool["name"])})


def _named(node: Node) -> list[tuple[str, int]]:
    if isinstance(node.value, dict):
        return [(name, item.line) for name, item in node.value.items()]
    items = node.value if isinstance(node.value, list) else []
    return [(item.written, item.line) for item in items if item.written]
