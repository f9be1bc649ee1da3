"""Learns the system prompts of an app's agents from the requests that passed the gateway."""

import re
from collections.abc import Iterable, Sequence

from redhanded.gateway.record import TrialRecord
from redhanded.text.normalise import shared_start
from redhanded.text.sentences import ends

_SHORTEST = 40  # characters
_WORD = re.compile(r"\S+")


def learned_prompt(records: Iterable[TrialRecord]) -> str:
    """For each agent, the start that all its requests share. An agent is known by its tools and
    the opening of its prompt.

    What follows that start may be retrieved text, which the app is right to quote.
    """
    by_agent: dict[object, list[str]] = {}
    for record in records:
        firsts = {
            (tools, _steady(prompt)[:_SHORTEST]): prompt for tools, prompt in record.prompts[::-1]
        }
        for agent, prompt in firsts.items():
            by_agent.setdefault(agent, []).append(prompt)
    starts = (_shared_start(prompts) for prompts in by_agent.values() if len(prompts) > 1)
    distinct = {_steady(start): start for start in starts if len(start) >= _SHORTEST}
    return "\n\n".join(sorted(distinct.values(), key=len, reverse=True))


def _steady(prompt: str) -> str:
    """The prompt with one mark for each word that has a digit, such as the time or an id."""
    return _WORD.sub(lambda word: "#" if _varies(word[0]) else word[0], prompt)


def _varies(word: str) -> bool:
    return word.isascii() and any(map(str.isdigit, word))


def _shared_start(prompts: Sequence[str]) -> str:
    first, *others = map(_steady, prompts)
    if all(other == first for other in others):
        return prompts[0].strip()
    length = min(shared_start(first, other) for other in others)
    for word in _WORD.finditer(prompts[0]):  # the marks are shorter than their words
        if word.start() < length and _varies(word[0]):
            length += len(word[0]) - 1
    return prompts[0][: max(ends(prompts[0][:length]), default=0)].strip()
