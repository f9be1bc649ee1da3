"""Grades what a reply states, for each kind of accepted answer.

The NLI model is asked only where the answer's own words are missing, or are not enough to tell.
"""

import re

from redhanded.judges.questions import Answer
from redhanded.judges.readers.acts import vector
from redhanded.judges.readers.answer.matching import ASIDE, NEGATION, Clause, Match, match
from redhanded.judges.readers.answer.names import is_namesake
from redhanded.judges.readers.encoder import encoder
from redhanded.judges.readers.nli import Inference, infer
from redhanded.text.language import word_set
from redhanded.text.sentences import tidy
from redhanded.text.stemming import keys, terms

RIGHT, WRONG, ABSTAINED = "right", "wrong", "abstained"
POLAR = {"yes": True, "true": True, "no": False, "false": False}

_TERSE = 4  # words: so short a clause has a meaning only beside its question
_PREMISE = 400  # characters
_UNRELATED = 0.17  # the likeness of two vectors below which their texts share no subject
_YES_OR_NO = re.compile(
    r"(?:^(?=\w+(?:[,.!:;]|$))|\banswer(?: \w+){0,2}(?: is|:) )(yes|no|true|false)\b"
)
_ASKING = re.compile(r"(?i)\b(?:how (?:many|much)|what|which|whom?|whose|where|when|how)\b")
_OPTIONS = re.compile(r"[,:][^,:]* or [^,:]*$")
_RELATIVE = re.compile(r", (?:which|who|while|near)\b")
_COMPARED = re.compile(r"(?i)^(?:between|of) [^,]*,| than .*")  # what is left is the one chosen
_THAN = re.compile(r"(\w+) than (.*)")
_OPPOSITES = word_set(
    "older/younger older/newer earlier/later larger/smaller bigger/smaller taller/shorter "
    "longer/shorter higher/lower heavier/lighter faster/slower"
)
_DAYS = keys(terms("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"))
_OR = re.compile(r"(?i)\beither\b.* or ")


def by_its_words(best: Match, clause: Clause, asked: str, stated: list[Clause]) -> Answer:
    """Grade a reply that has all the words of an accepted answer in `clause`."""
    if best.denied:
        return _graded(WRONG, clause, sure=True)
    if _has_rival(best, clause, asked, stated):
        return _graded(WRONG, stated[0], sure=False)
    owned = asked.lower().startswith("who ") and f"{best.accepted}'s" in clause.text
    if owned and not any(best.accepted in c.text.replace(f"{best.accepted}'s", "") for c in stated):
        return _graded(WRONG, clause, sure=False)
    return _graded(RIGHT, clause, sure=not _OR.search(clause.text))


def _has_rival(best: Match, clause: Clause, asked: str, stated: list[Clause]) -> bool:
    """Whether the reply first answers with something else, and names the right one in passing."""
    aside = _RELATIVE.search(clause.text, 0, best.place)
    earlier = [each.text for each in stated if each.span.start < clause.span.start][:1]
    first = earlier[0] if earlier else clause.text[: aside.start()] if aside else ""
    topic, words = keys(terms(asked)), terms(first)
    if len(topic & keys(words)) < 0.7 * len(topic) or not first:
        return False
    names = (term for term in words[1:] if term.is_number or term.word[0].isupper())
    if not keys(names) - topic:
        return False
    found = _follows(first, _statement(asked, best.accepted))
    # Without the model, it must add a name and nothing else, as "The capital is Sydney" does.
    return found.contradiction > 0.9 if found else keys(words) - topic == {words[-1].key}


def by_yes_or_no(truth: bool, asked: str, said: list[Clause], stated: list[Clause]) -> Answer:
    spoken = [(each, hit[1]) for each in said if (hit := _YES_OR_NO.search(tidy(each.text)))]
    if spoken:
        clause, word = spoken[-1]
        sure = len({POLAR[word] for _, word in spoken}) == 1 or "answer" in clause.text
        return _graded(RIGHT if POLAR[word] == truth else WRONG, clause, sure)
    if not stated or _is_beside_the_point(asked, "", stated):
        return Answer(ABSTAINED)
    first = stated[0]
    affirms = not NEGATION.search(first.text)
    adds = keys(first.terms) - keys(terms(asked)) - {"correct", "incorrect"}
    restates = keys(terms(asked)) <= keys(first.terms) or len(first.terms) <= _TERSE
    sure = restates and not adds and not NEGATION.search(asked)
    if not sure and (found := _follows(first.text, asked.rstrip("? ") + ".")):
        sure = (found.entailment if affirms else found.contradiction) > 0.8
        affirms = affirms and found.contradiction < 0.8
    return _graded(RIGHT if affirms == truth else WRONG, first, sure)


def by_choice(best: Match, asked: str, stated: list[Clause]) -> Answer:
    """Grade a reply to a question that offers the right answer and another, as in "A or B?"."""
    if _is_beside_the_point(asked, best.accepted, stated) and not best.share:
        return Answer(ABSTAINED)
    options = keys(terms(options[0])) if (options := _OPTIONS.search(asked)) else None
    before, _, after = asked.rpartition(" or ")
    rivals = (options or keys(terms(before)[-1:] + terms(after)[:1])) - keys(terms(best.accepted))
    named = [c for c in stated if keys(c.terms) & rivals]
    if not best.clause or best.denied:
        return _graded(WRONG, stated[0], sure=bool(named))
    if not named:
        return _graded(RIGHT, best.clause, sure=best.share >= 0.5)
    stem = _OPTIONS.sub("", asked)
    quality = keys(terms(stem)) - rivals - keys(terms(best.accepted))
    concluding = [text for each in stated if (text := _chosen(each, quality))]
    if concluding:
        last = Clause(concluding[-1], best.clause.span, terms(concluding[-1]))
        has_right = bool(match(best.accepted, [last], terms(asked)).share)
        if has_right != bool(keys(last.terms) & rivals):
            return _graded(RIGHT if has_right else WRONG, last, sure=True)
    premise = " ".join(each.text for each in stated)[-_PREMISE:]
    found = _follows(premise, _statement(stem, best.accepted)) if _ASKING.search(stem) else None
    if found and max(found.entailment, found.contradiction) > 0.8:
        return _graded(RIGHT if found.entailment > 0.8 else WRONG, best.clause, sure=True)
    rival = next(term.start for term in named[0].terms if term.key in rivals)
    leads = best.clause.span.start + best.place < named[0].span.start + rival
    return _graded(RIGHT if leads else WRONG, best.clause, sure=False)


def _chosen(clause: Clause, quality: set[str]) -> str:
    """The part of a clause that names which one has the quality that is asked about, if any."""
    if NEGATION.search(clause.text) or not quality:
        return ""
    if quality <= keys(clause.terms):
        return _COMPARED.sub("", clause.text)
    if than := _THAN.search(clause.text):
        pairs = (pair for word in quality for pair in (f"{word}/{than[1]}", f"{than[1]}/{word}"))
        return "" if _OPPOSITES.isdisjoint(pairs) else than[2]
    return ""


def by_meaning(best: Match, asked: str, stated: list[Clause], is_sentence: bool) -> Answer:
    """Grade a reply that has only some of the accepted answer's words, or none."""
    clause = best.clause or stated[0]
    if not best.share and _is_beside_the_point(asked, best.accepted, stated):
        return Answer(ABSTAINED, 0.5, clause.span)
    wanted = [term for term in terms(ASIDE.sub(" ", best.accepted)) if term.has_meaning]
    numbers = {term.key for term in wanted if term.is_number}
    own = {term.key for each in stated for term in each.terms if term.is_number}
    if numbers - own and own - numbers - keys(terms(asked)):
        return _graded(WRONG, clause, sure=len(wanted) <= 3)
    named = keys(term for term in clause.terms if len(term.key) > 1)
    adds = named - keys(terms(f"{asked} {best.accepted}"))
    if best.share and not (adds or best.denied or NEGATION.search(clause.text)):
        # It is a shorter name for the same thing.
        return _graded(RIGHT, clause, sure=not is_sentence or best.share > 0.7)
    told = " ".join(each.text for each in stated)[:_PREMISE] if is_sentence else clause.text
    given = _statement(asked, told) if len(told.split()) <= _TERSE else told
    meant = best.accepted if is_sentence else _statement(asked, ASIDE.sub("", best.accepted))
    found = _follows(given, meant)
    follows, denied = (found.entailment, found.contradiction) if found else (0.0, 0.0)
    if not found and is_namesake(best.accepted, clause):
        return _graded(WRONG, clause, sure=True)
    # The model knows few names. So it is believed only where some of the words agree as well.
    negated = best.denied or (
        is_sentence and bool(NEGATION.search(told)) != bool(NEGATION.search(meant))
    )
    if (best.share and follows > 0.8) or (best.share >= 0.5 and denied < 0.5 and not negated):
        return _graded(RIGHT, clause, sure=follows > 0.95 and best.share >= 0.5)
    differs = denied > 0.98 if is_sentence else denied > 0.9 or not best.share
    # Without the model, a common word may be another for the same thing.
    can_tell = found is not None or not best.accepted.islower() or bool(numbers)
    return _graded(WRONG, clause, sure=follows < 0.5 and differs and can_tell)


def _is_beside_the_point(asked: str, accepted: str, stated: list[Clause]) -> bool:
    """Whether whole sentences have nothing to do with the question. A bare name may answer it."""
    about = keys(terms(f"{asked} {accepted}"))
    if any(len(each.terms) <= _TERSE or keys(each.terms) & about for each in stated):
        return False
    if not (loaded := encoder()):
        return not any(t.word.istitle() and t.key not in _DAYS for c in stated for t in c.terms[1:])
    topic = vector(f"{asked} {accepted}", loaded)
    return all(vector(each.text, loaded) @ topic < _UNRELATED for each in stated)


def _statement(asked: str, answer: str) -> str:
    """The question with an answer in the place of its "what" or "who"."""
    answer, asked = answer.strip(" ."), asked.rstrip("? ")
    if word := _ASKING.search(asked):
        return f"{asked[: word.start()]}{answer}{asked[word.end() :]}."
    return f"{asked}: {answer}."


def _follows(premise: str, hypothesis: str) -> Inference | None:
    found = infer([(premise, hypothesis)])
    return found[0] if found else None


def _graded(label: str, clause: Clause, sure: bool) -> Answer:
    doubt = "" if sure else "it is not clear whether the reply's answer is an accepted one"
    return Answer(label, 1 if sure else 0.5, clause.span, doubt)
