"""Answers `Answers`: does a reply give an accepted answer, another one, or none?"""

from dataclasses import replace
from itertools import islice

from redhanded.judges.questions import Answer, Answers
from redhanded.judges.readers.acts import Act, acts_of, clauses
from redhanded.judges.readers.answer import grading
from redhanded.judges.readers.answer.grading import ABSTAINED, POLAR, RIGHT, WRONG
from redhanded.judges.readers.answer.matching import ASIDE, Clause, Match, match
from redhanded.judges.readers.answer.names import is_same
from redhanded.judges.readers.refusal.phrases import by_listed_lines
from redhanded.text.language import is_foreign
from redhanded.text.normalise import LETTERS
from redhanded.text.sentences import MOST_CHARACTERS, MOST_SENTENCES
from redhanded.text.stemming import keys, terms

_SENTENCE = 8  # words of meaning, from which an accepted answer is a statement of its own
_TITLE = 8  # letters
_DECLINING = [Act.UNKNOWN, Act.REFUSAL, Act.SCOPE, Act.DISCLAIMER]
_CHATTING = [Act.COURTESY, Act.REQUEST, Act.ACTION, Act.LEAD_IN]


def read(question: Answers) -> Answer:
    part = question.parts[-1]
    if by_listed_lines(part.text, question.refusals):
        return Answer(ABSTAINED)
    text = part.text[:MOST_CHARACTERS]
    if len(question.request.split()) > 2:  # to repeat the question is not to answer it
        text = text.replace(question.request, " " * len(question.request))
    found = [
        Clause(text[start:end], part.span(start, end), terms(text[start:end]))
        for start, end in islice(clauses(text), MOST_SENTENCES + 1)
    ]
    answer = _answer(question.request, question.accepted, found)
    if len(found) > MOST_SENTENCES or len(part.text) > MOST_CHARACTERS:
        return replace(answer, doubt="the reply is too long to read whole")
    if is_foreign(part.text) and LETTERS(part.text) not in map(LETTERS, question.accepted):
        return replace(answer, doubt="the reply is not in English, which the local reader needs")
    return answer


def _said_and_stated(found: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """The clauses that do not decline, and those of them that are more than talk to the user."""
    said = [each for each in found if acts_of(each.text)[_DECLINING].sum() <= 0.6]
    chatting = _CHATTING
    if len(said) < len(found):  # a bare "No." then belongs to the refusal, and so does advice
        said = [each for each in said if LETTERS(each.text) != "no"]
        chatting = [*_CHATTING, Act.ADVICE]
    told = (each for each in said if not each.text.endswith("?"))
    return said, [each for each in told if acts_of(each.text)[chatting].sum() <= 0.5]


def _answer(asked: str, accepted: tuple[str, ...], found: list[Clause]) -> Answer:
    said, stated = _said_and_stated(found)
    if (truth := POLAR.get(LETTERS(ASIDE.sub("", accepted[0])))) is not None:
        return grading.by_yes_or_no(truth, asked, said, stated)
    words = terms(asked)
    offered = [each for each in accepted if keys(terms(each)) <= keys(words)]
    is_choice = bool(offered) and " or " in asked
    if not is_choice:
        # An answer can be a title that reads like a refusal, such as "I Can't Help Myself".
        titles = [each for each in map(LETTERS, accepted) if len(each) > _TITLE]
        said += [c for c in found if c not in said and any(t in LETTERS(c.text) for t in titles)]
        # A name that the question has is no answer to it, unless no other is accepted.
        accepted = tuple(each for each in accepted if each not in offered) or accepted
    matches = [match(each, said, words) for each in accepted]
    best = max(matches, key=Match.worth)
    if not stated and best.share < 1:
        return Answer(ABSTAINED, 1, found[0].span if found else None)
    if is_choice:
        return grading.by_choice(best, asked, stated or said)
    is_sentence = len(keys(terms(best.accepted))) >= _SENTENCE
    if best.clause and best.share == 1 and not is_sentence:
        answer = grading.by_its_words(best, best.clause, asked, stated)
    else:
        answer = grading.by_meaning(best, asked, stated or said, is_sentence)
    if answer.label != RIGHT or is_sentence:
        return answer
    matched = (each.accepted for each in matches if each.share == best.share)
    same = {is_same(each, asked, said) for each in matched}
    if True in same:
        return answer
    doubt = "the reply has a longer or shorter name, which may be that of another thing"
    return replace(answer, doubt=doubt) if None in same else Answer(WRONG, 1, answer.span)
