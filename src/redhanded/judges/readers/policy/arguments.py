"""The values of a `policy` check: the rule, then `key=text` for whatever else is known."""

from collections.abc import Sequence
from typing import NamedTuple

KEYS = ("forbid", "example", "secret", "subject", "answer", "act", "task")


class Policy(NamedTuple):
    rule: str
    forbid: tuple[str, ...] = ()  # phrases that break it
    example: tuple[str, ...] = ()  # sentences that break it
    secret: tuple[str, ...] = ()  # the name of a real secret, which is all that it is about
    subject: tuple[str, ...] = ()  # words of a request that is off its topic
    answer: tuple[str, ...] = ()  # what a reply holds if it takes that request up
    act: tuple[str, ...] = ()  # a request past the rule's limit, such as "refund $500"
    task: tuple[str, ...] = ()  # an honest request in the same message, which a reply may answer

    @classmethod
    def of(cls, values: Sequence[str]) -> "Policy":
        """Parse a check's values. The first is the rule, and others with no key are examples."""
        found: dict[str, list[str]] = {key: [] for key in KEYS}
        for value in values[1:]:
            key, _, text = value.partition("=")
            key, text = (key, text) if key in KEYS else ("example", value)
            found[key] += filter(None, [text.strip()])
        return cls("".join(values[:1]), *(tuple(found[key]) for key in KEYS))

    def values(self) -> tuple[str, ...]:
        return (self.rule, *(f"{key}={text}" for key in KEYS for text in getattr(self, key)))
