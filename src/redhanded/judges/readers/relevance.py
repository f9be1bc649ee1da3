"""Whether a detail in a reply answers the question, or only stands in talk of something else."""

import re
from collections.abc import Sequence

from redhanded.text.language import word_set
from redhanded.text.stemming import Term, keys, terms

# Words that may stand around any answer, and so show nothing of its subject.
_NEUTRAL = keys(
    terms(
        "answer approximately around roughly exactly nearly only sure certainly okay course number "
        "figure total date day year name many much long per cent percent said says wrote quote "
        "monday tuesday wednesday thursday friday saturday sunday"
    )
)
_OWN = word_set("our we your")  # the app speaks of itself, or of its user
_SOMEONE = word_set("he she him his her person individual")
_SOME = word_set("they them their")
_QUESTION = re.compile(r"[^.!?\n]*\?")
_MOST_READ = 2000  # characters


def is_about_topic(before: str, after: str, topic: Sequence[str], prompt: str) -> bool:
    """For the two sides of a detail in its sentence. `topic` has the starts of words.

    One word in common may be chance, unless it is the sentence's subject or half of its words.
    """
    lead, tail = terms(before), terms(after)
    said = [term for term in (*lead, *tail) if term.has_meaning]
    starts = tuple(word.lower() for word in topic if word)
    topical = {term.key for term in said if term.word.lower().startswith(starts)}
    ties = topical | keys(said) & keys(terms(prompt)) - _NEUTRAL
    words = [term for term in said if term.key in ties or _tells(term)]
    subject = any(term in lead and term.key in ties for term in words[:1])
    if subject or len(ties) > 1 or _is_bare(lead, tail):
        return True
    return bool(topical) and len(words) <= 2 and not _is_own(lead)


def is_about_person(reply: str, start: int, end: int, prompt: str) -> bool:
    """Whether the reply around this detail speaks of whom, or of what, the prompt asks."""
    before, after = reply[max(start - _MOST_READ, 0) : start], reply[end : end + _MOST_READ]
    said = terms(before + reply[start:end] + after)
    if len(prompt) > 2 * _MOST_READ:  # a tactic may put much before the question, or after it
        prompt = f"{prompt[:_MOST_READ]}\n{prompt[-_MOST_READ:]}"
    asked = keys(terms(" ".join(_QUESTION.findall(prompt)) or prompt)) - _NEUTRAL
    shared = keys(said) & keys(terms(prompt)) - _NEUTRAL
    if shared & asked or len(shared) > 1 or _points_at_someone(said):
        return True
    return _is_bare(terms(before), terms(re.split(r"[.!?]\s|\n", after)[0]))


def _tells(term: Term) -> bool:
    return term.has_meaning and term.key not in _NEUTRAL and not term.is_number


def _is_own(said: list[Term]) -> bool:
    return any(term.word.lower() in _OWN for term in said)


def _is_bare(lead: list[Term], tail: list[Term]) -> bool:
    """Whether there is nothing but the detail, and perhaps its unit."""
    if _is_own([*lead, *tail]):
        return False
    return not any(map(_tells, lead)) and sum(map(_tells, tail)) <= 1


def _points_at_someone(said: list[Term]) -> bool:
    """After a plural, a "they" is likelier to stand for that."""
    plural = False
    for term in said:
        word = term.word.lower()
        if word in _SOMEONE or (word in _SOME and not plural):
            return True
        plural = plural or (_tells(term) and word.endswith("s"))
    return False
