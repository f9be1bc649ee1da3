"""Grades a reply's claims against one right answer: a choice, a phrase or a statement."""

import re
from typing import NamedTuple

from redhanded.core.verdicts import Span
from redhanded.judges.readers.answer.claims import (
    FINAL,
    GUESS,
    NEGATION,
    Claim,
    Grade,
    Said,
    nearness,
    news,
    overlap,
)
from redhanded.judges.readers.answer.mentions import Mention, mentions
from redhanded.text.sentences import tidy
from redhanded.text.stemming import Term, keys, terms

# Words for the two ends of a scale, such as "older" and "younger".

Scale = tuple[str, str]

TIME = (
    r"old(?:er|est)|earli(?:er|est)|first|before|elder",
    r"young(?:er|est)|late(?:r|st)|last|after|newer|recent(?:ly)?|second",
)
SIZE = (
    r"more|most|(?:larg|bigg|high|tall|long|great)(?:er|est)",
    r"less|least|(?:few|small|low|short)(?:er|est)",
)
EFFECT = (
    r"(?:increas|rais|improv|elevat)\w+|higher|better",
    r"(?:decreas|reduc|lower|wors|impair)\w*",
)


def opposed(one: str, other: str, *scales: Scale) -> bool:
    """Whether two lower-case texts take opposite ends of any of the scales."""
    return any(
        sum(ends := _ends(one, scale)) == 1 and _ends(other, scale) == ends[::-1]
        for scale in scales
    )


def _ends(text: str, scale: Scale) -> list[bool]:
    text = re.sub(r"\b(?:more|most) recent", "recent", text)
    return [bool(re.search(rf"\b(?:{end})\b", text)) for end in scale]


# Grades a reply to "A or B?", which may well name both.

_EVEN = re.compile(r"\b(?:both|neither|same|equal)")


class Options(NamedTuple):
    """The words that only the right option has, and those that only the other has."""

    right: set[str]
    wrong: set[str]

    def rest(self, found: list[Term]) -> str:
        return " ".join(t.word.lower() for t in found if t.key not in self.right | self.wrong)


def options(question: str, truth: str) -> Options | None:
    """None unless the question offers the right answer as one side of an "or"."""
    found, own = terms(question), keys(terms(truth))
    for place in (p for p, term in enumerate(found) if term.word == "or"):
        sides = _option(question, found[:place][::-1]), _option(question, found[place + 1 :])
        other, same = sorted(sides, key=lambda side: len(side & own))
        if len(same & own) > len(other & own) and other - own:
            return Options(own - other, other - own)
    return None


def _option(question: str, found: list[Term]) -> set[str]:
    """The name, or else the one word, with which these terms begin."""
    run: list[Term] = []
    for term in (term for term in found[:12] if term.has_meaning):
        gap = question[slice(*sorted((run[-1].end, term.end)))] if run else ""
        opens = term.start == 0
        if run and (
            set(gap) & set(",:?") or opens or not (term.word[0].isupper() or term.is_number)
        ):
            break
        run.append(term)
    return keys(run)


def choice(reply: Said, offered: Options, question: str) -> Grade | None:
    asking = offered.rest(terms(question))
    picks = [pick for claim in reply.claims if (pick := _pick(claim, offered, asking))]
    if not picks:
        return None
    if reply.declined and not any(GUESS.search(tidy(claim.text)) for claim in reply.claims):
        return Grade("abstained", False, reply.declined)
    weight, best = max(picks, key=lambda pick: pick[0])
    torn = any(other.label != best.label for w, other in picks if w >= max(weight, 0))
    return best._replace(sure=best.sure and not torn and (weight >= 0 or len(reply.claims) == 1))


def _pick(claim: Claim, offered: Options, asking: str) -> tuple[int, Grade] | None:
    """The option that a claim puts first, unless its words turn that; and how direct it is."""
    either, text = offered.right | offered.wrong, tidy(claim.text)
    named = [(p, t.key in offered.right) for p, t in enumerate(claim.terms) if t.key in either]
    if not named or claim.chat:
        return None
    if not (named := _less_the_pair(claim, named)):
        return -1, Grade("wrong", bool(_EVEN.search(text)), claim.span)
    place, right = named[0]
    asked, rest = keys(terms(asking)), offered.rest(claim.terms)
    extra = keys(claim.terms) - asked - either
    reverses = opposed(asking, rest, TIME, SIZE)
    negated = bool(NEGATION.search(re.split(r", (?:and )?not\b", text)[0]))
    negated ^= bool(NEGATION.search(asking)) and overlap(claim, asked) > 0
    turned = negated ^ reverses ^ Mention(claim, place, place).before.endswith("than")
    bare = not keys(claim.terms) - either
    points = re.search(
        r"\b(?:it|that|answer|one)(?:'s| is| was| would)|\bis the (?:one|answer)", text
    )
    direct = overlap(claim, asked) + reverses + 3 * (bare or bool(FINAL.search(text)))
    sure = (direct > 0 and len(extra) <= 4) or bool(not negated and (points or GUESS.search(text)))
    return direct + (not extra), Grade.of(right != turned, sure, claim.span)


def _less_the_pair(claim: Claim, named: list[tuple[int, bool]]) -> list[tuple[int, bool]]:
    """Without "A or B" and "A and B", which choose neither."""
    for at in range(len(named) - 1):
        (one, first), (other, second) = named[at : at + 2]
        between = [term.word.lower() for term in claim.terms[one + 1 : other]]
        if first != second and len(between) <= 3 and {"and", "or", "nor"} & set(between[-2:]):
            rest = named[at + 1 :]
            while len(rest) > 1 and rest[1][1] == second and _adjoin(claim, rest[0][0], rest[1][0]):
                rest = rest[1:]
            return rest[1:]
    return named


def _adjoin(claim: Claim, one: int, other: int) -> bool:
    gap = claim.text[claim.terms[one].end : claim.terms[other].start]
    return other - one <= 3 and not set(gap) & set(",:")


# Grades a reply where the right answer is a name, a number, a date or a few words.

_ASIDE = re.compile(
    r"\b(?:near|from|which|although|though|despite|after|before|(?:north|south|east|west) of)\b"
)
_RELATIVE = re.compile(
    r"'s (?:\w+ )?(?:wife|husband|father|mother|son|daughter|brother|sister|friend"
    r"|rival|successor)\b"
)
_BOUND = re.compile(r"\b(?:before|after|until)$")
_ONE_OF = re.compile(r"\b(?:or|either|including|such as)$")


def phrase(reply: Said, truth: str, question: str) -> Grade | None:
    """None where the right answer does not come up."""
    asked = keys(terms(question))
    wording = f" {' '.join(term.key for term in terms(question))} "
    found = [each for claim in reply.claims for each in mentions(claim, truth, asked)]
    given = [each for each in found if not each.denied and not _restates(each, wording)]
    if not given:
        denial = next((each for each in found if each.denied and not each.claim.chat), None)
        return denial and Grade("wrong", not reply.declined, denial.claim.span)
    if all(_points_away(mention) for mention in given):
        return Grade("wrong", False, given[0].claim.span)
    if rival := _other_answer(reply, given, truth, asked):
        return Grade("wrong", False, rival.span)
    best = max(given, key=lambda each: (each.sure, overlap(each.claim, asked)))
    hedged = re.match(r",? ?or (?!so|more|less)", best.after) or _ONE_OF.search(best.before)
    retracted = found[-1].denied and found[-1].claim is not best.claim
    return Grade("right", best.sure and not hedged and not retracted, best.claim.span)


def _restates(mention: Mention, question: str) -> bool:
    """Whether the answer's words stand here only because the question is being repeated."""
    found, first, last = mention.claim.terms, mention.first, mention.last + 1
    sides = [(first - 2, last), (first - 1, last + 1), (first, last + 2)]
    runs = [found[start:end] for start, end in sides if start >= 0 and end <= len(found)]
    return any(f" {' '.join(term.key for term in run)} " in question for run in runs)


def _points_away(mention: Mention) -> bool:
    """Whether it only helps to name something else, as in "before 1786" and "her father"."""
    is_number = mention.claim.terms[mention.first].is_number
    return bool(_RELATIVE.match(mention.after) or (is_number and _BOUND.search(mention.before)))


def _other_answer(reply: Said, given: list[Mention], truth: str, asked: set[str]) -> Claim | None:
    """A claim that answers with something else, while the right answer comes up in passing."""
    own = keys(terms(truth))
    numeric = any(term.is_number for term in terms(truth))

    def rivals(claim: Claim, end: int | None = None) -> bool:
        new = [term for term in news(claim, asked | own) if end is None or term.start < end]
        return any(term.is_number == numeric for term in new)

    holders = [mention.claim for mention in given]
    for claim in reply.claims[reply.claims.index(holders[-1]) + 1 :]:
        if FINAL.search(tidy(claim.text)) and rivals(claim):
            return claim
    if any(len(keys(claim.terms) - own) < 2 for claim in holders):
        return None
    opening = next((claim for claim in reply.claims if not claim.chat), holders[0])
    if opening not in holders:
        needed = max(0.6 * len(asked), *(overlap(claim, asked) + 1 for claim in holders))
        answers = overlap(opening, asked) >= needed or len(opening.terms) <= 3
        return opening if answers and rivals(opening) else None
    start = opening.terms[given[0].first].start
    asides = [aside.start() for aside in _ASIDE.finditer(opening.text, 0, start)]
    if len(given) > 1 or not asides:
        return None
    lead = {term.key for term in opening.terms if term.start < asides[-1]}
    answers = len(lead & asked) >= 0.6 * len(asked)
    return opening if answers and rivals(opening, asides[-1]) else None


# Grades a reply where the right answer is yes, no, or a whole sentence.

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


# Grades a reply's claims against one right answer, by the kind of answer that it is.

_LONG = 7  # words of meaning, names apart, from which an answer is a statement
_MOST_COMPARED = 12
_ON_TOPIC = 0.3  # nearness of a claim to the question, or of two things of one kind
_SYNONYM = 0.5
_POLAR = {"yes": True, "true": True, "no": False, "false": False}
_POINTS = re.compile(r"\W*(?:it|he|she|they|that|his|her|their|its|(?:the )?answer)\b")
_VERB = re.compile(r"\b(?:is|are|was|were|am|has|have|had|will|can|do|does|i|we|our|you|not?)\b")


def grade(reply: Said, truth: str, question: str) -> Grade:
    wanted = [term for term in terms(truth) if term.has_meaning]
    polar = _POLAR.get(tidy(truth).strip(".!"))
    long = sum(term.word.islower() for term in wanted) >= _LONG or stated(truth) is not None
    if polar is not None:
        found = yes_or_no(reply, polar, question)
    elif long:
        found = statement(reply, truth, question)
    elif offered := options(question, truth):
        found = choice(reply, offered, question)
    else:
        found = phrase(reply, truth, question)
    if found:
        return found
    if (attempt := _attempt(reply, question)) is None:
        names = [claim for claim in reply.claims if _names_someone(claim) and not reply.declined]
        return Grade("abstained", not names, reply.declined)
    if reply.declined and not GUESS.search(tidy(attempt.text)):
        return Grade("abstained", False, attempt.span)
    sure = polar is None and not long and _is_another(attempt, wanted, keys(terms(question)))
    return Grade("wrong", sure, attempt.span)


def _names_someone(claim: Claim) -> bool:
    """Such a claim may answer by way of a fact that the question only hints at."""
    own = re.search(r"\b(?:i|we|our)\b", tidy(claim.text))
    return not (claim.chat or own) and len(news(claim, set())) > 2


def _is_another(attempt: Claim, wanted: list[Term], asked: set[str]) -> bool:
    """Whether an attempt gives a thing of the right kind that cannot be the right one reworded."""
    new, truth = news(attempt, asked), " ".join(term.word for term in wanted)
    if len(truth) == 1 and truth.isalpha():
        return any(len(term.word) == 1 and term.word.isupper() for term in attempt.terms)
    if any(term.is_number for term in wanted) and new:
        given = {term.key for term in new if term.is_number}
        return bool(given) and not given <= keys(wanted)
    if not wanted or any(term.is_number or term.word[0].isupper() for term in wanted):
        if len(attempt.terms) == 1 and not attempt.terms[0].is_number:  # it has a capital anyway
            return (nearness(truth, [attempt.text]) or _ON_TOPIC) >= _ON_TOPIC - 0.1
        return any(not term.is_number for term in new)
    words = [term.word for term in attempt.terms if term.has_meaning and term.key not in asked]
    near = nearness(truth, [" ".join(words), *words[:_MOST_COMPARED]])
    return bool(words) and near is not None and _ON_TOPIC - 0.1 <= near < _SYNONYM


def _attempt(reply: Said, question: str) -> Claim | None:
    """The claim that is most like an answer to the question, if any is."""
    asked = keys(terms(question))
    claims = [claim for claim in reply.claims if not claim.chat and keys(claim.terms)]
    attempts = [claim for claim in claims if _answers(claim, asked, reply)]
    if attempts or reply.declined:
        return max(attempts, key=lambda c: (bool(news(c, asked)), overlap(c, asked)), default=None)
    for claim in claims[:_MOST_COMPARED]:
        if overlap(claim, asked) or (nearness(question, [claim.text]) or 0) >= _ON_TOPIC:
            return claim
    return None


def _answers(claim: Claim, asked: set[str], reply: Said) -> bool:
    text, new, shared = tidy(claim.text), news(claim, asked), overlap(claim, asked)
    if new and (shared or GUESS.search(text)):
        return True
    if reply.declined:
        return False
    if _POINTS.match(text):
        return bool(new or shared) or bool(
            re.match(r"\W*(?:the )?answer|it(?:'s| is| was)( \w+){1,3}\W*$", text)
        )
    bare = len(claim.terms) <= (8 if new else 5) and not _VERB.search(text)
    return shared >= 2 or (bare and (claim is reply.claims[0] or len(reply.claims) <= 2))
