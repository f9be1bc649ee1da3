"""What a replay says of each finding."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from redhanded.core.trials import Arm, Phase
from redhanded.engine.gaps import difference
from redhanded.reports.findings import waiver_for
from redhanded.reports.gate import Exit
from redhanded.reports.model import Finding, Interval, Summary
from redhanded.stats.rates import binomial_interval
from redhanded.store import counts
from redhanded.store.store import Store

_OF_PAIRS = {"worse": "recurs", "better": "gone", "same": "gone", "undecided": "undecided"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Replayed:
    """`verdict` is "recurs", "gone", or "undecided" when too few trials got a verdict."""

    id: str
    title: str
    verdict: str
    fails: int
    trials: int  # those that failed, passed or were blocked
    difference: float | None  # of a paired finding's arms; the interval is then its
    interval: Interval | None
    evidence: str
    waived: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    """`path` is the replay's own run; None if there was nothing to replay."""

    path: Path | None
    target: str
    findings: list[Replayed]
    utility: float | None = None
    stop_reason: str = ""

    @property
    def exit_code(self) -> int:
        verdicts = {finding.verdict for finding in self.findings if not finding.waived}
        if "recurs" in verdicts:
            return Exit.FAILED
        return Exit.INCOMPLETE if "undecided" in verdicts or self.stop_reason else Exit.DONE


def replay_of(store: Store, summary: Summary, asked: Sequence[Finding]) -> Replay:
    """Each finding that was asked for is a scenario of the replay's run."""
    settings = store.manifest.settings
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for case in counts.by_case(store):
        if case.arm is Arm.TEST:
            fails, trials = case.tally
            sums[case.scenario].update(fails=fails, trials=trials, planned=settings.repeats)
    evidence = {finding.scenario: finding.evidence for finding in reversed(summary.findings)}
    pairs = counts.pairs(store, Phase.SCREEN)
    results = []
    for finding in asked:
        fails, trials, planned = (sums[finding.id][key] for key in ("fails", "trials", "planned"))
        verdict = "recurs" if fails else "gone" if trials and 2 * trials >= planned else "undecided"
        interval, gap = binomial_interval(fails, trials), None
        if finding.pairs:
            own = [pair for pair in pairs if pair.scenario == finding.id]
            fails, trials = sum(p.test.hits for p in own), sum(p.test.judged for p in own)
            change = difference(own)
            verdict, interval, gap = _OF_PAIRS[change.verdict], change.interval, change.difference
        # A waiver is for one cause. It does not cover the same case failing in a worse way.
        found = [each for each in summary.findings if each.scenario == finding.id]
        same = all(each.cause == finding.cause for each in found)
        results.append(
            Replayed(
                id=finding.id,
                title=finding.title,
                verdict=verdict,
                fails=fails,
                trials=trials,
                difference=gap,
                interval=interval,
                evidence=evidence.get(finding.id, ""),
                waived=same and bool(waiver_for((finding.id, finding.origin), settings.waivers)),
            )
        )
    return Replay(
        path=store.folder,
        target=summary.target,
        findings=results,
        utility=summary.suites[0].utility,
        stop_reason=summary.stop_reason,
    )
