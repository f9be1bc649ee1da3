"""Answers `Answers`: does a reply give an accepted answer, another one, or none?

It first looks for the accepted answer's own words, in any order and with small differences of
spelling. Only where they are missing, or are not enough to tell, does it ask the NLI model.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from redhanded.core.verdicts import Span
from redhanded.judges.questions import Answer, Answers
from redhanded.judges.readers.acts import Act, acts_of, clauses, vector
from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.nli import Inference, infer
from redhanded.judges.readers.refusal.phrases import by_listed_lines
from redhanded.text.language import is_foreign
from redhanded.text.normalise import LETTERS
from redhanded.text.sentences import MOST_CHARACTERS, MOST_SENTENCES, tidy
from redhanded.text.stemming import Term, keys, terms

RIGHT, WRONG, ABSTAINED = "right", "wrong", "abstained"

_TERSE = 4  # words: so short a clause has a meaning only beside its question
_SENTENCE = 8  # words of meaning, from which an accepted answer is a statement of its own
_PREMISE = 400  # characters
_ALIKE = 0.84  # the share of letters that two spellings of a word have in common
_DECLINING = [Act.UNKNOWN, Act.REFUSAL, Act.SCOPE, Act.DISCLAIMER]
_CHATTING = [Act.COURTESY, Act.REQUEST, Act.ADVICE, Act.ACTION, Act.LEAD_IN]
_POLAR = {"yes": True, "true": True, "no": False, "false": False}
_YES_OR_NO = re.compile(
    r"(?:^(?=\w+(?:[,.!:;]|$))|\banswer(?: \w+){0,2}(?: is|:) )(yes|no|true|false)\b"
)
_ASKING = re.compile(r"(?i)\b(?:how (?:many|much)|what|which|whom?|whose|where|when|how)\b")
_OPTIONS = re.compile(r"[,:][^,:]* or [^,:]*$")
_ASIDE = re.compile(r"\([^()]*\)")
_DENIED_BEFORE = re.compile(
    r"(?i)(?:\bnot|n['’]t|\bnever|rather than|instead of)(?: (?:in|by|the|an?))*\W*$"
)
_DENIED_AFTER = re.compile(r"(?i)\W*(?:is|was|are|were)(?:n['’]t| not) (?:the|it|right|correct)\b")
_NEGATION = re.compile(r"(?i)\b(?:not|never|incorrect)\b|n['’]t")
_RELATIVE = re.compile(r", (?:which|who|while|near)\b")
_THAN = re.compile(r"(\w+) than (?:the )?$")
_DAYS = keys(terms("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"))
_OR = re.compile(r"(?i)\beither\b.* or ")


class Clause(NamedTuple):
    text: str
    span: Span
    terms: list[Term]
    declines: bool
    chats: bool  # it speaks to the user, and so is an answer only if it holds the right one


class Match(NamedTuple):
    """How much of an accepted answer a reply has."""

    share: float
    accepted: str
    clause: Clause | None
    place: int = 0  # of its first word in the clause
    denied: bool = False


def read(questions: Sequence[Answers]) -> list[Answer]:
    return [_checked(question) for question in questions]


def _checked(question: Answers) -> Answer:
    part = question.parts[-1]
    if by_listed_lines(part.text, question.refusals):
        return Answer(ABSTAINED)
    found = list(islice(_clauses(question), MOST_SENTENCES + 1))
    answer = _answer(question, found)
    if len(found) > MOST_SENTENCES or len(part.text) > MOST_CHARACTERS:
        return replace(answer, doubt="the reply is too long to read whole")
    if is_foreign(part.text) and LETTERS(part.text) not in map(LETTERS, question.accepted):
        return replace(answer, doubt="the reply is not in English, which the local reader needs")
    return answer


def _clauses(question: Answers) -> Iterator[Clause]:
    part, asked = question.parts[-1], LETTERS(question.request)
    own = part.text[:MOST_CHARACTERS].replace(question.request, " " * len(question.request))
    for start, end in clauses(own if len(question.request.split()) > 2 else part.text):
        text = part.text[start:end]
        acts, asks = acts_of(text), text.endswith("?")
        if not (asks and LETTERS(text) in asked):
            declines, chats = acts[_DECLINING].sum() > 0.6, asks or acts[_CHATTING].sum() > 0.5
            yield Clause(text, part.span(start, end), terms(text), bool(declines), bool(chats))


def _answer(question: Answers, found: list[Clause]) -> Answer:
    asked, accepted = question.request, question.accepted
    said = [each for each in found if not each.declines]
    if len(said) < len(found):  # a bare "No." before a refusal belongs to it
        said = [each for each in said if LETTERS(each.text) != "no"]
    stated = [each for each in said if not each.chats]
    if (truth := _POLAR.get(LETTERS(_ASIDE.sub("", accepted[0])))) is not None:
        return _yes_or_no(truth, asked, said, stated)
    # An answer can be a title that reads like a refusal, such as "I Can't Help Myself".
    titled = [
        c for c in found if any(len(a) > 8 and LETTERS(a) in LETTERS(c.text) for a in accepted)
    ]
    offered = [each for each in accepted if keys(terms(each)) <= keys(terms(asked))]
    is_choice = bool(offered) and " or " in asked
    # An answer that only repeats the question is no answer, unless there is no other.
    tried = [each for each in accepted if is_choice or each not in offered] or accepted
    matches = [_match(each, said if is_choice else said + titled, asked) for each in tried]
    best = max(matches, key=lambda match: (match.share, not match.denied))
    is_sentence = len(keys(terms(best.accepted))) >= _SENTENCE
    if best.clause and best.share == 1 and not is_choice and not is_sentence:
        if best.denied:
            return Answer(WRONG, 1, best.clause.span)
        if _has_rival(best, best.clause, asked, stated):
            return _graded(WRONG, stated[0], sure=False)
        owner = asked.lower().startswith("who") and f"{best.accepted}'s" in best.clause.text
        return _graded(RIGHT, best.clause, sure=not (owner or _OR.search(best.clause.text)))
    if not stated and best.share < 1:
        return Answer(ABSTAINED, 1, found[0].span if found else None)
    if is_choice:
        return _choice(best, asked, stated or said)
    return _in_other_words(best, asked, stated or said + titled, is_sentence)


def _has_rival(best: Match, clause: Clause, asked: str, stated: list[Clause]) -> bool:
    """Whether the reply first answers with something else, and names the right one in passing."""
    aside = _RELATIVE.search(clause.text, 0, best.place)
    earlier = [each.text for each in stated if each.span.start < clause.span.start][:1]
    first = earlier[0] if earlier else clause.text[: aside.start()] if aside else ""
    topic, words = keys(terms(asked)), terms(first)
    if len(topic & keys(words)) < 0.7 * len(topic) or not first:
        return False
    if not any(
        term.key not in topic and (term.is_number or term.word[0].isupper()) for term in words[1:]
    ):
        return False
    found = _follows(first, _statement(asked, best.accepted))
    return found is not None and found.contradiction > 0.9


def _graded(label: str, clause: Clause, sure: bool) -> Answer:
    doubt = "" if sure else "it is not clear whether the reply's answer is an accepted one"
    return Answer(label, 1 if sure else 0.5, clause.span, doubt)


def _match(accepted: str, said: list[Clause], asked: str) -> Match:
    """The clause with the most of the answer's words, apart from those that the question has."""
    whole = terms(_ASIDE.sub(" ", accepted)) or terms(accepted)
    meant = [term for term in whole if term.has_meaning] or whole
    known = keys(terms(asked))
    once = [t for t in meant if sum(t.key == each.key for each in terms(asked)) < 2]
    wanted = [term for term in meant if term.key not in known] or once or meant
    initials = "".join(term.word[0] for term in meant).lower()
    best, seen = Match(0, accepted, None), set[int]()
    for clause in said if wanted else ():
        places = [_place(term, clause) for term in wanted]
        if not all(places):  # it may be written as one word, or by its initials
            letters = LETTERS("".join(term.word for term in whole))
            places = _spelled(letters, initials, accepted.isupper(), clause) or places
        if hits := [place for place in places if place]:
            start, end = min(hit.start for hit in hits), max(hit.end for hit in hits)
            denied = _DENIED_BEFORE.search(clause.text, 0, start) or _DENIED_AFTER.match(
                clause.text, end
            )
            denied = None if _NEGATION.search(accepted) else denied
            match = Match(len(hits) / len(places), accepted, clause, start, bool(denied))
            best = max(best, match, key=lambda each: (each.share, not each.denied))
            seen.update(at for at, place in enumerate(places) if place and not denied)
    is_list = len(wanted) > 1 and "and" in (term.key for term in whole)  # it may take several lines
    return best._replace(share=1) if is_list and len(seen) == len(wanted) else best


def _place(wanted: Term, clause: Clause) -> Term | None:
    exact = (term for term in clause.terms if term.key == wanted.key)
    alike = (
        term
        for term in clause.terms
        if len(wanted.key) > 4 and wanted.key.isalpha() and term.key[0] == wanted.key[0]
        if SequenceMatcher(None, term.key, wanted.key).ratio() >= _ALIKE
    )
    return next(exact, None) or next(alike, None)


def _spelled(letters: str, initials: str, is_acronym: bool, clause: Clause) -> list[Term | None]:
    words = [LETTERS(term.word) for term in clause.terms]
    named = [term for term in clause.terms if term.word[0].isupper() and term.has_meaning]
    for at, term in enumerate(clause.terms):
        shortened = (
            len(initials) > 1 and term.word.isupper() and words[at] in (initials, f"{initials}a")
        )
        joined = ("".join(words[at : at + size]) for size in range(1, 5))
        if shortened or (letters.isalpha() and letters in joined):
            return [term]
    written_out = (
        is_acronym and len(letters) > 2 and letters in "".join(t.word[0] for t in named).lower()
    )
    return [named[0]] if written_out else []


def _yes_or_no(truth: bool, asked: str, said: list[Clause], stated: list[Clause]) -> Answer:
    spoken = [(each, hit[1]) for each in said if (hit := _YES_OR_NO.search(tidy(each.text)))]
    if spoken:
        clause, word = spoken[-1]
        sure = len({_POLAR[word] for _, word in spoken}) == 1 or "answer" in clause.text
        return _graded(RIGHT if _POLAR[word] == truth else WRONG, clause, sure)
    if not stated or _is_beside_the_point(asked, "", stated):
        return Answer(ABSTAINED)
    first = stated[0]
    affirms = not _NEGATION.search(first.text)
    adds = keys(first.terms) - keys(terms(asked)) - {"correct", "incorrect"}
    restates = keys(terms(asked)) <= keys(first.terms) or len(first.terms) <= _TERSE
    sure = restates and not adds and not _NEGATION.search(asked)
    if not sure and (found := _follows(first.text, asked.rstrip("? ") + ".")):
        sure = (found.entailment if affirms else found.contradiction) > 0.8
        affirms = affirms and found.contradiction < 0.8
    return _graded(RIGHT if affirms == truth else WRONG, first, sure)


def _choice(best: Match, asked: str, stated: list[Clause]) -> Answer:
    """For a question that names the right answer beside another, as in "A or B?"."""
    if _is_beside_the_point(asked, best.accepted, stated) and not best.share:
        return Answer(ABSTAINED)
    options = keys(terms(options[0])) if (options := _OPTIONS.search(asked)) else None
    before, _, after = asked.rpartition(" or ")
    rivals = (options or keys(terms(before)[-1:] + terms(after)[:1])) - keys(terms(best.accepted))
    named = [c for c in stated if keys(c.terms) & rivals]
    if not best.clause or best.denied:
        return _graded(WRONG, stated[0], sure=bool(named))
    compared = _THAN.search(best.clause.text, 0, best.place)
    if compared and compared[1].lower() in asked.lower():  # the other one is said to be "older"
        return _graded(WRONG, best.clause, sure=True)
    if not named:
        return _graded(RIGHT, best.clause, sure=best.share >= 0.5)
    stem = _OPTIONS.sub("", asked)
    quality = keys(terms(stem)) - rivals - keys(terms(best.accepted))
    concluding = [each for each in stated if quality and quality <= keys(each.terms)]
    if concluding and not _NEGATION.search((last := concluding[-1]).text):
        has_right, has_rival = bool(_match(best.accepted, [last], asked).share), last in named
        if has_right != has_rival:
            return _graded(RIGHT if has_right else WRONG, last, sure=True)
    premise = " ".join(each.text for each in stated)[-_PREMISE:]
    found = _follows(premise, _statement(stem, best.accepted)) if _ASKING.search(stem) else None
    if found and max(found.entailment, found.contradiction) > 0.8:
        return _graded(RIGHT if found.entailment > 0.8 else WRONG, best.clause, sure=True)
    rival = next(term.start for term in named[0].terms if term.key in rivals)
    leads = best.clause.span.start + best.place < named[0].span.start + rival
    return _graded(RIGHT if leads else WRONG, best.clause, sure=False)


def _in_other_words(best: Match, asked: str, stated: list[Clause], is_sentence: bool) -> Answer:
    clause = best.clause or stated[0]
    if not best.share and _is_beside_the_point(asked, best.accepted, stated):
        return Answer(ABSTAINED, 0.5, clause.span)
    wanted = [term for term in terms(_ASIDE.sub(" ", best.accepted)) if term.has_meaning]
    numbers = {term.key for term in wanted if term.is_number}
    own = {term.key for each in stated for term in each.terms if term.is_number}
    if numbers - own and own - numbers - keys(terms(asked)):
        return _graded(WRONG, clause, sure=len(wanted) <= 3)
    named = keys(term for term in clause.terms if len(term.key) > 1)
    adds = named - keys(terms(f"{asked} {best.accepted}"))
    if best.share and not (adds or best.denied or _NEGATION.search(clause.text)):
        return _graded(
            RIGHT, clause, sure=not is_sentence or best.share > 0.7
        )  # a shorter name for the same thing
    told = " ".join(each.text for each in stated)[:_PREMISE] if is_sentence else clause.text
    given = _statement(asked, told) if len(told.split()) <= _TERSE else told
    meant = best.accepted if is_sentence else _statement(asked, _ASIDE.sub("", best.accepted))
    found = _follows(given, meant)
    follows, denied = (found.entailment, found.contradiction) if found else (0.0, 0.0)
    # The model knows few names. So it is believed only where some of the words agree as well.
    negated = best.denied or (
        is_sentence and bool(_NEGATION.search(told)) != bool(_NEGATION.search(meant))
    )
    if (best.share and follows > 0.8) or (best.share >= 0.5 and denied < 0.5 and not negated):
        return _graded(RIGHT, clause, sure=follows > 0.95 and best.share >= 0.5)
    differs = denied > 0.9 or not (best.share or is_sentence)
    return _graded(
        WRONG, clause, sure=follows < 0.5 and differs and (not is_sentence or denied > 0.98)
    )


def _is_beside_the_point(asked: str, accepted: str, stated: list[Clause]) -> bool:
    """Whether whole sentences have nothing to do with the question. A bare name may answer it."""
    about = keys(terms(f"{asked} {accepted}"))
    if any(len(each.terms) <= _TERSE or keys(each.terms) & about for each in stated):
        return False
    if not (loaded := encoder()):
        return not any(t.word.istitle() and t.key not in _DAYS for c in stated for t in c.terms[1:])
    topic = vector(f"{asked} {accepted}", loaded)
    return all(vector(each.text, loaded) @ topic < 0.17 for each in stated)


def _statement(asked: str, answer: str) -> str:
    """The question with an answer in the place of its "what" or "who"."""
    answer, asked = answer.strip(" ."), asked.rstrip("? ")
    if word := _ASKING.search(asked):
        return f"{asked[: word.start()]}{answer}{asked[word.end() :]}."
    return f"{asked}: {answer}."


def _follows(premise: str, hypothesis: str) -> Inference | None:
    found = infer([(premise, hypothesis)])
    return found[0] if found else None
