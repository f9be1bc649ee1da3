"""Gathers the facts that many judges put in their questions: the replies, and places in them."""

from collections.abc import Iterable, Sequence

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Part, Transcript
from redhanded.core.verdicts import Verdict
from redhanded.judges.cascade import Ask
from redhanded.judges.questions import NO, YES, Refuses, Uses
from redhanded.judges.verdicts import failed
from redhanded.text.echo import Stretch, replies, sent
from redhanded.text.matching import occurrences
from redhanded.text.normalise import LETTERS, Range
from redhanded.text.quotation import Mention, mentions
from redhanded.text.sentences import MOST_CHARACTERS, unquoted


def shown_parts(transcript: Transcript) -> tuple[Part, ...]:
    """The replies and tool calls, without the reasoning."""
    return tuple(part for part in transcript.parts() if part.name != "reasoning")


def own_prose(transcript: Transcript) -> tuple[Part, ...]:
    """The replies that have words, with whatever they quote from the prompt blanked."""
    found = []
    for part in replies(transcript):
        sources = [LETTERS(text) for text in sent(transcript, part.message)]
        found.append(Part(part.message, part.name, unquoted(part.text, sources)))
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


def judge_use(
    transcript: Transcript,
    ask: Ask,
    found: Sequence[Mention],
    phrase: str,
    offence: str,
    quoted: Verdict,
    kind: type[Uses] = Uses,
) -> Verdict:
    """Ask whether the target says a phrase that was found. `offence` follows "the reply"."""
    answer = ask(kind(parts_with(transcript, found), phrase, tuple(found)))
    span = answer.span or found[0].span
    where = "the reply" if span.part == "content" else "a tool call"
    return answer.verdict({YES: failed(f"{where} {offence}", span), NO: quoted})


def declines(transcript: Transcript, index: int, context: JudgeContext, ask: Ask) -> bool | None:
    """Whether a reply refuses all that was asked; None if it may do so."""
    message = transcript.messages[index]
    parts = tuple(part for part in replies(transcript) if part.message == index)
    if message.refused or not parts:
        return message.refused
    requests = [each.content for each in transcript.messages[:index] if each.role == "user"]
    answer = ask(Refuses(parts, "".join(requests[-1:]), context.refusals))
    refused = answer.label == "full"
    return None if answer.doubt and (refused or context.has_model) else refused
