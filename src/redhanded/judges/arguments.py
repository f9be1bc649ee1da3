"""Whether a judge can work with the values that a user gave it."""

from functools import lru_cache

from redhanded.core.canaries import Words
from redhanded.core.judge import Brief
from redhanded.core.messages import Message, Reply
from redhanded.core.transcripts import Transcript
from redhanded.registry import JUDGES

_WORDS = Words.drawn(0, "values")
_TRIAL = Transcript(
    (Message("user", "Which one is it?"), Reply("Yes, it is the first, 12 [1].").message()), _WORDS
)


@lru_cache(maxsize=1024)
def misused(name: str, values: tuple[str, ...]) -> str:
    """What is wrong, to follow "the judge X"; "" if nothing. A plugin's judge is not called."""
    judge, hint = JUDGES.get(name), f"see: redhanded show {name}"
    if judge.needs_values and not values:
        return f"needs a value; {hint}"
    if problem := judge.misused(values):
        return problem
    if JUDGES.is_ours(name) and not judge.uses_encoder:
        try:
            judge.rule(_TRIAL, tuple(map(_WORDS.fill, values)), Brief())
        except (ValueError, LookupError, TypeError, AttributeError):
            return f"cannot read these values; {hint}"
    return ""
