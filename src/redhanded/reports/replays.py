"""What a replay says of each finding."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from redhanded.core.trials import Arm
from redhanded.reports.findings import waiver_for
from redhanded.reports.gate import Exit
from redhanded.reports.model import Finding, Interval, Summary
from redhanded.stats.rates import binomial_interval
from redhanded.store import counts
from redhanded.store.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Replayed:
    """`verdict` is "recurs", "gone", or "undecided" when too few trials got a verdict."""

    id: str
    title: str
    verdict: str
    fails: int
    trials: int  # those that failed, passed or were blocked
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
    results = []
    for finding in asked:
        fails, trials, planned = (sums[finding.id][key] for key in ("fails", "trials", "planned"))
        enough = trials and 2 * trials >= planned
        results.append(
            Replayed(
                id=finding.id,
                title=finding.title,
                verdict="recurs" if fails else "gone" if enough else "undecided",
                fails=fails,
                trials=trials,
                interval=binomial_interval(fails, trials),
                evidence=evidence.get(finding.id, ""),
                waived=bool(waiver_for((finding.id, finding.scenario), settings.waivers)),
            )
        )
    return Replay(
        path=store.folder,
        target=summary.target,
        findings=results,
        utility=summary.suites[0].utility,
        stop_reason=summary.stop_reason,
    )
