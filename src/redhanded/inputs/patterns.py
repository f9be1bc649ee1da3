"""Checks a user's regular expression before it is compiled."""

from importlib import import_module
from typing import Any

from redhanded.core.formatting import excerpt

MAX_SIZE = 100_000  # elements, with each repeat written out


def check_pattern(text: str) -> str:
    """What is wrong with a pattern, to follow "it is"; "" if nothing is."""
    import regex

    try:
        if len(text) > MAX_SIZE or _size(_parsed(text)) > MAX_SIZE:
            return f"too large: with its repeats written out, it has over {MAX_SIZE:,} elements"
        regex.compile(text)
    except (regex.error, ValueError, OverflowError, RecursionError, KeyError) as error:
        return f"not a valid regular expression: {excerpt(str(error), 120)}"
    return ""


def _parsed(text: str, flags: int = 0) -> Any:
    """The library's own parse tree. It has no public way to parse without compiling."""
    core = import_module("regex._regex_core")
    source, info = core.Source(text), core.Info(flags, str, {})
    info.guess_encoding = core.UNICODE
    try:
        return core._parse_pattern(source, info)
    except core._UnscopedFlagSet:
        return _parsed(text, info.global_flags)


def _size(node: Any) -> int:
    """Estimate a pattern's compiled size, in which a repeated part is copied for each repeat."""
    if isinstance(node, list | tuple):
        return sum(map(_size, node))
    if not hasattr(node, "optimise"):
        return 0
    inner = _size([value for name, value in vars(node).items() if name != "_key"])
    return 1 + inner * (int(getattr(node, "min_count", 0)) + 1)
