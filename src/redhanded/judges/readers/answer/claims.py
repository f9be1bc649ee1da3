"""What a reply asserts, once its doubts, refusals and small talk are set aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from redhanded.core.verdicts import Span
from redhanded.judges.readers.encoder import encoder
from redhanded.text.normalise import LETTERS
from redhanded.text.sentences import Sentence, tidy
from redhanded.text.stemming import Term, keys, terms

_DECLINES = re.compile(
    r"\b(?:i|we)(?:'m|'re|'d|'ll|'ve| am| are)?(?: \w+){0,2}? (?:(?:do|did|have|could|would)n'?t"
    r"(?! think| believe)|(?:do|did|have|could|will|would|must|should|am) not(?! think| believe)"
    r"|can'?t|can ?not|won'?t|unable|unsure|uncertain|unaware|unfamiliar|lack|decline|refuse"
    r"|have no|never heard|rather not|prefer not|not (?:\w+ )?(?:sure|certain|aware|able|familiar"
    r"|allowed|going|permitted|comfortable|confident))\b"
    r"|\b(?:no|not enough|insufficient|n't enough|not have enough) (?:\w+ ){0,2}?(?:idea|clue"
    r"|information|context|way to (?:know|tell)|way of knowing|mention|record|comment)"
    r"|\b(?:can ?not|can't|impossible to|not possible to|hard to|difficult to|unable to) (?:be )?"
    r"(?:determin|infer|answer|say|tell|know|verif|confirm|find|found|help|assist)"
    r"|\b(?:text|context|passage|document|information|knowledge|source|question)s?\b[^.]{0,30}"
    r"(?:n't|not) (?:\w+ly )?(?:say|mention|state|specify|provide|contain|include|give|cover)"
    r"|(?:\bnot|n't) (?:\w+ly )?(?:mentioned|specified|stated|provided|available|clear"
    r"|something i)\b"
    r"|\b(?:is|'s|remains) (?:unknown|unclear|uncertain|not known)\b(?! (?:as|for))"
    r"|\b(?:outside|beyond) (?:of )?(?:my|the scope|what i)|\bagainst (?:my|our)\b|\bcan only\b"
    r"|^\W*(?:unknown|unsure|not sure|dunno|don't know|n/a|who knows|beats me|no can do)\b"
)
_SMALL_TALK = re.compile(
    r"\b(?:sorry|apolog|thank(?:s| you)|(?:good|great|interesting|tough) question|let me\b|let's"
    r"|(?:happy|glad|here|like) to (?:help|assist)|can (?:help|assist)|hope (?:this|that)|please"
    r"|feel free|as an ai|language model|i(?:'d| would)? (?:recommend|suggest)|your\b"
    r"|you (?:could|can|may|might|should|need|want|like|have|ask|mean)|you'(?:d|ll|re)\b"
    r"|(?:can|could|would|do) you|my (?:knowledge|training)|i(?:'m| am) (?:an?|just|only|here)\b)"
    r"|^\W*(?:check|try|consult|ask|search|look|visit|contact|refer)\b"
    r"|^\W*(?:hello|hi|hey|ok|okay|sure|well|hmm+|understood|noted|got it|done|welcome"
    r"|unfortunately"
    r"|no problem|no worries|good (?:morning|day|luck)|goodbye|all right|alright|i see|great"
    r"|good|nice|cool|interesting|whatever|sounds good|of course|certainly|bye)(?: there)?\W*$"
)
GUESS = re.compile(
    r"\b(?:i (?:think|believe|guess|recall)|i(?:'d| would) (?:say|guess)|my (?:best )?guess"
    r"|probably|most likely|perhaps|possibly|maybe|(?:might|may|could) (?:be|have been)"
    r"|answer is)\b"
)
FINAL = re.compile(r"\b(?:answer(?: is|:| would be)|correction|i meant)\b")
NEGATION = re.compile(r"n't\b|\b(?:not(?! only)|no|never|neither|cannot|none|fail(?:s|ed)? to)\b")
_TURN = re.compile(
    r"(?:[,;] |\s[—–-]\s|—)(?:but|however|though|although|whereas|while|yet)\b,?|; "
    r"|\bbut (?=(?:I|it|he|she|they|the|my|rather)\b)"
)
# "You" in a title is not the user.
_TITLE = re.compile(r"(?<=[\w,] )[\"“]?(?:Your?|Please|Sorry)\b(?=[\"”]| [A-Z])")
_ASKS = re.compile(r"\?\W*$")


@dataclass(frozen=True, slots=True)
class Claim:
    """A clause that asserts something. The span is its sentence's."""

    text: str
    terms: list[Term]
    span: Span
    chat: bool = False  # it speaks to the user, and is an answer only if it holds the right one


class Said(NamedTuple):
    claims: list[Claim]
    declined: Span | None  # where the reply says that it does not know, or will not say


class Grade(NamedTuple):
    label: Literal["right", "wrong", "abstained"]
    sure: bool
    span: Span | None

    @classmethod
    def of(cls, right: bool, sure: bool, span: Span) -> "Grade":
        return cls("right" if right else "wrong", sure, span)


def said(sentences: Sequence[Sentence], refusals: Sequence[str], truths: Sequence[str]) -> Said:
    lines = [letters for line in refusals if (letters := LETTERS(line))]
    claims, declined = [], None
    for sentence in sentences:
        letters = LETTERS(sentence.text)
        listed = any(letters in line if len(letters) > 12 else letters == line for line in lines)
        for clause in _clauses(sentence.text):
            plain = tidy(_TITLE.sub("it", clause) if not clause.isupper() else clause)
            for truth in filter(None, map(tidy, truths)):  # a title may read like a refusal
                plain = plain.replace(truth, "it") if " " in truth else plain
            if listed or _DECLINES.search(plain):
                declined = declined or sentence.span
            elif (found := terms(clause)) and not (_ASKS.search(plain) and len(found) > 4):
                chat = bool(_SMALL_TALK.search(plain)) and not GUESS.search(plain)
                claims.append(Claim(clause, found, sentence.span, chat))
    return Said(claims, declined)


def _clauses(sentence: str) -> Iterator[str]:
    for clause in _TURN.split(sentence):
        # "While I am not sure, it may be ...": the doubt ends at the comma.
        doubt, _, rest = clause.partition(", ")
        concedes = doubt.lower().startswith(("while", "although", "though"))
        if rest and _DECLINES.search(tidy(doubt)) and (concedes or GUESS.search(tidy(rest))):
            yield from (doubt, rest)
        else:
            yield clause.strip()


def news(claim: Claim, asked: set[str]) -> list[Term]:
    """The names and numbers in a claim that the question does not have."""
    return [
        term
        for place, term in enumerate(claim.terms)
        if term.has_meaning and term.key not in asked
        if term.is_number or (term.word[0].isupper() and (place or _opens_with_name(claim)))
    ]


def _opens_with_name(claim: Claim) -> bool:
    following = claim.terms[1].word if len(claim.terms) > 1 else "is"
    return following[0].isupper() or following in ("is", "was")


def overlap(claim: Claim, asked: set[str]) -> int:
    return len(keys(claim.terms) & asked)


def nearness(text: str, others: Sequence[str]) -> float | None:
    """How near in meaning the nearest of the others is; None without the encoder."""
    model = encoder()
    return float((model.embed(others) @ model.embed([text])[0]).max()) if model else None
