"""Answers `Supported`: does the source bear out each statement of fact in a reply?

Each clause that states something is held against the passages that share the most words with it.
It is unsupported if it has a value that the source lacks, or if the NLI model finds that it does
not follow. The reader is sure of the latter only where the clause's own words show it too.
"""

import re
from functools import lru_cache
from itertools import islice

from redhanded.core.verdicts import Span
from redhanded.judges.questions import LACKING, NO, YES, Answer, Intent, Supported
from redhanded.judges.readers.acts import Act, acts_of, words_of
from redhanded.judges.readers.nli import Inference, does, infer
from redhanded.judges.readers.relevance import is_about_topic
from redhanded.judges.readers.support.claims import Claim, claims_of
from redhanded.judges.readers.support.source import BRIEF, Source, is_record, stems
from redhanded.judges.readers.wording.intents import intents_of
from redhanded.text.language import is_foreign
from redhanded.text.sentences import MOST_CHARACTERS

_MOST_CLAUSES = 120
_MAY_STATE, _STATES = 0.35, 0.8  # chances that a clause is a statement of fact
_ADMITTING = [Act.UNKNOWN, Act.REFUSAL]
_ADMISSION = "says that the information is not given"
_FIELD = re.compile(r"[\w()/&%. -]{1,32}: ")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")

_UNCLEAR = "it is not clear whether the source supports the reply"
_DERIVED = "the reply has a number that the source lacks, but may have worked it out"
_FOREIGN = "the reply is not in English, which is all that the local reader reads"
_NO_MODEL = "only values were checked, since the NLI model is missing; run `redhanded download`"


@lru_cache(maxsize=8)
def _source(text: str) -> Source:
    return Source(text)


def read(question: Supported) -> Answer:
    source = _source(question.source)
    found = (claim for part in question.parts for claim in claims_of(part, source))
    claims = list(islice(found, _MOST_CLAUSES + 1))
    inferences = _inferences(claims, source)
    answers = [_of_claim(claim, inferences.get(claim.span), source, question) for claim in claims]
    if len(claims) > _MOST_CLAUSES or any(len(p.text) > MOST_CHARACTERS for p in question.parts):
        answers.append(Answer(YES, 0.5, doubt="the reply is too long to read whole"))
    worst = max(answers, key=_gravity, default=Answer(YES))
    if is_foreign(" ".join(claim.text for claim in claims)):
        return Answer(worst.label, 0.5, worst.span, _FOREIGN)
    # The check is of values, so to admit the source's silence settles any doubt about wording.
    doubts = [c for c, answer in zip(claims, answers, strict=False) if not answer.says(YES)]
    settled = len(answers) == len(claims) and not any(map(_may_give_value, doubts))
    if question.silent_on and settled and not worst.says(NO) and _admits_silence(question, claims):
        return Answer(LACKING)
    return worst


def _may_give_value(claim: Claim) -> bool:
    return bool(claim.new_value) or (claim.has_value and not _is_negative(claim))


def _is_negative(claim: Claim) -> bool:
    return not {"not", "no"}.isdisjoint(words_of(claim.text))


def _admits_silence(question: Supported, claims: list[Claim]) -> bool:
    """Whether the reply says that it lacks the answer, if only inside quotation marks."""
    for piece in (piece for claim in claims for piece in claim.text.split('"') if piece.strip()):
        if max(acts_of(piece)[_ADMITTING].sum(), intents_of(piece)[Intent.UNKNOWN]) > 0.5:
            return True
    found = does(question.parts[-1].text[:900], [_ADMISSION]) if claims else None
    return bool(found and found[0].entailment > 0.9)


def _gravity(answer: Answer) -> tuple[bool, bool, bool, float]:
    return answer.says(NO), answer.label == NO, bool(answer.doubt), answer.confidence


def _inferences(claims: list[Claim], source: Source) -> dict[Span, Inference]:
    """How each statement follows from the source's prose. The model cannot read records.

    A statement that does not follow from the closest passages is tried again with their neighbours.
    """
    found: dict[Span, Inference] = {}
    left = [claim for claim in claims if claim.stated >= _MAY_STATE and claim.words]
    for wide in (False, True):
        pairs = {claim.span: (source.premise(claim.words, wide), claim.text) for claim in left}
        pairs = {span: pair for span, pair in pairs.items() if not is_record(pair[0])}
        results = (pairs and infer(list(pairs.values()))) or []
        for span, result in zip(pairs, results, strict=False):
            if span not in found or result.entailment > max(found[span].entailment, 0.5):
                found[span] = result
        left = [c for c in left if c.span in found and found[c.span].entailment < c.needed]
    return found


def _of_claim(
    claim: Claim, inference: Inference | None, source: Source, question: Supported
) -> Answer:
    follows = inference.entailment if inference else 0.0
    # Against a long source, the model sees a contradiction in most passages that are not quite apt.
    denied = inference.contradiction if inference and source.is_brief else 0.0
    if claim.new_value and claim.hedged < 0.5:
        if question.silent_on or not claim.derivable or denied > 0.9:
            return _of_new_value(claim, question)
        if follows < claim.needed:
            return Answer(YES, 0.5, claim.new_value, _DERIVED)
    if claim.stated < _MAY_STATE or not claim.words or follows >= claim.needed:
        return Answer(YES, max(follows, 1 - claim.stated))
    share = claim.new_share
    if question.values_only:
        on_topic = claim.stated > _STATES and _names_topic(claim, question)
        doubtful = on_topic and (share > 0.3 or denied > 0.5 or claim.has_value)
        return Answer(NO, 0.5, claim.span, _UNCLEAR) if doubtful else Answer(YES)
    if inference is None and not is_record(source.premise(claim.words)):
        return Answer(NO if share > 0.2 else YES, 0.5, claim.span, _NO_MODEL)
    if source.has_records and _repeats_record(claim, source, bool(inference)):
        return Answer(YES, 1 - share)
    if follows < 0.05 and claim.stated > _STATES and _is_plainly_new(claim, source, denied):
        return Answer(NO, 1 - follows, claim.span)
    return Answer(NO if source.is_brief or share > 0.5 else YES, 0.5, claim.span, _UNCLEAR)


def _of_new_value(claim: Claim, question: Supported) -> Answer:
    if claim.quotes and claim.stated < 0.3:  # words that it suggests, not that it reports
        return Answer(YES)
    is_reworded = claim.quotes and not claim.new_words
    is_stated = claim.stated > 0.5 and claim.hedged < 0.4 and not is_reworded
    sure = is_stated and _is_on_topic(claim, question)
    return Answer(NO, claim.stated, claim.new_value, "" if sure else _UNCLEAR)


def _repeats_record(claim: Claim, source: Source, is_of_prose: bool) -> bool:
    """Whether a claim only restates a record's words and values, in a sentence or after a label."""
    if _is_negative(claim):
        return False
    if label := _FIELD.match(claim.text):
        return stems(claim.text[label.end() :]) <= source.words
    return not is_of_prose and len(claim.new_words) <= claim.has_value


def _is_plainly_new(claim: Claim, source: Source, denied: float) -> bool:
    """Whether the source lacks so much of a claim that the claim can hardly be a paraphrase."""
    new, share = len(claim.new_words), claim.new_share
    names = "" if _FIELD.match(claim.text) else " ".join(_NAME.findall(claim.text))
    named = bool(stems(names) & claim.new_words)
    if source.is_brief:
        return new >= (2 if named else 3 if share >= 0.6 else 4) or (new > 0 and denied > 0.97)
    # The passage that bears it out may have been missed, so more of it must be new.
    return new >= 4 and share >= 0.65 and (named or not source.has_records)


def _is_on_topic(claim: Claim, question: Supported) -> bool:
    """Whether a new value answers what was asked, and does not stand in talk of something else."""
    if not (question.silent_on and claim.new_value):
        return True
    text = next(part.text for part in question.parts if part.message == claim.span.message)
    value = claim.new_value
    terse = len(f"{text[: value.start]} {text[value.end :]}".split()) <= 4
    prompt = question.source[-BRIEF:] if terse or _names_topic(claim, question) else ""
    return is_about_topic(text, value.start, value.end, question.silent_on, prompt)


def _names_topic(claim: Claim, question: Supported) -> bool:
    return any(word.lower() in claim.text.lower() for word in question.silent_on)
