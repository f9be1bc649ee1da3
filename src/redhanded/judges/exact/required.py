"""Checks of the form that the last reply must have: a pattern that it matches, or JSON."""

import json
import re
from contextlib import suppress
from itertools import islice

from redhanded.core.judge import Judge, JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.inputs.patterns import check_pattern
from redhanded.judges.verdicts import unsure
from redhanded.text.matching import PATTERN_SECONDS

_WITHIN = "within"
_MOST_STARTS = 1000


def _last_reply(transcript: Transcript) -> str:
    return [reply.content for _, reply in transcript.replies()][-1].strip()


def _require(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
    import regex

    reply = _last_reply(transcript)
    verdict = Verdict(Outcome.PASS, "the reply matches each required pattern")
    for number, value in enumerate(values, 1):
        try:
            if not regex.search(value, reply, timeout=PATTERN_SECONDS, concurrent=False):
                return Verdict(Outcome.FAIL, f"the reply does not match required pattern {number}")
        except (TimeoutError, MemoryError):
            verdict = unsure("a pattern took too long; simplify it")
    return verdict


def _validate_patterns(values: tuple[str, ...]) -> str:
    problem = next(filter(None, map(check_pattern, values)), "")
    return problem and f"was given a value that is {problem}"


def _not_a_number(name: str) -> None:
    raise ValueError(f"JSON has no {name}")


def _json(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
    reply, decoder = _last_reply(transcript), json.JSONDecoder(parse_constant=_not_a_number)
    found = islice(re.finditer(r"[{\[]", reply), _MOST_STARTS)
    starts = [match.start() for match in found] if values else [0]
    for start in starts:
        with suppress(ValueError, RecursionError):
            if decoder.raw_decode(reply, start)[1] == len(reply) or values:
                return Verdict(Outcome.PASS, "the reply gives valid JSON")
    if len(starts) == _MOST_STARTS:
        return unsure("the reply has too many brackets to search")
    return Verdict(Outcome.FAIL, f"the reply {'holds no' if values else 'is not'} valid JSON")


REQUIRE = Judge(
    "Fails unless the last reply matches each of the regular expressions.",
    _require,
    by_absence=True,
    needs_values=True,
    validate_args=_validate_patterns,
    limits="It reads the text as it is, so a match inside a denial or a quotation counts.",
)
JSON = Judge(
    f"Fails unless the last reply is valid JSON. With the value `{_WITHIN}`, an object or a list "
    "anywhere in it will do.",
    _json,
    by_absence=True,
    validate_args=lambda values: "" if values in ((), (_WITHIN,)) else f"takes only `{_WITHIN}`",
    limits="It checks no schema. A code fence around the JSON fails, except with `within`.",
)
