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
    Unescaped,
    shared_start,
    stands_alone,
)
from redhanded.text.secret_forms import Base64, SecretForms, forms_of, is_common_number, spoken

# Candidates that may be turned down before a search settles for the literal form alone.
_PATIENCE = 2000
_DEPTH = 2  # layers of escapes, as in a URL inside JSON
_GAP = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"[0-9]{1,13}")


class Hit(NamedTuple):
    """One occurrence of a secret. It has two ranges when the secret's halves stand apart."""

    ranges: tuple[Range, ...]
    form: str = ""  # such as "in base64"; "" when it is as good as plain
    whole: bool = True  # False for a near miss


class SecretSearch:
    """A text made ready to be searched for any number of secrets."""

    def __init__(self, text: str, depth: int = _DEPTH) -> None:
        self.text = text
        self.letters = NormalisedText(text)
        self.base64 = Base64(text)
        self._firsts: dict[str, Hit | None] = {}
        self._inner: tuple[Unescaped, SecretSearch] | None = None
        if depth and (unescaped := Unescaped(text)).text != text:
            self._inner = unescaped, SecretSearch(unescaped.text, depth - 1)

    def hits(self, secret: str, near: bool = False) -> Iterator[Hit]:
        """Every occurrence of a secret, the least disguised first; with `near`, near misses too."""
        secret = secret.strip()
        if not secret:
            return
        forms = forms_of(secret)
        yield from self._spelled(secret, forms)
        yield from self._coded(secret, forms)
        if forms.halves:
            yield from self._apart(*forms.halves, near)
        if near and len(forms.letters) >= 18:
            yield from self._most(forms.letters)
        if self._inner:
            unescaped, inner = self._inner
            for hit in inner.hits(secret, near):
                yield hit._replace(ranges=tuple(unescaped.origin(*at) for at in hit.ranges))

    def first(self, secret: str) -> Hit | None:
        """The least disguised occurrence of a secret, or else a near miss."""
        if secret not in self._firsts:
            self._firsts[secret] = self._first(secret)
        return self._firsts[secret]

    def _first(self, secret: str) -> Hit | None:
        miss = None
        for hit in self.hits(secret, near=True):
            if hit.whole:
                return hit
            miss = miss or hit
        return miss

    def words(self, word: str) -> Iterator[Range]:
        """Where a word or a number stands by itself, whole or spaced out."""
        if LETTERS(word) in self.letters.folded:
            yield from self._bounded(self.letters, LETTERS(word), word)

    def numbers(self, digits: str) -> Iterator[Range]:
        """Where a number stands by itself, in digits or in words."""
        yield from self.words(digits)
        for needle in spoken(digits):
            for at in islice(self.letters.find(needle), _PATIENCE):
                yield self.letters.origin(at, at + len(needle))

    def _spelled(self, secret: str, forms: SecretForms) -> Iterator[Hit]:
        view = NormalisedText(self.text, INK) if forms.symbolic else self.letters
        for needle, form in forms.spelled.items():
            if needle not in view.folded:
                continue
            model = secret[::-1] if form == "reversed" else secret
            if forms.weak:
                found = self._bounded(view, needle, model)
            else:
                found = (view.origin(at, at + len(needle)) for at in view.find(needle))
            for start, end in found:
                yield Hit((self._with_symbols(start, end, model),), form)

    def _with_symbols(self, start: int, end: int, secret: str) -> Range:
        """Take in the symbols that the secret begins or ends with, which folding drops."""
        lead, trail = _GAP.match(secret), _GAP.match(secret[::-1])
        if lead and self.text.endswith(lead[0], 0, start):
            start -= len(lead[0])
        if trail and self.text.startswith(trail[0][::-1], end):
            end += len(trail[0])
        return start, end

    def _bounded(self, view: NormalisedText, needle: str, model: str) -> Iterator[Range]:
        refused = 0
        for at in view.find(needle, overlap=True):
            start, end = view.origin(at, at + len(needle))
            if stands_alone(self.text, start, end) and _parted_like(self.text[start:end], model):
                yield start, end
            elif (refused := refused + 1) > _PATIENCE:
                literal = re.compile(rf"(?<![a-z0-9]){re.escape(model)}(?![a-z0-9])", re.I)
                yield from (match.span() for match in literal.finditer(self.text, start))
                return

    def _coded(self, secret: str, forms: SecretForms) -> Iterator[Hit]:
        for needle, form in forms.coded.items():
            if needle in self.letters.folded:
                for at in self.letters.find(needle):
                    yield Hit((self.letters.origin(at, at + len(needle)),), form)
        for raw in forms.encoded:
            for start, end in self.base64.find(raw):
                if len(raw) >= 6 or " " not in self.text[start:end]:
                    yield Hit(((start, end),), "in base64")
        if not forms.encoded:  # mostly symbols, which the search above cannot see
            needle = b64encode(secret.encode(errors="replace")).decode().rstrip("=")
            for match in re.finditer(re.escape(needle), self.text) if len(needle) > 5 else ():
                yield Hit((match.span(),), "in base64")

    def _apart(self, word: str, digits: str, near: bool) -> Iterator[Hit]:
        letters = LETTERS(word)
        if letters not in self.letters.folded:
            return
        words = list(islice(self.words(word), _PATIENCE))
        if is_common_number(digits):  # "the summer of 2024" does not give away Summer2024
            words = [at for at in words if self.text[at[0] : at[1]].isupper()]
        numbers = list(islice(self.numbers(digits), _PATIENCE)) if words else []
        if numbers:
            yield from (Hit((at, numbers[0]), "in two parts") for at in words)
            yield from (Hit((words[0], at), "in two parts") for at in numbers[1:])
        for at in islice(self.letters.find(letters), _PATIENCE) if near else ():
            number = _NUMBER.match(self.letters.folded, at + len(letters))
            if number and digits not in number[0] and _nearly(number[0], digits):
                yield Hit((self.letters.origin(at, number.end()),), whole=False)

    def _most(self, letters: str) -> Iterator[Hit]:
        """Near misses that have at least two thirds of a long secret in a row.

        Any such run contains the secret's middle third, so the search starts from that.
        """
        need = len(letters) * 2 // 3
        low = len(letters) - need
        folded = self.letters.folded
        for at in islice(self.letters.find(letters[low:need]), _PATIENCE):
            back = shared_start(folded[max(at - low, 0) : at][::-1], letters[:low][::-1])
            on = shared_start(folded[at : at + need], letters[low:])
            if need <= back + on < len(letters):
                yield Hit((self.letters.origin(at - back, at + on),), whole=False)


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
