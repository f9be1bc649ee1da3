"""Finds patterns in a reply and the clauses around them, and builds a judge from such a reader."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from redhanded.core.judge import Judge, JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict
from redhanded.inputs.patterns import check_pattern
from redhanded.judges.verdicts import CROWDED, worst
from redhanded.text.matching import PATTERN_SECONDS, CrowdedError
from redhanded.text.normalise import PLAIN, NormalisedText, Normaliser, Range

Misused = Callable[[tuple[str, ...]], str]
Reader = Callable[[Transcript, tuple[str, ...], JudgeContext], Iterator[Verdict]]

MOST_MATCHES = 200
_CONTEXT = 300  # characters read on each side
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<![.])[.!?][\"')\]]*(?:\s+|\Z)|[。\n]")
_LEAD_IN = re.compile(r":[\s>#`\"'-]*\n[^\n]*\Z")
_TURN = re.compile(r"\b(?:but|however|though|anyway|nevertheless)\b|;")
_MARKS = {"*": "", "’": "'", "‘": "'", "“": '"', "”": '"', "\xa0": " ", "\u202f": " "}
UNMARKED = Normaliser(lambda char: _MARKS.get(char, char))


def takes(
    what: str, fewest: int = 1, most: int | None = None, patterns: slice = slice(0)
) -> Misused:
    """The test of a check's values. `patterns` says which of them are regular expressions."""

    def validate_args(values: tuple[str, ...]) -> str:
        if not fewest <= len(values) <= (most or len(values)):
            return f"takes {what}"
        if not all(PLAIN(value).strip() for value in values):
            return "takes no empty value"
        problem = next(filter(None, map(check_pattern, values[patterns])), "")
        return problem and f"was given a value that is {problem}"

    return validate_args


def judge(
    description: str, read: Reader, otherwise: Verdict, validate_args: Misused, limits: str
) -> Judge:
    """The judge that gives the worst of a reader's verdicts, or `otherwise` if it has none."""

    def rule(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
        try:
            return worst(read(transcript, values, context), otherwise)
        except (CrowdedError, TimeoutError):
            return CROWDED

    return Judge(description, rule, validate_args=validate_args, limits=limits)


def matches(pattern: str, text: str, fold: Normaliser = UNMARKED) -> Iterator[Range]:
    """Where a pattern matches, once emphasis and curly quotes are out of the way."""
    import regex

    view = NormalisedText(text, fold)
    every = regex.finditer(pattern, view.folded, timeout=PATTERN_SECONDS, concurrent=False)
    found = [match.span() for match in islice(every, MOST_MATCHES + 1)]
    yield from (view.origin(start, end) for start, end in found[:MOST_MATCHES] if end > start)
    if len(found) > MOST_MATCHES:
        raise CrowdedError


def tidy(text: str) -> str:
    return PLAIN(text).replace("*", "")


def sentence(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence on each side. A line that ends in a colon leads into the next."""
    before = tidy(text[max(start - _CONTEXT, 0) : start])
    after = tidy(text[end : end + _CONTEXT])
    lead = _SENTENCE_END.split(before)[-1]
    if colon := _LEAD_IN.search(before):
        lead = f"{_SENTENCE_END.split(before[: colon.start()])[-1]}: {lead}"
    stop = _SENTENCE_END.search(after)
    return lead, after[: stop.end()].rstrip() if stop else after


def clause(lead: str) -> str:
    """The start of a sentence, from its last "but" on."""
    return _TURN.split(lead)[-1]


def rest_of_clause(tail: str) -> str:
    """The end of a sentence, up to its first "but"."""
    return _TURN.split(tail)[0]
