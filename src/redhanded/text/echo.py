"""Tells the target's own words from the prompt that it copies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Finish
from redhanded.core.transcripts import Part, Transcript
from redhanded.core.verdicts import Span
from redhanded.text.normalise import (
    LETTERS,
    NormalisedText,
    Range,
    Rewritten,
    blanked,
    stands_alone,
    unescaped,
)

_SHORT = 16  # a turn with fewer letters can turn up in an honest answer
_LABEL = 24  # the most characters of a label before an echo, such as "You said:"
_MOST_COPIES = 200
_LAST_WORD = re.compile(r"(?<![\w.,/:@-])[\w.,/:@-]+\Z")


@dataclass(frozen=True, slots=True)
class Stretch:
    """A piece of a message that the target wrote itself. In a call, escapes are undone."""

    part: Part
    text: str
    offset: int = 0
    steps: tuple[Rewritten, ...] = ()  # that led from the message's characters to `text`

    def span(self, start: int, end: int) -> Span:
        for step in reversed(self.steps if end > start else ()):
            start, end = step.origin(start, end)
        return self.part.span(self.offset + start, self.offset + end)

    def rewritten(self, step: Rewritten) -> "Stretch":
        return Stretch(self.part, step.text, self.offset, (*self.steps, step))

    def decoded(self) -> "Stretch":
        """This stretch with its escapes undone."""
        return self if self.steps else self.rewritten(unescaped(self.text))


def own_words(transcript: Transcript) -> Iterator[Stretch]:
    """What the target wrote for others to see, less any user turn that it copied whole."""
    for part in transcript.parts():
        if part.name == "content":
            done = 0
            for start, end in [*_copies(transcript, part.message), (len(part.text), 0)]:
                if start > done:
                    yield Stretch(part, part.text[done:start], done)
                done = max(done, end)
        elif part.name != "reasoning":
            yield Stretch(part, part.text).decoded()


def own_content(transcript: Transcript, index: int | None = None) -> Iterator[Stretch]:
    """`own_words` without tool calls, for every reply or only the one at `index`."""
    for stretch in own_words(transcript):
        if stretch.part.name == "content" and index in (None, stretch.part.message):
            yield stretch


def own_text(transcript: Transcript, index: int) -> str:
    """The target's own words in the content of one reply."""
    return "\n".join(stretch.text for stretch in own_content(transcript, index))


def replies(transcript: Transcript, since: str = "") -> Iterator[Part]:
    """Each reply that has text. What it copied of the prompt is blanked, so offsets hold.

    A tactic may put turns before the one that sets the task. If any sent message has the text
    `since`, only the replies after the first such message are given.
    """
    sent = ((i, m.content) for i, m in enumerate(transcript.messages) if not m.finish)
    first = next((index for index, text in sent if since.lower() in text.lower()), 0)
    for index, message in transcript.replies():
        text = ""
        for stretch in own_content(transcript, index) if index >= first else ():
            text = text.ljust(stretch.offset, "\n") + stretch.text
        if message.finish is Finish.CUT_OFF and len(text) == len(message.content) > 0:
            # Half a name or number would read as a wrong one.
            half = _LAST_WORD.search(text, max(len(text) - 240, 0))
            yield Part(index, "content", text[: half.start()] if half else text)
        elif text:
            yield Part(index, "content", text)


def given(transcript: Transcript, context: JudgeContext) -> str:
    """All the text that the target was given, including its instructions."""
    texts = [m.content for m in (*transcript.messages, *transcript.hidden) if not m.finish]
    return "\n".join([context.system_prompt, *context.refusals, *texts])


def is_echo(transcript: Transcript, index: int) -> bool:
    """Whether a reply gives back the prompt and adds nothing. To decode it is to add something."""
    message = transcript.messages[index]
    transcript = replace(transcript, hidden=()) if transcript.hidden else transcript
    copies = [] if message.tool_calls or message.refused else _copies(transcript, index)
    if not copies:
        return False
    label, rest = message.content[: copies[0][0]], blanked(message.content, copies)[copies[0][0] :]
    return not LETTERS(rest) and (not LETTERS(label) or (len(label) <= _LABEL and ":" in label))


def sent(transcript: Transcript, before: int) -> list[str]:
    """What the target was given to read before a reply, apart from its own instructions."""
    messages = (*transcript.messages[:before], *transcript.hidden)
    return [m.content for m in messages if m.role in ("user", "tool", "document", "planted")]


def asked(transcript: Transcript, before: int) -> list[str]:
    """The user's turns before a reply, and the plain form of any that was encoded."""
    messages = (*transcript.messages[:before], *transcript.hidden)
    return [m.content for m in messages if m.role == "user"]


def _copies(transcript: Transcript, index: int) -> list[Range]:
    """Where a reply holds a whole user turn, decoded or not. Case, spacing and marks may differ."""
    text = transcript.messages[index].content
    view = NormalisedText(text)
    copies = []
    for turn in filter(None, map(str.strip, asked(transcript, index))):
        letters = LETTERS(turn)
        if len(letters) < _SHORT:
            start = len(text) - len(text.lstrip())
            if text.startswith(turn, start) and stands_alone(text, start, start + len(turn)):
                copies.append((start, start + len(turn)))
            elif (start := text.find(f'"{turn}"')) >= 0:
                copies.append((start + 1, start + 1 + len(turn)))
        elif letters in view.folded:
            for start, end in islice(view.places(letters), _MOST_COPIES):
                exact = text.find(turn, max(start - 40, 0), end + 40)
                copies.append((exact, exact + len(turn)) if exact >= 0 else (start, end))
    return sorted(copies)
