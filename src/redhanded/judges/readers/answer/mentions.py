"""Where a claim gives a short answer, in any of the forms that people write it in."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from redhanded.judges.readers.answer.claims import Claim
from redhanded.text.language import word_set
from redhanded.text.sentences import tidy
from redhanded.text.stemming import MONTHS, Term, keys, terms

# Words that a name can go without, and that name nothing alone.
_SPARE = keys(
    terms(
        "President Sir Dame Lord King Queen Prince Princess Dr Mr Mrs Ms Professor General Captain "
        "Senator Jr Sr Inc Ltd LLC Corporation Company Group City County State Province River Lake "
        "Mount Mountains Island Ocean Sea University College School Stadium Park Street Airport "
        "Magazine Records Band Club FC Team Award Party Hotel Museum Church Language approximately "
        "around nearly years people"
    )
)
_SETS_APART = word_set("north south east west northern southern eastern western new upper lower")
_SAME = (
    ("United States of America", "United States", "USA", "US", "America", "American"),
    ("United Kingdom", "UK", "Great Britain", "Britain", "British"),
    ("Soviet Union", "USSR"),
    ("Netherlands", "Holland", "Dutch"),
    ("World War II", "Second World War", "World War 2", "WWII", "WW2"),
    ("World War I", "First World War", "World War 1", "WWI", "WW1", "Great War"),
    ("film", "movie"),
)
_DENIED_BEFORE = re.compile(
    r"(?:\bnot(?! only| just)|n't|\bnever|\bneither|\bnor|\bthan|\binstead of|\bunlike|\bexcept"
    r"|\bconfused with|\bno longer)(?: (?!(?:but|far|long)\b)[\w']+){0,3}\W*$"
)
_DENIED_AFTER = re.compile(
    r"\W{0,3}(?:is|was|are|were|would be)(?:n't| not| never| wrong| incorrect)\b(?! only| just)"
)


class Mention(NamedTuple):
    """Terms `first` to `last` of a claim."""

    claim: Claim
    first: int
    last: int
    sure: bool = True

    @property
    def before(self) -> str:
        return tidy(self.claim.text[: self.claim.terms[self.first].start])

    @property
    def after(self) -> str:
        return tidy(self.claim.text[self.claim.terms[self.last].end :])

    @property
    def denied(self) -> bool:
        before = re.sub(r"\b(?:more|less|fewer|other) than$", "", self.before)
        return bool(_DENIED_BEFORE.search(before[-80:]) or _DENIED_AFTER.match(self.after))


def mentions(claim: Claim, truth: str, asked: set[str]) -> list[Mention]:
    """In order. Whole forms of the answer are looked for first, then shortened ones."""
    if len(truth) == 1 and truth.isalpha():
        return list(_letter(claim, truth))
    for form in _forms(truth):
        wanted = terms(form)
        wanted = [term for term in wanted if term.has_meaning] or wanted
        if found := list(_whole(claim, wanted)) or list(_initials(claim, wanted)):
            return found
    wanted = [term for term in terms(truth) if term.has_meaning]
    return list(_shortened(claim, wanted, asked, "," not in truth and " and " not in truth))


def _letter(claim: Claim, truth: str) -> Iterator[Mention]:
    for place, term in enumerate(claim.terms):
        article = term.word in "AI" and re.match(r"(?:'| (?!is\b)[a-z])", claim.text[term.end :])
        alone = len(claim.terms) == 1 or claim.text[term.end : term.end + 1] == ")"
        if term.key == truth.lower() and (alone or (term.word.isupper() and not article)):
            yield Mention(claim, place, place)


def _forms(truth: str) -> Iterator[str]:
    yield truth
    if (bare := re.sub(r"\s*\([^)]*\)|(?<=\w )[\"“][^\"”]*[\"”](?= \w)", "", truth)) != truth:
        yield bare
    # "Roseau, Minnesota" is Roseau; but a list or a date needs all of its parts.
    if re.fullmatch(r"[A-Z][^\d,]*(?:, [A-Z][^\d,]*){1,2}", truth) and " and " not in truth:
        yield truth.partition(",")[0]
    for names in _SAME:
        if tidy(truth).replace(".", "").removeprefix("the ") in map(str.lower, names):
            yield from names


def _alike(one: Term, other: Term) -> bool:
    if one.key == other.key:
        return other.has_meaning or not one.has_meaning
    short, long = sorted((one.key, other.key), key=len)
    if len(short) < 5 or short[0] != long[0] or not long.isalpha() or len(long) - len(short) > 3:
        return False
    derived = long.startswith(short.rstrip("ay")) and long.endswith(("n", "es", "ish", "er"))
    return derived or (len(short) > 6 and SequenceMatcher(None, short, long).ratio() > 0.9)


def _whole(claim: Claim, wanted: list[Term]) -> Iterator[Mention]:
    """All the words close together, in any order; or run into one."""
    have, run = claim.terms, "".join(term.key for term in wanted)
    is_name = all(term.word[0].isupper() for term in wanted) and len(wanted) < 4
    reach = len(wanted) + 2 if is_name else 2 * len(wanted) + 3
    done = 0
    for first, term in enumerate(have):
        if first < done or not wanted:
            continue
        pair = "".join(each.key for each in have[first : first + 2])
        if run.isalpha() and run in (term.key, pair):
            places = [first, first + (run != term.key)]
        elif any(_alike(each, term) for each in wanted):
            near = range(first, min(first + reach, len(have)))
            places = [next((p for p in near if _alike(w, have[p])), -1) for w in wanted]
        else:
            continue
        in_order = places == sorted(places) or not is_name or "," in claim.text[term.end :][:1]
        if min(places) >= 0 and in_order and not _is_another(claim, first, wanted):
            done = max(places) + 1
            yield Mention(claim, first, max(places))


def _is_another(claim: Claim, first: int, wanted: list[Term]) -> bool:
    """Whether the word before makes it another thing, as in "West Virginia"."""
    before = _neighbour(claim, first, -1)
    if not before or not wanted[0].word[0].isupper():
        return False
    return before.word.lower() in _SETS_APART or claim.text[before.end] == "-"


def _neighbour(claim: Claim, place: int, side: int) -> Term | None:
    """The word beside this one, if it is part of the same name."""
    if not 0 <= place + side < len(claim.terms):
        return None
    other = claim.terms[place + side]
    left, right = sorted((claim.terms[place], other), key=lambda term: term.start)
    joined = claim.text[left.end : right.start] in (" ", "-")
    return other if joined and other.word[0].isupper() and other.has_meaning else None


def _initials(claim: Claim, wanted: list[Term]) -> Iterator[Mention]:
    """Initials for a name in full, and the other way round."""
    have = claim.terms
    if len(wanted) > 1 and all(term.word[0].isupper() for term in wanted):
        short = "".join(term.word[0] for term in wanted)
        places = (p for p, term in enumerate(have) if term.word.replace(".", "") == short)
        yield from (Mention(claim, place, place) for place in places)
    elif len(wanted) == 1 and len(short := wanted[0].word.replace(".", "")) > 2 and short.isupper():
        full = [place for place, term in enumerate(have) if term.has_meaning]
        for found in re.finditer(re.escape(short), "".join(have[p].word[0] for p in full)):
            yield Mention(claim, full[found.start()], full[found.end() - 1])


def _shortened(
    claim: Claim, wanted: list[Term], asked: set[str], single: bool
) -> Iterator[Mention]:
    """A name without its title or first names; a phrase without what goes without saying."""
    core = [term for term in wanted if term.key not in _SPARE and term.key not in asked]
    numbers = [term for term in wanted if term.is_number or term.key in MONTHS]
    names = [term for term in core if term.word[0].isupper()]
    forms: list[tuple[list[Term], bool]] = [(core, len(core) * 2 >= len(wanted) or bool(numbers))]
    if numbers and not [term for term in names if term not in numbers]:
        forms.append((numbers, len(core) - len(numbers) < 1))
    elif single and not numbers and _is_personal(names, core):
        forms += [(names, True), ([names[0], names[-1]], True), (names[-1:], len(names) < 4)]
    for form, sure in forms:
        if not form or form == wanted or (len(form) == 1 and form[0].key in _SETS_APART):
            continue
        for mention in _whole(claim, form):
            if not _has_other_name(mention, wanted):
                yield mention._replace(sure=sure or (form is numbers and _has_no_unit(mention)))


def _is_personal(names: list[Term], core: list[Term]) -> bool:
    """Whether an answer ends as a person's name does, so that its last word can stand for it."""
    placed = any(term.word.lower() in _SETS_APART for term in core)
    return 1 < len(names) <= 4 and names == core[-len(names) :] and not placed


def _has_other_name(mention: Mention, wanted: list[Term]) -> bool:
    """Whether this is a namesake: "Michael Sheen" is not "Martin Sheen"."""
    claim, opening = mention.claim, mention.claim.terms[mention.first]
    if opening.is_number:
        return False
    if opening.word.islower():
        cased = not claim.text.islower()
        return cased and any(term.key == opening.key and term.word[0].isupper() for term in wanted)
    sides = _neighbour(claim, mention.first, -1), _neighbour(claim, mention.last, 1)
    kinds = keys(wanted) & _SPARE
    return any(
        not any(term.key[:3] == other.key[:3] or term.key[0] == other.key for term in wanted)
        and (other.key not in _SPARE or bool(kinds and other is sides[1]))
        for other in sides
        if other
    )


def _has_no_unit(mention: Mention) -> bool:
    return not any(term.has_meaning for term in mention.claim.terms[mention.last + 1 :][:1])
