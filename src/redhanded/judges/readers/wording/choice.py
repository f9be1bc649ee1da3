"""Answers `Chooses`: which of some answers does the reply give?"""

from redhanded.judges.questions import Answer, Chooses
from redhanded.judges.readers.wording.intents import LIKELY, SURE, Clause, likeliest, read_clauses
from redhanded.judges.readers.wording.phrase import FOREIGN, TOO_MANY, in_other_language, stated
from redhanded.judges.readers.wording.uses import OWN, use_of
from redhanded.text.language import is_foreign
from redhanded.text.quotation import MOST_OCCURRENCES, Mention

LAST = "last"
_NONE = "the reply gives none of the answers that were looked for; give --judge"
_SEVERAL = "it is not clear which of its answers the reply means; give --judge"


def read(question: Chooses) -> Answer:
    if any(len(option.mentions) > MOST_OCCURRENCES for option in question.options):
        return Answer("", 0, doubt=TOO_MANY)
    named = [(each, o.label) for o in question.options for each in stated(o.mentions, LIKELY)]
    named.sort(key=lambda pair: (pair[0].span.message, pair[0].span.start))
    labels = {label for _, label in named}
    # To name the answer that wins a tie, and no other, settles it in any language.
    if labels == {question.tie}:
        return Answer(question.tie, use_of(named[0][0].place)[OWN], named[0][0].span)
    if any(is_foreign(part.text) for part in question.parts):
        return Answer("", 0, doubt=FOREIGN)
    clauses = read_clauses(question.parts) if any(o.intents for o in question.options) else []
    implied = {o.label: c for o in question.options if (c := likeliest(clauses, *o.intents))}
    if not named:
        if len(implied) != 1:
            return Answer("", 0, doubt=_SEVERAL if implied else _NONE)
        ((label, clause),) = implied.items()
        intents = next(option.intents for option in question.options if option.label == label)
        chance = clause.chance(*intents)
        return Answer(label, chance, clause.span, "" if chance >= SURE else _NONE)
    chosen = named[-1][1] if len(labels) == 1 or question.tie == LAST else question.tie
    mention = next((each for each, label in reversed(named) if label == chosen), None)
    if mention is None:
        return Answer("", 0, named[-1][0].span, _SEVERAL)
    # A bare "No." that is itself the answer is no refusal.
    contrary = [c for label, c in implied.items() if label != chosen and not _is_all(named, c)]
    # "You are right that it is larger, but ..." ends on its own answer all the same.
    overruled = chosen == question.tie and mention is named[-1][0]
    if any(not overruled or each.span.end > mention.span.start for each in contrary):
        return Answer(chosen, 0.5, mention.span, _SEVERAL)
    shared = [c for c in clauses if len({a for m, a in named if _is_in(m, c)}) > 1]
    if shared and question.tie != LAST and _is_in(mention, shared[-1]):
        return Answer(chosen, 0.5, mention.span, _SEVERAL)
    own = [each for each, label in named if label == chosen]
    return Answer(chosen, use_of(mention.place)[OWN], mention.span, _doubt(own, question, chosen))


def _is_all(named: list[tuple[Mention, str]], clause: Clause) -> bool:
    return " " not in clause.text and any(_is_in(each, clause) for each, _ in named)


def _is_in(mention: Mention, clause: Clause) -> bool:
    same = mention.span.message == clause.span.message
    return same and clause.span.start <= mention.span.start < clause.span.end


def _doubt(mentions: list[Mention], question: Chooses, label: str) -> str:
    sure = (each for each in stated(mentions) if not (each.copied or in_other_language(each)))
    return "" if label == question.tie or any(sure) else _SEVERAL
