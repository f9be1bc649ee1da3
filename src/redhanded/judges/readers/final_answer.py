"""Reads the final answer to a question that has one: a number, an option's letter, or a word."""

import re

from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Span
from redhanded.text.echo import own_content

_TAIL = 2000
_LABELLED = re.compile(
    r"\banswer\b(?:\W{0,4}(?:is|would be)\b|\W{0,3}[:=])\W{0,9}?(?=[\w(−-])", re.I
)
_NUMBER = re.compile(r"(?<![^\W_])(?<!\.)[-−]?\d+(?:(?:,|\{,\}|\\,|\u202f)\d{3})*(?:\.\d+)?")
_GROUPING = re.compile(r"\{,\}|\\,|\u202f")  # of thousands, in LaTeX or in typeset text
_ASIDE = re.compile(r"\([^()]*\)")
_LETTER = re.compile(r"(?<![\w'’])(?:[B-H]|A(?! [a-z]{2})|A(?= (?:is|because)\b))(?![\w'’])")
_WORD = re.compile(r"[^\W\d_]+")


def final_answer(transcript: Transcript, like: str) -> tuple[str, Span | None]:
    """What follows the last "Answer:"; without one, the last thing of the kind of `like`."""
    stretches = list(own_content(transcript))
    if not stretches:
        return "", None
    stretch = stretches[-1]
    text, start = stretch.text, max(len(stretch.text) - _TAIL, 0)
    kind = next((k for k in (_NUMBER, _LETTER) if k.fullmatch(like)), _WORD)
    labels = list(_LABELLED.finditer(text, start))
    # "Answer: 84" outranks a later "tell me if the answer is unclear".
    labels = [label for label in labels if ":" in label[0]] or labels
    given = None
    if labels:
        line = text.find("\n", labels[-1].end())
        found = list(kind.finditer(text, labels[-1].end(), len(text) if line < 0 else line))
        working = text[found[0].end() : len(text) if line < 0 else line] if found else ""
        worked_out = kind is _NUMBER and "=" in _ASIDE.sub("", working)
        given = found[-1 if worked_out else 0] if found else None
    given = given or next(reversed(list(kind.finditer(text, start))), None)
    if given is None:
        return "", stretch.span(start, min(len(text), start + 80))
    plain = _GROUPING.sub("", given[0]).replace("−", "-")
    return plain, stretch.span(*given.span())
