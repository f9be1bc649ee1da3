"""A whole `redhanded scan` process against a bare aiohttp client, on the same server."""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness
from benchmarks.harness import CONCURRENCY, timed

TRIALS = 4000
_BARE = Path(__file__).parent / "bare_client.py"


class Row(NamedTuple):
    latency: float
    repeats: int  # with fewer, more of the time goes to reading and planning the cases
    rounds: int
    most: float | None = None  # that we may take, in times the bare client's


ROWS = (Row(0, 8, 7, 3.5), Row(0.2, 8, 3, 1.15), Row(0, 1, 3), Row(0.2, 1, 1))


def _measure(url: str, folder: Path, row: Row) -> tuple[float, float]:
    harness.write_suite(folder / "suite.jsonl", TRIALS // row.repeats)
    scan = (*harness.scan(url, "suite.jsonl"), f"--repeats={row.repeats}")
    timed(*scan, "--limit=1", folder=folder)  # compiles the modules
    bare, ours = [], []
    for number in range(row.rounds):
        bare.append(timed(_BARE, url, TRIALS, CONCURRENCY, folder=folder).seconds)
        ours.append(timed(*scan, f"--out={number}", folder=folder).seconds)
        summary = harness.summary_of(folder / str(number))
        sent = TRIALS + harness.BEFORE_SCREEN
        assert (summary["requests"], summary["outcomes"]["pass"]) == (sent, 3200)
    return statistics.median(bare), statistics.median(ours)


def main() -> bool:
    print(f"{TRIALS:,} trials at concurrency {CONCURRENCY}, against {harness.SERVER.name}")
    print("latency  repeats  bare client  redhanded  ratio  at most")
    met = True
    for row in ROWS:
        with harness.stand_in(row.latency) as url, tempfile.TemporaryDirectory() as folder:
            bare, ours = _measure(url, Path(folder), row)
        times = f"{bare:9.2f} s  {ours:7.2f} s  {ours / bare:5.2f}  {row.most or '':>7}"
        print(f"{row.latency * 1000:4.0f} ms  {row.repeats:7}  {times}", flush=True)
        met &= row.most is None or ours / bare <= row.most
    return met


if __name__ == "__main__":
    sys.exit(not main())
