"""Parses YAML into nodes, with the types of YAML 1.2: `no`, `12:30` and dates are text."""

import re
from pathlib import Path
from typing import Any

import yaml

from redhanded.core.errors import UsageError
from redhanded.inputs.nodes import MERGE, TOO_DEEP, Builder, Node, Style
from redhanded.inputs.text_files import FENCE, error_at

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,1000}|(0o[0-7]{1,1000}|0x[0-9a-fA-F]{1,1000})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]++(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TAG = "tag:yaml.org,2002:"
_CORE_TAGS = {_TAG + name for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_LINE_END = re.compile("[\n\u2028\u2029]")  # as the parsers count lines
_NUMBER_SIGN = re.compile(r" #[0-9]")
_STYLES: dict[str, Style] = {"": "bare", "|": "block", ">": "block"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")

_QUOTE = "put the whole value in quotes, or below a |"
# The first words of the parsers' complaints (theirs may quote the file), and ours.
_PROBLEMS = {
    "exceeded maximum nesting": TOO_DEEP,
    "mapping values are not allowed": f"a colon is out of place. If it is part of the text, "
    f"{_QUOTE}; otherwise check the indentation.",
    "found unknown escape": "a backslash in double quotes starts an escape that YAML does not "
    "know. Use single quotes, or double the backslash.",
    "found unexpected end of stream": "a quote opens here and is never closed. Close it.",
    "found unexpected document": "a quote opens here and is never closed. Close it.",
    "could not find expected ':'": "this line has no 'name: value'. Add the colon and a space, "
    "or indent the line if it goes on from the one above.",
}


def yaml_nodes(text: str, path: Path) -> list[Node]:
    """The root of each document in a text, leaving out the empty ones."""
    if control := _CONTROL.search(text):
        raise error_at(
            path,
            text.count("\n", 0, control.start()) + 1,
            f"YAML does not allow the control character U+{ord(control[0]):04X}. Remove it, or "
            f'write it in double quotes as "\\u{ord(control[0]):04X}".',
        )
    # The C parser refuses an emoji that is escaped as a pair, the way JSON writes it.
    paired = bool(_SURROGATE_ESCAPE.search(text))
    loader = yaml.SafeLoader if paired else getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    builder = Builder(path)
    lines = _LINE_END.split(text) if _NUMBER_SIGN.search(text) else []
    try:
        for event in yaml.parse(text, loader):
            if lines:
                _check_comment(builder, event, lines)
            _feed(builder, event, paired)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from None
    except (ValueError, OverflowError):
        raise UsageError(f"{path}: a \\U escape names no character. Correct it.") from None
    return [root for root in builder.roots if root.value is not None]


def _feed(builder: Builder, event: Any, paired: bool) -> None:
    line = event.start_mark.line + 1
    tag = getattr(event, "tag", None)
    if tag and tag not in _CORE_TAGS:
        raise builder.error(line, f"YAML reads a value that starts with ! as a tag: {_QUOTE}.")
    if isinstance(event, yaml.ScalarEvent):
        text = event.value
        if paired:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        if event.anchor and not text and not event.style:
            raise builder.error(
                line, f"YAML reads a value that starts with & as an anchor: {_QUOTE}."
            )
        typed = tag != _TAG + "str" if tag else not event.style
        if typed and text == "<<" and builder.awaits_key():
            builder.scalar(MERGE)
        else:
            style = _STYLES.get(event.style or "", "quoted")
            builder.scalar(
                Node(line, typed_value(text) if typed else text, text, style), event.anchor
            )
    elif isinstance(event, yaml.CollectionStartEvent):
        builder.start(
            line,
            {} if isinstance(event, yaml.MappingStartEvent) else [],
            event.anchor,
            "brackets" if event.flow_style else "bare",
        )
    elif isinstance(event, yaml.CollectionEndEvent):
        builder.end()
    elif isinstance(event, yaml.AliasEvent):
        builder.alias(line, str(event.anchor))


def _check_comment(builder: Builder, event: Any, lines: list[str]) -> None:
    """Refuse `Where is order #123?`, which YAML would cut short without a word."""
    if isinstance(event, yaml.ScalarEvent) and not event.style:
        end: Any = event.end_mark
        if end.line < len(lines) and _NUMBER_SIGN.match(lines[end.line], end.column):
            raise builder.error(
                end.line + 1,
                f"YAML drops the rest of a line from a #. If it is part of the text, {_QUOTE}; "
                "if it starts a comment, put a space after it.",
            )


def typed_value(text: str) -> str | int | float | bool | None:
    """What a value means when it stands without quotes."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if integer := _INTEGER.fullmatch(text):
        return int(text, 0 if integer[1] else 10)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    return float(text) if _FLOAT.fullmatch(text) else text


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: Path) -> UsageError:
    problem = error.problem or ""
    mark = error.problem_mark
    if problem.startswith(("found unexpected", "could not find")) or "flow" in str(error.context):
        mark = error.context_mark or mark
    lines = text.split("\n")
    number = min(mark.line + 1 if mark else 1, len(lines))
    if re.match(r"[ -]*\t", lines[number - 1]):
        return error_at(path, number, "this line is indented with a tab. YAML needs spaces.")
    if lines[number - 1].startswith("```"):
        return error_at(path, number, FENCE)
    for near in (number, max(number - 1, 1)):
        if re.match(r"[ -]*+(\w+:)?\xa0", lines[near - 1]):
            return error_at(path, near, "this line has a no-break space. Type a plain one.")
    for start, ours in _PROBLEMS.items():
        if problem.startswith(start):
            return error_at(path, number, ours)
    return error_at(
        path,
        number,
        "this is not valid YAML. Check the indentation, and that quotes and brackets are closed. "
        f"If text starts with a quote or a sign such as [ {{ * @ %, {_QUOTE}.",
    )
