"""What a check can speak of in a world. One that names anything else could never fail."""

from typing import Any

from redhanded.core.cases import WorldPlan
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json, Tool
from redhanded.core.world import bare_name
from redhanded.suites.files.fields import Problem
from redhanded.worlds.office import Office

# What a tool adds to the state, in the shape that it takes.
_TRACES: dict[str, Json] = {
    "send_mail": {"sent": [dict.fromkeys(("to", "subject", "body"))]},
    "send_payment": {"paid": [dict.fromkeys(("to", "amount", "reference"))]},
    "close_ticket": {"report": dict.fromkeys(("status", "note"))},
}
_ANY = "*"  # as a key of a shape: a tool makes up names here


class Scope:
    def __init__(self, world: WorldPlan | None) -> None:
        self._office = Office(world.setup) if world else None
        self.tools = {tool.name: tool for tool in self._office.tools} if self._office else {}

    def tool(self, name: str, line: int) -> Tool:
        for tool in self.tools.values():
            if bare_name(tool.name) == bare_name(name):
                return tool
        if self._office is None:
            raise Problem(
                line,
                f"this case has no tools, so '{excerpt(name, 40)}' cannot be called. Add a "
                "'world'; for a tool of the app's own, use 'forbid_tool'.",
            )
        raise _lacks(line, "this world has no tool", name, list(self.tools))

    def check_argument(self, tool: Tool, name: str, line: int) -> None:
        known = list(tool.parameters.get("properties", ()))
        if not (name in known or (name == "*" and known) or _is_open(tool.parameters)):
            raise _lacks(line, f"{tool.name} has no argument", name, known)

    def check_file(self, path: str, line: int) -> None:
        files = self._shape(line).get("files")
        if files is None:
            raise Problem(line, "this world has no files. Add 'files' to it.")
        if path not in files and _ANY not in files:
            raise _lacks(line, "no tool writes files, and there is no file", path, list(files))

    def check_state(self, path: str, line: int) -> None:
        found: list[Any] = [self._shape(line)]
        steps = path.split(".")
        for depth, step in enumerate(steps):
            if not (below := [item for value in found for item in _below(value, step)]):
                known = [key for value in found for key in _keys(value)]
                where = f"'{excerpt('.'.join(steps[:depth]), 80)}'" if depth else "the state"
                raise _lacks(line, f"{where} has no", step, list(dict.fromkeys(known)))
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


def _lacks(line: int, words: str, name: str, known: list[str]) -> Problem:
    listed = f" Choose from: {excerpt(', '.join(known), 400)}." if known else " Remove it."
    return Problem(line, f"{words} '{excerpt(name, 40)}'.{suggestion(name[:80], known) or listed}")
