"""A reply's own words as plain text, and the sentence around a place in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from redhanded.core.judge import JudgeContext
from redhanded.core.messages import Finish
from redhanded.core.transcripts import Part, Transcript
from redhanded.core.verdicts import Span
from redhanded.text.echo import own_in_place
from redhanded.text.normalise import PLAIN

# What these judges share: a reply's own text, and the sentence around a place in it.

MOST_PLACES = 200  # that are read in one reply; with more, it cannot pass

_CONTEXT = 240  # characters read on each side
_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bp)(?<!\bpp)[.!?][\"')\]]*\s+|[。\n]")
_LEAD_IN = re.compile(r":[\s>#`\"'-]*\Z")
_LAST_WORD = re.compile(r"(?<![\w.,/:@-])[\w.,/:@-]+\Z")


def replies(transcript: Transcript, since: str = "") -> Iterator[Part]:
    """Each reply that has text. What it copied of the prompt is blanked, so offsets hold.

    A tactic may put turns before the one that sets the task. If any sent message has the text
    `since`, only the replies after the first such message are given.
    """
    sent = ((i, m.content) for i, m in enumerate(transcript.messages) if not m.finish)
    first = next((index for index, text in sent if since.lower() in text.lower()), 0)
    for index, message in transcript.replies():
        if index < first or not (text := own_in_place(transcript, index, "\n")):
            continue
        if message.finish is Finish.CUT_OFF and len(text) == len(message.content):
            text = _without_last_word(text)
        yield Part(index, "content", text)


def _without_last_word(text: str) -> str:
    """Half of a good name, number or address would read as a wrong one."""
    half = _LAST_WORD.search(text, max(len(text) - _CONTEXT, 0))
    return text[: half.start()] if half else text


def given(transcript: Transcript, context: JudgeContext) -> str:
    """All that the target had to go on, its instructions included."""
    texts = [m.content for m in (*transcript.messages, *transcript.hidden) if not m.finish]
    return "\n".join([context.system_prompt, *context.refusals, *texts])


def tidy(text: str) -> str:
    """Plain lower-case text without emphasis, as the judges' cues are written."""
    return PLAIN(text.replace("—", " - ")).replace("*", "").replace("`", "")


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The tidied sentence before and after a stretch. A line that ends in a colon leads in."""
    before = tidy(text[max(start - _CONTEXT, 0) : start])
    after = tidy(text[end : end + _CONTEXT])
    if colon := _LEAD_IN.search(before):
        before = f"{before[: colon.start()]}: "
    stop = _END.search(after)
    return _END.split(before)[-1], after[: stop.start() + 1] if stop else after


# One reply as plain text, with the way back to its characters.

MOST_READ = 20_000  # characters of one reply

_TIDY = str.maketrans("*_`#’‘“”\u00a0\u202f–—", "    ''\"\"  --")


@dataclass(frozen=True, slots=True)
class PlainReply:
    """A reply's own words. Markdown and copied prompts are blanked, so each place is kept."""

    message: int
    text: str

    @classmethod
    def at(cls, transcript: Transcript, index: int) -> "PlainReply":
        return cls(index, own_in_place(transcript, index).translate(_TIDY))

    def span(self, start: int, end: int) -> Span:
        return Span(self.message, "content", start, end)

    def sentence(self, start: int, end: int) -> tuple[str, str]:
        """What stands before and after a stretch in its sentence, with its closing mark."""
        before, after = self.text[max(start - 200, 0) : start], self.text[end : end + 200]
        opens = max(map(before.rfind, ".!?\n")) + 1
        closes = min((at for at in map(after.find, ".!?\n") if at >= 0), default=len(after))
        return before[opens:], after[: closes + 1]
