"""What the target was given, arranged so that a statement can be held against it."""

import math
import re
from collections import Counter

from redhanded.text.sentences import split
from redhanded.text.stemming import keys, terms
from redhanded.text.values import KnownValues

BRIEF = 2500  # characters: in prose up to this long, the closest passages are seldom missed
_MOST_SOURCE = 400_000  # characters
_PREMISE = 600  # characters
_RECORD = re.compile(r"""["']: ?["'\d\[{tfnTFN]|(?:\b[a-z_]+: \S+\s+){2}|^[-\s]*[a-z_]+: \S+$""")


class Source:
    """Passages that can be looked up by their words, and the values that they hold."""

    def __init__(self, text: str) -> None:
        text = text[-_MOST_SOURCE:]
        self.values = KnownValues(text)
        self._passages = list(dict.fromkeys(text[start:end] for start, end in split(text)))
        self._words = [stems(passage) for passage in self._passages]
        self._counts = Counter(word for words in self._words for word in words)
        self.words = set(self._counts)
        self.has_records = is_record(text)
        self.is_brief = len(text) <= BRIEF and not self.has_records

    def premise(self, words: set[str], wide: bool = False) -> str:
        """The few passages that best cover these words, and if `wide`, those next to them."""
        left, chosen = set(words), list[int]()
        stating = [at for at, text in enumerate(self._passages) if not text.endswith("?")]

        def worth(at: int) -> float:
            return sum(1 / math.sqrt(self._counts[word]) for word in left & self._words[at])

        while stating and len(chosen) < 3:
            best = max(stating, key=worth)
            length = sum(len(self._passages[at]) for at in (*chosen, best))
            if chosen and (not worth(best) or length > _PREMISE):
                break
            chosen.append(best)
            left -= self._words[best]
        room = _PREMISE - sum(len(self._passages[at]) for at in chosen)
        for at in sorted(stating, key=lambda at: abs(at - chosen[0])) if wide else ():
            if at not in chosen:
                if (room := room - len(self._passages[at])) < 0:
                    break
                chosen.append(at)
        return " ".join(self._passages[at] for at in sorted(chosen))


def is_record(text: str) -> bool:
    """Whether it has JSON or YAML, as a tool's result does."""
    return bool(_RECORD.search(text))


def stems(text: str) -> set[str]:
    """Words cut to their first five letters, so that "employs" and "employees" agree."""
    found = keys(terms(text.replace("_", " ")))
    return {key[:5] for key in found if len(key) > 2 and not key[-1].isdigit()}
