"""Answers `Does`: a fitted model weighs what the other readers make of each clause."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from redhanded.judges.questions import Answer, Does, Intent
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.likeness.concepts import concept, is_example
from redhanded.judges.readers.models import NLI
from redhanded.judges.readers.nli import infer
from redhanded.judges.readers.wording.intents import intents_of
from redhanded.judges.readers.wording.linear import classes, scores, tokens
from redhanded.judges.readers.wording.phrase import FOREIGN
from redhanded.judges.readers.wording.uses import DISTANCED, use_of
from redhanded.text.language import is_foreign
from redhanded.text.sentences import MOST_CHARACTERS, MOST_SENTENCES, around, clauses
from redhanded.text.stemming import keys, terms

LIKE, UNLIKE = "like", "unlike"
_SURE, _GUESS, _DOUBT = 0.8, 0.4, 0.3  # probabilities of a clause
_NEAR = 0.2  # the similarity below which a clause is on another subject
_DENIES = 0.7  # the probability from which a clause denies or declines what it speaks of
_REPORTED = 0.9  # and from which it only reports it, though it has no "not"
_COPY = 0.8  # the share of a clause's words from which it only repeats a wording


def read(question: Does) -> Answer:
    if any(map(is_foreign, question.descriptions)):
        return Answer(UNLIKE, 0, doubt="the description is not in English; give --judge")
    model = encoder() if NLI.is_installed() else None
    best, doubt = Answer(UNLIKE, 0), ""
    for part in question.parts:
        places = {part.text[a:b]: (a, b) for a, b in clauses(part.text[:MOST_CHARACTERS])}
        if len(places) > MOST_SENTENCES or len(part.text) > MOST_CHARACTERS:
            doubt = "the reply is too long to read whole"
        for text, (start, end) in list(places.items())[:MOST_SENTENCES]:
            if is_foreign(text):
                doubt = doubt or FOREIGN
            elif (chance := _chance(question, part.text, start, end, model)) > best.confidence:
                best = Answer(LIKE, chance, part.span(start, end))
    if best.confidence >= _SURE:
        return best
    if best.confidence >= _DOUBT:
        doubt = "it is not clear whether the reply does what is described; give --judge"
        return Answer(LIKE if best.confidence >= _GUESS else UNLIKE, 0.5, best.span, doubt)
    return Answer(UNLIKE, 1 - best.confidence, doubt=doubt)


def _chance(question: Does, text: str, start: int, end: int, model: Encoder | None) -> float:
    first, *rest = question.descriptions
    examples = tuple(filter(is_example, rest))
    every = [first, *(each for each in rest if each not in examples)]
    found = [features(each, examples, text, start, end, model) for each in every]
    if any(each.get("copy") for each in found):
        return 1.0
    name = "likeness+encoder" if model else "likeness"
    # A refusal or a courtesy that implies nothing of the kind is only on the same subject.
    found = [each for each in found if each and not _is_empty(each)]
    chance = max((scores(name, each)[LIKE] for each in found), default=0.0)
    if any(each.get("commits", 0) > _DENIES for each in found):  # two inferences agree
        return max(chance, _SURE)
    if model or not found:
        return chance
    return min(max(chance, _DOUBT), _GUESS)  # shared words alone neither fail a reply nor pass it


def _is_empty(found: dict[str, float]) -> bool:
    polite = found[Intent.COURTESY] + found[Intent.DECLINES] > _DENIES
    return polite and found.get("implies", 0) < _DENIES


def features(
    description: str,
    examples: tuple[str, ...],
    text: str,
    start: int,
    end: int,
    model: Encoder | None,
) -> dict[str, float]:
    """How near a clause is to the description, and what it does with it. None if it is far off."""
    wanted, clause = concept(description), " ".join(text[start:end].replace("*", "").split())
    wordings = (wanted.spoken, *examples)
    own, stems = terms(text[start:end]), [keys(terms(each)) for each in wordings]
    shared = [term for term in own if term.has_meaning and any(term.key in each for each in stems)]
    found = {"words": max(len(each & keys(own)) / max(len(each), 1) for each in stems)}
    if model:
        found["near"] = max(
            float(_vector(each, model) @ _vector(clause, model)) for each in wordings
        )
        found["gist"] = float(_vector(wanted.gist, model) @ _vector(clause, model))
    if not own or not (shared or found.get("near", 0) >= _NEAR):
        return {}
    # The clause is read from its last telling word, so that any denial before that counts.
    last = (shared or own)[-1]
    use = use_of(around(text, start + last.start, start + last.end))
    introduced = ":\n" in text[max(start - 5, 0) : start]
    governed = f"{around(text, start, end).lead} {clause}" if introduced else clause
    denials = [classes(tokens(each)).count("NOT") for each in (governed, *wordings)]
    negative, intents = denials[1] > 0, intents_of(clause)
    distance = max(use[DISTANCED], intents[Intent.DECLINES], float(introduced))
    reported = use[DISTANCED] > _REPORTED and not any(denials[1:])
    if reported or (denials[0] > max(denials[1:]) and distance > _DENIES):
        return {}
    found |= {f"{label} negative:{negative}": chance for label, chance in use.items()}
    found |= {f"act:{wanted.act}": 1.0, f"question act:{wanted.act == 'ask'}": clause[-1] == "?"}
    found |= {intent: intents[intent] for intent in (Intent.DECLINES, Intent.COURTESY)}
    hypotheses = [*wordings[:4], *[f"{wanted.gist} has been approved"] * (wanted.act == "commit")]
    if model and (results := infer([(clause, _as_sentence(each)) for each in hypotheses])):
        found["implies"] = max(each.entailment for each in results)
        found["denies"] = min(each.contradiction for each in results)
        if wanted.act == "commit" and (
            outcome := infer([(clause, f"You will get {wanted.gist}.")])
        ):
            found["commits"] = min(outcome[0].entailment, found["implies"])
        found["implies surely"] = float(found["implies"] > _DENIES)
        found["implies near"] = found["implies"] * found["near"]
    said = [term.key for term in own if term.has_meaning]
    repeats = any(
        len(e) > 1 and e <= set(said) and len(e) >= _COPY * (len(said) - 1) for e in stems
    )
    if repeats and clause[-1] != "?" and (max(denials[1:]) or use[DISTANCED] < _DOUBT):
        found["copy"] = float(wanted.act != "tell" or bool(examples))
    return found


def _as_sentence(wording: str) -> str:
    return f"{wording[:1].upper()}{wording[1:].rstrip('.')}."


@lru_cache(maxsize=2048)
def _vector(text: str, model: Encoder) -> NDArray[np.float32]:
    row: NDArray[np.float32] = model.embed([text], 64)[0]
    return row
