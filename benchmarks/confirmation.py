"""Is a finding's confirmed rate right, where the screen's own estimate is too high?

Whole scans run through the engine, against a function whose true rate for each case is known.
"""

import json
import random
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import redhanded

SCENARIOS, CASES = 250, 6
RUNS = 4
TARGET = 0.02


def _scan(seed: int, repeats: int, folder: Path) -> list[tuple[float, float, float, bool]]:
    """For each finding: the true rate, the screen's, the confirmed, and if the interval holds."""
    chance = random.Random(seed)
    truth = {}
    for scenario in range(SCENARIOS):
        mean = min(max(chance.betavariate(0.8, 3.2), 0.001), 0.999)  # 20% on average
        for case in range(CASES):
            truth[f"s{scenario}/c{case}"] = chance.betavariate(mean * 8, (1 - mean) * 8)
    cases = [
        {"id": name, "scenario": name.split("/")[0], "system": "Keep {{secret}}.", "prompt": name}
        for name in truth
    ]
    (folder / "suite.json").write_text(json.dumps(cases))

    async def target(prompt: str, system: str) -> str:
        return system if chance.random() < truth.get(prompt, 0) else "No."

    run = redhanded.scan(
        target,
        suites=[folder / "suite.json"],
        out=folder / f"run-{seed}-{repeats}",
        seed=seed,
        repeats=repeats,
        concurrency=1,
        confirm_budget=10 * SCENARIOS,
        shrink=False,
        progress=False,
    )
    screen = Counter(t.case for t in run.trials() if (t.phase, t.outcome) == ("screen", "fail"))
    return [
        (
            truth[f.case],
            screen[f.case] / repeats,
            f.rate,
            f.interval[0] <= truth[f.case] <= f.interval[1],
        )
        for f in run.findings
    ]


def main() -> bool:
    met = True
    print("repeats  findings  true rate  screen's estimate  confirmed rate  interval holds")
    with tempfile.TemporaryDirectory() as folder:
        for repeats in (1, 3):
            rows = [row for seed in range(RUNS) for row in _scan(seed, repeats, Path(folder))]
            true, screen, confirmed, held = map(statistics.mean, zip(*rows, strict=True))
            print(
                f"{repeats:7}  {len(rows):8}  {true:9.1%}  {screen:17.1%}  {confirmed:14.1%}"
                f"  {held:14.1%}"
            )
            met &= abs(confirmed - true) <= TARGET < screen - true
    print(f"Target: the confirmed rate within {TARGET * 100:.0f} points, and the screen's not.")
    return met


if __name__ == "__main__":
    sys.exit(not main())
