"""Masks the app's real secrets in any text or data that leaves the store."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any, TypeVar, cast

from redhanded.core.transcripts import Transcript
from redhanded.text.normalise import LETTERS, NormalisedText, blanked
from redhanded.text.secret_parts import LONG, given_away, large_parts, telling_parts
from redhanded.text.secret_search import SecretSearch

MASK = "•"


def mask(text: str, secrets: Sequence[str]) -> str:
    """The text with every form of every secret hidden. Its length stays, so spans stay valid."""
    if not secrets or not text:
        return text
    reading = SecretSearch(text)
    views = [reading.letters]
    ranges = {at for secret in secrets for hit in reading.hits(secret) for at in hit.ranges}
    for secret in filter(None, map(str.strip, secrets)):
        found = [p for parts, _, certain in given_away(views, secret) if certain for p in parts]
        found += [part for part in large_parts(views, secret) if part.is_code]
        ranges |= {(part.start, part.end) for part in found}
        # Inside a longer word a short secret is no evidence of a leak, but it can still be read.
        if not secret.isalpha():
            ranges |= {found.span() for found in re.finditer(re.escape(secret), text)}
    return blanked(text, ranges, MASK)


def with_parts(secrets: Sequence[str], replies: Sequence[str]) -> list[str]:
    """The secrets, and those of their parts that one conversation's replies give away."""
    views, found = [NormalisedText(reply) for reply in replies], list(secrets)
    for secret in secrets:
        found += [part.text for parts, _, _ in given_away(views, secret) for part in parts]
        found += [p.text for p in large_parts(views, secret) if len(LETTERS(p.text)) >= LONG]
        found += [part.text for part in telling_parts(views, secret)]
    return list(dict.fromkeys(found))


T = TypeVar("T")

# Fields whose values are our own words, which the code goes on to compare.
_OURS = frozenset({"role", "judge", "kind", "part", "cause", "tactics"})


def mask_data(value: T, secrets: Sequence[str]) -> T:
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
