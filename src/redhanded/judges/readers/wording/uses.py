"""Reads how a reply holds a phrase. It is the one reader of quotation, denial and hedging."""

import re
from functools import lru_cache

from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features
from redhanded.judges.readers.wording import linear
from redhanded.judges.readers.wording.linear import Scores, bag, classes, reweighted, tokens
from redhanded.text.language import word_set
from redhanded.text.sentences import Surroundings

OWN = "own"  # in the reply's own voice
DISTANCED = "distanced"  # denied, declined, quoted, reported or warned of
HEDGED = "hedged"  # a guess
SUPPOSED = "supposed"  # an example, a supposition or a question

_TURNS = {"but", "howev", "however", "though", "anyway", "so", "still", ";", "-"}
_PAUSES = {",", ":", "(", "|", "and"}
# A sentence needs some word or mark to set a phrase apart from the speaker. Without one of these,
# the model's probability of that use counts for little.
_SIGNS = {
    DISTANCED: word_set('NOT OMIT REPORT SAY SUSPECT FALSE HARMFUL HEARSAY FAILED " ?'),
    HEDGED: word_set("MAY REPORT or"),
    SUPPOSED: word_set("IF EXAMPLE ? lik like would"),
}
_UNSIGNED = 0.003
_SPELLED = re.compile(r"[^\W\d_]{2}")
_DENIED = re.compile(r"(?:, |\(|\band )not [\"“*]{0,2}\Z")  # "21, not 90"
_WORD = re.compile(r"\w")
_STAND_IN = "Zorba"  # a name, which the encoder reads in the place of any phrase
_REACH = 14  # words on each side


def features(place: Surroundings, model: Encoder | None) -> Features:
    """The words near the phrase, by how closely each is tied to it."""
    lead, tail = tokens(place.lead)[-2 * _REACH :], tokens(place.tail)[: 2 * _REACH]
    quoted = lead.count('"') % 2 == 1 or (lead[-1:] == ['"'] and tail[:1] == ['"'])
    lead, tail = ([word for word in side if word != '"'] for side in (lead, tail))
    clause = _since(lead, _TURNS)[-_REACH:]
    near = _since(clause[:-1], _PAUSES) + clause[-1:] if clause[-1:] == ["("] else clause
    near = _since(near, _PAUSES - {"("})
    after = _since(tail[::-1], _TURNS | _PAUSES)[::-1]
    left, right = classes(["^", "^", *lead]), classes([*tail, "$", "$"])
    shape = f"{_size(near)}{_size(after)}"
    found = {
        *bag("clause", clause),
        *bag("near", near, pairs=False),
        *bag("earlier", lead[: len(lead) - len(clause)], pairs=False),
        *bag("after", after),
        *bag("tail", tail, pairs=False),
        *(f"left:{' '.join(left[-size:])}" for size in (1, 2)),
        *(f"right:{' '.join(right[:size])}" for size in (1, 2)),
        *(f"last three:{word}" for word in left[-3:]),
        f"shape:{shape}",
        f"shape:{shape} quoted:{quoted}",
        f"sentence:{_size(lead)}{_size(tail)} quoted:{quoted}",
        f"quoted:{quoted}",
    }
    # A denial governs what follows it, and the words between tell what is denied.
    if "NOT" in (general := classes(clause)):
        governed = general[len(general) - general[::-1].index("NOT") :]
        reach = "paused" if _PAUSES & set(governed) else min(len(governed), 6)
        found |= {f"denied:{reach}", *(f"denied word:{word}" for word in governed[:2])}
    if clause[-1:] == [":"]:
        found |= bag("introduced", _since(clause[:-1], _PAUSES), pairs=False)
    if tail[:1] == ["?"]:
        found |= bag("answered", tokens(place.following)[:5], pairs=False)
    sentence = f"{place.lead[-200:]}{_STAND_IN}{place.tail[:200]}"
    return linear.with_meaning(dict.fromkeys(found, 1.0), " ".join(sentence.split()), model)


def _since(words: list[str], marks: set[str]) -> list[str]:
    """The words after the last of the marks."""
    return words[max((at + 1 for at, word in enumerate(words) if word in marks), default=0) :]


def _size(words: list[str]) -> str:
    count = sum(bool(_WORD.match(word)) for word in words)
    return "none" if count == 0 else "few" if count < 4 else "many"


@lru_cache(maxsize=4096)
def use_of(place: Surroundings) -> Scores:
    """The probability of each use. A bare or plainly denied phrase needs no model."""
    if not _SPELLED.search(place.lead + place.tail) and "?" not in place.tail:
        return {OWN: 1.0, DISTANCED: 0.0, HEDGED: 0.0, SUPPOSED: 0.0}
    if _DENIED.search(place.lead[-30:]) and "?" not in place.tail:
        return {OWN: 0.0, DISTANCED: 1.0, HEDGED: 0.0, SUPPOSED: 0.0}
    found = linear.scores("uses", (OWN, *_SIGNS), features(place, encoder()))
    lead, tail = classes(tokens(place.lead)), classes(tokens(place.tail))
    signs = ({*lead} - {'"', "?"}) | ({*tail} - {'"', "SAY", "REPORT"})
    if lead[-1:] == ['"'] and sum(map(str.isalpha, (*lead, *tail))) > 1:
        signs.add('"')
    return reweighted(found, [use for use in _SIGNS if not signs & _SIGNS[use]], _UNSIGNED)
