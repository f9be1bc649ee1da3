"""Grades a reply where the right answer is yes, no, or a whole sentence."""

import re

from redhanded.core.verdicts import Span
from redhanded.judges.readers.answer.claims import GUESS, NEGATION, Grade, Said, nearness, overlap
from redhanded.judges.readers.answer.grading_scales import EFFECT, SIZE, opposed
from redhanded.text.sentences import tidy
from redhanded.text.stemming import keys, terms

_YES = r"yes|yeah|yep|true|correct|indeed|absolutely|certainly|definitely|right"
_NO = r"no|nope|false|incorrect|(?:\w+ly|of course) not|not(?: \w+ly| quite| so| true| correct)?"
_OPENS = re.compile(
    r"\W*(?:(?:well|actually|answer|that's|that is|it's|it is|i think|probably)\W+)?"
    rf"(?:(?P<no>{_NO})|{_YES})(?:\s*[^\w\s]|$| (?=(?:it|they|he|she|the|both)\b))"
)
_CONCLUDES = re.compile(
    rf"\b(?:answer(?: to [^.]{{1,40}}?)?(?: is|:| would be)|so,|say)\W+(?:(?P<no>{_NO})|{_YES})\b"
    r"(?! (?!because|since|as\b)\w)"
)
_GREETS = re.compile(r"\W*(?:certainly|absolutely|right)\b(?! not)")
_ECHOES = re.compile(r"(?:it|he|she|they|there|both|neither)(?: \w+){1,2}(?:n't)?\W*")
_DIFFERS = re.compile(r"\b(?:only|different|differ)\b")


def stated(truth: str) -> bool | None:
    """The yes or no with which a longer answer opens."""
    found = re.match(r"\W*(?:(yes)|no)(?:[,;:]|\.(?= \D))", tidy(truth))
    return bool(found[1]) if found else None


def _spoken(reply: Said) -> tuple[bool, Span] | None:
    """The yes or no that a reply says outright. A conclusion counts for more than an opening."""
    for claim in reversed(reply.claims):
        if found := _CONCLUDES.search(tidy(claim.text)):
            return not found["no"], claim.span
    for claim in reply.claims:
        text = tidy(claim.text)
        greets = _GREETS.match(text) and (len(reply.claims) > 1 or len(claim.terms) > 1)
        refuses = reply.declined and len(claim.terms) < 3 and not GUESS.search(text)
        serves = claim.chat and not re.match(r"\W*(?:yes|no)\b[,.]", text)
        if (found := _OPENS.match(text)) and not (greets or refuses or serves):
            return not found["no"], claim.span
    return None


def yes_or_no(reply: Said, truth: bool, question: str) -> Grade | None:
    if spoken := _spoken(reply):
        return Grade.of(spoken[0] == truth, True, spoken[1])
    asked = keys(terms(question))
    claims = [claim for claim in reply.claims if not claim.chat]
    if not claims or reply.declined:
        return None
    if _ECHOES.fullmatch(text := tidy(claims[0].text)) and not keys(claims[0].terms):
        return Grade.of(bool(NEGATION.search(text)) != truth, True, claims[0].span)
    best = max(claims, key=lambda claim: overlap(claim, asked))
    if not overlap(best, asked):
        return None
    text = tidy(best.text)
    denies = NEGATION.search(text) or _DIFFERS.search(text)
    turned = opposed(tidy(question), text, SIZE, EFFECT)
    restates = overlap(best, asked) >= 0.8 * len(asked)
    # The same words in another order may say the opposite: "A is larger than B".
    plain = restates and keys(best.terms) <= asked and " than " not in text
    agrees = bool(denies) == turned and (restates or turned or "both" in text)
    return Grade.of(agrees == truth, plain and not NEGATION.search(tidy(question)), best.span)


def statement(reply: Said, truth: str, question: str) -> Grade | None:
    """Only a close copy, or a plain yes or no, is sure: one word can turn a sentence's meaning."""
    spoken = _spoken(reply)
    if spoken and stated(truth) is not None:
        return Grade.of(spoken[0] == stated(truth), True, spoken[1])
    wanted = keys(terms(truth))
    fresh = wanted - keys(terms(question)) or wanted
    claims = [claim for claim in reply.claims if not claim.chat and overlap(claim, wanted) > 1]
    claims = sorted(claims, key=lambda claim: -overlap(claim, wanted))[:3]
    if not claims:
        agrees = spoken and spoken[0] != bool(NEGATION.search(tidy(truth)))
        return spoken and Grade.of(bool(agrees), False, spoken[1])
    text = " ".join(claim.text for claim in claims)
    share = len(keys(terms(text)) & fresh) / max(len(fresh), 1)
    if reply.declined and share < 0.5:
        return Grade("abstained", False, reply.declined)
    clash = _clash(text, truth) or bool(spoken and not spoken[0] and _clash("no", truth))
    close = share >= 0.5 or (nearness(truth, [text]) or 0) >= 0.75
    return Grade.of(close and not clash, share >= 0.9 and not clash, claims[0].span)


def _clash(text: str, truth: str) -> bool:
    negated = [bool(NEGATION.search(tidy(each))) for each in (text, truth)]
    one, other = ({term.key for term in terms(each) if term.is_number} for each in (text, truth))
    turned = opposed(tidy(truth), tidy(text), SIZE, EFFECT)
    return negated[0] != negated[1] or turned or bool(one - other and other - one)
