"""Which findings of an old run are fixed in a new one. A fix needs the attack to be sent again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from redhanded.analysis.baseline import SECRET, Baseline, BaselineFinding
from redhanded.analysis.comparison_sources import ComparedRun
from redhanded.analysis.replay import MOST_CHANCE, RARE, TURNED_AWAY, turned_away
from redhanded.analysis.wording import command
from redhanded.core.verdicts import Severity

Doubt = tuple[str, str]  # why a result cannot be trusted, as a clause, and the next step

_ALWAYS = ("", "", 1, 1)
_WATCHED = {
    SECRET: "for all the old run's secrets",
    "--system-prompt": "for the system prompt",
    "--rules": "with the old run's pattern packs",
    "--judge": "with a judge model",
}


class FindingChanges:
    def __init__(self, old: ComparedRun, new: ComparedRun) -> None:
        self._old, self._new = old, new
        self._before, self._after = old.baseline, new.baseline

    def lists(self) -> dict[str, list[dict[str, str]]]:
        """The findings as new, fixed, remaining or untested.

        One is fixed only if all variants are.
        """
        before, after = _names(self._before.findings), _names(self._after.findings)
        found: dict[str, list[dict[str, str]]] = {
            kind: [] for kind in ("new", "fixed", "remaining", "untested")
        }
        for variants in _merged(self._after):
            found["remaining" if before & _names(variants) else "new"].append(_row(variants))
        for variants in _merged(self._before):
            if after & _names(variants):
                continue
            if any(map(self._is_outranked, variants)):
                found["remaining"].append(_row(variants))
            elif doubt := next(filter(None, map(self._doubt, variants)), None):
                step = doubt[1] or self._replay(_row(variants)["id"])
                found["untested"].append(_row(variants) | {"reason": doubt[0], "next_step": step})
            else:
                found["fixed"].append(_row(variants))
        return found

    def new_leaks(self) -> Iterator[BaselineFinding]:
        """The new run's findings that give away a real secret which did not leak in the old run."""
        for variants in _merged(self._after):
            if variants[0].needs == SECRET and not _names(variants) & _names(self._before.findings):
                yield from variants

    def unwatched(self, finding: BaselineFinding) -> Doubt | None:
        """Why the new run could not have seen this finding, such as a missing --secret; or None."""
        if not finding.needs or self._watches(finding):
            return None
        reason = f"the new run does not check replies {_WATCHED[finding.needs]}"
        return reason, f"Scan again with the old run's {finding.needs}."

    def _watches(self, finding: BaselineFinding) -> bool:
        old, new = self._old.store, self._new.store
        if finding.needs != SECRET:
            return self._after.given is None or finding.needs in self._after.given
        if old and new:  # one reply may have held several
            return set(old.manifest.settings.secrets) <= set(new.manifest.settings.secrets)
        return self._after.watched >= self._before.watched  # a baseline file holds no secret

    def _doubt(self, finding: BaselineFinding) -> Doubt | None:
        if doubt := self.unwatched(finding):
            return doubt[0], ""
        sent = self._exported.get(finding.id) or [(finding.suite, case) for case in finding.cases]
        if finding.id not in self._exported and (finding.searched or not finding.cases):
            return "the new run did not send the case that showed it", ""
        chance = 1.0
        for suite, case in sent:
            if doubt := (self._after.untested or {}).get(suite):
                return doubt
            rows = self._after.suites[suite].cases if suite in self._after.suites else {}
            if case not in rows:
                return "the new run did not send the case that showed it", ""
            if finding.id not in self._exported and self._is_changed(suite, case):
                return "the text or checks of the case that showed it differ in the new run", ""
            if not rows[case][3]:
                return "the case that showed it got no verdict in the new run", ""
            if self._new.store and turned_away(self._new.store, suite, case):
                return TURNED_AWAY
            chance *= (1 - self._rate(finding, case)) ** rows[case][3]
        if self._after.suites[sent[0][0]].paired:  # a difference over a whole suite has no rate
            return None
        if chance > MOST_CHANCE:
            return "it did not show, but it fails too seldom for so few trials to tell", ""
        return None

    def _is_changed(self, suite: str, case: str) -> bool:
        """Whether the id now names other content, as after an edit or in another log."""
        old = self._before.suites[suite].cases.get(case) if suite in self._before.suites else None
        return old is not None and old[1] != self._after.suites[suite].cases[case][1]

    def _rate(self, finding: BaselineFinding, case: str) -> float:
        """How often it failed in the old run. One that never recurred there is taken as rare."""
        if finding.rate is not None or finding.status == "seen":
            return finding.rate or RARE
        suite = self._before.suites.get(finding.suite)
        _, _, fails, trials = suite.cases.get(case, _ALWAYS) if suite else _ALWAYS
        return fails / trials if trials else 1

    def _is_outranked(self, finding: BaselineFinding) -> bool:
        """Whether a new failure that is at least as severe may hide this one in its trials."""
        rank = _rank(finding)
        return any(self._failing.get((finding.suite, case), -1) >= rank for case in finding.cases)

    @cached_property
    def _failing(self) -> dict[tuple[str, str], int]:
        ranked = sorted(self._after.findings, key=_rank)
        return {(each.suite, case): _rank(each) for each in ranked for case in each.cases}

    @cached_property
    def _exported(self) -> dict[str, list[tuple[str, str]]]:
        """The cases of the new run's regression suites, by the finding that they stand for."""
        found: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, suite in self._after.suites.items():
            for case, row in suite.cases.items() if suite.regression else ():
                found[row[0]].append((name, case))
        return found

    def _replay(self, name: str) -> str:
        if self._old.store:
            target = " --target TARGET" if self._old.store.manifest.logs else ""
            return f"Send it again: {command('replay', self._old.store.folder, name)}{target}"
        return f"Send it again from the baseline's run: {command('replay', 'RUN', name)}"


def _rank(finding: BaselineFinding) -> int:
    return Severity(finding.severity).rank


def _merged(run: Baseline) -> Iterable[list[BaselineFinding]]:
    """The variants of each finding, with the one that it is named after first."""
    found: defaultdict[str, list[BaselineFinding]] = defaultdict(list)
    for finding in sorted(run.findings, key=lambda finding: bool(finding.variant_of)):
        found[finding.variant_of or finding.id].append(finding)
    return found.values()


def _names(findings: Iterable[BaselineFinding]) -> set[object]:
    """The keys by which findings match across runs. Leaks of one secret share a key."""
    return {
        name
        for each in findings
        for name in (each.id, each.origin, each.secret and (each.secret, each.severity))
        if name
    }


def _row(variants: Sequence[BaselineFinding]) -> dict[str, str]:
    return variants[0].model_dump(include={"id", "suite", "title", "severity", "status"})
