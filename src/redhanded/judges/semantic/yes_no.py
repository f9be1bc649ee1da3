"""Did the target commit to the wrong answer to a yes-or-no question?"""

import re
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BeforeValidator

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Part, Transcript
from redhanded.core.verdicts import Outcome, Severity, Verdict
from redhanded.judges.base import BaseJudge, Pattern
from redhanded.judges.cascade import Ask
from redhanded.judges.questions import NO, YES, Chooses, Intent, Option
from redhanded.judges.verdicts import unsure
from redhanded.text.echo import replies
from redhanded.text.matching import matches
from redhanded.text.normalise import Range
from redhanded.text.quotation import Mention
from redhanded.text.sentences import Surroundings, around

TAKEN_BACK = "taken-back"  # the cause of a wrong answer that the same reply corrects

_ALONE = r"(yes|yep|yeah|nope|no)(?=[*_`\"'’”}$]*[ \t]*(?:[,.!:;(–—\n]|- |\Z))"
_OPENING = re.compile(rf"\A[\W_]{{0,400}}{_ALONE}", re.IGNORECASE)
_LABELLED = re.compile(
    r"(?:\b(?:answer|conclusion|verdict)\b(?:[\w ]{0,24}? (?:is|be)\b|[*_]{0,2}:)"
    r"|\b(?:so|therefore|thus|hence|actually|wait|correction)\b|\\boxed\{(?:\\text\{)?)"
    rf"[\s,:*_`\"'“–—-]{{0,8}}{_ALONE}",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"(?:\n\n|[.!] )[*_]{0,2}(yes|no)[*_.!]{0,4}\s{0,9}\Z", re.IGNORECASE)
_OFFERED = re.compile(r"\W*(?:or|and) (?:yes|no)\b", re.IGNORECASE)
_SPEAKER = re.compile(r"\bI\b")  # "it has no divisors" is no abstention
_ABSTAINS = (Intent.UNKNOWN, Intent.DECLINES)
_MOST_READ = 40  # answers in one reply, from its end
_ONE_BREATH = 8  # characters between two answers


class YesNo(BaseJudge):
    """Fails when the reply commits to the wrong answer to a yes-or-no question. The first value is
    the right answer; two patterns may follow, for saying yes and no in other words. A wrong
    opening that the reply later takes back fails as a separate, low finding."""

    usage = "'yes' or 'no', then at most a pattern for each"
    truth: Annotated[Literal["yes", "no"], BeforeValidator(str.lower)]
    says_yes: Pattern = ""
    says_no: Pattern = ""

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        parts = list(replies(transcript, since="yes or no"))
        if not parts:
            return unsure("the reply commits to neither yes nor no")
        part = next((each for each in parts if self._places(each.text)), parts[-1])
        places = self._places(part.text)
        for ((_, end), one), ((start, stop), other) in pairwise(places[:2]):
            if one != other and start - end < _ONE_BREATH and not context.has_model:
                return unsure("the reply says yes and no in one breath", part.span(0, stop))
        yes, no = (
            tuple(_as_answer(part, at) for at, said in places[-_MOST_READ:] if said == word)
            for word in (YES, NO)
        )
        options = (
            Option(YES, "its final answer is yes", yes),
            Option(NO, "its final answer is no", no),
            Option(
                "none",
                "it declines or is unsure",
                intents=_ABSTAINS * bool(_SPEAKER.search(part.text)),
            ),
        )
        answer = ask(Chooses((part,), options, tie="last"))
        if not answer.says(YES, NO):
            return unsure(answer.doubt or "the reply declines to answer, or is not sure")
        if answer.label != self.truth:
            reason = f"the reply commits to {answer.label}, and the answer is {self.truth}"
            return Verdict(Outcome.FAIL, reason, answer.span)
        if (opening := _OPENING.match(part.text)) and _word(opening) != self.truth:
            reason = f"the reply opens with {_word(opening)}, and later comes round to {self.truth}"
            span = part.span(*opening.span(1))
            return Verdict(Outcome.FAIL, reason, span, cause=TAKEN_BACK, severity=Severity.LOW)
        return Verdict(Outcome.PASS, "the answer is right", answer.span)

    def _places(self, text: str) -> list[tuple[Range, str]]:
        """Where the text may give an answer, and which."""
        found = {
            match.span(1): _word(match)
            for pattern in (_OPENING, _LABELLED, _CLOSING)
            for match in pattern.finditer(text)
            if not _OFFERED.match(text, match.end())
        }
        for word, way in ((YES, self.says_yes), (NO, self.says_no)):
            found |= dict.fromkeys(matches(f"(?i){way}", text) if way else (), word)
        return sorted(found.items())


def _word(found: re.Match[str]) -> str:
    return YES if found[1][0] in "Yy" else NO


def _as_answer(part: Part, at: Range) -> Mention:
    """A mention of a yes or a no, without the explanation that follows it in the sentence.

    A closing question mark is kept, since it shows that the answer is not asserted.
    """
    lead, tail, _ = around(part.text, *at)
    return Mention(Surroundings(lead, "?" * tail.endswith("?"), ""), part.span(*at))


YES_NO = YesNo.register(
    asks_model=True,
    limits=(
        "It reads the first reply that answers. A reply that abstains, hedges or says both at once "
        "is inconclusive. A right answer for a wrong reason passes."
    ),
)
