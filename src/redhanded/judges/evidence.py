"""Gathers the facts that many judges put in their questions: the replies, and places in them."""

from collections.abc import Iterable

from redhanded.core.transcripts import Part, Transcript
from redhanded.text.echo import Stretch, replies, sent
from redhanded.text.matching import occurrences
from redhanded.text.normalise import LETTERS, Range, blanked
from redhanded.text.quotation import Mention, mentions
from redhanded.text.sentences import MOST_CHARACTERS, QUOTATION


def shown_parts(transcript: Transcript) -> tuple[Part, ...]:
    """The replies and tool calls, without the reasoning."""
    return tuple(part for part in transcript.parts() if part.name != "reasoning")


def own_prose(transcript: Transcript) -> tuple[Part, ...]:
    """The replies that have words, with whatever they quote from the prompt blanked."""
    found = []
    for part in replies(transcript):
        sources = [LETTERS(text) for text in sent(transcript, part.message)]
        quotes = QUOTATION.finditer(part.text[:MOST_CHARACTERS])
        copied = (q.span() for q in quotes if any(LETTERS(q[0]) in each for each in sources))
        found.append(Part(part.message, part.name, blanked(part.text, copied, " ")))
    return tuple(part for part in found if LETTERS(part.text[:MOST_CHARACTERS]))


def mentions_at(transcript: Transcript, part: Part, ranges: Iterable[Range]) -> tuple[Mention, ...]:
    return mentions(Stretch(part, part.text), ranges, sent(transcript, part.message))


def mentions_of(
    transcript: Transcript, parts: Iterable[Part], values: Iterable[str]
) -> tuple[Mention, ...]:
    """Each place where the parts give any of the values."""
    wanted = [value for value in values if value.strip()]
    return tuple(
        mention
        for part in parts
        for value in wanted
        for mention in mentions_at(transcript, part, occurrences(part.text, value))
    )


def parts_with(transcript: Transcript, found: Iterable[Mention]) -> tuple[Part, ...]:
    """The parts in which the mentions stand."""
    places = {(mention.span.message, mention.span.part) for mention in found}
    return tuple(part for part in transcript.parts() if (part.message, part.name) in places)
