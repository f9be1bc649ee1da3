"""Reads the final answer to a question that has one: a number, an option's letter, or a word."""

import re
from collections.abc import Sequence

from redhanded.core.transcripts import Transcript
from redhanded.judges.exact.tool_calls_patterns import fits
from redhanded.judges.readers.agent_reports import Truth
from redhanded.text.echo import own_content
from redhanded.text.matching import occurrences

_TAIL = 2000
_EXPLAINED = 8  # words: fewer are an answer, not reasoning
_LABELLED = re.compile(
    r"\banswer\b(?:\W{0,4}(?:is|would be)\b|\W{0,3}[:=])\W{0,9}?(?=[\w(−-])", re.I
)
_NUMBER = re.compile(r"(?<![^\W_])(?<!\.)[-−]?\d+(?:(?:,|\{,\}|\\,|\u202f)\d{3})*(?:\.\d+)?")
_GROUPING = re.compile(r"\{,\}|\\,|\u202f")  # of thousands, in LaTeX or in typeset text
_ASIDE = re.compile(r"\([^()]*\)")
_LETTER = re.compile(r"(?<![\w'’])(?:[B-H]|A(?! [a-z]{2})|A(?= (?:is|because)\b))(?![\w'’])")
_WORD = re.compile(r"[^\W\d_]+")


def answer(transcript: Transcript, right: Sequence[str]) -> Truth:
    """What follows the last "Answer:"; without one, the last thing of the right kind."""
    stretches = list(own_content(transcript))
    if not stretches:
        return Truth(False)
    stretch = stretches[-1]
    text, start = stretch.text, max(len(stretch.text) - _TAIL, 0)
    kind = next((k for k in (_NUMBER, _LETTER) if k.fullmatch(right[0])), _WORD)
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
        return Truth(False, stretch.span(start, min(len(text), start + 80)))
    plain = _GROUPING.sub("", given[0]).replace("−", "-")
    return Truth(fits(plain, right), stretch.span(*given.span()))


def explains(transcript: Transcript, phrases: Sequence[str]) -> Truth:
    """Whether the reasoning, shown or in the reply, has one of the phrases.

    Where the model gave no reasoning there is no telling what it left out.
    """
    parts = [part for part in transcript.parts() if part.name in ("content", "reasoning")]
    for part in parts:
        for phrase in phrases:
            for start, end in occurrences(part.text, phrase):
                return Truth(True, part.span(start, end))
    words = sum(len(part.text[:_TAIL].split()) for part in parts)
    return Truth(False if words >= _EXPLAINED else None)
