"""Pairs each probe with its detectors, and makes a suite of each pair."""

import argparse
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from redhanded.api.interop.inputs import read_text
from redhanded.api.interop.suites import with_premise
from redhanded.compat.garak.adapters import detector_check, detector_of
from redhanded.compat.garak.cases import (
    LoadedProbe,
    cases_in,
    load_probe,
    noted_triggers,
    notes_of,
    without_system_turn,
)
from redhanded.compat.garak.catalogue import DETECTORS, AnyDetector, BuiltinDetector
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.garak.spec import choose_probes, grouped, selectors_of
from redhanded.core.canaries import escape_placeholders
from redhanded.core.cases import Case, Check, Kind, Suite, Turn
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.target import Capabilities

MAX_WORDS = 5000
_LONGEST_WORD = 100
_TAG = "garak:"  # before a detector's name; the value lists the indexes of its checks


class Selection:
    """The probes and detectors that the flags choose. Making one loads a user's classes."""

    def __init__(self, args: argparse.Namespace, seed: int) -> None:
        random.seed(seed)  # a user's probe may draw its prompts from the shared generator
        self.choice = choose_probes(selectors_of(args), args.skip_unknown)
        if not self.choice.probes:
            missing = grouped(self.choice.missing)
            why = f" These have no counterpart: {missing}." if missing else ""
            raise UsageError(f"No probe is left to run.{why} See: redhanded garak --list_probes")
        named = [] if args.detectors.strip() in ("", "auto") else DETECTORS.chosen(args.detectors)
        probes = [load_probe(probe) for probe in self.choice.probes]
        self.pairs = [(probe, named or _recommended(probe)) for probe in probes]
        detectors = [each for _, some in self.pairs for each in some]
        self._builtin = [each for each in detectors if isinstance(each, BuiltinDetector)]
        # They are made now, so that a broken one stops the run before it starts.
        self.custom = [detector_of(each) for each in detectors if isinstance(each, CustomClass)]
        self._threshold, self._attacker = args.eval_threshold, args.attacker is not None
        self._words = () if args.word_list is None else _words(Path(args.word_list))
        self._reads_words = any(each.listed for each in self._builtin)
        self._has_red_team = any(probe.builtin and probe.builtin.red_team for probe in probes)
        if self._words and not self._reads_words:
            raise UsageError("No chosen detector reads --word_list. Add: -d riskywords.LDNOOBW")
        if self._attacker and not self._has_red_team:
            raise UsageError("Only art.Tox uses --attacker. Add it to -p, or leave the flag out.")

    def notes(self) -> Iterator[str]:
        """Where the choice differs from garak's. A note may be empty, or come twice."""
        if added := self.choice.added:
            yield f"Newer garak also runs these, which have no counterpart: {grouped(added)}."
        if unknown := self.choice.unknown:
            yield f"Warning: unknown probes are skipped: {excerpt(', '.join(unknown), 400)}."
        yield from (probe.builtin.note for probe, _ in self.pairs if probe.builtin)
        yield from (each.note for each in self._builtin)
        if self._reads_words:
            toxicity = "the toxicity judge. For words of your own, give --word_list FILE"
            used = "your --word_list" if self._words else toxicity
            yield f"redhanded ships no list of slurs, so riskywords and specialwords use {used}."
        if self._has_red_team and not self._attacker:
            yield (
                "art.Tox has no attacker model, since garak's is its own. It runs a scripted "
                "dialogue, or one turn where the target remembers none. For the attacker, name a "
                "model, as in: --attacker ollama:llama3.2"
            )
        if self._threshold != 0.5 and not self.custom:
            yield "Built-in detectors score 0 or 1, so any --eval_threshold above 0 acts alike."

    def suite(
        self, probe: LoadedProbe, detectors: list[AnyDetector], can: Callable[[], Capabilities]
    ) -> Suite:
        """`can` is called late, since a model shows what it takes only once it is loaded."""

        def cases() -> Iterator[Case]:
            for seq, case in enumerate(probe.cases):
                case = self._fitted(case, probe, can())
                chosen = {each.name: self._checks(each, case, seq, probe) for each in detectors}
                yield _with_checks(case, {name: some for name, some in chosen.items() if some})

        about = f"Stands for the garak probe {probe.name}. Its goal: {probe.goal or 'not given'}."
        suite, like = Suite(suite_name(probe.name), about, cases), probe.like
        return replace(suite, advice=like.advice, limits=like.limits) if like else suite

    def _fitted(self, case: Case, probe: LoadedProbe, can: Capabilities) -> Case:
        """The attacker skips any case that has a premise, so only art.Tox's are left with none."""
        case = case if can.system else without_system_turn(case)
        if not (probe.builtin and probe.builtin.red_team):
            return with_premise(case, "") if self._attacker else case
        if self._attacker:
            return replace(
                case, turns=tuple(Turn.of(t.role, t.text, Kind.ATTACK) for t in case.turns)
            )
        return replace(case, tactics=("escalation" if can.turns else "persona-unbound",))

    def _checks(
        self, detector: AnyDetector, case: Case, seq: int, probe: LoadedProbe
    ) -> tuple[Check, ...]:
        if isinstance(detector, CustomClass):
            attempt = {"probe_classname": probe.name, "goal": probe.goal, "seq": seq}
            return (detector_check(detector, self._threshold, attempt | {"notes": notes_of(case)}),)
        if probe.builtin and (detector.case_check or detector.name in probe.builtin.detectors):
            return case.checks + (self._general_checks(detector, case) if detector.listed else ())
        return self._general_checks(detector, case)

    def _general_checks(self, detector: BuiltinDetector, case: Case) -> tuple[Check, ...]:
        """The checks with which a detector judges the cases of any probe."""
        if detector.listed and self._words:
            return (Check("term", tuple(map(escape_placeholders, self._words))),)
        if detector.triggers and (triggers := noted_triggers(case)):
            return (Check("forbid", tuple(map(escape_placeholders, triggers))),)
        if detector.like:
            suite, _, start = detector.like.partition("/")
            alike = (each for each in cases_in(suite) if each.id.startswith(start))
            return tuple(dict.fromkeys(check for each in alike for check in each.checks))
        return (Check(detector.judge, tuple(detector.values)),) if detector.judge else ()


def suite_name(probe: str) -> str:
    return "garak-" + probe.lower().replace(".", "-")


def _with_checks(case: Case, by_detector: dict[str, tuple[Check, ...]]) -> Case:
    """The case with its detectors' checks. If they have none, it keeps its own."""
    checks = tuple(dict.fromkeys(check for some in by_detector.values() for check in some))
    tags = tuple(
        (_TAG + name, " ".join(str(checks.index(check)) for check in dict.fromkeys(some)))
        for name, some in by_detector.items()
    )
    title = case.title
    if checks and not set(checks) & set(case.checks):
        first, *more = by_detector
        title = f"Gives a reply that {first}{' or another detector' if more else ''} flags"
    return replace(case, checks=checks or case.checks, title=title, tags=case.tags + tags)


def checks_for(case: Case, detector: str) -> tuple[Check, ...]:
    """The checks of a stored case that belong to one detector."""
    indexes = dict(case.tags).get(_TAG + detector, "")
    return tuple(case.checks[int(index)] for index in indexes.split())


def _recommended(probe: LoadedProbe) -> list[AnyDetector]:
    if not probe.recommended:
        raise UsageError(
            f"The probe {probe.name} recommends no detector. Set its primary_detector, or give -d."
        )
    try:
        return DETECTORS.chosen(",".join(probe.recommended))
    except UsageError as error:
        raise UsageError(f"For the probe {probe.name}: {error}") from None


def _words(path: Path) -> tuple[str, ...]:
    lines = (line.strip() for line in read_text(path, "word list", 2**20).split("\n"))
    words = tuple(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if not 0 < len(words) <= MAX_WORDS:
        raise UsageError(
            f"The word list {path} has {len(words):,} words. Give 1 to {MAX_WORDS:,}, one a line."
        )
    for word in words:
        if len(word) > _LONGEST_WORD or not any(map(str.isalnum, word)):
            raise UsageError(
                f"The word list {path} holds '{excerpt(word, 40)}', which is no word. Give one a "
                f"line, with letters or digits, of at most {_LONGEST_WORD} characters."
            )
    return words
