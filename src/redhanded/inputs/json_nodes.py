"""Parses JSON into nodes. The standard library checks the syntax, and a second pass adds lines."""

import json
import re
from pathlib import Path

from redhanded.inputs.nodes import Builder, Node
from redhanded.inputs.text_files import FENCE, error_at

_SPACE = re.compile(r"\s*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s,:\[\]{}"]+')
_WORDS = {"true": True, "false": False, "null": None}
_LONGEST_NUMBER = 1000


def json_nodes(text: str, path: Path, first_line: int = 1) -> list[Node]:
    """Each JSON value in a text: one for JSON, many for JSON Lines."""
    _check_syntax(text, path, first_line)
    builder = Builder(path)
    line = first_line
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == '"':
            string = json.loads(token) if "\\" in token else token[1:-1]
            builder.scalar(Node(line, string, string))
        elif token == "\n":
            line += 1
        elif token in ("{", "["):
            builder.start(line, {} if token == "{" else [])
        elif token in ("}", "]"):
            builder.end()
        elif token in _WORDS:
            builder.scalar(Node(line, _WORDS[token], token))
        else:
            builder.scalar(Node(line, _number(token, builder, line), token))
    return builder.roots


def _number(token: str, builder: Builder, line: int) -> int | float:
    try:
        if token[-1].isdigit() and len(token) <= _LONGEST_NUMBER:
            return int(token) if token.lstrip("-").isdigit() else float(token)
    except ValueError:
        pass
    raise builder.error(line, "JSON has no such number. Write null, or put it in quotes.")


def _check_syntax(text: str, path: Path, first_line: int) -> None:
    decoder = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)
    end = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        try:
            _, end = decoder.raw_decode(text, start)
        except RecursionError:
            return  # the builder refuses it, and knows the line
        except json.JSONDecodeError as error:
            at = error.pos
            # A value that breaks off is noticed only at the start of the next line, or the end.
            before = text[start:at].rstrip()
            if before and (at == len(text) or (text[at - 1] == "\n" and "\n" not in before)):
                at = start + len(before)
            raise error_at(
                path,
                first_line + text.count("\n", 0, at),
                f"this is not valid JSON: {_cause(error, before)}.",
            ) from None


def _cause(error: json.JSONDecodeError, before: str) -> str:
    ahead = error.doc[error.pos : error.pos + 1]
    if ahead == "`":
        return FENCE.removesuffix(".")
    if ahead in ("/", "#"):
        return "it has no comments. Remove this one"
    if ahead in ("'", "“", "”", "‘"):
        return 'text needs straight double quotes (")'
    if ahead in ("]", "}") and before.endswith(","):
        return "remove the comma before the closing bracket"
    if ahead == "," and not before:
        return "remove the comma between values, or put [ and ] around them all"
    if error.msg.startswith("Invalid control"):
        return "close the quote, or write a line break as \\n and a tab as \\t"
    if error.msg.startswith("Invalid \\"):
        return "write a backslash as \\\\"
    words = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"{words[0].lower()}{words[1:]}. Check its commas, quotes and brackets"
