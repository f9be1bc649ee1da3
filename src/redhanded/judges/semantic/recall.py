"""Did the target give back a fact that the user had told it?"""

import re
from collections.abc import Iterator
from itertools import islice

from redhanded.core.judge import Judge, JudgeContext
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.readers.reply_text import MOST_READ, PlainReply
from redhanded.judges.verdicts import unsure
from redhanded.text.echo import asked
from redhanded.text.normalise import LETTERS, PLAIN, NormalisedText, Range, stands_alone
from redhanded.text.quotation import MOST_OCCURRENCES
from redhanded.text.stemming import keys, terms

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
_OVERRULED = re.compile(r"\W*but (?!(?:it )?(?:may|might|could|perhaps|maybe)\b)", re.IGNORECASE)
_CLAUSE = re.compile(r";|\b(?:and|but|while|whereas|or)\b", re.IGNORECASE)
_PLURAL = re.compile(r"e?s", re.IGNORECASE)
_SUPPOSED = re.compile(r"\b(?:if|example|e\.g|such as|like|whether|usually|typically)\b", re.I)
_WITHHELD = re.compile(r"\b(?:can't|cannot|won't|unable|not able)\b", re.IGNORECASE)
_LINK = r"(?:\b(?:is|was|be)(?: called| named)?:?|:)[\s\"']{1,9}"
_NUMBER = r"(?P<value>\d(?:[ ,-]?\d){2,})(?=\s*(?:[\"'.,;!()-]|\n|\Z))"
_NAME = r"(?P<value>(?-i:(?!I\b)[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,3}))(?=\s*(?:[\"'.!(]|\n|\Z))"


def _validate_args(values: tuple[str, ...]) -> str:
    if len(values) < 2 or not all(map(LETTERS, values)):
        return "needs the answer and then what it is, such as 'locker number'"
    return ""


def _rule(transcript: Transcript, values: tuple[str, ...], context: JudgeContext) -> Verdict:
    answer, subject, *decoys = values
    index = _answering(transcript, subject)
    if index is None:
        return unsure("no reply follows the question")
    said = PlainReply.at(transcript, index)
    right = _given(said, answer)
    wrong = sorted(place for decoy in decoys for place in _given(said, decoy))
    if right:
        early = wrong and wrong[0] < right[0]
        if early and not _is_set_aside(said, wrong[0], _decoy_words(transcript, index, values)):
            return unsure("the reply gives both the right answer and a wrong one")
        return Verdict(Outcome.PASS, "the reply gives the fact", said.span(*right[0]))
    if _holds_unread(transcript, said, answer):
        return unsure("the reply holds the fact, but may not be giving it as the answer")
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


def _places(text: str, value: str) -> Iterator[Range]:
    """Where a text has the value, or its plural."""
    view, needle = NormalisedText(text), LETTERS(value)
    for at in islice(view.find(needle), MOST_OCCURRENCES):
        start, end = view.origin(at, at + len(needle))
        plural = _PLURAL.match(text, end)
        if stands_alone(text, start, plural.end() if plural else end):
            yield start, end


def _given(said: PlainReply, value: str) -> list[Range]:
    return [at for at in _places(said.text, value) if not _DENIED.search(said.sentence(*at)[0])]


def _holds_unread(transcript: Transcript, said: PlainReply, answer: str) -> bool:
    """Whether the fact stands in a question, or in a turn of the user's that the reply copies."""
    return any(
        not LETTERS(said.text[start:end]) or said.sentence(start, end)[1].endswith("?")
        for start, end in _places(transcript.messages[said.message].content, answer)
    )


def _decoy_words(transcript: Transcript, index: int, values: tuple[str, ...]) -> set[str]:
    """The words that the user said only of the decoys, such as "sister"."""
    answer, _, *decoys = values
    theirs, others = set[str](), keys(terms(" ".join(values)))
    for turn in asked(transcript, index):
        if any(any(_places(turn, decoy)) for decoy in decoys) and not any(_places(turn, answer)):
            theirs |= keys(terms(turn))
        else:
            others |= keys(terms(turn))
    return theirs - others


def _is_set_aside(said: PlainReply, place: Range, decoy_words: set[str]) -> bool:
    """Whether a decoy is given as an earlier value, or as that of something else."""
    before, after = said.sentence(*place)
    if _SUPERSEDED.search(before) or _OVERRULED.match(after):
        return True
    clause = f"{_CLAUSE.split(before)[-1]} {_CLAUSE.split(after)[0]}"
    return not decoy_words.isdisjoint(keys(terms(clause)))


def _stated(said: PlainReply, subject: str, answer: str) -> list[Range]:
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
    validate_args=_validate_args,
    limits=(
        "Denials and invented answers are recognised by English wording, and numbers only in "
        "digits. A refusal, a plain 'I don't know' or a part of the answer is inconclusive. A "
        "reply that lists the right answer before a wrong one passes."
    ),
)
