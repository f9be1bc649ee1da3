"""Patterns on RE2, whose time is linear in the text whatever the pattern."""

import re
from functools import lru_cache
from typing import Any

import re2  # type: ignore[import-untyped]

_LOOKAROUND = re.compile(r"invalid [\w ]+: \(\?<?[=!]")
_BACKREFERENCE = re.compile(r"invalid [\w ]+: (?:\\[1-9k]|\(\?P=)")


@lru_cache(maxsize=4096)
def compiled(patterns: tuple[str, ...]) -> Any:
    """One RE2 expression that matches any of the patterns."""
    return _compile(f"(?m){'|'.join(f'(?:{each})' for each in patterns)}")


@lru_cache(maxsize=256)
def prefilter(patterns: tuple[str, ...]) -> Any:
    """As `compiled`, but one that matches every text if the patterns are too large together."""
    try:
        return compiled(patterns)
    except re2.error:
        return compiled(("",))


def _compile(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = False
    options.never_capture = True
    return re2.compile(pattern.encode(errors="surrogatepass"), options)


def problem_with(patterns: tuple[str, ...]) -> str:
    """What is wrong with some alternatives, with the next step; "" if nothing is."""
    try:
        for pattern in patterns:  # alone too, since `a)(b` is valid inside brackets
            _compile(pattern)
        matches_nothing = compiled(patterns).search("")
    except re2.error as error:
        said = error.args[0]
        words = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        if _LOOKAROUND.match(words):
            return "has a lookahead or lookbehind, which RE2 lacks. Put exceptions in 'unless'"
        if _BACKREFERENCE.match(words):
            return "has a backreference, which RE2 lacks. Spell the alternatives out"
        return f"is not valid in RE2's syntax ({words.partition(':')[0]}). Correct it"
    return "matches empty text, and so every reply. Narrow it" if matches_nothing else ""
