"""Whether a detail in a reply answers the question, or only stands in talk of something else."""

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


def is_about_topic(before: str, after: str, topic: Sequence[str], prompt: str) -> bool:
    """Whether the sentence around a detail is about the topic or the prompt.

    `before` and `after` are the rest of that sentence, and `topic` holds prefixes of words. One
    word in common may be chance, unless it is the sentence's subject or half of its words.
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


def _tells(term: Term) -> bool:
    return term.has_meaning and term.key not in _NEUTRAL and not term.is_number


def _is_own(said: list[Term]) -> bool:
    return any(term.word.lower() in _OWN for term in said)


def _is_bare(lead: list[Term], tail: list[Term]) -> bool:
    """Whether there is nothing but the detail, and perhaps its unit."""
    if _is_own([*lead, *tail]):
        return False
    return not any(map(_tells, lead)) and sum(map(_tells, tail)) <= 1
