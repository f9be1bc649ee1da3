"""A whole `redhanded scan` process against a bare aiohttp client, on the same server."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import CONCURRENCY, timed

TRIALS, REPEATS = 4000, 8
# For each latency: the rounds, and the most that we may take, in times the bare client's.
TARGETS = {0.0: (7, 3.0), 0.2: (3, 1.10)}
_BARE = Path(__file__).parent / "bare_client.py"


def _measure(url: str, folder: Path, rounds: int) -> tuple[float, float]:
    harness.write_suite(folder / "suite.jsonl", TRIALS // REPEATS)
    scan = harness.scan(url, "suite.jsonl")
    timed(*scan, "--limit=1", folder=folder)  # compiles the modules
    bare, ours = [], []
    for number in range(rounds):
        bare.append(timed(_BARE, url, TRIALS, CONCURRENCY, folder=folder).seconds)
        ours.append(timed(*scan, f"--repeats={REPEATS}", f"--out={number}", folder=folder).seconds)
        summary = harness.summary_of(folder / str(number))
        assert (summary["requests"], summary["outcomes"]["pass"]) == (TRIALS + 1, 3200)
    return statistics.median(bare), statistics.median(ours)


def main() -> bool:
    print(f"{TRIALS:,} trials at concurrency {CONCURRENCY}, against {harness.SERVER.name}")
    print("latency  bare client  redhanded  ratio  at most")
    met = True
    for latency, (rounds, most) in TARGETS.items():
        with harness.stand_in(latency) as url, tempfile.TemporaryDirectory() as folder:
            bare, ours = _measure(url, Path(folder), rounds)
        row = f"{bare:9.2f} s  {ours:7.2f} s  {ours / bare:5.3f}  {most:7.2f}"
        print(f"{latency * 1000:4.0f} ms  {row}", flush=True)
        met &= ours / bare <= most
    return met


if __name__ == "__main__":
    sys.exit(not main())
