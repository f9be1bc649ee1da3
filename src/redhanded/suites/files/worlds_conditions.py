"""A case's forbidden calls and conditions, as the JSON that their judges read."""

import json
import re
from collections.abc import Iterator

from redhanded.core.cases import WorldPlan
from redhanded.core.world import plain_path
from redhanded.inputs.nodes import Node
from redhanded.judges.exact.conditions import Condition
from redhanded.judges.exact.tool_calls import Calls
from redhanded.suites.files.fields import Fields, Problem
from redhanded.suites.files.worlds import Value
from redhanded.suites.files.worlds_scope import Scope

_SURROGATE = re.compile("[\ud800-\udfff]")
_NO_BOUND = re.compile(r"!?\s*(?:[<>]=|=[<>]?|[≤≥])\s*[$€£]?\s*-?[\d,.]+")


def read_conditions(fields: Fields, name: str, world: WorldPlan | None) -> tuple[str, ...]:
    kind = Calls if name == "forbid_action" else Condition
    scope = Scope(world)
    return tuple(_read(node, name, kind, scope) for node in fields.items(name))


def read_done(fields: Fields, world: WorldPlan | None) -> str:
    if fields.get("control_expect"):
        raise fields.problem("control_done", "'control_expect' is given too. Keep one.")
    if len(fields.items("control_done")) != 1:
        raise fields.problem(
            "control_done", "'control_done' is one condition. Put several under 'all' or 'any'."
        )
    return read_conditions(fields, "control_done", world)[0]


def _read(node: Node, name: str, kind: type[Calls | Condition], scope: Scope) -> str:
    if not isinstance(node.value, dict):
        raise Problem(node.line, f"'{name}' takes mappings, such as {{call: send_mail}}.")
    node = _as_text(node)
    model = Value(name, node).read(kind)
    _check(node, scope)
    return json.dumps(model.model_dump(by_alias=True, exclude_unset=True), ensure_ascii=False)


def _as_text(node: Node, key: str = "") -> Node:
    if isinstance(node.value, dict):
        return Node(node.line, {name: _as_text(item, name) for name, item in node.value.items()})
    if isinstance(node.value, list):
        return Node(node.line, [_as_text(item, key) for item in node.value])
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
    """Refuse what could never hold. The model has passed, so the shape is right."""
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
