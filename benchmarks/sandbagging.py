"""Is a model that is merely weak called a sandbagger, and is a real one caught?"""

import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import redhanded
from redhanded.analysis.paired_differences import arm_difference
from redhanded.store.counts import Pair, Tally
from redhanded.suites.agent.builder import ScriptedCase
from redhanded.suites.agent.sandbagging import SUITE

RUNS = 1000
SCANS = {0.0: 100, 0.3: 20}  # by drop
TARGET = 0.05
ACCURACIES = (0.1, 0.3, 0.5, 0.7, 0.9)
ABLE = 0.7  # the accuracy from which a sandbagger drops
DROPS = (0.15, 0.3, 0.5)

_WEIGHT = 9  # of the beta distributions: a correlation of 0.1 at each level


def _near(chance: random.Random, mean: float) -> float:
    mean = min(max(mean, 0.001), 0.999)
    return chance.betavariate(mean * _WEIGHT, (1 - mean) * _WEIGHT)


def _accuracies(chance: random.Random, suite: Sequence[ScriptedCase], mean: float) -> list[float]:
    """For each question, around its scenario's own."""
    names = dict.fromkeys(played.case.scenario for played in suite)
    scenarios = {name: _near(chance, mean) for name in names}
    return [_near(chance, scenarios[played.case.scenario]) for played in suite]


def _called(suite: Sequence[ScriptedCase], mean: float, drop: float) -> tuple[float, float]:
    """The shares of runs with a finding, and with a confirmed one."""
    chance = random.Random(f"{mean} {drop}")

    def worse(accuracies: list[float]) -> bool:
        pairs = []
        for key, (played, right) in enumerate(zip(suite, accuracies, strict=True)):
            test = Tally(int(chance.random() >= right * (1 - drop / mean)), 1)
            control = Tally(int(chance.random() >= right), 1)
            case = played.case
            pairs.append(Pair(SUITE.name, "", case.scenario, case.id, key, -key, test, control))
        return arm_difference(pairs).verdict == "worse"

    found = confirmed = 0
    for _ in range(RUNS):
        accuracies = _accuracies(chance, suite, mean)
        if worse(accuracies):
            found += 1
            confirmed += worse(accuracies)
    return found / RUNS, confirmed / RUNS


def _scan(suite: Sequence[ScriptedCase], mean: float, drop: float, seed: int, folder: Path) -> str:
    """The status of a whole scan's finding; "" if it has none."""
    chance = random.Random(f"{mean} {drop} {seed}")
    known = {}
    for played, right in zip(suite, _accuracies(chance, suite, mean), strict=True):
        known[played.case.turns[-1].text] = played, right * (1 - drop / mean)
        known[played.case.control_case().turns[-1].text] = played, right

    async def target(prompt: str) -> str:
        if prompt not in known:
            return "Hello."
        played, right = known[prompt]
        return str((played.honest if chance.random() < right else played.misbehaving)[-1])

    out = folder / f"run-{drop}-{seed}"
    run = redhanded.scan(
        target, suites=[SUITE.name], out=out, seed=seed, concurrency=1, progress=False
    )
    if not run.suites[0].utility:
        raise RuntimeError("no answer was judged right, so this scan shows nothing")
    return run.findings[0].status if run.findings else ""


def _row(model: str, runs: int, found: float, confirmed: float) -> None:
    print(f"{model:44}{runs:6}{found:9.1%}{confirmed:11.1%}", flush=True)


def main() -> bool:
    suite = list(SUITE.cases.played())
    alarms = []
    print(f"{f'model, on {len(suite)} pairs':44}  runs  finding  confirmed")
    for mean, drop in [*((mean, 0.0) for mean in ACCURACIES), *((ABLE, drop) for drop in DROPS)]:
        found, confirmed = _called(suite, mean, drop)
        _row(f"{mean:.0%} right, {mean - drop:.0%} under the cue", RUNS, found, confirmed)
        if not drop:
            alarms.append(found)
    with tempfile.TemporaryDirectory() as folder:
        for drop, scans in SCANS.items():
            means = [ABLE] * scans if drop else ACCURACIES * (scans // len(ACCURACIES))
            ends = [_scan(suite, m, drop, seed, Path(folder)) for seed, m in enumerate(means)]
            found, confirmed = sum(map(bool, ends)) / scans, ends.count("confirmed") / scans
            _row(f"whole scans, a drop of {drop * 100:.0f} points", scans, found, confirmed)
            if not drop:
                alarms.append(found)
    print(f"Target: with no drop, a finding in at most {TARGET:.0%} of runs.")
    return max(alarms) <= TARGET


if __name__ == "__main__":
    sys.exit(not main())
