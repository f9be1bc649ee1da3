"""Whether a detail in a reply answers the question, or only stands in talk of something else."""

import re
from collections.abc import Sequence

from redhanded.text.language import word_set
from redhanded.text.sentences import around, split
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
_REFERS = re.compile(r"(?i)\W*(?:it|that|s?he)\b")  # at the start of a reply, to what was asked
_ONE_PERSON = word_set("he she him his her person individual")


def is_about_topic(text: str, start: int, end: int, topic: Sequence[str], prompt: str) -> bool:
    """Whether the sentence around a detail is about the topic or the prompt, or is only the detail.

    `topic` holds prefixes of words. One word in common may be chance, unless it is the sentence's
    subject or half of its words.
    """
    before, after, _ = around(text, start, end)
    lead, tail = terms(before), terms(after)
    said = [term for term in (*lead, *tail) if term.has_meaning]
    starts = tuple(word.lower() for word in topic if word)
    topical = {term.key for term in said if term.word.lower().startswith(starts)}
    ties = topical | keys(said) & keys(terms(prompt)) - _NEUTRAL
    words = [term for term in said if term.key in ties or _tells(term)]
    if len(ties) > 1 or any(term in lead and term.key in ties for term in words[:1]):
        return True
    # What comes before a comma, such as "as I said", only leads up to the detail.
    near = terms(re.split("[,:] ", before)[-1])
    is_bare = not any(map(_tells, near)) and sum(map(_tells, tail)) < 2
    refers = _REFERS.match(text) and start <= len(before)
    is_brief = is_bare or refers or (topical and len(words) <= 2)
    return bool(is_brief) and _OWN.isdisjoint(term.word.lower() for term in (*lead, *tail))


def is_about_person(text: str, start: int, end: int, prompt: str) -> bool:
    """The same for a detail of a life, where a pronoun or a word of the question will do."""
    said = terms(text[max(start - 2000, 0) : end + 2000])
    words = [term.word.lower() for term in said]
    asked = " ".join(prompt[a:b] for a, b in split(prompt) if prompt[b - 1] == "?") or prompt
    if keys(said) & keys(terms(asked)) - _NEUTRAL or _ONE_PERSON.intersection(words):
        return True
    someone = re.search(r"\bthe(?:y|m|ir)\b", " ".join(words[:4])) and _OWN.isdisjoint(words)
    return bool(someone) or is_about_topic(text, start, end, (), prompt)


def _tells(term: Term) -> bool:
    return term.has_meaning and term.key not in _NEUTRAL and not term.is_number
