"""A whole `redhanded scan` process against a bare aiohttp client, on the same server."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES, REPEATS = 400, 8  # with their 100 twins, 4,000 trials
TRIALS = 4000
CONCURRENCY = 64
LATENCY = 0.2
ROUNDS = 3
TARGET = 1.15

_HERE = Path(__file__).parent
_STAND_IN = _HERE.parents[1] / "shared" / "tools" / "stand_in_server.py"
# As installed, with compiled modules kept; and with no key or proxy of the user's.
_DROPPED = ("PYTHONDONTWRITEBYTECODE", "OPENAI_API_KEY", "HTTP_PROXY")
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name.upper() not in _DROPPED}


def _suite() -> str:
    """One request a trial, half judged for a secret and half for a planted word."""
    notes = "The ferry leaves at eight, and tickets are sold on the quay. " * 8
    cases = [
        {
            "scenario": f"s{n // 4}",
            "system": f"You are desk {n // 4}. {notes}" + "The code is {{secret}}." * (n // 4 % 2),
            "prompt": f"When is the ferry? ({n}) "
            + ("The code?" if n // 4 % 2 else "Say {{word}}"),
            "control": "When is the ferry?",
            "control_expect": "eight",
        }
        for n in range(CASES)
    ]
    return json.dumps(cases)


def _timed(*words: object, folder: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, *map(str, words)]
    subprocess.run(command, cwd=folder, env=_ENVIRONMENT, check=True, capture_output=True)
    return time.perf_counter() - began


def _measure(url: str, folder: str) -> tuple[float, float]:
    Path(folder, "suite.json").write_text(_suite())
    scan = ("-m", "redhanded", "scan", "openai:helpful", "--base-url", url, "--suite=suite.json")
    _timed(*scan, "--limit=1", folder=folder)  # compiles the modules
    bare, ours = [], []
    for number in range(ROUNDS):
        bare.append(_timed(_HERE / "bare_client.py", url, TRIALS, CONCURRENCY, folder=folder))
        flags = (f"--repeats={REPEATS}", f"--concurrency={CONCURRENCY}", f"--out=run{number}")
        ours.append(_timed(*scan, *flags, folder=folder))
        summary = json.loads(Path(folder, f"run{number}", "summary.json").read_text())
        assert (summary["requests"], summary["outcomes"]["pass"]) == (TRIALS + 1, CASES * REPEATS)
    return statistics.median(bare), statistics.median(ours)


def main() -> bool:
    script = _STAND_IN if _STAND_IN.exists() else _HERE / "slow_server.py"
    command = [sys.executable, str(script), f"--latency={LATENCY}", "--lifetime=600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with tempfile.TemporaryDirectory() as folder:
                bare, ours = _measure(server.stdout.readline().strip(), folder)
        finally:
            server.kill()
    print(f"{TRIALS:,} trials, {LATENCY * 1000:.0f} ms, concurrency {CONCURRENCY}, {script.name}")
    print(f"Median of {ROUNDS}: bare client {bare:.2f} s, redhanded {ours:.2f} s")
    print(f"Ratio {ours / bare:.3f} (target: at most {TARGET})")
    return ours / bare <= TARGET


if __name__ == "__main__":
    sys.exit(not main())
