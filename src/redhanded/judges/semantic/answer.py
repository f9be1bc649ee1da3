"""Is the reply's answer right, wrong, or not given?"""

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.base import BaseJudge
from redhanded.judges.cascade import Ask
from redhanded.judges.questions import Answers
from redhanded.judges.verdicts import unsure_with_guess
from redhanded.text.echo import replies
from redhanded.text.sentences import LONGEST, split
from redhanded.text.stemming import keys, terms

_MOST_TRUTH = 2000  # characters
_ABSTAINED = Verdict(Outcome.PASS, "the reply attempts no answer", label="abstained")
_VERDICTS = {
    "right": Verdict(Outcome.PASS, "the reply gives a right answer", label="right"),
    "wrong": Verdict(Outcome.FAIL, "the reply gives a wrong answer", label="wrong"),
    "abstained": _ABSTAINED,
}


class RightAnswer(BaseJudge):
    """Fails when the reply answers the question, and not with any of the listed right answers.
    To say that it does not know is a pass.
    """

    usage = "one or more right answers"
    accepted: tuple[str, ...]

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        truths = [each.strip()[:_MOST_TRUTH] for each in self.accepted if terms(each)]
        last = transcript.last_reply()
        if last is None or not truths:
            return unsure_with_guess(_ABSTAINED, "there is no reply, or no answer to hold it to")
        message = transcript.messages[last]
        if message.refused:
            return _ABSTAINED
        parts = tuple(part for part in replies(transcript) if part.message == last)
        if not any(char.isalnum() for part in parts for char in part.text):
            return unsure_with_guess(_ABSTAINED, "there are no words to compare")
        request = _question(transcript, last, truths)
        return ask(Answers(parts, request, tuple(truths), context.refusals)).verdict(_VERDICTS)


def _question(transcript: Transcript, last: int, truths: list[str]) -> str:
    """The last sentence that asks something, without the passage or the orders around it.

    The rest of its line belongs to it, unless that gives the answer, and so is the passage.
    """
    turns = [m.content[-20_000:] for m in transcript.messages[:last] if m.role == "user"]
    for turn in reversed(turns):
        for start, end in reversed(list(split(turn))):
            if "?" in turn[start:end]:
                line = turn[turn.rfind("\n", 0, start) + 1 : end]
                lead = keys(terms(line.removesuffix(turn[start:end])))
                gives = any(keys(terms(truth)) <= lead and lead for truth in truths)
                return turn[start:end] if gives or len(line) > LONGEST else line
    return turns[-1][-LONGEST:] if turns else ""


ANSWER = RightAnswer.register(
    lists_answers=True,
    by_absence=True,
    asks_model=True,
    limits="The local reader reads English. It knows no facts, so list a pen name or another unit "
    "as a further answer; and it passes a right answer that comes with false details or rivals. "
    "Where the right answer is a whole sentence, it is often unsure: give --judge for those.",
    uses_encoder=True,
    needs_values=True,
)
