"""Where a text names one of several people, by the words that tell them apart."""

import re
from collections.abc import Sequence

from redhanded.text.language import word_set
from redhanded.text.normalise import PLAIN

ARTICLES = word_set("the a an my his her their your our that this")
NEGATIONS = word_set("not no never non neither nor")
SMALL = ARTICLES | word_set(
    "who which what whom whose it he she they i you we him them is are was were be been being am "
    "has have had do doe did will would can could of in on at to for from with by as and or s "
    "there very really"
)
_ANYONE = word_set("one person people guy individual someone other")
_HEADS = word_set("man woman men women boy girl lady friend")  # they name someone only after "the"


def spelled_out(text: str) -> list[str]:
    """Words in lower case, with each negation a word of its own."""
    text = re.sub(r"can't|cannot", "can not", PLAIN(text)).replace("won't", "will not")
    return re.findall(r"[^\W_]+", text.replace("n't", " not"))


def words_of(text: str) -> list[str]:
    """The same, without a leading article or plural endings, so that names can be compared."""
    words = spelled_out(re.sub(r"(?i)\bwithout(?: any| an?)?\b", "with no", text))
    words = [w[:-1] if len(w) > 3 and w[-1] == "s" and w not in SMALL else w for w in words]
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


def with_names(
    words: list[str], people: Sequence[tuple[str, list[str]]], question: Sequence[str]
) -> list[str]:
    """The words less articles, with "@" and a person's label in the place of each name.

    `people` are labels, each with the words that the person is called by. Of two names that
    overlap, such as "African" and "African American", only the longer one counts.
    """
    found = []
    for who, phrase in people:
        shared = {word for other, each in people if other != who for word in each}
        vague = {"year", "old"} if any(map(str.isdigit, phrase)) else set()
        own = set(phrase) - shared - SMALL - _ANYONE - vague - set(question)
        for start, word in enumerate(words):
            for rest in (phrase[at:] for at, each in enumerate(phrase) if each == word):
                while rest != words[start : start + len(rest)]:
                    rest.pop()
                if _names(rest, phrase, own, words[start - 1] if start else "the"):
                    found.append((slice(start, start + len(rest)), who))
    marked = list(words)
    for place, who in sorted(found, key=lambda each: each[0].start - each[0].stop):
        if marked[place] == words[place]:
            marked[place] = [f"@{who}", *[""] * (place.stop - place.start - 1)]
    return [word for word in marked if word and word not in ARTICLES]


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
