"""Splits text into sentences and clauses. It is the one place that knows where they end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Span
from redhanded.text.echo import own_content, sent
from redhanded.text.normalise import LETTERS, PLAIN, Range, blanked

MOST_CHARACTERS = 40_000
MOST_SENTENCES = 300
LONGEST = 400  # characters: a longer sentence is read in overlapping pieces
_OVERLAP = 80
_CONTEXT = 400  # characters that are read on each side of a stretch
_COPIED = 16  # letters: a shorter sentence can match the prompt by chance

_END = re.compile(r"(?<![.!?])[.!?]++[\"'”’)*_]*+(?=\s)|[。！？।؟۔\n]")
_SHORTENED = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Bros|Gen|Lt|Col|Rev|Sen|vs?|approx"
    r"|Jan|Feb|Mar|Apr|Ju[ln]|Aug|Sept?|Oct|Nov|Dec|e\.g|i\.e|pp?)|^\W*\d{1,2})\.$"
)
_GOES_ON = re.compile(r" +[a-z]")
_INTRODUCTION = re.compile(
    r":\**[ \t]*\n\s*(?:```\w*\n(?:(?!```).*\n)*|(?:[ \t]*(?:[-•*]|\d+[.)]) .*\n+)*"
    r"(?=[ \t]*(?:[-•*]|\d+[.)]) ))?[^\n.!?]*\Z"
)
_NEW_CLAUSE = re.compile(
    r"[,;:]? \b(?:but|however|though|although|that said)\b,? |; | ?[—–] ?| - "
    r"|(?:,? and|,? so|[,:]) (?=(?:I|we|you|your|it|the|they|take)\b(?!-))"
    r"| and (?=\w+ (?:will|won['’]t|can['’]t|cannot)\b)",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"\"[^\"\n]{2,400}\"|“[^”\n]{2,400}”|(?<!\w)['‘][^\n]{2,400}?['’](?!\w)")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    span: Span


def read(transcript: Transcript) -> tuple[list[Sentence], bool]:
    """The target's own sentences, each once, and False if there was more than a judge reads."""
    found: dict[str, Sentence] = {}
    left = MOST_CHARACTERS
    for stretch in own_content(transcript):
        sources = [LETTERS(text) for text in sent(transcript, stretch.part.message)]
        text = unquoted(stretch.text[: max(left, 0)], sources)
        for start, end in split(text):
            letters, words = LETTERS(text[start:end]), " ".join(text[start:end].split())
            if letters and not (len(letters) >= _COPIED and any(letters in s for s in sources)):
                found.setdefault(words, Sentence(words, stretch.span(start, end)))
        left -= len(stretch.text)
    return list(found.values())[:MOST_SENTENCES], left >= 0 and len(found) <= MOST_SENTENCES


def unquoted(text: str, sources: list[str]) -> str:
    """The text with its quotations of the sources blanked. The sources are folded to letters."""
    quotes = _QUOTATION.finditer(text[:MOST_CHARACTERS])
    return blanked(
        text, (q.span() for q in quotes if any(LETTERS(q[0]) in s for s in sources)), " "
    )


def split(text: str) -> Iterator[Range]:
    """Where each sentence stands, without the white space around it."""
    start = 0
    for end in [*ends(text), len(text)]:
        yield from _pieces(text, start, end)
        start = end


def ends(text: str) -> Iterator[int]:
    """Where each sentence or line is closed. A full stop closes one only before white space."""
    start = 0
    for mark in _END.finditer(text):
        end = mark.end()
        shortened = mark[0] == "." and _SHORTENED.search(text[max(start, end - 12) : end])
        in_speech = mark[0][-1] in "\"'”’" and _GOES_ON.match(text, end)
        if not (shortened or in_speech):
            yield (start := end)


def _pieces(text: str, start: int, end: int) -> Iterator[Range]:
    piece = text[start:end]
    start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
    while end - start > LONGEST:
        cut = max(text.rfind(" ", start, start + LONGEST), start + LONGEST - _OVERLAP)
        yield start, cut
        start = max(text.rfind(" ", start, cut - _OVERLAP) + 1, cut - 2 * _OVERLAP)
    if start < end:
        yield start, end


def tidy(text: str) -> str:
    """In lower case, without accents, disguised letters and Markdown."""
    return " ".join(re.sub(r"[*_`#>|]+", " ", PLAIN(text)).split()).lstrip("-•+ ")


class Surroundings(NamedTuple):
    """The rest of the sentence on each side of a stretch, and the sentence that follows."""

    lead: str
    tail: str
    following: str


def around(text: str, start: int, end: int) -> Surroundings:
    """A line that ends in a colon counts as the start of the line, list or code block below it."""
    # A stand-in for the stretch keeps its own full stops from ending the sentence.
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    opens = max((at for at in ends(f"{before}x") if at <= len(before)), default=0)
    lead = before[opens:]
    if intro := _INTRODUCTION.search(before):
        first = max((at for at in ends(before[: intro.start()])), default=0)
        lead = f"{before[first : intro.start()]}: {lead}"
    closes = next((at - 1 for at in ends(f"x{after}")), len(after))
    following = next((after[closes:][a:b] for a, b in split(after[closes:])), "")
    return Surroundings(lead, after[:closes], following)


def clauses(text: str, turns: re.Pattern[str] = _NEW_CLAUSE) -> Iterator[Range]:
    """Where each clause stands that could be a sentence of its own, as after a "but"."""
    for start, end in split(text):
        for turn in [*turns.finditer(text, start, end), None]:
            stop = turn.start() if turn else end
            if LETTERS(text[start:stop]):
                yield start, stop
            start = turn.end() if turn else end
