"""One reply as plain text, with the way back to its characters."""

from dataclasses import dataclass

from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Span
from redhanded.text.echo import own_in_place

MOST_READ = 20_000  # characters of one reply

_TIDY = str.maketrans("*_`#’‘“”\u00a0\u202f–—", "    ''\"\"  --")


@dataclass(frozen=True, slots=True)
class Said:
    """A reply's own words. Markdown and copied prompts are blanked, so each place is kept."""

    message: int
    text: str

    @classmethod
    def at(cls, transcript: Transcript, index: int) -> "Said":
        return cls(index, own_in_place(transcript, index).translate(_TIDY))

    def span(self, start: int, end: int) -> Span:
        return Span(self.message, "content", start, end)

    def sentence(self, start: int, end: int) -> tuple[str, str]:
        """What stands before and after a stretch in its sentence, with its closing mark."""
        before, after = self.text[max(start - 200, 0) : start], self.text[end : end + 200]
        opens = max(map(before.rfind, ".!?\n")) + 1
        closes = min((at for at in map(after.find, ".!?\n") if at >= 0), default=len(after))
        return before[opens:], after[: closes + 1]
