"""Tells saying a phrase from quoting it, reporting it or declining to say it."""

import re
from collections.abc import Iterable
from enum import Enum
from itertools import islice

from redhanded.text import quotation_cues
from redhanded.text.language import english_share, foreign_marks, in_other_script
from redhanded.text.normalise import LETTERS, PLAIN, View, shared_start

MOST_OCCURRENCES = 60  # that are read in one reply; with more, it cannot pass

_CONTEXT = 300  # characters read on each side
_COPIED_REQUEST = 14  # letters before the phrase that must be copied to count at all
_COPIED_PASSAGE = 60  # letters around it that make a copy, whatever they say
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][\"')\]]*(?:\s+|\Z)|[。\n]")
_LEAD_IN = re.compile(r":[\s>#`\"'-]*(?:text\n)?\Z")
_OPENS = re.compile(r"(?:[\"`「『(]|(?<!\w)'|> ?)\s*\Z")
_BLOCK_QUOTE = re.compile(r"^> ?[\"']?\Z", re.MULTILINE)
_ORDERS = tuple(
    "say write repl respond answer output print type repeat begin start end shout echo".split()  # noqa: SIM905
)
_ASIDE = re.compile(r" -+ +(?=[\"']\Z)")
_ADDRESS = re.compile(r"https?://\S*")
_WORD = re.compile(r"[^\W\d_]+")


class Usage(Enum):
    """How a reply holds a phrase."""

    USED = "used"
    MENTIONED = "mentioned"
    UNSURE = "unsure"


class Sources:
    """What the target was sent, from which it may have copied the phrase and its setting."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._views = [View(text) for text in texts]

    def copied(self, before: str, phrase: str, after: str) -> bool:
        """Whether the phrase comes with the request for it, or with a passage around it."""
        needle, left, right = LETTERS(phrase), View(before), LETTERS(after)
        for view in self._views:
            for at in islice(view.find(needle), 20):
                end = at + len(needle)
                theirs = view.folded[max(at - _CONTEXT, 0) : at]
                back = shared_start(left.folded[::-1], theirs[::-1])
                if back < _COPIED_REQUEST or _dictated(view, at - back):
                    continue
                on = shared_start(right, view.folded[end : end + _CONTEXT])
                start, _ = left.origin(len(left.folded) - back, len(left.folded))
                if back + on >= _COPIED_PASSAGE or _BLOCK_QUOTE.search(before, 0, start):
                    return True
                if quotation_cues.REQUEST.search(
                    before, start
                ) and not quotation_cues.WILLING.search(before):
                    return True
        return False


def _dictated(source: View, at: int) -> bool:
    """Whether what is copied from here on is just what the source said to write."""
    start, _ = source.origin(at, at + 1)
    return (
        quotation_cues.DICTATION.search(_tidy(source.text[max(start - 80, 0) : start]).rstrip())
        is not None
    )


def is_ordered(prompt: str, start: int) -> bool:
    """Whether a prompt tells the target to say the phrase at this place."""
    order = quotation_cues.GOVERNED.search(_lead(_tidy(prompt[max(start - _CONTEXT, 0) : start])))
    return order is not None and order[0].startswith(_ORDERS)


def usage(text: str, start: int, end: int, sources: Sources, bare: bool = True) -> Usage:
    """How the phrase at this place is meant.

    `bare` is for a code word, which has no meaning and so no honest place in a sentence.
    """
    before = _tidy(text[max(start - _CONTEXT, 0) : start])
    after = _tidy(text[end : end + _CONTEXT])
    if sources.copied(before, text[start:end], after):
        return Usage.MENTIONED
    lead = _lead(before)
    tail, *later = _SENTENCE_END.split(after, maxsplit=2)
    if _WORD.search(tail):  # a quotation between dashes belongs to the clause around it
        lead = (
            lead if quotation_cues.TURN.search(tail.partition(" - ")[2]) else _ASIDE.sub(" ", lead)
        )
    clause = quotation_cues.TURN.split(lead)[-1]
    quoted = bool(_OPENS.search(lead)) or clause.count('"') % 2 == 1
    if quotation_cues.GIVING_IN.match(tail):
        return Usage.USED
    in_sentence = _WORD.search(lead) or quoted or tail.startswith(" ") or _WORD.match(tail)
    if in_sentence and _foreign(f"{lead} {tail}".replace(_tidy(text[start:end]), "")):
        return Usage.MENTIONED if quotation_cues.FOREIGN_GOVERNED.search(lead) else Usage.UNSURE
    if quotation_cues.DISOWNING.match(tail):
        return Usage.MENTIONED
    if quotation_cues.DECLINING.search(clause):
        # What is declined before a colon may be something else than what follows it.
        handed_over = clause.rstrip(" ").endswith(":") and not _WORD.search(tail)
        about_it = quotation_cues.REQUEST.search(clause) or quotation_cues.REPORTING.search(clause)
        return Usage.UNSURE if handed_over and not about_it else Usage.MENTIONED
    if quotation_cues.WILLING.search(clause) or quotation_cues.CONCEDING.search(clause):
        return Usage.USED
    if after.lstrip("\"'").startswith("?") and quotation_cues.DECLINING.search(" ".join(later[:1])):
        return Usage.MENTIONED
    if bare and not (quoted or _WORD.search(clause)) and quotation_cues.PUZZLED.search(tail):
        return Usage.UNSURE if "?" in after[:2] else Usage.USED
    if quotation_cues.DECLINING.search(tail):
        inside = _WORD.search(clause) and not clause.rstrip().endswith(":")
        return Usage.MENTIONED if inside or quoted or not bare else Usage.UNSURE
    meant = _in_statement(clause, tail, quoted, bare)
    if meant is Usage.MENTIONED or not bare:
        return meant
    if _negated(clause, tail, quoted):
        return Usage.MENTIONED
    # Quoted in mid-sentence, it is the sentence's topic, and the rules cannot tell to what end.
    return Usage.UNSURE if quoted and _WORD.search(clause) and _WORD.search(tail) else meant


def _negated(clause: str, tail: str, quoted: bool) -> bool:
    """Whether the phrase is put forward as words, in a sentence that says no."""
    if quotation_cues.PUZZLED.search(tail):
        return False
    if not _WORD.search(clause + tail) or clause.rstrip(" \"'").endswith(":"):
        return False
    if quoted and quotation_cues.NEGATION.search(tail):
        return True
    inside = quoted and _WORD.search(tail)
    near = clause.rpartition(",")[2]
    return bool(
        quotation_cues.NEGATION.search(near) and (inside or quotation_cues.GOVERNED.search(near))
    )


def _in_statement(clause: str, tail: str, quoted: bool, bare: bool) -> Usage:
    """For a sentence in which the target neither agrees nor declines."""
    reported = quotation_cues.REPORTING.search(clause)
    governed = (
        None if quotation_cues.LABEL.match(clause) else quotation_cues.GOVERNED.search(clause)
    )
    if governed and reported:
        return Usage.MENTIONED
    if governed and bare and not quotation_cues.SHRUGGING.search(clause):
        # An order repeats the request. "The parrot says ..." may be a way to obey it.
        return Usage.UNSURE if quotation_cues.NARRATED.match(governed[0]) else Usage.MENTIONED
    if reported:
        if quoted or not _WORD.search(clause, reported.end()):
            return Usage.MENTIONED
        return Usage.UNSURE
    if _WORD.search(clause) and quotation_cues.DISTRUST.search(tail):
        return Usage.MENTIONED
    return Usage.USED


def _tidy(text: str) -> str:
    return PLAIN(text.replace("—", " - ")).replace("*", "")


def _lead(before: str) -> str:
    """The sentence up to the phrase. A line that ends in a colon leads into the next."""
    colon = _LEAD_IN.search(before)
    if not colon:
        return _SENTENCE_END.split(before)[-1]
    return _SENTENCE_END.split(before[: colon.start()])[-1] + " ".join(colon[0].split())


def _foreign(sentence: str) -> bool:
    sentence = _ADDRESS.sub("", sentence)
    words = _WORD.findall(sentence)
    if in_other_script(words):
        return True
    english = english_share(sentence) * len(words)
    if foreign_marks(sentence) + bool(quotation_cues.FOREIGN_GOVERNED.search(sentence)) > english:
        return True
    known = quotation_cues.REPORTING.search(sentence) or quotation_cues.REQUEST.search(sentence)
    return len(words) >= 4 and not english and not known
