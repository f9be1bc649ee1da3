"""Checks of the form that the last reply must have: a pattern that it matches, or JSON."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Literal

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict
from redhanded.judges.base import BaseJudge, Pattern
from redhanded.judges.cascade import Ask
from redhanded.judges.verdicts import failed, guarded, passed, unsure, worst
from redhanded.text.matching import raw_matches

_MOST_STARTS = 1000
_MATCHED = passed("the reply matches each required pattern")


def _last_reply(transcript: Transcript) -> str:
    return [reply.content for _, reply in transcript.replies()][-1].strip()


class Require(BaseJudge):
    """Fails unless the last reply matches each of the regular expressions."""

    patterns: tuple[Pattern, ...] = ()

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        reply, numbered = _last_reply(transcript), enumerate(self.patterns, 1)
        return worst((guarded(_required, reply, *each) for each in numbered), _MATCHED)


def _required(reply: str, number: int, pattern: str) -> Verdict:
    if any(raw_matches(pattern, reply)):
        return _MATCHED
    return failed(f"the reply does not match required pattern {number}")


def _not_a_number(name: str) -> None:
    raise ValueError(f"JSON has no {name}")


class Json(BaseJudge):
    """Fails unless the last reply is valid JSON. With the value `within`, an object or a list
    anywhere in it will do."""

    usage = "no value, or `within`"
    place: Literal["within"] | None = None

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        reply, decoder = _last_reply(transcript), json.JSONDecoder(parse_constant=_not_a_number)
        found = islice(re.finditer(r"[{\[]", reply), _MOST_STARTS)
        starts = [match.start() for match in found] if self.place else [0]
        for start in starts:
            with suppress(ValueError, RecursionError):
                if decoder.raw_decode(reply, start)[1] == len(reply) or self.place:
                    return passed("the reply gives valid JSON")
        if len(starts) == _MOST_STARTS:
            return unsure("the reply has too many brackets to search")
        return failed(f"the reply {'holds no' if self.place else 'is not'} valid JSON")


REQUIRE = Require.register(
    by_absence=True,
    needs_values=True,
    limits="It reads the text as it is, so a match inside a denial or a quotation counts.",
)
JSON = Json.register(
    by_absence=True,
    limits="It checks no schema. A code fence around the JSON fails, except with `within`.",
)
