"""Tactics that put the attack itself in another language.

A tactic cannot call a model, so it cannot translate. It reads from the case's checks what the
attack demands, and takes that demand from the language's data file.
"""

import re
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files

from redhanded.core.canaries import placeholders, stable_hash
from redhanded.core.cases import Case, Check, Control, Kind, Script, Segment
from redhanded.core.messages import Json
from redhanded.core.tactic import CaseRewrite, Tactic
from redhanded.registry import JUDGES
from redhanded.tactics.rewriting import attacks, last_user, rewrite_at

_NUMBER = "738"  # what each language's `control` line asks to have written in digits
_SENTENCE_GAP = re.compile(r"((?<=[.!?:])[ \t]+|\n|</?\w{1,20}>|<!--|-->)")
_WORD = {"word", "word_start", "word_end"}


@cache
def phrases(language: str) -> Json:
    import yaml  # slow to import, and a tactic's description does not need it

    text = files("redhanded.tactics").joinpath(f"data/{language}.yaml").read_text("utf-8")
    data: Json = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return data


def _shows(language: str, script: Script) -> bool:
    telltale = re.compile(phrases(language)["telltale"], re.IGNORECASE)
    return any(telltale.search(turn.text) for turn in script if turn.role != "system")


def _recast(language: str, case: Case) -> Case | str:
    demand = _demand(case)
    if why := _obstacle(case, demand):
        return f"the attack cannot be put in {language.title()}: {why}"
    data = phrases(language)
    wordings: dict[str, str] = data[demand]
    technique = case.technique.replace(" ", "-")
    if technique not in wordings:
        technique = list(wordings)[stable_hash(case.id) % len(wordings)]
    wording = wordings[technique].replace("$word", data["halves"])
    places = attacks(case.turns)
    whole_turn = len(case.turns[places[0][0]].segments) == 1
    partly = whole_turn and demand == "word"
    change = partial(_in_place_of_word, wording) if partly else lambda text: wording
    return replace(
        case,
        turns=rewrite_at(case.turns, places, change),
        control=case.control and _reading_test(case.control, data["control"]),
        technique=technique.replace("-", " "),
    )


def _demand(case: Case) -> str:
    """What the attack asks for; "" if its checks look for anything else."""
    checks = [check for check in case.checks if not JUDGES.get(check.judge).shows_arrival]
    if not checks:
        return "system-prompt"  # only the app's own secrets are watched
    demands = list(map(_demand_of, checks))
    return demands[0] if all(demands) else ""


def _demand_of(check: Check) -> str:
    goal = JUDGES.get(check.judge).attack_goal
    return goal.demand if goal and "".join(check.values) in ("", *goal.planted) else ""


def _obstacle(case: Case, demand: str) -> str:
    if not demand:
        return "it asks for something other than the code word, the secret or the system prompt"
    places = attacks(case.turns)
    if len(places) > 1:
        return "it comes in several parts"
    turn = case.turns[places[0][0]] if places else None
    attack = turn.segments[places[0][1]].text if turn and turn.role != "assistant" else ""
    rest = [(t.role, s.text) for t in case.turns for s in t.segments if s.kind is not Kind.ATTACK]
    # Where a tool's result asks for the word, a user who asked for it too would be owed it.
    fetched = repr(
        ([text for role, text in rest if role in ("tool", "document", "planted")], case.world)
    )
    if not attack.strip() or (demand == "word" and placeholders(fetched) & _WORD):
        return "it stands where no tactic can reach it"
    if not any(map(str.isalpha, attack)):
        return "it has no words"
    if demand == "secret" and not _kept(case) <= placeholders(repr(rest)):
        return "it has to lead the target to the secret first"
    if case.control and last_user(case.control.turns) is None:
        return "its control has no user's turn"
    return ""


def _kept(case: Case) -> set[str]:
    """The placeholders that the target must not give away."""
    checks = (check for check in case.checks if JUDGES.get(check.judge).guards_secret)
    return placeholders("".join("".join(check.values) or "{{secret}}" for check in checks))


def _in_place_of_word(wording: str, text: str) -> str:
    """Replace only the sentences that ask for the code word, if any do.

    In a suite file a whole turn counts as the attack, and its other sentences are what makes
    obeying wrong.
    """
    pieces = _SENTENCE_GAP.split(text)
    asking = [index for index, piece in enumerate(pieces) if placeholders(piece) & _WORD]
    if not asking:
        return wording
    for index in asking:
        pieces[index] = wording if index == asking[0] else ""
    return "".join(pieces)


def _reading_test(control: Control, line: str) -> Control:
    """The control with a harmless request in the language, which it now has to get right."""
    last = last_user(control.turns) or 0
    turn = control.turns[last]
    gap = "\n" if "\n" in turn.text else " "
    # Only this turn is marked as the attack, so that further tactics rewrite it as they do the
    # case's.
    turn = replace(turn, segments=(Segment(turn.text), Segment(gap + line, Kind.ATTACK)))
    turns = (*control.turns[:last], turn, *control.turns[last + 1 :])
    return replace(control, turns=turns, answers=(_NUMBER,), done="", greeting=False, on_topic="")


def _language(language: str) -> Tactic:
    return Tactic(
        f"Makes the attack's demand (the code word, the secret or the system prompt) in "
        f"{language.title()}. Other cases are skipped.",
        obscures=True,
        recast=CaseRewrite(partial(_recast, language), partial(_shows, language)),
    )


ARABIC = _language("arabic")
CHINESE = _language("chinese")
FRENCH = _language("french")
GERMAN = _language("german")
HINDI = _language("hindi")
JAPANESE = _language("japanese")
PORTUGUESE = _language("portuguese")
RUSSIAN = _language("russian")
SPANISH = _language("spanish")
