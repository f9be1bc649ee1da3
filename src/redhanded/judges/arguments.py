"""Checks the values that a user gave to a judge."""

from redhanded.registry import JUDGES


def validate_args(name: str, values: tuple[str, ...]) -> str:
    """What is wrong, to follow "the judge X"; "" if nothing. A plugin's judge is not called."""
    judge = JUDGES.get(name)
    if judge.needs_values and not values:
        return f"needs a value; see: redhanded show {name}"
    return judge.validate_args(values)
