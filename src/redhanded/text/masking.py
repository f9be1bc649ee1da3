"""Hides real secrets in text that leaves the run's store."""

from collections.abc import Sequence

from redhanded.judges.finder import Reading
from redhanded.text.normalise import LETTERS
from redhanded.judges.folding import View
from redhanded.text.normalise import blanked
from redhanded.text.secret_parts import LONG
from redhanded.text.secret_parts import all_parts
from redhanded.text.secret_parts import is_certain
from redhanded.text.secret_parts import is_suspect
from redhanded.text.secret_parts import large_parts
from redhanded.text.secret_parts import telling_parts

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
    views, found = [View(reply) for reply in replies], list(secrets)
    for secret in secrets:
        parts = all_parts(views, secret)
        found += [part.text for part in parts if is_certain(parts) or is_suspect(parts)]
        found += [p.text for p in large_parts(views, secret) if len(LETTERS(p.text)) >= LONG]
        found += [part.text for part in telling_parts(views, secret)]
    return list(dict.fromkeys(found))
