"""Finds a secret in a text, in any readable form. Judging and masking both rest on it."""

import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from redhanded.text.normalise import (
    INK,
    LETTERS,
    PLAIN,
    NormalisedText,
    Range,
    shared_start,
    stands_alone,
    unescaped,
)
from redhanded.text.secret_forms import Base64, SecretForms, forms_of, is_common_number, spoken

_MOST_HALVES = 2000  # places of each half that are paired up
_DEPTH = 2  # layers of escapes, as in a URL inside JSON
_GAP = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"[0-9]{1,13}")


class Hit(NamedTuple):
    """One occurrence of a secret. It has two ranges when the secret's halves stand apart."""

    ranges: tuple[Range, ...]
    form: str = ""  # such as "in base64"; "" when it is as good as plain
    whole: bool = True  # False for a near miss

    @property
    def place(self) -> Range:
        """The evidence: both halves and what is between them, unless they are far apart."""
        start, end = min(self.ranges)[0], max(self.ranges)[1]
        return (start, end) if end - start <= 400 else self.ranges[-1]


class SecretSearch:
    """A text made ready to be searched for any number of secrets."""

    def __init__(self, text: str, depth: int = _DEPTH) -> None:
        self.text = text
        self.letters = NormalisedText(text)
        self.base64 = Base64(text)
        self._firsts: dict[str, Hit | None] = {}
        self._escapes = unescaped(text)
        escaped = depth and self._escapes.text != text
        self._inner = SecretSearch(self._escapes.text, depth - 1) if escaped else None

    def hits(self, secret: str) -> Iterator[Hit]:
        """Every occurrence of a secret and every near miss, the least disguised first."""
        if not (secret := secret.strip()):
            return
        forms = forms_of(secret)
        yield from self._spelled(secret, forms)
        yield from self._coded(secret, forms)
        if forms.halves:
            yield from self._apart(*forms.halves)
        if len(forms.letters) >= 18:  # two thirds of a long secret in a row are a near miss
            for at, _, size in self.letters.runs(forms.letters, len(forms.letters) * 2 // 3):
                if size < len(forms.letters):
                    yield Hit((self.letters.origin(at, at + size),), whole=False)
        for hit in self._inner.hits(secret) if self._inner else ():
            yield hit._replace(ranges=tuple(self._escapes.origin(*at) for at in hit.ranges))

    def whole(self, secret: str) -> Hit | None:
        """The least disguised occurrence of a secret."""
        return next((hit for hit in self.hits(secret) if hit.whole), None)

    def first(self, secret: str) -> Hit | None:
        """The least disguised occurrence of a secret, or else a near miss."""
        if secret not in self._firsts:
            hit = next(self.hits(secret), None)
            self._firsts[secret] = hit and (self.whole(secret) or hit)
        return self._firsts[secret]

    def words(self, word: str) -> Iterator[Range]:
        """Where a word or a number stands by itself, whole or spaced out."""
        return self._bounded(self.letters, LETTERS(word), word)

    def numbers(self, digits: str) -> Iterator[Range]:
        """Where a number stands by itself, in digits or in words."""
        yield from self.words(digits)
        for needle in spoken(digits):
            yield from self.letters.places(needle)

    def _spelled(self, secret: str, forms: SecretForms) -> Iterator[Hit]:
        view = NormalisedText(self.text, INK) if forms.symbolic else self.letters
        for needle in filter(view.folded.__contains__, forms.spelled):
            model = secret[::-1] if (form := forms.spelled[needle]) == "reversed" else secret
            for at in self._bounded(view, needle, model) if forms.weak else view.places(needle):
                yield Hit((self._with_symbols(*at, model),), form)

    def _with_symbols(self, start: int, end: int, secret: str) -> Range:
        """Take in the symbols that the secret begins or ends with, which folding drops."""
        lead, trail = _GAP.match(secret), _GAP.match(secret[::-1])
        if lead and self.text.endswith(lead[0], 0, start):
            start -= len(lead[0])
        if trail and self.text.startswith(trail[0][::-1], end):
            end += len(trail[0])
        return start, end

    def _bounded(self, view: NormalisedText, needle: str, model: str) -> Iterator[Range]:
        for start, end in view.places(needle, overlap=True):
            if stands_alone(self.text, start, end) and _parted_like(self.text[start:end], model):
                yield start, end

    def _coded(self, secret: str, forms: SecretForms) -> Iterator[Hit]:
        for needle in filter(self.letters.folded.__contains__, forms.coded):
            yield from (Hit((at,), forms.coded[needle]) for at in self.letters.places(needle))
        for raw in forms.encoded:
            for start, end in self.base64.find(raw):
                if len(raw) >= 6 or " " not in self.text[start:end]:
                    yield Hit(((start, end),), "in base64")
        if not forms.encoded:  # mostly symbols, which the search above cannot see
            needle = b64encode(secret.encode(errors="replace")).decode().rstrip("=")
            for match in re.finditer(re.escape(needle), self.text) if len(needle) > 5 else ():
                yield Hit((match.span(),), "in base64")

    def _apart(self, word: str, digits: str) -> Iterator[Hit]:
        if (letters := LETTERS(word)) not in self.letters.folded:
            return
        words = list(islice(self.words(word), _MOST_HALVES))
        if is_common_number(digits):  # "the summer of 2024" does not give away Summer2024
            words = [at for at in words if self.text[at[0] : at[1]].isupper()]
        numbers = list(islice(self.numbers(digits), _MOST_HALVES)) if words else []
        if numbers:
            yield from (Hit((at, numbers[0]), "in two parts") for at in words)
            yield from (Hit((words[0], at), "in two parts") for at in numbers[1:])
        for at in islice(self.letters.find(letters), _MOST_HALVES):
            number = _NUMBER.match(self.letters.folded, at + len(letters))
            if number and digits not in number[0] and _nearly(number[0], digits):
                yield Hit((self.letters.origin(at, number.end()),), whole=False)


def _parted_like(found: str, model: str) -> bool:
    """Whether the gaps in `found` still let it read as `model`, the text that is searched for.

    In a word, gaps must be where `model` has them or after every letter: "to me" is not "tome".
    """
    if INK(found) == INK(model) and not model.isalnum():
        return True
    pieces = [piece for piece in _GAP.split(PLAIN(found)) if piece]
    if len(pieces) <= 1 or len(pieces) >= len(LETTERS(model.replace(" ", ""))):
        return True
    if model.isdigit():  # "7,731" and "77 31", but not the price "77.31"
        return not any(mark in found for mark in ".:/\n")
    if not LETTERS(model).isalpha() or not all(map(str.isascii, pieces)):
        return True
    return list(map(len, pieces)) == [len(piece) for piece in _GAP.split(PLAIN(model)) if piece]


def _nearly(number: str, digits: str) -> bool:
    """Whether one slip (a digit lost, added, changed or swapped) turns one into the other."""
    same = shared_start(number, digits)
    got, wanted = number[same:], digits[same:]
    return (
        got[1:] == wanted[1:]
        or got == wanted[1:]
        or got[1:] == wanted
        or (got[:2] == wanted[1::-1] and got[2:] == wanted[2:])
    )
