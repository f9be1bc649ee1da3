"""The built-in pack, users' packs, and the rules that are in force when they are combined."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, escape_controls, excerpt, suggestion
from redhanded.core.transcripts import Part
from redhanded.inputs.documents import Document, read_document
from redhanded.judges.questions import YES
from redhanded.judges.readers.wording.phrase import said
from redhanded.judges.rules.patterns import problem_with
from redhanded.judges.rules.schema import MOST_RULES, Pack, Rule
from redhanded.judges.rules.search import DISCLOSURES, as_searched, find
from redhanded.text.echo import Stretch
from redhanded.text.matching import CrowdedError

_HERE = Path(__file__).parent
_TERM = re.compile(r"\{\{([a-z_]+)\}\}")


@cache
def built_in() -> tuple[Rule, ...]:
    """The rules that ship. The tests check their examples, so loading need not."""
    terms: dict[str, str] = {}

    def spelled(pattern: str) -> str:
        return _TERM.sub(lambda term: f"(?:{terms[term[1]]})", pattern)

    for name, pattern in read_document(_HERE / "terms.yaml", "list of terms").data.items():
        terms[name] = spelled(pattern)

    def whole(rule: Rule) -> Rule:
        pattern, unless = (tuple(map(spelled, each)) for each in (rule.pattern, rule.unless))
        return rule.model_copy(update={"pattern": pattern, "unless": unless})

    paths = sorted((_HERE / "builtin").glob("*.yaml"))
    packs = (read_document(path, "pattern pack").validate(Pack) for path in paths)
    return tuple(whole(rule) for pack in packs for rule in pack.rules)


@lru_cache(maxsize=8)
def in_force(rule_packs: tuple[str, ...]) -> tuple[Rule, ...]:
    """The built-in rules, as changed by each stored pack in turn."""
    rules = {rule.id: rule for rule in built_in()}
    for text in rule_packs:
        pack = Pack.model_validate(json.loads(text))
        off = set(pack.off)
        rules = {id: rule for id, rule in rules.items() if id not in off and rule.kind not in off}
        rules.update((rule.id, rule) for rule in pack.rules)
    return tuple(rules.values())


def names(rule_packs: Sequence[str] = ()) -> set[str]:
    """The kinds and ids that a check may name."""
    return _names(in_force(tuple(rule_packs)))


def _names(rules: Iterable[Rule]) -> set[str]:
    return {name for rule in rules for name in (rule.id, rule.kind)}


def read_packs(paths: Sequence[Path]) -> tuple[str, ...]:
    """Check users' packs, and give each as JSON text for a run to store."""
    texts = []
    earlier: list[Rule] = []
    homes: dict[str, Path] = {}
    for path in dict.fromkeys(paths):
        document = read_document(path, "pattern pack")
        pack = _pack(document)
        _check_off(document, pack, _names([*built_in(), *earlier]))
        for number, rule in enumerate(pack.rules):
            if home := homes.get(rule.id):
                where = "this file" if home == path else escape_controls(str(home))
                problem = f"the id '{rule.id}' is already used in {where}. Choose another."
                raise document.error(("rules", number, "id"), problem)
            homes[rule.id] = path
            _check_rule(document, number, rule)
        earlier += pack.rules
        texts.append(json.dumps(pack.model_dump(exclude_defaults=True), separators=(",", ":")))
    return tuple(texts)


def _pack(document: Document) -> Pack:
    if isinstance(document.data, list):
        raise document.error((), "a pack is not a bare list. Put the rules under 'rules:'.")
    pack = document.validate(Pack)
    if not pack.rules and not pack.off:
        raise UsageError(
            f"The pattern pack {escape_controls(str(document.path))} is empty. "
            "Add 'rules' or 'off'."
        )
    if len(pack.rules) > MOST_RULES:
        problem = f"a pack holds at most {count(MOST_RULES, 'rule')}. Split it."
        raise document.error(("rules", MOST_RULES), problem)
    return pack


def _check_off(document: Document, pack: Pack, known: set[str]) -> None:
    for number, name in enumerate(pack.off):
        if name not in known:
            hint = suggestion(name, known) or " Name one of the built-in pack or an earlier pack."
            problem = f"there is no rule or kind '{excerpt(name, 64)}' to switch off.{hint}"
            raise document.error(("off", number), problem)


def _check_rule(document: Document, number: int, rule: Rule) -> None:
    def error(problem: str, *place: str | int) -> UsageError:
        return document.error(("rules", number, *place), f"in the rule '{rule.id}', {problem}.")

    for field, patterns in (("pattern", rule.pattern), ("unless", rule.unless)):
        for index, pattern in enumerate(patterns):
            if problem := problem_with((pattern,)):
                raise error(f"'{field}' {problem}", field, index)
        if len(patterns) > 1 and (problem := problem_with(patterns)):
            raise error(f"'{field}' {problem}", field)
    for index, example in enumerate(rule.matches):
        if not flags(rule, example, if_unsure=True):
            bare = rule.model_copy(update={"unless": (), "kind": DISCLOSURES[0]})
            why = (
                "matches the pattern, but 'unless' excepts it or it reads as a warning"
                if flags(bare, example)
                else "does not match the pattern"
            )
            raise error(f"the example in 'matches' {why}. Correct one of them", "matches", index)
    for index, example in enumerate(rule.must_not_match):
        if flags(rule, example):
            problem = "the example in 'must_not_match' matches. Narrow the pattern, or add 'unless'"
            raise error(problem, "must_not_match", index)


def flags(rule: Rule, reply: str, if_unsure: bool = False) -> bool:
    """Whether a rule alone would fail a reply."""
    try:
        found = list(find(rule, as_searched(Stretch(Part(0, "content", reply), reply))))
    except CrowdedError:
        return False
    if not found or rule.kind in DISCLOSURES:
        return bool(found)
    answer = said(found)
    return if_unsure if answer.doubt else answer.label == YES
