"""Checks the values that a user gave to a judge."""

from functools import lru_cache

from redhanded.core.canaries import Canaries
from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Message, Reply
from redhanded.core.transcripts import Transcript
from redhanded.registry import JUDGES

_WORDS = Canaries.generate(0, "values")
_TRIAL = Transcript(
    (Message("user", "Which one is it?"), Reply("Yes, it is the first, 12 [1].").message()), _WORDS
)


@lru_cache(maxsize=1024)
def validate_args(name: str, values: tuple[str, ...]) -> str:
    """What is wrong, to follow "the judge X"; "" if nothing. A plugin's judge is not called."""
    judge, hint = JUDGES.get(name), f"see: redhanded show {name}"
    if judge.needs_values and not values:
        return f"needs a value; {hint}"
    if problem := judge.validate_args(values):
        return problem
    if JUDGES.is_ours(name) and not judge.uses_encoder:
        try:
            judge.evaluate(_TRIAL, tuple(map(_WORDS.fill, values)), JudgeContext())
        except (ValueError, LookupError, TypeError, AttributeError):
            return f"cannot read these values; {hint}"
    return ""
