"""A promptfoo config as data: its references, its files, its variables and what is left out."""

import glob
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.messages import Json
from redhanded.inputs.json_nodes import json_nodes
from redhanded.inputs.nodes import MAX_CHARACTERS, MAX_DEPTH
from redhanded.inputs.rows import read_rows
from redhanded.inputs.text_files import read_text
from redhanded.inputs.yaml_nodes import yaml_nodes

FILE = "file://"
TEXT_FILES = (".txt", ".md", ".j2", ".html", ".xml")
DATA_FILES = (".yaml", ".yml", ".json", ".jsonl")
EXPRESSION = re.compile(r"\{\{-?\s*([^{}]{0,300}?)\s*-?\}\}")

_OWN_KEYS = ("providers", "targets", "defaultTest", "redteam", "scenarios")
_NAME = re.compile(r"[^\W\d]\w*(\.\w+)*")
_FILTERS: dict[str, Callable[[Any], Any]] = {
    "safe": lambda value: value,
    "dump": lambda value: json.dumps(value, ensure_ascii=False, separators=(",", ":")),
    "trim": lambda value: as_text(value).strip(),
    "upper": lambda value: as_text(value).upper(),
    "lower": lambda value: as_text(value).lower(),
}


class LeftOutError(Exception):
    """Something has no counterpart. Its text says why, and is shown in the list of omissions."""


def is_promptfoo(data: Any) -> bool:
    """Whether a file's content is a promptfoo config, or a list of promptfoo's tests."""
    if isinstance(data, list):
        tests = (each for each in data if isinstance(each, dict) and "prompt" not in each)
        return any(each.keys() & {"vars", "assert"} for each in tests)
    if not isinstance(data, dict) or data.keys() & {"cases", "prompt", "messages"}:
        return False
    has_tests = "tests" in data and ("prompts" in data or is_promptfoo(data["tests"]))
    return has_tests or bool(data.keys() & {*_OWN_KEYS})


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def render(template: str, variables: Mapping[str, Any]) -> str:
    """Fill in {{name}}. As in promptfoo, a name that is not set gives nothing."""
    if "{%" in template:
        raise LeftOutError("its template has logic in {% %}, which is not run")
    size = 0

    def fill(match: re.Match[str]) -> str:
        nonlocal size
        name, *filters = map(str.strip, match[1].split("|"))
        if not _NAME.fullmatch(name) or name.startswith("env.") or set(filters) - set(_FILTERS):
            raise LeftOutError(f"its template has {excerpt(match[0], 40)}, which is not filled in")
        value: Any = variables
        for step in name.split("."):
            value = value.get(step) if isinstance(value, Mapping) else None
        for each in filters:
            value = _FILTERS[each](value)
        if (size := size + len(text := as_text(value))) > MAX_CHARACTERS:
            raise UsageError(f"A template grows past {MAX_CHARACTERS:,} characters. Shorten it.")
        return text

    return EXPRESSION.sub(fill, re.sub(r"\{#[^#]*#\}", "", template))


class PromptfooConfig:
    def __init__(self, path: Path, data: Any) -> None:
        self.path = path
        self.data: Json = data if isinstance(data, dict) else {"tests": data}
        self._left_out: Counter[str] = Counter()

    def error(self, problem: str) -> UsageError:
        return UsageError(escape_controls(f"{self.path} is a promptfoo config, and {problem}"))

    def leave_out(self, what: str) -> None:
        self._left_out[what] += 1

    @contextmanager
    def leaving_out(self, what: str) -> Iterator[None]:
        """Record a `LeftOutError` from inside this, and go on after it."""
        try:
            yield
        except LeftOutError as why:
            self.leave_out(f"{what}: {why}")

    def left_out(self) -> list[str]:
        return [what + f" ({n:,} times)" * (n > 1) for what, n in self._left_out.items()]

    def mapping(self, value: Any, name: str) -> Json:
        """A value that has to be a mapping, once its `$ref` or its file is followed."""
        for _ in range(MAX_DEPTH):
            if isinstance(value, dict) and "$ref" in value:
                value = self._referenced(str(value["$ref"]))
            elif isinstance(value, str) and value.startswith(FILE):
                value = self.content(self.files(value)[0])
            elif isinstance(value, dict | None):
                return value or {}
            else:
                break
        raise self.error(f"{name} in it should be a mapping. Mend it.")

    def entries(self, value: Any, depth: int = 0) -> Iterator[Any]:
        """The entries of a list, with those of the files and the references in it."""
        if depth > 4:
            raise self.error("its files or references lead in a circle. Mend them.")
        for entry in listed(value):
            if isinstance(entry, dict) and "$ref" in entry:
                yield from self.entries(self._referenced(str(entry["$ref"])), depth + 1)
            elif isinstance(entry, str):
                for path in self.files(entry):
                    yield from self.entries(self.content(path), depth + 1)
            else:
                yield entry

    def _referenced(self, pointer: str) -> Any:
        value: Any = self.data
        if not pointer.startswith("#/"):
            raise LeftOutError("its $ref points to another file")
        for step in pointer[2:].split("/"):
            if not (isinstance(value, dict) and step in value):
                raise self.error(f"its $ref {excerpt(pointer, 80)} leads nowhere. Mend it.")
            value = value[step]
        return value

    def files(self, reference: str) -> list[Path]:
        name = reference.removeprefix(FILE)
        if not name.lower().endswith((*TEXT_FILES, *DATA_FILES, ".csv", ".xlsx")) or "://" in name:
            shown = excerpt(name.rpartition("@")[2].partition("?")[0], 60)
            raise LeftOutError(f"{shown} is code, or no text file on this machine")
        folder = self.path.parent
        found = sorted(glob.glob(name, root_dir=folder, recursive=True))  # noqa: PTH207
        return [folder / each for each in found or [name]]

    def text(self, path: Path) -> str:
        return read_text(path, "file of a promptfoo config")

    def content(self, path: Path) -> Any:
        """A text, a document, or a list of a table's rows."""
        suffix = path.suffix.lower()
        if suffix in TEXT_FILES:
            return self.text(path).strip()
        if suffix not in DATA_FILES:
            return [{"row": row.fields} for row in read_rows(path, "file of promptfoo's tests")]
        parse = json_nodes if suffix.startswith(".json") else yaml_nodes
        roots = [root.plain() for root in parse(self.text(path), path)]
        return roots[0] if len(roots) == 1 else roots
