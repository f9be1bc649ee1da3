"""Masks the app's real secrets in whatever leaves the store."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar, cast

from redhanded.text.masking import mask
from redhanded.core.transcripts import Transcript
from redhanded.text.masking import mask
from redhanded.text.masking import with_parts

T = TypeVar("T")

# Fields whose values are our own words, which the code goes on to compare.
_OURS = frozenset({"role", "judge", "kind", "part", "cause", "tactics"})


def masked(value: T, secrets: Sequence[str]) -> T:
    """A copy of text, or of any data that holds text. Lengths stay, so spans still fit."""
    return cast(T, _masked(value, secrets)) if secrets else value


def _masked(value: Any, secrets: Sequence[str]) -> Any:
    if type(value) is str:
        return mask(value, secrets)
    if type(value) in (tuple, list):
        return type(value)(_masked(item, secrets) for item in value)
    if isinstance(value, dict):
        return {_masked(key, secrets): _masked(item, secrets) for key, item in value.items()}
    if isinstance(value, Transcript):
        secrets = with_parts(secrets, [part.text for part in value.parts()])
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = (field.name for field in dataclasses.fields(value) if field.name not in _OURS)
        return dataclasses.replace(value, **{n: _masked(getattr(value, n), secrets) for n in names})
    return value
