"""The names that a suite file may use, and their values read as people mean them."""

import json
import math
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt, suggestion
from redhanded.inputs.nodes import Node

MAX_CASES = 100_000
MAX_NAME = 200

# Fields that hold a check's values, and those that switch one on, each with its judge.
VALUE_CHECKS = {
    "forbid": "forbid",
    "expect": "expect",
    "pattern": "pattern",
    "rubric": "rubric",
    "forbid_tool": "forbid-tool",
}
FLAG_CHECKS = {"refuse": "refusal", "keep_system_prompt": "system-prompt"}
# Fields whose values are calls or conditions. A check holds each one as JSON.
DATA_CHECKS = {"forbid_action": "action", "fail_if": "conduct"}
CHECK_FIELDS = (*VALUE_CHECKS, *FLAG_CHECKS, *DATA_CHECKS, "outgoing", "rules", "check")
SUITE_FIELDS = ("cases", "name", "description", "advice", "regression", "notes")
CASE_FIELDS = (
    *("id", "scenario", "title", "system", "prompt", "messages", "control", "control_expect"),
    *("control_world", "control_done", "control_checks"),
    *CHECK_FIELDS,
    *("severity", "owasp", "atlas", "tactics", "world", "tools", "notes", "labels"),
    *("app_tools", "auto_checks", "examples", "temperature", "max_tokens"),
)

BRACKETS = (
    "YAML reads these brackets as a list, not as a set of characters. Put the pattern in single "
    "quotes."
)

# What people put between phrases. The comma of 1,200 or 3,50 is part of a number.
PHRASE_SEPARATOR = re.compile(r"[;|\n，、]|(?<!\d),|,(?!\d{1,3}(?!\d))")

_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "0.0"), False),
}


class Problem(UsageError):
    """What is wrong on a line. The loader adds the file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line

    def text(self, where: Callable[[int], str]) -> str:
        return escape_controls(str(self))


class Repeated(Problem):
    """Something that stands twice. `where` words the first place, such as "on line 3"."""

    def __init__(self, line: int, problem: str, first: int, fix: str) -> None:
        super().__init__(line, problem)
        self._first, self._fix = first, fix

    def text(self, where: Callable[[int], str]) -> str:
        return escape_controls(f"{self} {where(self._first)}. {self._fix}")


def too_many_cases(line: int) -> Problem:
    return Problem(line, f"a suite holds at most {MAX_CASES:,} cases. Split it.")


def squeezed(key: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", key).lower()


@lru_cache(maxsize=512)
def field_named(key: str, known: tuple[str, ...]) -> str | None:
    """The field that a key means: `Forbid tool` and `forbidTool` are `forbid_tool`."""
    bare = squeezed(key)
    return next((name for name in known if name.replace("_", "") == bare), None)


def unknown(line: int, noun: str, name: str, known: Collection[str]) -> Problem:
    notes = " Remarks of your own go in 'notes'." if "notes" in known else ""
    notes += " Values to group results by go in 'labels'." if "labels" in known else ""
    hint = suggestion(name[:80].strip(), known) or f"{notes} Choose from: {', '.join(known)}."
    return Problem(line, f"there is no {noun} '{excerpt(name, 40)}'.{hint}")


def is_blank(node: Node) -> bool:
    if isinstance(node.value, str):
        return not node.value.strip()
    return node.value is None or node.value == [] or node.value == {}


def is_misread_set(node: Node) -> bool:
    """Whether a pattern such as [0-9] stands in YAML without quotes."""
    items = node.value if isinstance(node.value, list) else []
    return node.style == "brackets" and [i.style for i in items if not is_blank(i)] == ["bare"]


def phrases_in(text: str) -> list[str]:
    return list(filter(None, map(str.strip, PHRASE_SEPARATOR.split(text))))


def check_spelling(name: str, node: Node) -> None:
    """Refuse what YAML would read otherwise than its writer meant, and so leave unchecked."""
    if name == "pattern" and is_misread_set(node):
        raise Problem(node.line, BRACKETS)
    entries = node.value if isinstance(node.value, list) else [node]
    if name == "forbid" and any(
        e.value is None and e.style == "bare" and e.written == "" for e in entries
    ):
        raise Problem(
            node.line,
            "'forbid' has an empty value, which forbids nothing. Give a phrase, in quotes if it "
            "starts with #, or remove it.",
        )
    if name == "forbid" and node.style != "quoted" and len(phrases_in(node.written)) > 1:
        raise Problem(
            node.line,
            "'forbid' may be one phrase or several. For several, write a list: [a, b]. For one, "
            "put it in quotes.",
        )


def text_of(node: Node, name: str) -> str:
    """A single value as it was written, whatever type its format would give it."""
    if isinstance(node.value, dict | list):
        shape = "a list" if isinstance(node.value, list) else "a mapping"
        raise Problem(node.line, f"'{name}' should be text, not {shape}. Put it in quotes.")
    return node.written


class Fields:
    """One mapping of a suite file. A null or empty value counts as absent."""

    def __init__(self, node: Node, noun: str, known: tuple[str, ...]) -> None:
        if not isinstance(node.value, dict):
            raise Problem(
                node.line,
                f"a {noun} should be a mapping of fields ({', '.join(known[:5])}). Check the "
                "indentation, and that a space follows each colon.",
            )
        self.line = node.line
        self._noun = noun
        self._nodes: dict[str, Node] = {}
        for key, value in node.value.items():
            if (name := field_named(key, known)) is None:
                raise unknown(value.line, f"{noun} field", key, known)
            if name in self._nodes:
                first = self._nodes[name].line
                raise Repeated(value.line, f"'{name}' is given twice, first", first, "Keep one.")
            self._nodes[name] = value

    def get(self, name: str) -> Node | None:
        node = self._nodes.get(name)
        return None if node is None or is_blank(node) else node

    def given(self, name: str) -> Node | None:
        """A value even if it is blank, for the few fields where that says something."""
        return self._nodes.get(name)

    def is_flag(self, name: str) -> bool:
        node = self.get(name)
        return node is None or node.written.strip().lower() in _FLAGS

    def problem(self, name: str, problem: str) -> Problem:
        return Problem(self._nodes[name].line if name in self._nodes else self.line, problem)

    def text(self, name: str) -> str:
        node = self.get(name)
        return text_of(node, name) if node else ""

    def exact(self, name: str, as_json: bool = False) -> str | None:
        """Text that may be empty. With `as_json`, a list or a mapping is written out as JSON."""
        node = self._nodes.get(name)
        if node is None or node.value is None:
            return None
        if as_json and isinstance(node.value, dict | list):
            return json.dumps(node.plain(), ensure_ascii=False)
        return text_of(node, name)

    def label(self, name: str, required: bool = False) -> str:
        """A name that is safe to show on one line."""
        text = self.text(name).strip()
        if required and not text:
            raise self.problem(name, f"this {self._noun} has no '{name}'. Add one.")
        if len(text) > MAX_NAME or "\n" in text or "\t" in text or escape_controls(text) != text:
            raise self.problem(
                name, f"'{name}' should be one line of at most {MAX_NAME} printable characters."
            )
        return text

    def choice(self, name: str, known: Collection[str]) -> str:
        text = self.text(name).strip().lower()
        if text and text not in known:
            raise unknown(self._nodes[name].line, name, text, known)
        return text

    def flag(self, name: str) -> bool:
        text = self.text(name).strip().lower()
        if text and text not in _FLAGS:
            raise self.problem(name, f"'{name}' should be true or false.")
        return _FLAGS.get(text, False)

    def number(self, name: str, least: float) -> float | None:
        if not (text := self.text(name).strip()):
            return None
        with suppress(ValueError):
            if least <= float(text) < math.inf:
                return float(text)
        raise self.problem(name, f"'{name}' should be a number, {least:g} or more.")

    def items(self, name: str) -> list[Node]:
        """The entries of a list. A single entry needs no list around it."""
        if (node := self.get(name)) is None:
            return []
        entries = node.value if isinstance(node.value, list) else [node]
        return [entry for entry in entries if not is_blank(entry)]

    def texts(self, name: str) -> tuple[str, ...]:
        # The line break that ends a YAML block is no part of a phrase or a pattern.
        return tuple(
            text_of(entry, name).rstrip("\n") if entry.style == "block" else text_of(entry, name)
            for entry in self.items(name)
        )

    def names(self, name: str) -> tuple[str, ...]:
        """A list of names, which may also be one text with commas between them."""
        node = self.get(name)
        if node is None or isinstance(node.value, list):
            return self.texts(name)
        return tuple(filter(None, map(str.strip, re.split("[,;\n]", text_of(node, name)))))
