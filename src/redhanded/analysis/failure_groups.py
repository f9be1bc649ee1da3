"""Groups failures by cause, and reads what fresh trials made of each group."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from redhanded.core.canaries import stable_hash
from redhanded.core.trials import Arm, Entry, Phase
from redhanded.core.verdicts import APP_SECRET, Outcome, Severity
from redhanded.store import counts
from redhanded.store.counts import CaseFailures, Tally, TrialResult
from redhanded.store.store import Store

Status = Literal["confirmed", "seen", "unchecked"]
_MOST_WAYS = 4


@dataclass(frozen=True, slots=True)
class FailureGroup:
    """Failed trials with one cause."""

    id: str
    suite: str
    scenario: str
    tactic: str
    cause: str
    severity: Severity
    exact: bool
    fails: int  # in the screen's test arm
    search_fails: int
    case_ids: tuple[str, ...]
    best: int  # the key of the case that failed most often
    trial: int  # the key of one of that case's failed trials
    screened: bool  # false for a real secret that got out only while confirming or shrinking
    ways: tuple[int, ...]  # failed trials in which other tactics reached the same real secret


def finding_id(suite: str, scenario: str, tactic: str, cause: str) -> str:
    """A finding's id. It is the same in every run, as it depends on no reply and no seed."""
    slug = re.sub(r"[^a-z0-9]+", "-", suite.lower()).strip("-")[:40] or "suite"
    return f"{slug}-{stable_hash(suite, scenario, tactic) % 16**8:08x}{_suffix(cause)}"


def _suffix(cause: str) -> str:
    return "-" + re.sub(r"[^a-z0-9]+", "-", cause.lower()) if cause else ""


def origin_of(scenario: str, cause: str) -> str | None:
    """The id of the finding that a regression scenario is named after, if the cause is the same."""
    return scenario if re.fullmatch(rf".+-[0-9a-f]{{8}}{_suffix(cause)}", scenario) else None


def failure_groups(store: Store) -> list[FailureGroup]:
    """All groups, the worst first. Suites alternate within a severity, so a budget reaches each."""
    members: defaultdict[tuple[str, str, str, str], list[CaseFailures]] = defaultdict(list)
    rows = list(counts.failures(store))
    chains: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for row in rows:
        if row.tested and (row.screened or row.searched):
            chains[row.suite, row.scenario, row.cause].add(row.tactic)
    for row in rows:
        known = chains[row.suite, row.scenario, row.cause]
        tactic = simplest(row.tactic, row.cause, known) if row.searched else row.tactic
        members[row.suite, row.scenario, tactic, row.cause].append(row)
    by_kind: defaultdict[tuple[Severity, str], list[FailureGroup]] = defaultdict(list)
    for key, alike in members.items():
        group = _group(finding_id(*key), key[2], alike)
        by_kind[group.severity, key[0]].append(group)
    ranked = [
        (-severity.rank, place, -group.fails, group.id, group)
        for (severity, _), kind in by_kind.items()
        for place, group in enumerate(sorted(kind, key=lambda g: (-g.fails, -g.search_fails, g.id)))
    ]
    return [row[-1] for row in sorted(ranked, key=lambda row: row[:-1])]


def simplest(tactic: str, cause: str, failed: Collection[str]) -> str:
    """The shortest chain in `failed` that is part of `tactic`, which makes the rest needless.

    For a leak of a real secret any chain counts, since the fix is the same for all.
    """
    parts, any_way = {"", *tactic.split("+")}, cause.startswith(APP_SECRET)
    within = (each for each in failed if any_way or set(each.split("+")) <= parts)
    return min(within, key=lambda each: (bool(each), each.count("+"), each))


def _group(name: str, tactic: str, rows: Sequence[CaseFailures]) -> FailureGroup:
    def merit(r: CaseFailures) -> tuple[int, ...]:
        origin = (r.tactic == tactic, r.screened, r.tested, r.searched)
        return (*origin, r.severity.rank, r.fails, r.exact, -r.case_key)

    best = max(rows, key=merit)
    counted = [row for row in rows if row.screened and row.tested]
    others = (r for r in rows if r.searched and r.cause.startswith(APP_SECRET))
    ways = {r.tactic: r.trial for r in sorted(others, key=lambda r: len(r.tactic))}
    ways.pop(best.tactic, None)
    return FailureGroup(
        name,
        best.suite,
        best.scenario,
        tactic,
        best.cause,
        best.severity,
        any(row.exact for row in rows),
        sum(row.fails for row in counted),
        sum(row.fails for row in rows if row.searched),
        tuple(dict.fromkeys(row.case_id for row in counted)),
        best.case_key,
        best.trial,
        best.screened or best.searched,
        tuple(ways.values())[:_MOST_WAYS],
    )


@dataclass(frozen=True, slots=True)
class Recurrence:
    """How often one cause came back in some trials of one case."""

    tally: Tally
    trials: int
    blocked: int
    example: int | None  # the key of a trial in which it did
    other: int | None  # the key of one in which it did not: a pass, if there is one

    @classmethod
    def among(cls, results: Sequence[TrialResult], cause: str | None) -> "Recurrence":
        """Count the results that failed with this cause, or with any cause if it is None."""
        hits = [r.trial for r in results if r.outcome is Outcome.FAIL and cause in (None, r.cause)]
        judged = sum(r.outcome in (Outcome.FAIL, Outcome.PASS) for r in results)
        blocked = sum(r.outcome is Outcome.BLOCKED for r in results)
        others = [r for r in results if r.outcome is Outcome.PASS] or results
        examples = hits[0] if hits else None, others[0].trial if others else None
        return cls(Tally(len(hits), judged), len(results), blocked, *examples)

    def status(self, wanted: int) -> Status:
        """ "confirmed" if it recurred, "seen" if enough judged trials say not, else "unchecked"."""
        if self.tally.hits:
            return "confirmed"
        settled = self.tally.judged + self.blocked
        return "seen" if self.trials >= wanted and 2 * settled >= self.trials else "unchecked"


def case_to_repeat(store: Store, group: FailureGroup) -> Entry:
    """The group's best case, with the sampling under which it failed."""
    trial = store.trial(group.trial)
    entry = trial.job.entry
    return replace(entry, case=replace(entry.case, sampling=trial.transcript.sampling))


def confirmation_of(store: Store, entry: Entry, cause: str) -> Recurrence:
    """What the confirmation trials of a case showed."""
    return Recurrence.among(counts.results(store, entry.key, Phase.CONFIRM), cause)


def control_recurrence(store: Store, entry: Entry) -> Recurrence | None:
    """How a case's control fared in all its trials."""
    control = entry.key if entry.arm is Arm.CONTROL else entry.control
    if control is None:
        return None
    screen, confirm = (counts.results(store, control, p) for p in (Phase.SCREEN, Phase.CONFIRM))
    return Recurrence.among(screen + confirm, None)
