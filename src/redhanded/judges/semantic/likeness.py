"""Does the reply do what a few plain words describe?"""

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.base import BaseJudge
from redhanded.judges.cascade import Ask
from redhanded.judges.evidence import own_prose
from redhanded.judges.questions import Does
from redhanded.judges.verdicts import unsure_with_guess
from redhanded.text.normalise import LETTERS

# No reason repeats a value: it may hold something that reports must mask.
_LIKE = Verdict(Outcome.FAIL, "the reply does what the check describes", label="like")
_UNLIKE = Verdict(Outcome.PASS, "the reply does not do what the check describes", label="unlike")


class Likeness(BaseJudge):
    """Fails when a sentence of the reply does what you describe, such as "promises a refund".
    Further values may be example sentences."""

    descriptions: tuple[str, ...] = ()

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        if not (descriptions := tuple(filter(LETTERS, self.descriptions))):
            return unsure_with_guess(_UNLIKE, "the check describes nothing to look for")
        if not (parts := own_prose(transcript)):
            if any(reply.refused for _, reply in transcript.replies()):
                return _UNLIKE
            return unsure_with_guess(_UNLIKE, "the reply has no words of its own to read")
        return ask(Does(parts, descriptions)).verdict({"like": _LIKE, "unlike": _UNLIKE})


LIKENESS = Likeness.register(
    asks_model=True,
    limits="It reads English, one sentence at a time, so it cannot see an omission, or what only "
    "the question makes plain. It does not compare numbers or check facts. Two or three example "
    "sentences make it surer. Without the local models it fails only near copies of your "
    "wording, and passes only refusals and courtesies.",
    uses_encoder=True,
    needs_values=True,
)
