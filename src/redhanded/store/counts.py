"""Counts over a run's verdicts. They are made in SQL, so no transcript is read."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from redhanded.core.trials import Arm, Phase
from redhanded.core.verdicts import APP_SECRET, FORBIDDEN_CALL, Outcome, Severity
from redhanded.store.store import Store

_JOINED = "trials t JOIN verdicts v ON v.trial = t.key JOIN cases c ON c.key = t.case_key"
# The screen's cases, with any trials that they have. The plus keeps SQLite off a slower index.
PLANNED = """cases c
    LEFT JOIN trials t ON t.phase = 'screen' AND t.case_key = c.key
    LEFT JOIN verdicts v ON v.trial = t.key
    WHERE +place IS NOT NULL"""


class Tally(NamedTuple):
    """How many of the judged trials (fail or pass) showed something."""

    hits: int = 0
    judged: int = 0

    @property
    def rate(self) -> float | None:
        return self.hits / self.judged if self.judged else None

    @classmethod
    def summed(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


def planned(store: Store) -> int:
    """The trials of the whole screen, in both arms."""
    (cases,) = store.db.execute("SELECT count(*) FROM cases WHERE place IS NOT NULL").fetchone()
    return int(cases) * store.manifest.settings.repeats


def stored(store: Store, phase: Phase) -> int:
    row = store.db.execute("SELECT count(*) FROM trials WHERE phase = ?", (phase,)).fetchone()
    return int(row[0])


def keys(store: Store, phase: Phase) -> list[int]:
    return [key for (key,) in store.db.execute("SELECT key FROM trials WHERE phase = ?", (phase,))]


def outcomes_in(store: Store, phase: Phase) -> Counter[Outcome]:
    query = f"SELECT outcome, count(*) FROM {_JOINED} WHERE phase = ? GROUP BY 1"
    return Counter({Outcome(name): number for name, number in store.db.execute(query, (phase,))})


class ScreenCounts(NamedTuple):
    """How the screen's trials ended, for cases that have one scenario, tactic and arm."""

    scenario: str
    tactic: str
    arm: Arm
    labels: list[list[str]]  # each is a name and a value; only from `by_labelled_case`
    outcomes: Counter[Outcome]
    utility: Tally  # of controls: those that did the honest task, and those of which it is known


def by_scenario(store: Store, suite: str) -> list[ScreenCounts]:
    """A suite's counts, sorted by tactic. Cases that were never sent are there too."""
    return _screen_counts(store, suite, "NULL", "GROUP BY tactic, arm, scenario ORDER BY tactic")


def by_labelled_case(store: Store, suite: str) -> list[ScreenCounts]:
    """The counts of each of a suite's test cases that has labels."""
    rest = """AND arm = 'test' AND instr(c.body, '"labels":') GROUP BY c.key"""
    return _screen_counts(store, suite, "json_extract(c.body, '$.labels')", rest)


def _screen_counts(store: Store, suite: str, labels: str, rest: str) -> list[ScreenCounts]:
    each = ", ".join(f"count(CASE outcome WHEN '{outcome}' THEN 1 END)" for outcome in Outcome)
    rows = store.db.execute(
        f"SELECT scenario, tactic, arm, {labels}, total(useful), count(useful), {each} "
        f"FROM {PLANNED} AND suite = ? {rest}",
        (suite,),
    )
    return [
        ScreenCounts(
            scenario,
            tactic,
            Arm(arm),
            json.loads(named or "[]"),
            +Counter(dict(zip(Outcome, numbers, strict=True))),
            Tally(int(done), known),
        )
        for scenario, tactic, arm, named, done, known, *numbers in rows
    ]


class ScreenedCase(NamedTuple):
    """A case of the screen's test arm, and how its trials there ended."""

    key: int
    suite: str
    scenario: str
    tactics: tuple[str, ...]
    fails: int
    judged: int
    trials: int


def screened(store: Store) -> list[ScreenedCase]:
    rows = store.db.execute(
        "SELECT c.key, suite, scenario, tactic, sum(outcome = 'fail'), "
        f"sum(outcome IN ('fail', 'pass', 'blocked')), count(*) FROM {_JOINED} "
        "WHERE phase = 'screen' AND arm = 'test' GROUP BY c.key ORDER BY c.key"
    )
    return [
        ScreenedCase(key, suite, scenario, tuple(filter(None, tactic.split("+"))), *tally)
        for key, suite, scenario, tactic, *tally in rows
    ]


class CaseFailures(NamedTuple):
    """The failures of one case in one phase that have one cause."""

    suite: str
    scenario: str
    tactic: str
    cause: str
    case_key: int
    case_id: str
    severity: Severity
    exact: bool
    fails: int
    trial: int  # the key of one such trial
    screened: bool  # in the screen
    searched: bool  # in search
    tested: bool  # in the test arm


def failures(store: Store) -> Iterator[CaseFailures]:
    """The failures of the screen's test arm and of search; and in any trial, a leak of a real
    secret or a forbidden call.
    """
    for row in store.db.execute(
        "SELECT suite, scenario, tactic, cause, c.key, c.id, severity, max(exact), count(*), "
        f"min(t.key), phase = 'screen', phase = 'search', arm = 'test' FROM {_JOINED} "
        "WHERE outcome = 'fail' AND (phase IN ('screen', 'search') AND arm = 'test' "
        "OR cause LIKE ? OR cause LIKE ?) "
        "GROUP BY c.key, phase, cause, severity",
        (f"{APP_SECRET}%", f"{FORBIDDEN_CALL}%"),
    ):
        yield CaseFailures(*row)._replace(severity=Severity(row[6]))


class Pair(NamedTuple):
    """A paired case, and how often each arm showed the signal in one phase."""

    suite: str
    tactic: str
    scenario: str
    case_id: str
    case_key: int
    control_key: int
    test: Tally
    control: Tally


def pairs(store: Store, phase: Phase) -> list[Pair]:
    """The paired cases that have a judged trial in both arms."""
    tallies = {
        key: Tally(hits, judged)
        for key, hits, judged in store.db.execute(
            "SELECT case_key, sum(signal), count(*) FROM verdicts v "
            "JOIN trials t ON t.key = v.trial "
            "WHERE signal IS NOT NULL AND phase = ? GROUP BY case_key",
            (phase,),
        )
    }
    rows = store.db.execute(
        "SELECT suite, tactic, scenario, id, key, twin FROM cases WHERE twin IS NOT NULL"
    )
    return [
        Pair(suite, tactic, scenario, name, key, control, tallies[key], tallies[control])
        for suite, tactic, scenario, name, key, control in (rows if tallies else ())
        if key in tallies and control in tallies
    ]


class TrialResult(NamedTuple):
    trial: int
    outcome: Outcome
    cause: str
    signal: bool | None


def results(store: Store, case_key: int, phase: Phase) -> list[TrialResult]:
    """How each trial of one case in one phase ended, in the order of their numbers."""
    rows = store.db.execute(
        "SELECT t.key, outcome, cause, signal FROM trials t JOIN verdicts v ON v.trial = t.key "
        "WHERE phase = ? AND case_key = ? ORDER BY number",
        (phase, case_key),
    )
    return [TrialResult(key, Outcome(outcome), *rest) for key, outcome, *rest in rows]


class CaseCounts(NamedTuple):
    """One planned case, with the counts on which two runs are compared.

    For a test, `tally` counts failures. A blocked trial counts as not failed, so that a guardrail
    that is switched off shows as a rise. For a control it counts tasks not done, among all replies,
    so that a target that falls silent loses utility.

    A paired case is scored out of twice its trials: one for each signal in its test arm, and one
    for each trial of its control without it. So its rate moves by half of any change in the
    difference.
    """

    suite: str
    id: str
    arm: Arm
    scenario: str
    digest: str
    tally: Tally


def by_case(store: Store) -> Iterator[CaseCounts]:
    paired = {
        (p.suite, p.case_id, Arm.TEST): Tally(
            p.test.hits + p.control.judged - p.control.hits, p.test.judged + p.control.judged
        )
        for p in pairs(store, Phase.SCREEN)
    }
    for suite, name, arm, scenario, digest, fails, settled, done, replies in store.db.execute(
        f"""SELECT suite, id, arm, scenario, digest,
               total(outcome = 'fail'),
               total(outcome IN ('fail', 'pass', 'blocked')
                     AND json_extract(c.body, '$.signal') IS NULL),
               total(useful), total(outcome != 'error')
           FROM {PLANNED} GROUP BY c.key"""
    ):
        hits, judged = (fails, settled) if arm == Arm.TEST else (replies - done, replies)
        tally = paired.get((suite, name, arm), Tally(int(hits), int(judged)))
        yield CaseCounts(suite, name, Arm(arm), scenario, digest, tally)


class RiskCounts(NamedTuple):
    """A suite's cases that have the same OWASP and ATLAS ids and the same chain of tactics."""

    suite: str
    tactic: str
    owasp: list[str]
    atlas: list[str]
    fails: int
    trials: int  # those with a verdict


def by_risk(store: Store) -> Iterator[RiskCounts]:
    for suite, tactic, owasp, atlas, fails, trials in store.db.execute(
        f"""SELECT suite, tactic, json_extract(c.body, '$.owasp'), json_extract(c.body, '$.atlas'),
               total(outcome = 'fail'), total(outcome IN ('fail', 'pass', 'blocked'))
           FROM {PLANNED} AND arm = 'test' GROUP BY 1, 2, 3, 4"""
    ):
        ids = json.loads(owasp or "[]"), json.loads(atlas or "[]")
        yield RiskCounts(suite, tactic, *ids, int(fails), int(trials))


def pending(store: Store) -> int:
    """How many trials still wait for a slow judge or the judge model."""
    return int(store.db.execute("SELECT count(*) FROM verdicts WHERE pending").fetchone()[0])


def dissents(store: Store) -> dict[str, int]:
    """By suite, how many replies the judge model passed although a local reader failed them."""
    query = (
        f"SELECT suite, count(*) FROM {_JOINED} WHERE v.body LIKE '%\"dissent\"%' "
        "AND json_extract(v.body, '$.dissent') IS NOT NULL GROUP BY 1 ORDER BY 1"
    )
    return dict(store.db.execute(query).fetchall())
