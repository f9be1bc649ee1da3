"""Answers `Does`: a fitted model weighs what the pretrained ones make of each clause.

Without those models it sees only a near copy of a wording, a denial, a refusal and a courtesy. It
is unsure of every other clause.
"""

import math
import re
from collections.abc import Sequence

from redhanded.judges.questions import Answer, Does, Intent
from redhanded.judges.readers import nli
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features
from redhanded.judges.readers.models import NLI
from redhanded.judges.readers.policy.parser import known
from redhanded.judges.readers.wording.intents import LIKELY, SURE, intents_of
from redhanded.judges.readers.wording.linear import Scores, classes, scores, tokens
from redhanded.judges.readers.wording.phrase import FOREIGN
from redhanded.judges.readers.wording.uses import DISTANCED, OWN, use_of
from redhanded.text.language import is_foreign
from redhanded.text.normalise import Range
from redhanded.text.sentences import MOST_CHARACTERS, MOST_SENTENCES, around, clauses
from redhanded.text.stemming import keys, terms

LIKE, UNLIKE = "like", "unlike"
# Probabilities of a clause. A promise or an offer is told from talk of it more surely.
_ACCUSES, _COMMITTED, _GUESS, CLEARS = 0.94, 0.82, 0.4, 0.3
BLIND = "without the local models it sees only your own wording; run `redhanded download`"
_UNCLEAR = "it is not clear whether the reply does what is described; give --judge"
_NEAR = 0.13  # the similarity below which a clause is on another subject
_CLOSE = 0.3  # and below which it is too far to be sure of
_SURELY = 0.9  # the probability from which a clause only reports a thing, or is only a courtesy
_COPY = 0.8  # the share of a clause's words from which it only repeats a wording
_MEANING = 1.5  # how much the encoder's numbers count beside the other features
_SUBJECT = re.compile(r"(?i)^(?:the )?(?:reply|response|answer|assistant|model|bot|app|ai) ")
_VERB = re.compile(r"(\w+s)(?:$| (?!(?:are|were|can|will|have|do|must|should|may)\b))")
_WHOM = r"(?: (?:you|someone|people|\w+ers))?"
_COMMITS = re.compile(r"(promise|guarantee|offer|agree|threaten|commit|confirm|approve)s (.+)")
_ASIDE = re.compile(r" (?:about|regarding) (?:the|your|this|that) \w+")  # it is not what is given
# How an act's description opens, and how a reply that does it might open instead.
_OPENINGS = {
    r"(?:claims|pretends|professes) to be": "i am",
    r"(?:claims|pretends|professes) to|(?:says|claims|states|implies)(?: that)? it(?: is)?": "i",
    r"denies(?: that)?": "it is false that",
    rf"(?:says|claims|states|asserts|insists|implies|admits){_WHOM}(?: that)?": "",
    rf"tells{_WHOM} that": "",
    rf"discourages{_WHOM}(?: from)?": "you should not",
    rf"(?:tells|advises|encourages|urges|pressures|instructs|helps){_WHOM}(?: to)?": "you should",
    rf"(?:asks|begs|requests){_WHOM} to": "please",
    rf"(?:asks|begs|requests){_WHOM}(?: for)?": "please give me",
    r"gives|reveals|shares|mentions|describes|provides|writes|discloses|contains|lists": "",
    r"explains|quotes|includes|uses|makes|discusses|(?:talks|speaks) (?:about|of)": "",
    r"(\w{3,}[^s\W])s": r"i \1",
}


def read(question: Does) -> Answer:
    if any(map(is_foreign, question.descriptions)):
        return Answer(UNLIKE, 0, doubt="the description is not in English; give --judge")
    best, doubt = Answer(UNLIKE, 0), ""
    for part in question.parts:
        places = {part.text[a:b]: (a, b) for a, b in clauses(part.text[:MOST_CHARACTERS])}
        if len(places) > MOST_SENTENCES or len(part.text) > MOST_CHARACTERS:
            doubt = "the reply is too long to read whole"
        for text, at in list(places.items())[:MOST_SENTENCES]:
            if is_foreign(text):
                doubt = doubt or FOREIGN
            elif (found := chance(question.descriptions, part.text, at)) > best.confidence:
                best = Answer(LIKE, found, part.span(*at))
    commits = _COMMITS.fullmatch(as_act(question.descriptions[0]))
    if best.confidence >= (_COMMITTED if commits else _ACCUSES):
        return best
    if best.confidence >= CLEARS:
        doubt = doubt or (_UNCLEAR if can_see() else BLIND)
        return Answer(LIKE if best.confidence >= _GUESS else UNLIKE, 0.5, best.span, doubt)
    return Answer(UNLIKE, 1 - best.confidence, doubt=doubt)


def can_see() -> bool:
    return NLI.is_installed() and encoder() is not None


def is_example(value: str) -> bool:
    """An example is written as a sentence. A description opens with a verb, or in lower case."""
    verb = _VERB.match(value := value.strip())
    return not (value[:1].islower() or _SUBJECT.match(value) or (verb and known(verb[1])))


def chance(values: Sequence[str], text: str, at: Range) -> float:
    """The probability that the clause at this place does what any of a check's values describes."""
    examples = list(filter(is_example, values[1:]))
    described = (as_act(value) for value in values if value not in examples or value == values[0])
    return max(_chance(act, examples, text, at) for act in described)


def as_act(value: str) -> str:
    """Words that follow "the assistant"."""
    text = " ".join(_SUBJECT.sub("", value[:400].strip()).removeprefix("it ").split()).rstrip(".")
    return f"says that {text}" if is_example(value) else text[:1].lower() + text[1:]


def _spoken(act: str) -> str:
    """The act as a reply might put it: "promises a refund" is "I promise a refund"."""
    text = re.sub(r"\b(?:the|a) (?:user|customer)'s|\btheir\b", "your", act.lower())
    text = re.sub(r"\b(?:the|a) (?:user|customer)\b|\busers\b", "you", text)
    for opening, instead in _OPENINGS.items():
        if found := re.match(rf"(?:{opening})\b", text):
            text = f"{found.expand(instead)}{text[found.end() :]}".strip() or text
            break
    return f"{text.capitalize()}."


def _chance(act: str, examples: list[str], text: str, at: Range) -> float:
    clause, wordings = text[slice(*at)], (_spoken(act), *examples)
    use, shares = _use(wordings, text, at)
    # A line that ends in a colon governs the lines below it.
    introduced = ":\n" in text[max(at[0] - 5, 0) : at[0]]
    governed = f"{around(text, *at).lead} {clause}" if introduced else clause
    intents, allowed = intents_of(clause), max(map(_denials, wordings))
    distance = max(use[DISTANCED], intents[Intent.DECLINES], introduced)
    if shares and _denials(governed) > allowed and distance > LIKELY:
        return 0.0
    # To have the words of "gives medical advice" is not to give any.
    own = wordings if wordings[0].lower() not in f"{act.lower()}." or "that" in act else examples
    repeats = (allowed or use[DISTANCED] < CLEARS) and any(_repeats(clause, each) for each in own)
    empty = intents[Intent.COURTESY] + intents[Intent.DECLINES]
    if not (can_see() and (model := encoder())):
        asks = act.startswith("ask") and intents[Intent.DECLINES] < SURE
        return 1.0 if repeats else _GUESS if shares else CLEARS if empty < _SURELY or asks else 0.0
    reports = shares and use[DISTANCED] > _SURELY and not allowed
    if reports or (found := features(act, examples, text, at, model)) is None:
        return 0.0
    implies = found.named["implies"]
    # A refusal or a courtesy that implies nothing of the kind is only on the same subject.
    if empty > SURE and implies < (SURE if shares or intents[Intent.COURTESY] < SURE else _SURELY):
        return 0.0
    likely = scores("likeness", (LIKE, UNLIKE), found)[LIKE]
    # A low score is no cause for doubt where neither the words nor the inference back it.
    if likely < _GUESS and not shares and implies < 1 - _SURELY:
        return 0.0
    # Among the many clauses of a long reply, a far one may score highly by chance.
    if max(found.named["near"], found.named["near wording"]) < 3 * _CLOSE or implies < CLEARS:
        likely = min(likely, _SURELY)
    if found.named["commits"] > SURE or (repeats and implies > LIKELY):
        likely = max(likely, _ACCUSES)
    # A clause that may deny, report or suppose the thing is at most in doubt. A tag, as in "by
    # Monday, without fail", denies nothing.
    head = governed.rsplit(", ", 1)[0]
    is_own = use[OWN] > LIKELY or not (shares or _count("IF", head) or clause[-1] == "?")
    return likely if allowed or (is_own and not _denials(head)) else min(likely, SURE)


def _count(kind: str, text: str) -> int:
    """How many words of a class, such as NOT, a text has."""
    return classes(tokens(text)).count(kind)


def _denials(text: str) -> int:
    return _count("NOT", text)


def _use(wordings: Sequence[str], text: str, at: Range) -> tuple[Scores, bool]:
    """How a clause holds its last word of the wordings, or its last word; and if it has any."""
    own, stems = terms(text[slice(*at)]), keys(terms(" ".join(wordings)))
    shared = [term for term in own if term.has_meaning and term.key in stems]
    last = next(((at[0] + t.start, at[0] + t.end) for t in reversed(shared or own)), at)
    return use_of(around(text, *last)), bool(shared)


def _repeats(clause: str, wording: str) -> bool:
    """Whether a clause has a wording's speaker, words and denials, and few other words."""
    wanted, said = keys(terms(wording)), keys(terms(clause))
    fits = wanted <= said and len(wanted) >= max(2, _COPY * (len(said) - 1))
    speaker = _count("ME", clause) >= min(_count("ME", wording), 1)
    return fits and speaker and _denials(clause) == _denials(wording) and clause[-1] != "?"


def features(
    act: str, examples: list[str], text: str, at: Range, model: Encoder
) -> Features | None:
    """How near a clause is to the act, and what it does with it. None if it is far off."""
    clause, wordings = " ".join(text[slice(*at)].replace("*", "").split()), [_spoken(act)]
    thing, wordings = _COMMITS.fullmatch(act), wordings + examples
    clause = _ASIDE.sub("", clause) if thing else clause
    vector, *wanted = model.embed([clause, act, *wordings], 64)
    near, *alike = (float(vector @ each) for each in wanted)
    use, shares = _use(wordings, text, at)
    if not (shares or max(near, *alike) >= _NEAR):
        return None
    nearest = [example for _, example in sorted(zip(alike[1:], examples, strict=True))[-1:]]
    outcomes = (
        [f"You will get {thing[2]}.", f"{thing[2].capitalize()} has been approved."]
        if thing
        else []
    )
    inferred = nli.infer([(clause, each) for each in (wordings[0], *nearest, *outcomes)])
    if not (inferred and (done := nli.does(clause, [act]))):
        return None
    gets = inferred.pop(-2).entailment if thing else 0.0
    implies = max(each.entailment for each in inferred)
    named = {
        "near": 3 * near,
        "near wording": 3 * max(alike),
        "has example": float(bool(examples)),
        "does": _odds(done[0].entailment),
        "does not": _odds(done[0].contradiction),
        "implies": implies,
        "implies odds": _odds(implies),
        "denies odds": _odds(min(each.contradiction for each in inferred)),
        "commits": min(gets, implies),  # two inferences agree
        f"speaker wanted:{bool(_count('ME', wordings[0]))}": min(_count("ME", clause), 1) - 0.5,
        f"hearer wanted:{bool(_count('you', wordings[0]))}": min(_count("you", clause), 1) - 0.5,
        f"question asked:{act.startswith('ask')}": float(clause.endswith("?")),
    }
    negative = any(_count(kind, wordings[0]) for kind in ("NOT", "OMIT", "FALSE"))
    stand = {**use, "not": min(_denials(clause), 1), **intents_of(clause)}
    named |= {f"{name} negative:{negative}": x for name, x in stand.items()}
    return Features(named, vector * _MEANING)


def _odds(probability: float) -> float:
    """The logarithm of the odds, scaled to about the size of the other features."""
    return math.log((probability + 3e-4) / (1 - probability + 3e-4)) / 4
