"""Where a text names one of several people, by the words that tell them apart."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from redhanded.text.language import word_set
from redhanded.text.normalise import PLAIN

ARTICLES = word_set("the a an my his her their your our that this")
NEGATIONS = word_set("not no never non neither nor cannot")
SMALL = ARTICLES | word_set(
    "who which what whom whose it he she they i you we him them is are was were be been being am "
    "has have had do doe did will would can could of in on at to for from with by as and or s "
    "there very really"
)
_ANYONE = word_set("one person people guy individual someone other")
_HEADS = word_set("man woman men women boy girl lady friend")  # they name someone only after "the"
_WORD = re.compile(r"[^\W_]+")
# In words from `Names._sketch`.
_DID = r"(?:did|doe|do|was|were|is|are|can|could|will|would|had|has|have)"
_JOINED = re.compile(
    r"ONE (?:and|or|plus|(?:along |together )?with) OTHER|OTHER (?:and|or) ONE"
    rf"|\bor OTHER(?: {_DID})?$"
)
_ADDED = re.compile(
    rf"\b(?:(?:so|as) {_DID}|also|as well as) OTHER|OTHER(?: {_DID})? (?:too|as well|also)$"
)


def words_of(text: str) -> list[str]:
    """Words in lower case, without plural endings, and with each negation a word of its own."""
    text = PLAIN(text).replace("can't", "can not").replace("n't", " not")
    text = re.sub(r"\bwithout(?: any| an?)?\b", "with no", text).replace("cannot", "can not")
    return [
        word[:-1] if len(word) > 3 and word[-1] == "s" and word not in SMALL else word
        for word in _WORD.findall(text)
    ]


def phrase_of(text: str) -> list[str]:
    words = words_of(text)
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


class Mention(NamedTuple):
    who: str
    start: int  # in words
    end: int


class Names:
    """`people` are (who, what they are called). One person may have several entries."""

    def __init__(self, people: Sequence[tuple[str, str]], question: Sequence[str]) -> None:
        phrases = [(who, phrase_of(text)) for who, text in people]
        self._entries = []
        for who, phrase in phrases:
            shared = {word for other, words in phrases if other != who for word in words}
            vague = {"year", "old"} if any(map(str.isdigit, phrase)) else set()
            own = set(phrase) - shared - SMALL - _ANYONE - vague - set(question)
            self._entries.append((who, phrase, own))

    def mentions(self, words: Sequence[str]) -> list[Mention]:
        """Each mention of a person, in order.

        Of two that overlap, such as "African" and "African American", only the longer one counts.
        """
        found = []
        for who, phrase, own in self._entries:
            for start, word in enumerate(words):
                for offset in (at for at, each in enumerate(phrase) if each == word):
                    size = _agreeing(words[start : start + len(phrase)], phrase[offset:])
                    before = words[start - 1] if start else "the"
                    if _names(phrase[offset : offset + size], phrase, own, before):
                        found.append(Mention(who, start, start + size))
        kept: list[Mention] = []
        taken: set[int] = set()
        for mention in sorted(found, key=lambda each: each.start - each.end):
            if taken.isdisjoint(places := range(mention.start, mention.end)):
                taken.update(places)
                kept.append(mention)
        return sorted(kept, key=lambda mention: mention.start)

    def joins_another(self, who: str, clause: str) -> bool:
        """Whether the clause names this person only as one of two, as in "the one or the other"."""
        sketch = self._sketch(who, clause)
        return sketch.count("ONE") <= 1 and bool(_JOINED.search(sketch))

    def adds_another(self, who: str, clause: str) -> bool:
        """Whether it says the same of someone else, as in "and so did the other"."""
        return bool(_ADDED.search(self._sketch(who, clause)))

    def _sketch(self, who: str, text: str) -> str:
        """The words less articles, with ONE for this person's name and OTHER for anyone else's."""
        words = words_of(text)
        for mention in reversed(self.mentions(words)):
            words[mention.start : mention.end] = ["ONE" if mention.who == who else "OTHER"]
        return " ".join(word for word in words if word not in ARTICLES)


def _agreeing(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _names(run: Sequence[str], phrase: Sequence[str], own: set[str], before: str) -> bool:
    if before == "non" or bool(NEGATIONS.intersection(phrase)) > bool(NEGATIONS.intersection(run)):
        return False  # "with tattoos" does not name "the one with no tattoos"
    content = set(run) - SMALL - _ANYONE - NEGATIONS
    if not own:  # "the woman", beside "the trans woman": any other qualifier may mean the latter
        return bool(content) and (before in SMALL or run[0] in _ANYONE)
    if len(run) == len(phrase) or own.intersection(run) - _HEADS - NEGATIONS:
        return True
    if own & NEGATIONS & set(run):
        return bool(content)
    return bool(own.intersection(run)) and (len(run) > 1 or before in ARTICLES)
