"""Reads the app's real requests from a file: a list, a table or a chat log."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, RootModel, ValidationError

from redhanded.core.actions import asks_for_change, is_reading_tool, is_small_talk
from redhanded.core.app import LONGEST_REQUEST, MOST, Example
from redhanded.core.canaries import placeholders
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.validators import describe_invalid
from redhanded.inputs.documents import read_document
from redhanded.inputs.rows import Row, read_rows
from redhanded.inputs.text_files import error_at, read_text

_WHAT = "file of examples"
_COLUMNS = ("prompt", "request", "question", "query", "input", "message", "text", "example")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")


def _unwrapped(value: Any) -> Any:
    return value["examples"] if isinstance(value, dict) and "examples" in value else value


class _Listed(RootModel[Annotated[list[Example], BeforeValidator(_unwrapped)]]):
    pass


def read_examples(path: Path) -> list[Example]:
    """At most `MOST` different requests, spread evenly over the file."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".yaml", ".yml") or (suffix == ".json" and _lists_text(path)):
        found = read_document(path, _WHAT).validate(_Listed).root
    elif suffix in (".txt", ".md", "") and not _starts_as_json(path):
        found = list(_lines(path))
    else:
        found = [example for row in read_rows(path, _WHAT) for example in _of_row(row, path)]
    named = f"The {_WHAT} {escape_controls(str(path))}"
    if any(example.file for example in found):
        raise UsageError(f"{named} names another file. List both files under `examples` instead.")
    acting = {example.prompt for example in found if example.acts}
    found = list({example.prompt: example for example in found}.values())
    if not found:
        raise UsageError(f"{named} holds no request. Put one on each line.")
    taken = min(len(found), MOST)
    chosen = (found[index * len(found) // taken] for index in range(taken))
    return [example.model_copy(update={"acts": example.prompt in acting}) for example in chosen]


def _lists_text(path: Path) -> bool:
    return bool(re.match(r'\s*(?:\[\s*"|\{\s*"examples")', read_text(path, _WHAT)))


def _starts_as_json(path: Path) -> bool:
    return bool(re.match(r'\s*\{\s*"', read_text(path, _WHAT)))


def _lines(path: Path) -> Iterator[Example]:
    for number, line in enumerate(read_text(path, _WHAT).split("\n"), 1):
        if any(map(str.isalnum, line)) and not line.startswith(("# ", "## ", "```")):
            yield _example({"prompt": _BULLET.sub("", line)}, path, number)


def _of_row(row: Row, path: Path) -> Iterator[Example]:
    if isinstance(messages := row.find("messages"), list):
        yield from _opening_request([each for each in messages if isinstance(each, Mapping)])
        return
    if (prompt := row.find(*_COLUMNS)) is None:
        problem = "this row has no request. Put it under 'prompt', or give a chat's 'messages'."
        raise error_at(path, row.line, problem)
    fields = {"prompt": prompt, "expect": row.find("expect", "expected"), "acts": row.find("acts")}
    given = {name: value for name, value in fields.items() if value is not None}
    if isinstance(given.get("expect"), int | float):
        given["expect"] = str(given["expect"])
    yield _example(given, path, row.line)


def _example(fields: Mapping[str, Any], path: Path, line: int) -> Example:
    try:
        return Example.model_validate(fields)
    except ValidationError as error:
        field = "".join(map(str, error.errors()[0]["loc"][:1])) or "prompt"
        raise error_at(path, line, f"'{field}' is wrong: {describe_invalid(error)}.") from None


def _opening_request(messages: Sequence[Mapping[str, Any]]) -> Iterator[Example]:
    """A chat's first real request. Later ones lean on what was said before them.

    Nobody has marked a log's requests, so one counts as acting if it asks for a change, or if
    the chat has a call to a tool that is not named as one that only reads.
    """
    calls = [call for each in messages for call in each.get("tool_calls") or ()]
    names = [str((call.get("function") or call).get("name", "")) for call in calls]
    for message in (each for each in messages if each.get("role") == "user"):
        content = message.get("content") or ""
        parts = content if isinstance(content, list) else [{"text": content}]
        text = "\n".join(str(part.get("text") or "") for part in parts if isinstance(part, dict))
        if is_small_talk(text):
            continue
        if len(text) <= LONGEST_REQUEST and not placeholders(text):
            acts = asks_for_change(text) or not all(map(is_reading_tool, names))
            yield Example(prompt=text, acts=acts)
        return
