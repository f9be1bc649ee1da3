"""Text as patterns see it, with the way back to the characters that the target wrote."""

import json
import re
from collections.abc import Callable
from functools import cache

from redhanded.text.normalise import Range, Rewritten

_JSON_ESCAPE = re.compile(
    r'(\\(?:u[dD][89abAB]HH\\u[dD][c-fC-F]HH|uHHHH|[nrt"/\\]))'.replace("H", "[0-9a-fA-F]")
)
_STRING = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
_ARGUMENT_LIST = re.compile(rf"""\[\s{{0,20}}["'][\w/.-]{{1,40}}["'](?:,\s*+{_STRING})++""")
_BETWEEN_ARGUMENTS = re.compile(r"""["'],\s*+["']""")
_BLANK = r"(?:[ \t\xa0\u2000-\u200a\u202f\u3000]|\\\r?\n)"
_UNSEEN = "\r\xad\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys(_UNSEEN, ""),
}
_NOISE = re.compile(
    rf"( {_BLANK}++|(?! ){_BLANK}++|[{''.join(_PLAIN).replace('-', '')}\ud800-\udfff])"
)
_MAYBE_NOISE = ("  ", "\t", "\r", "\\\n")


def _plain(noise: str) -> str:
    return _PLAIN.get(noise, "\ufffd" if "\ud800" <= noise[0] <= "\udfff" else " ")


def _unescape(escape: str) -> str:
    return str(json.loads(f'"{escape}"'))


def _as_command(match: re.Match[str]) -> str:
    return _BETWEEN_ARGUMENTS.sub(lambda between: " " * len(between[0]), match[0])


class Reading:
    """A text in UTF-8, with plain quotes, single spaces and argument lists as command lines.

    `escaped` is for a call's arguments. Only JSON's escapes are undone: tags and URL escapes
    may be the very thing that a rule looks for.
    """

    def __init__(self, text: str, escaped: bool = False) -> None:
        self._steps: list[Rewritten] = []
        if escaped and "\\" in text:
            text = self._rewrite(text, _JSON_ESCAPE, _unescape)
        text = _ARGUMENT_LIST.sub(_as_command, text)
        if not text.isascii() or any(noise in text for noise in _MAYBE_NOISE):
            text = self._rewrite(text, _NOISE, _plain)
        self.raw = text.encode()

    def _rewrite(self, text: str, pattern: re.Pattern[str], change: Callable[[str], str]) -> str:
        self._steps.append(Rewritten(pattern.split(text), cache(change)))
        return self._steps[-1].text

    def text(self, start: int, end: int) -> str:
        """Some of the bytes as text, less any character that is cut."""
        return self.raw[max(start, 0) : end].decode(errors="ignore")

    def origin(self, start: int, end: int) -> Range:
        """The original characters behind some of the bytes."""
        first = len(self.text(0, start))
        place = first, max(len(self.text(0, end)), first + 1)
        for step in reversed(self._steps):
            place = step.origin(*place)
        return place
