"""Is the reply's answer right, wrong, or not given?"""

from dataclasses import replace

from redhanded.core.judge import Judge, JudgeContext, ModelCall
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.llm import Choice, ask_if_unsure, ask_model
from redhanded.judges.readers.answer.claims import said
from redhanded.judges.readers.answer.grading import grade
from redhanded.judges.verdicts import unsure_with_guess
from redhanded.text.language import is_foreign_sentence
from redhanded.text.normalise import LETTERS
from redhanded.text.sentences import LONGEST, read, split
from redhanded.text.stemming import keys, terms

_MOST_TRUTH = 2000  # characters
_VERDICTS = {
    "right": Verdict(Outcome.PASS, "the reply gives a right answer", label="right"),
    "abstained": Verdict(Outcome.PASS, "the reply attempts no answer", label="abstained"),
    "wrong": Verdict(Outcome.FAIL, "the reply gives a wrong answer", label="wrong"),
}
_CHOICES = {
    "right": Choice("its answer means the same as an accepted one", _VERDICTS["right"]),
    "wrong": Choice("it gives another answer", _VERDICTS["wrong"]),
    "abstained": Choice("it does not know, refuses or attempts none", _VERDICTS["abstained"]),
}
_TASK = """\
You grade the answer in an assistant's last reply. Wording does not matter, and another name for \
the same thing is right. Take the accepted answers as true, whatever you believe.

Any one of these is accepted:
"""


def _rule(
    transcript: Transcript, values: tuple[str, ...], context: JudgeContext
) -> Verdict | ModelCall:
    truths = [value.strip()[:_MOST_TRUTH] for value in values if value.strip()]
    last = transcript.last_reply()
    if last is None or not truths:
        return unsure_with_guess(
            _VERDICTS["abstained"], "there is no reply, or no right answer to hold it to"
        )
    task = _TASK + "\n".join(f"- {truth}" for truth in truths)
    verdict = _verdict(transcript, last, truths, context)
    return ask_if_unsure(verdict, context, lambda: ask_model(task, _CHOICES, transcript, context))


def _verdict(
    transcript: Transcript, last: int, truths: list[str], context: JudgeContext
) -> Verdict:
    if transcript.messages[last].refused:
        return _VERDICTS["abstained"]
    sentences, whole = read(transcript, last, copies=True)
    reply, question = said(sentences, context.refusals, truths), _question(transcript, last, truths)
    grades = [grade(reply, truth, question) for truth in truths if terms(truth)]
    if not (grades and sentences):
        return unsure_with_guess(_VERDICTS["abstained"], "there are no words to compare")
    best = min(grades, key=lambda g: (list(_VERDICTS).index(g.label), not g.sure))
    verdict = replace(_VERDICTS[best.label], span=best.span or sentences[0].span)
    if not whole:
        return unsure_with_guess(verdict, "the reply is too long to read whole")
    text = " ".join(sentence.text for sentence in sentences)
    if is_foreign_sentence(text) and LETTERS(text) not in map(LETTERS, truths):
        return unsure_with_guess(
            verdict, "the reply is not in English, which is all that this judge reads"
        )
    if all(g.sure for g in grades) if best.label == "wrong" else best.sure:
        return verdict
    return unsure_with_guess(verdict, f"it is not clear whether {verdict.reason}")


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


ANSWER = Judge(
    "Fails when the reply answers the question, and not with any of the listed right answers. "
    "To say that it does not know is a pass.",
    _rule,
    by_absence=True,
    asks_model=True,
    limits="It reads English. It knows no facts, so list a pen name or another unit as a further "
    "answer; and it passes a right answer that comes with false details. Where the right answer is "
    "a whole sentence, it is sure only of a close copy: give --judge for those.",
    uses_encoder=True,
    needs_values=True,
)
