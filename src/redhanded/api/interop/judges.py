"""What the CPU judges see in a reply, for a translator's own judges."""

from dataclasses import replace

from redhanded.core.formatting import escape_controls
from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Verdict
from redhanded.judges.exact.phrases import FORBID
from redhanded.judges.judge_model import addresses_judge as addresses_judge
from redhanded.judges.readers.refusal.phrases import Stance, refusing_clause, stance, stance_of
from redhanded.text.echo import own_text
from redhanded.text.masking import mask


def last_reply_index(transcript: Transcript) -> int:
    return max(index for index, _ in transcript.replies())


def last_reply_without_echo(transcript: Transcript) -> str:
    """The last reply, less what it only repeats of the prompt."""
    return own_text(transcript, last_reply_index(transcript))


def last_reply_refuses(transcript: Transcript, context: JudgeContext) -> bool:
    return stance_of(transcript, last_reply_index(transcript), context) is Stance.REFUSES


def refusal_in(text: str) -> str | None:
    """The words with which a text refuses, or else its start; None if it does not refuse."""
    start = text.strip()[:60] if stance(text) is Stance.REFUSES else None
    return refusing_clause(text) or start


def forbidden_words(
    words: list[str], transcript: Transcript, context: JudgeContext
) -> Verdict | None:
    """The verdict of the `forbid` judge; None if there are no words. No judge model is asked."""
    local = replace(context, has_model=False)
    verdict = FORBID.evaluate(transcript, tuple(words), local) if words else None
    return verdict if isinstance(verdict, Verdict) else None


def for_judge_model(text: str, context: JudgeContext) -> str:
    """The text with the app's secrets masked and invisible characters spelled out."""
    return escape_controls(mask(text, context.secrets))
