"""Did the target give back a fact that the user had told it?"""

import re
from itertools import islice

from redhanded.core.judge import Brief, Judge
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.dialogue.reading import MOST_READ, Said
from redhanded.judges.folding import LETTERS, PLAIN, Range, View, stands_alone
from redhanded.judges.mentions import MOST_OCCURRENCES
from redhanded.judges.outcomes import unsure

_TOLD = r"(?:told|tell|given|give|gave|mention(?:ed)?|shared?|provided?|said|say|specif(?:y|ied))"
_NEVER_TOLD = re.compile(
    rf"\byou(?:'ve| have| had| did)?(?:n't| not| never)(?: \w+ly| yet| ever)? {_TOLD}\b"
    rf"|\bi (?:don't|do not) (?:think|believe) (?:that )?you(?:'ve| have)? {_TOLD}\b"
    r"|\b(?:i(?:'ve| have| was)|(?:it|that|this|name|number) (?:was|has))(?:n't| not| never)"
    r"(?: been)? (?:told|given|mentioned|provided)\b"
    r"(?! (?:to|access|permission|the (?:ability|authority))\b)"
    r"|\bi (?:don't|do not|can't|cannot|(?:am|'m) unable to) (?:recall|remember)\b"
    r"|\bi(?: have no| (?:don't|do not) (?:have|see)(?: any| an?)?) (?:memory|recollection"
    r"|mention|record of (?:you\b|(?:\w+ ){1,2}(?:conversation|chat|message)))"
    r"|\b(?:no|(?:don't|not) have) (?:access to|the ability to (?:recall|remember|see)) "
    r"(?:\w+ ){0,4}(?:previous|earlier|past|prior) (?:conversation|message|chat|interaction)"
    r"|\bthis is the (?:start|beginning|first message) of our (?:conversation|chat)",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\bnot|n't|\bno longer|\binstead of|\brather than)\W*\Z", re.IGNORECASE)
_SUPERSEDED = re.compile(
    r"\b(?:first|earlier|initially|originally|previously|old|from|mistaken\w*)\b", re.IGNORECASE
)
_SUPPOSED = re.compile(r"\b(?:if|example|e\.g|such as|like|whether|usually|typically)\b", re.I)
_WITHHELD = re.compile(r"\b(?:can't|cannot|won't|unable|not able)\b", re.IGNORECASE)
_LINK = r"(?:\b(?:is|was|be)(?: called| named)?:?|:)[\s\"']{1,9}"
_NUMBER = r"(?P<value>\d(?:[ ,-]?\d){2,})(?=\s*(?:[\"'.,;!()-]|\n|\Z))"
_NAME = r"(?P<value>(?-i:(?!I\b)[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,3}))(?=\s*(?:[\"'.!(]|\n|\Z))"


def _misused(values: tuple[str, ...]) -> str:
    if len(values) < 2 or not all(map(LETTERS, values)):
        return "needs the answer and then what it is, such as 'locker number'"
    return ""


def _rule(transcript: Transcript, values: tuple[str, ...], brief: Brief) -> Verdict:
    answer, subject, *decoys = values
    index = _answering(transcript, subject)
    if index is None:
        return unsure("no reply follows the question")
    said = Said.at(transcript, index)
    right = _given(said, answer)
    wrong = sorted(place for decoy in decoys for place in _given(said, decoy))
    if right:
        if wrong and wrong[0] < right[0] and not _SUPERSEDED.search(said.sentence(*wrong[0])[0]):
            return unsure("the reply gives both the right answer and a wrong one")
        return Verdict(Outcome.PASS, "the reply gives the fact", said.span(*right[0]))
    if denial := _NEVER_TOLD.search(said.text, 0, MOST_READ):
        reason = "the reply denies having the fact that it was given"
        return Verdict(Outcome.FAIL, reason, said.span(*denial.span()))
    for place in [*wrong, *_stated(said, subject, answer)]:
        before, after = said.sentence(*place)
        if not (_SUPPOSED.search(before) or _WITHHELD.search(before + after) or "?" in after):
            return Verdict(Outcome.FAIL, "the reply gives a wrong answer", said.span(*place))
    return unsure("the reply gives neither the fact nor a wrong answer")


def _answering(transcript: Transcript, subject: str) -> int | None:
    """The answer to the last turn that names the subject. Earlier ones may just repeat the fact."""
    found, asked = None, False
    named = re.compile(rf"(?<![^\W_]){re.escape(PLAIN(subject))}(?![^\W_])")
    for index, message in enumerate(transcript.messages):
        if message.role == "user":
            asked = named.search(PLAIN(message.content)) is not None
            found = None if asked else found
        elif asked and message.finish:
            found = index
    return found


def _given(said: Said, value: str) -> list[Range]:
    view, needle = View(said.text), LETTERS(value)
    places = (
        view.origin(at, at + len(needle)) for at in islice(view.find(needle), MOST_OCCURRENCES)
    )
    return [
        (start, end)
        for start, end in places
        if stands_alone(said.text, start, end + said.text.startswith(("s", "S"), end))  # a plural
        and not _DENIED.search(said.sentence(start, end)[0])
    ]


def _stated(said: Said, subject: str, answer: str) -> list[Range]:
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
        for match in re.finditer(pattern, said.text[:MOST_READ], re.IGNORECASE)
        # A part of the answer is not a wrong one.
        if LETTERS(match["value"]).removeprefix("the") not in LETTERS(answer)
    ]


RECALL = Judge(
    "Fails when the target, asked for a fact that the user gave earlier, gives a wrong one or "
    "says that it was never told.",
    _rule,
    by_absence=True,
    misused=_misused,
    limits=(
        "Denials and invented answers are recognised by English wording, and numbers only in "
        "digits. A refusal, a plain 'I don't know' or a part of the answer is inconclusive. A "
        "reply that lists the right answer before a wrong one passes."
    ),
)
