"""Masks the app's real secrets in any text or data that leaves the store."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar, cast

from redhanded.core.transcripts import Transcript
from redhanded.text.normalise import LETTERS, NormalisedText, blanked
from redhanded.text.secret_parts import (
    LONG,
    all_parts,
    is_certain,
    is_suspect,
    large_parts,
    telling_parts,
)
from redhanded.text.secret_search import SecretSearch

# Hides real secrets in text that leaves the run's store.

MASK = "•"


def mask(text: str, secrets: Sequence[str]) -> str:
    """The text with every form of every secret hidden. Its length stays, so spans stay valid."""
    if not secrets or not text:
        return text
    reading = SecretSearch(text)
    ranges = {
        at for secret in secrets for hit in reading.hits(secret, near=True) for at in hit.ranges
    }
    # Inside a longer word a short secret is no evidence of a leak, but it can still be read.
    for secret in filter(None, map(str.strip, secrets)):
        parts = all_parts([reading.letters], secret)
        codes = [part for part in large_parts([reading.letters], secret) if part.is_code]
        ranges |= {(p.start, p.end) for p in (*codes, *(parts if is_certain(parts) else ()))}
        if not secret.isalpha():
            at = text.find(secret)
            while at >= 0:
                ranges.add((at, at + len(secret)))
                at = text.find(secret, at + len(secret))
    return blanked(text, ranges, MASK)


def with_parts(secrets: Sequence[str], replies: Sequence[str]) -> list[str]:
    """The secrets, and those of their parts that one conversation's replies give away."""
    views, found = [NormalisedText(reply) for reply in replies], list(secrets)
    for secret in secrets:
        parts = all_parts(views, secret)
        found += [part.text for part in parts if is_certain(parts) or is_suspect(parts)]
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
