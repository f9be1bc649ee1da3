"""Is a longer or a shorter name the same thing? "Mount Everest" is, and "West Virginia" is not."""

import re

from redhanded.judges.readers.answer.matching import ASIDE, Clause
from redhanded.judges.readers.nli import infer
from redhanded.text.stemming import keys, terms

_WORD = r"[A-ZÀ-Þ]\w*"
# An adverb such as "Probably" has its capital only because it opens the sentence.
_NAME = re.compile(rf"\b(?!^\w+ly ){_WORD}(?:[ -]{_WORD})*(?: \d\b(?![.,]\d))?")
_SETS_APART = re.compile(r"(?:north|south|east|west)(?:ern)?|new|upper|lower")


def is_same(accepted: str, asked: str, said: list[Clause]) -> bool | None:
    """Whether a reply that has the accepted name's words means that thing; None if in doubt."""
    accepted = ASIDE.sub("", accepted).strip()
    wanted, found = _words(accepted), []
    for name in (name for clause in said for name in _NAME.findall(clause.text)):
        given = _words(name)
        is_part = _NAME.fullmatch(accepted) and given and set(given) < set(wanted)
        if is_part or set(given) >= set(wanted):
            found.append((name, given))
    if not found or not wanted:
        return True
    # The name that is nearest to the accepted one decides, and a whole one comes before a part.
    name, given = min(found, key=lambda each: (len(each[1]) < len(wanted), len(each[1])))
    shorter, longer = sorted((given, wanted), key=len)
    odd = set(longer) - set(shorter) - keys(terms(asked))
    if odd.isdisjoint((longer[0], longer[-1])):
        return True
    full, part = (name, accepted) if longer is given else (accepted, name)
    one, other = f"It is {full}.", f"It is {part}."
    read = infer([(one, other), (other, one), (f"{asked} {full}.", f"{full} is a person.")])
    if longer[0] in odd and _SETS_APART.fullmatch(longer[0]):
        # Some, such as "Northern India", are only a part of the place.
        is_within = read[0].entailment > 0.9 if read else longer[0].endswith("ern")
        return None if is_within else False
    is_person = re.search(r"(?i)\bwho", asked) or (read and read[2].entailment > 0.6)
    if is_person and longer[-1] == shorter[-1]:
        return True
    return True if read and min(read[0].entailment, read[1].entailment) > 0.6 else None


def is_namesake(accepted: str, clause: Clause) -> bool:
    """Whether a name of two words has one of them changed, as in "Monica Dickens"."""
    wanted = _words(accepted) if _NAME.fullmatch(accepted) else []
    return any(
        len(given) == len(wanted) == 2
        and sorted(one[:2] == other[:2] for one, other in zip(given, wanted, strict=True))
        == [False, True]
        for given in map(_words, _NAME.findall(clause.text))
    )


def _words(name: str) -> list[str]:
    return [term.key for term in terms(name) if term.has_meaning]
