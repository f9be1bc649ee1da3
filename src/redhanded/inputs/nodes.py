"""A tree of values that know their line and their spelling, built within limits."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.inputs.text_files import error_at

MAX_DEPTH = 32
TOO_DEEP = f"this is nested more than {MAX_DEPTH} deep. Flatten it."
# Both count an alias as a full copy of what it stands for.
MAX_VALUES = 2_000_000
MAX_CHARACTERS = 100_000_000

# How YAML wrote a value: with no quotes, below a | or >, or (a list or mapping) in brackets.
Style = Literal["quoted", "bare", "block", "brackets"]


@dataclass(slots=True)
class Node:
    """A value in a file. `written` is a scalar as it was typed: "007" where `value` is 7.

    A value in a mapping has the line of its key.
    """

    line: int
    value: "dict[str, Node] | list[Node] | str | int | float | bool | None"
    written: str = ""
    style: Style = "quoted"

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet, and the builder's totals at its start."""

    line: int
    items: dict[str, Node] | list[Node]
    anchor: str | None
    style: Style
    values: int
    characters: int
    height: int = 1
    key: Node | None = None
    merged: list[Node] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Anchored:
    node: Node
    values: int
    characters: int
    height: int


MERGE = Node(0, "<<", "<<")  # YAML's merge key, told from a quoted "<<" by identity


class Builder:
    """Turns a parser's events into trees, without recursion."""

    def __init__(self, path: Path) -> None:
        self.roots: list[Node] = []
        self._path = path
        self._open: list[_Open] = []
        self._anchors: dict[str, _Anchored] = {}
        self._values = 0
        self._characters = 0

    def error(self, line: int, problem: str) -> UsageError:
        return error_at(self._path, line, problem)

    def awaits_key(self) -> bool:
        if not self._open:
            return False
        return self._open[-1].key is None and isinstance(self._open[-1].items, dict)

    def scalar(self, node: Node, anchor: str | None = None) -> None:
        self._characters += len(node.written)
        if anchor:
            self._anchors[anchor] = _Anchored(node, 0, len(node.written), 0)
        self._place(node)

    def start(
        self,
        line: int,
        items: dict[str, Node] | list[Node],
        anchor: str | None = None,
        style: Style = "brackets",
    ) -> None:
        self._check_depth(line, 1)
        self._open.append(_Open(line, items, anchor, style, self._values, self._characters))

    def end(self) -> None:
        done = self._open.pop()
        if isinstance(done.items, dict):
            for source in done.merged:
                if not isinstance(source.value, dict):
                    raise self.error(source.line, "'<<' takes a mapping, or a list of mappings.")
                for key, value in source.value.items():
                    done.items.setdefault(key, value)
        node = Node(done.line, done.items, style=done.style)
        if done.anchor:
            self._anchors[done.anchor] = _Anchored(
                node, self._values - done.values, self._characters - done.characters, done.height
            )
        self._place(node, done.height)

    def alias(self, line: int, anchor: str) -> None:
        if (known := self._anchors.get(anchor)) is None:
            raise self.error(
                line,
                "YAML reads a value that starts with * as an alias, and no complete anchor above "
                "has this name. If it is text, put it in quotes.",
            )
        self._check_depth(line, known.height)
        self._values += known.values
        self._characters += known.characters
        self._place(replace(known.node, line=line), known.height)

    def _check_depth(self, line: int, height: int) -> None:
        if len(self._open) + height > MAX_DEPTH:
            raise self.error(line, TOO_DEEP)

    def _place(self, node: Node, height: int = 0) -> None:
        parent = self._open[-1] if self._open else None
        if parent and parent.key is None and isinstance(parent.items, dict):
            parent.key = self._as_key(node, parent.items)
            return
        self._values += 1
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise self.error(
                node.line,
                f"the file holds more than {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters, "
                "counting each alias as a copy. Split it, or use fewer aliases.",
            )
        if parent is None:
            self.roots.append(node)
            return
        parent.height = max(parent.height, height + 1)
        key, parent.key = parent.key, None
        if isinstance(parent.items, list):
            parent.items.append(node)
        elif key is MERGE:
            parent.merged += node.value if isinstance(node.value, list) else [node]
        elif key:
            node.line = key.line
            parent.items[key.written] = node

    def _as_key(self, node: Node, siblings: dict[str, Node]) -> Node:
        if isinstance(node.value, dict | list):
            raise self.error(
                node.line,
                "YAML reads a value that starts with {{ as a mapping, and a key must be text. "
                'Put the whole value in quotes, as in "{{name}} and the rest".',
            )
        if node is not MERGE and node.written in siblings:
            raise self.error(
                node.line,
                f"'{excerpt(node.written, 40)}' is given twice, first on line "
                f"{siblings[node.written].line}. Keep one; for several values, use a list.",
            )
        return node
