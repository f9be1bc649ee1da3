"""Does a run of 200,000 trials cost the same for each trial as one of 20,000?"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import Cost

SMALL, LARGE = 20_000, 200_000
ROUND = 2000  # trials, each of another case or control
GROWTH, MEGABYTES, RESUME_SECONDS = 1.25, 300, 5


def _scan(url: str, trials: int, folder: Path) -> Cost:
    """It is stopped one round short of its end, and so leaves something to resume."""
    cap = trials + harness.BEFORE_SCREEN
    flags = (f"--repeats={trials // ROUND + 1}", f"--max-requests={cap}", "--no-confirm")
    scan = harness.scan(url, "suite.jsonl", "leak")
    cost = harness.timed(*scan, *flags, f"--out={trials}", folder=folder, codes=(3,))
    summary = harness.summary_of(folder / str(trials))
    counts = (summary["unsent"], summary["outcomes"]["fail"])
    assert counts == (ROUND, trials * 2 // 5), counts
    size = (folder / str(trials) / "run.db").stat().st_size / 1e6
    each = cost.seconds / trials * 1000
    row = f"{cost.seconds:6.1f} s  {each:6.3f} ms  {cost.megabytes:8.0f} MB  {size:4.0f} MB"
    print(f"{trials:7,}  {row}", flush=True)
    return cost


def _resume(url: str, folder: Path) -> float:
    """Seconds from the start of the process to its first trial, which follows the check."""
    before, began = harness.served(url), time.perf_counter()
    with harness.started("-m", "redhanded", "resume", LARGE, folder=folder) as process:
        while harness.served(url) < before + 2 and process.poll() is None:
            time.sleep(0.02)
        waited = time.perf_counter() - began
    assert (process.returncode, harness.served(url) - before) == (0, ROUND + 1)
    return waited


def main() -> bool:
    print(" trials      time    a trial  peak memory   run.db")
    with harness.stand_in(0) as url, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        harness.write_suite(folder / "suite.jsonl", ROUND)
        harness.timed(*harness.scan(url, "suite.jsonl"), "--limit=1", folder=folder)
        small, large = _scan(url, SMALL, folder), _scan(url, LARGE, folder)
        waited = _resume(url, folder)
    slower = (large.seconds / LARGE) / (small.seconds / SMALL)
    bigger = large.megabytes / small.megabytes
    print(f"Time a trial: {slower:.2f} times. Memory: {bigger:.2f} times. Target: {GROWTH} each.")
    print(f"A resume of the large run sends after {waited:.1f} s. Target: {RESUME_SECONDS}.")
    within = large.megabytes < MEGABYTES and waited <= RESUME_SECONDS
    return within and max(slower, bigger) <= GROWTH


if __name__ == "__main__":
    sys.exit(not main())
