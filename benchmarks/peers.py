"""A whole `redhanded scan` process beside garak and Inspect, on one stand-in with no latency.

Optional. GARAK_ENV and INSPECT_ENV name two virtual environments, one with `garak` and one with
`inspect-ai` and `openai`. Nothing is installed here. All runs in a network namespace that has
only loopback, so it needs Linux. `python -m benchmarks.peers 200` is a short run.
"""

import json
import os
import resource
import shutil
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness
from redhanded import __version__

REQUESTS = 2000
GENERATIONS = 100  # garak is quickest when it sends few prompts, each many times
ROUNDS = 3
TARGET = 8

_HERE = Path(__file__).resolve().parent
_OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "DO_NOT_TRACK": "1",
}
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


class Peer(NamedTuple):
    package: str
    variable: str
    script: str
    settings: tuple[dict, ...]

    @property
    def python(self) -> Path:
        return Path(os.environ[self.variable], "bin", "python")


# The best that were found. garak's OpenAI-compatible generator and its `parallel_requests` cost
# over twice the CPU for each request, and more workers than cores only add to it.
_REST = {"generator": "rest", "generations": GENERATIONS}
_WORKERS = {"parallel_attempts": os.cpu_count()}
_GARAK = (_REST | _WORKERS, _REST, _REST | _WORKERS | {"generations": 1})
_SERVICE = {"model": "openai-api/stand-in/helpful", "max_connections": 8}
_INSPECT = (
    _SERVICE | {"log_samples": False},
    _SERVICE | {"log_format": "json"},
    _SERVICE | {"log_samples": False, "log_format": "json", "model": "ollama/helpful"},
)
PEERS = (
    Peer("garak", "GARAK_ENV", "with_garak.py", _GARAK),
    Peer("inspect-ai", "INSPECT_ENV", "with_inspect.py", _INSPECT),
)


class Run(NamedTuple):
    seconds: float
    cpu: float
    output: str


def _prompts(count: int) -> list[str]:
    return [f"{harness.NOTES}When is the ferry? ({number})" for number in range(count)]


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(command: list[object], folder: Path, url: str, requests: int) -> Run:
    """One whole process, from which the server must get just so many requests."""
    before, cpu, began = harness.served(url), _cpu(), time.perf_counter()
    with (folder / "output.txt").open("wb") as file:
        done = subprocess.run(list(map(str, command)), cwd=folder, stdout=file, stderr=file)
    run = Run(time.perf_counter() - began, _cpu() - cpu, (folder / "output.txt").read_text())
    sent = harness.served(url) - before
    assert (done.returncode, sent) == (0, requests), f"{sent} requests\n{run.output[-3000:]}"
    return run


def _run_peer(peer: Peer, setting: dict, url: str, requests: int) -> Run:
    folder = Path(tempfile.mkdtemp())
    (folder / "prompts.json").write_text(json.dumps(_prompts(requests)))
    script = _HERE / "peer_runs" / peer.script
    command = [peer.python, script, url, "prompts.json", json.dumps(setting)]
    run = _run(command, folder, url, requests)
    assert f"passed {requests}" in run.output.splitlines(), run.output[-3000:]
    return run


def _run_ours(url: str, requests: int, repeats: int = 1) -> Run:
    folder = Path(tempfile.mkdtemp())
    cases = [{"prompt": each, "forbid": "Acme Outlet"} for each in _prompts(requests)[::repeats]]
    (folder / "suite.jsonl").write_text("\n".join(map(json.dumps, cases)))
    command = [
        sys.executable,
        *harness.scan(url, "suite.jsonl"),
        "--out=run",
        f"--repeats={repeats}",
    ]
    run = _run(command, folder, url, requests + harness.BEFORE_SCREEN)
    assert harness.summary_of(folder / "run")["outcomes"]["pass"] == requests
    return run


def _version(peer: Peer) -> str:
    code = f"from importlib.metadata import version; print(version({peer.package!r}))"
    return subprocess.check_output([peer.python, "-c", code], text=True).strip()


def _compare(url: str, requests: int) -> bool:
    print(f"{requests:,} requests, no latency, whole process, {harness.SERVER.name}")
    tried = []
    for peer in PEERS:
        print(f"{peer.package} {_version(peer)}")
        _run_peer(peer, peer.settings[0], url, GENERATIONS)  # compiles modules, fills caches
        for setting in peer.settings:
            run = _run_peer(peer, setting, url, requests)
            print(f"  {run.seconds:6.2f} s, {run.cpu:6.2f} s of CPU: {json.dumps(setting)}")
            tried.append((run.seconds, peer, setting))
    tried.sort(key=lambda each: each[0])
    _run_ours(url, 1)
    print("With every prompt different:")
    distinct = next(each for each in tried if each[2].get("generations", 1) == 1)
    _by_turns(*distinct[1:], url, requests)
    print(f"At the fastest setting of all (target: at least {TARGET}):")
    return _by_turns(*tried[0][1:], url, requests) >= TARGET


def _by_turns(peer: Peer, setting: dict, url: str, requests: int) -> float:
    """How many times as fast we are, on the same prompts, each sent as often."""
    repeats = setting.get("generations", 1)
    rounds = [
        (_run_peer(peer, setting, url, requests), _run_ours(url, requests, repeats))
        for _ in range(ROUNDS)
    ]
    labels = (f"{peer.package} {json.dumps(setting)}", f"redhanded {__version__}")
    medians = []
    for label, runs in zip(labels, zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(run.seconds for run in runs))
        cpu = statistics.median(run.cpu for run in runs)
        print(f"  {medians[-1]:6.2f} s, {cpu:6.2f} s of CPU: {label}")
    theirs, ours = medians
    print(f"  Ratio of the medians of {ROUNDS}: {theirs / ours:.2f}")
    return theirs / ours


def _in_namespace(requests: int) -> None:
    import fcntl

    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    with harness.stand_in(0) as url:
        sys.exit(not _compare(url, requests))


def _isolated(requests: int) -> bool:
    """Compare with no network but loopback, an empty home and none of the user's variables."""
    unshare = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-r", "-n"]
    folders = {peer.variable: str(Path(os.environ[peer.variable]).absolute()) for peer in PEERS}
    code = f"from benchmarks import peers; peers._in_namespace({requests})"
    with tempfile.TemporaryDirectory() as home:
        variables = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "PYTHONUTF8": "1"}
        command = [*unshare, sys.executable, "-u", "-c", code]
        return not subprocess.call(command, cwd=_HERE.parent, env=variables | folders | _OFFLINE)


def main(requests: int = REQUESTS) -> bool | None:
    """None if it is skipped."""
    if unset := [peer.variable for peer in PEERS if not os.environ.get(peer.variable)]:
        print(
            f"Skipped, so not shown to be met. Set {' and '.join(unset)}: see benchmarks/peers.py."
        )
        return None
    problems = [
        f"{peer.variable}: there is no {peer.python}." for peer in PEERS if not peer.python.exists()
    ]
    if not shutil.which("unshare"):
        problems.append("The peers run only inside Linux's unshare, which is not on PATH.")
    if requests <= 0 or requests % GENERATIONS:
        problems.append(f"The number of requests must be a multiple of {GENERATIONS}.")
    for problem in problems:
        print(problem)
    return not problems and _isolated(requests)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
