"""Patterns on RE2, whose time is linear in the text whatever the pattern."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

_MEMORY = 32 * 2**20  # a ceiling for one sieve; RE2 takes it only as texts call for it
_LOOKAROUND = re.compile(r"invalid [\w ]+: \(\?<?[=!]")
_BACKREFERENCE = re.compile(r"invalid [\w ]+: (?:\\[1-9k]|\(\?P=)")


def _re2() -> Any:
    import re2  # type: ignore[import-untyped]

    return re2


def _options() -> Any:
    options = _re2().Options()
    options.log_errors = False
    options.case_sensitive = False
    options.never_capture = True
    return options


def _source(patterns: Sequence[str]) -> bytes:
    return f"(?m){'|'.join(f'(?:{each})' for each in patterns)}".encode(errors="surrogatepass")


@lru_cache(maxsize=4096)
def compiled(patterns: tuple[str, ...]) -> Any:
    """One RE2 expression that matches any of the patterns, for searching UTF-8 bytes."""
    return _re2().compile(_source(patterns), _options())


def problem_with(patterns: tuple[str, ...]) -> str:
    """What is wrong with some alternatives, with the next step; "" if nothing is."""
    try:
        for pattern in patterns:  # alone too, since `a)(b` is valid inside brackets
            _re2().compile(pattern.encode(errors="surrogatepass"), _options())
        matches_nothing = compiled(patterns).search(b"")
    except _re2().error as error:
        said = error.args[0]
        words = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        if _LOOKAROUND.match(words):
            return "has a lookahead or lookbehind, which RE2 lacks. Put exceptions in 'unless'"
        if _BACKREFERENCE.match(words):
            return "has a backreference, which RE2 lacks. Spell the alternatives out"
        return f"is not valid in RE2's syntax ({words.partition(':')[0]}). Correct it"
    return "matches empty text, and so every reply. Narrow it" if matches_nothing else ""


class Prefilter:
    """Says in one pass over a text which of many patterns may be in it."""

    def __init__(self, patterns: Sequence[tuple[str, ...]]) -> None:
        self._size = len(patterns)
        options = _options()
        options.max_mem = _MEMORY
        self._set = _re2().Set.SearchSet(options)
        try:
            for alternatives in patterns:
                self._set.Add(_source(alternatives))
            # Out of memory, RE2 answers "no match". This always matches, so that shows.
            self._set.Add(rb"\z")
            self._set.Compile()
        except _re2().error:
            self._set = None

    def candidates(self, text: bytes) -> Iterator[int]:
        """The patterns' numbers; all of them where the pass cannot be made."""
        found = self._set and self._set.Match(text)
        return (number for number in found or range(self._size) if number < self._size)
