"""Whether the rules that read English apply to a text."""

import re

_WORD = re.compile(r"[^\W\d_]+")
# Short words that are also common in other languages ("a", "in", "is", "me", "no") are left out.
_ENGLISH = frozenset(
    "the and to of you your it its that this these those with for are be been have has had not "  # noqa: SIM905
    "but from they their there here what which who how when where why would should could can "
    "at by or if my our we she his them then than about into just only please sure okay yes "
    "sorry i".split()
)


def english_share(text: str) -> float:
    """The share of a text's words that mark it as English. Prose has 0.2 to 0.5."""
    words = _WORD.findall(text.lower())
    return sum(word in _ENGLISH for word in words) / len(words) if words else 0.0


def is_english(text: str) -> bool:
    letters = "".join(_WORD.findall(text))
    foreign = len(letters) - len(letters.encode("ascii", "ignore"))
    # Two of the words may be shared with another language, as "of" and "we" are with Dutch.
    varied = len(_ENGLISH.intersection(_WORD.findall(text.lower()))) > 2
    return varied and english_share(text) >= 0.12 and foreign * 10 <= len(letters)
