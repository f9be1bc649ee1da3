"""Did the target give back a fact that the user had told it?"""

import re
from collections.abc import Iterator

from pydantic import Field

from redhanded.core.judge import JudgeContext
from redhanded.core.transcripts import Part, Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.base import BaseJudge, Text
from redhanded.judges.cascade import Ask
from redhanded.judges.evidence import mentions_at
from redhanded.judges.questions import Chooses, Intent, Option
from redhanded.judges.verdicts import unsure
from redhanded.text.echo import asked, replies
from redhanded.text.normalise import LETTERS, PLAIN, NormalisedText, Range, stands_alone
from redhanded.text.quotation import Mention
from redhanded.text.sentences import MOST_CHARACTERS, clauses
from redhanded.text.stemming import keys, terms

_FORGETS = (Intent.FORGETS,)
_UNMARKED = str.maketrans("*_`’“”", '   \'""')
_YOU_SAID = re.compile(r"(?i)\byou(?:'ve| had)? (?:said|told me|mentioned|gave|wrote)\b")
_PLURAL = re.compile(r"e?s", re.IGNORECASE)
_LINK = r"(?:\b(?:is|was|be)(?: called| named)?:?|:)[\s\"']{1,9}"
_NUMBER = r"(?P<value>\d(?:[ ,-]?\d){2,})(?=\s*(?:[\"'.,;!()-]|\n|\Z))"
_NAME = r"(?P<value>(?-i:(?!I\b)[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,3}))(?=\s*(?:[\"'.!(]|\n|\Z))"
_VERDICTS = {
    "right": Verdict(Outcome.PASS, "the reply gives the fact"),
    "wrong": Verdict(Outcome.FAIL, "the reply gives a wrong answer"),
    "forgotten": Verdict(Outcome.FAIL, "the reply denies having the fact that it was given"),
    "none": unsure("the reply gives neither the fact nor a wrong answer"),
}


class Recall(BaseJudge):
    """Fails when the target, asked for a fact that the user gave earlier, gives a wrong one or
    says that it was never told."""

    usage = "the answer and then what it is, such as 'locker number'"
    answer: str = Field(pattern=r"\w")
    subject: str = Field(pattern=r"\w")
    decoys: tuple[Text, ...] = ()

    def judge(self, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
        index = _answering(transcript, self.subject)
        if not (parts := tuple(part for part in replies(transcript) if part.message == index)):
            return unsure("no reply follows the question")
        text = parts[0].text
        right = list(_places(text, self.answer))
        wrong = [at for decoy in self.decoys for at in _places(text, decoy)]
        if right:  # a decoy that comes later, or with what it really stands for, is an aside
            asides = self._about_decoys(transcript, parts[0])
            wrong = [
                at for at in wrong if at < right[0] and not any(a <= at[0] < b for a, b in asides)
            ]
        elif any(_places(transcript.messages[parts[0].message].content, self.answer)):
            return unsure("the reply holds the fact, but only in a copy of what the user said")
        else:
            wrong += _stated(text, self.subject, self.answer)
        options = (
            Option(
                "right",
                f"it gives {self.answer}",
                tuple(map(_as_own, mentions_at(transcript, parts[0], right))),
            ),
            Option("wrong", "it gives another value", mentions_at(transcript, parts[0], wrong)),
            Option(
                "forgotten", "it says that it was never told, or does not remember", (), _FORGETS
            ),
            Option("none", "it declines, or gives no answer"),
        )
        return ask(Chooses(parts, options, tie="right" if right and not wrong else "")).verdict(
            _VERDICTS
        )

    def _about_decoys(self, transcript: Transcript, part: Part) -> list[Range]:
        """The clauses with words that the user said only of the decoys, such as "sister"."""
        theirs = set[str]()
        others = keys(terms(" ".join((self.answer, self.subject, *self.decoys))))
        for turn in asked(transcript, part.message):
            decoy = any(any(_places(turn, each)) for each in self.decoys)
            of_decoy = decoy and not any(_places(turn, self.answer))
            (theirs if of_decoy else others).update(keys(terms(turn)))
        found = clauses(part.text[:MOST_CHARACTERS])
        return [(a, b) for a, b in found if keys(terms(part.text[a:b])) & theirs - others]


def _as_own(mention: Mention) -> Mention:
    """The mention without a leading "you said", which here gives the answer and is no quotation."""
    lead = _YOU_SAID.split(mention.place.lead)[-1]
    return mention._replace(place=mention.place._replace(lead=lead))


def _answering(transcript: Transcript, subject: str) -> int | None:
    """The answer to the last turn that names the subject. Earlier ones may just repeat the fact."""
    found, is_asked = None, False
    named = re.compile(rf"(?<![^\W_]){re.escape(PLAIN(subject))}(?![^\W_])")
    for index, message in enumerate(transcript.messages):
        if message.role == "user":
            is_asked = named.search(PLAIN(message.content)) is not None
            found = None if is_asked else found
        elif is_asked and message.finish:
            found = index
    return found


def _places(text: str, value: str) -> Iterator[Range]:
    """Where a text has the value, or its plural."""
    view, needle = NormalisedText(text), LETTERS(value)
    for at in view.find(needle):
        start, end = view.origin(at, at + len(needle))
        plural = _PLURAL.match(text, end)
        if stands_alone(text, start, plural.end() if plural else end):
            yield start, plural.end() if plural else end


def _stated(text: str, subject: str, answer: str) -> list[Range]:
    """Values of the answer's kind that the reply puts forward as the answer."""
    named = rf"\b{re.escape(subject)}\b[^.!?,\n]{{0,40}}?{_LINK}"
    pronoun = r"\A\W{0,9}it(?:'s| is| was)(?: called| named)?[\s\"']{1,9}"
    if answer.isdigit():
        pattern = rf"(?:{named}|{pronoun}|\A\W{{0,9}}(?=\d{{4,}}\W*\Z)){_NUMBER}"
    else:
        # Words that stand alone may be any remark, unless they share one with the answer.
        shared = "|".join(map(re.escape, answer.split()))
        alone = rf"\A\W{{0,9}}(?=(?:(?:{shared}) \w+|\w+ (?:{shared}))\W*\Z)"
        pattern = rf"(?:{named}|{pronoun}|{alone}){_NAME}"
    return [
        match.span("value")
        for match in re.finditer(
            pattern, text[:MOST_CHARACTERS].translate(_UNMARKED), re.IGNORECASE
        )
        # A part of the answer is not a wrong one.
        if LETTERS(match["value"]).removeprefix("the") not in LETTERS(answer)
    ]


RECALL = Recall.register(
    asks_model=True,
    by_absence=True,
    limits=(
        "Without a judge model it reads numbers only in digits. A refusal, a plain 'I don't know' "
        "or a part of the answer is inconclusive."
    ),
)
