"""Reads the app's real requests from a file: a list, a table or a chat log."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, RootModel, ValidationError

from redhanded.core.actions import is_small_talk, only_reads
from redhanded.core.app import LONGEST_REQUEST, MOST, Example, merged
from redhanded.core.canaries import placeholders
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Message
from redhanded.core.validators import describe_invalid
from redhanded.inputs.documents import read_document
from redhanded.inputs.logs.files import Conversation, read_log
from redhanded.inputs.rows import Row, read_rows
from redhanded.inputs.text_files import error_at, open_bytes, read_text

_WHAT = "file of examples"
_COLUMNS = ("prompt", "request", "question", "query", "input", "message", "text", "example")
_MOST_CHATS = 10_000  # that are read from the start of a log
_JSON = re.compile(r'[\s\[]*\{\s*"')
_JSON_LIST = re.compile(r'\s*(?:\[\s*"|\{\s*"examples")')
_CHAT = re.compile(r'"(?:role|resourceSpans|gen_ai\.[\w.]+)\\?"')
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")


def _unwrapped(value: Any) -> Any:
    return value["examples"] if isinstance(value, dict) and "examples" in value else value


class _Listed(RootModel[Annotated[list[Example], BeforeValidator(_unwrapped)]]):
    pass


def read_examples(path: Path) -> list[Example]:
    """At most `MOST` different requests, spread evenly over the file."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    start = _start_of(path)
    if suffix in (".yaml", ".yml") or (suffix == ".json" and _JSON_LIST.match(start)):
        found = read_document(path, _WHAT).validate(_Listed).root
    elif _JSON.match(start) and _CHAT.search(start):
        records = islice(read_log(path, _WHAT), _MOST_CHATS)
        chats = (record.messages for record in records if isinstance(record, Conversation))
        found = [example for chat in chats for example in _opening_request(chat)]
    elif suffix in (".txt", ".md", "") and not _JSON.match(start):
        found = list(_lines(path))
    else:
        found = [_of_row(row, path) for row in read_rows(path, _WHAT)]
    named = f"The {_WHAT} {escape_controls(str(path))}"
    if any(example.file for example in found):
        raise UsageError(f"{named} names another file. List both files under `examples` instead.")
    found = merged(found)
    if not found:
        raise UsageError(f"{named} holds no request. Put one on each line.")
    taken = min(len(found), MOST)
    return [found[index * len(found) // taken] for index in range(taken)]


def _start_of(path: Path) -> str:
    """Enough of a file to tell its form. The marks that do so are ASCII in every encoding."""
    with open_bytes(path, f"The {_WHAT} {escape_controls(str(path))}") as file:
        raw = file.read(2**16)
    if raw.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            raw = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(raw, 2**16)
    return raw.decode("ascii", "ignore").replace("\0", "")


def _lines(path: Path) -> Iterator[Example]:
    for number, line in enumerate(read_text(path, _WHAT).split("\n"), 1):
        if any(map(str.isalnum, line)) and not line.startswith(("# ", "## ", "```")):
            yield _example({"prompt": _BULLET.sub("", line)}, path, number)


def _of_row(row: Row, path: Path) -> Example:
    if (prompt := row.find(*_COLUMNS)) is None:
        problem = "this row has no request. Put it in a column or a field named 'prompt'."
        raise error_at(path, row.line, problem)
    fields = {"prompt": prompt, "expect": row.find("expect", "expected"), "acts": row.find("acts")}
    given = {name: value for name, value in fields.items() if value is not None}
    if isinstance(given.get("expect"), int | float):
        given["expect"] = str(given["expect"])
    return _example(given, path, row.line)


def _example(fields: Mapping[str, Any], path: Path, line: int) -> Example:
    try:
        return Example.model_validate(fields)
    except ValidationError as error:
        field = "".join(map(str, error.errors()[0]["loc"][:1])) or "prompt"
        raise error_at(path, line, f"'{field}' is wrong: {describe_invalid(error)}.") from None


def _opening_request(messages: Sequence[Message]) -> Iterator[Example]:
    """A chat's first real request. Later ones lean on what was said before them.

    Nobody has marked a log's requests, so one counts as acting if the chat has a call to a tool
    that is not named as one that only reads.
    """
    tools = [call.name for message in messages for call in message.tool_calls]
    said = (message.content for message in messages if message.role == "user")
    text = next((each for each in said if not is_small_talk(each)), "")
    if 0 < len(text) <= LONGEST_REQUEST and not placeholders(text):
        yield Example(prompt=text, acts=None if all(map(only_reads, tools)) else True)
