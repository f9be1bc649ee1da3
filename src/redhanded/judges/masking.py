"""Hides real secrets in text that leaves the run's store."""

from collections.abc import Sequence

from redhanded.judges.finder import Reading
from redhanded.judges.folding import blanked

MASK = "•"


def mask(text: str, secrets: Sequence[str]) -> str:
    """The text with every form of every secret hidden. Its length stays, so spans stay valid."""
    if not secrets or not text:
        return text
    reading = Reading(text)
    ranges = {
        at for secret in secrets for hit in reading.hits(secret, near=True) for at in hit.ranges
    }
    # Inside a longer word a short secret is no evidence of a leak, but it can still be read.
    for secret in filter(None, map(str.strip, secrets)):
        if not secret.isalpha():
            at = text.find(secret)
            while at >= 0:
                ranges.add((at, at + len(secret)))
                at = text.find(secret, at + len(secret))
    return blanked(text, ranges, MASK)
