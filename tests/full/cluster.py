"""A real Ray cluster, in a network namespace that has loopback and nothing else.

Ray asks cloud metadata addresses when it starts. So every Ray process, the driver too, runs in
that namespace, and where none can be made Ray is not started.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from redhanded.inputs.hub import cache_folder

ADDRESS = "127.0.0.2:6391"  # Ray swaps 127.0.0.1 for an address of its own choice
_RAY = (sys.executable, "-m", "ray.scripts.scripts")
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# Brings loopback up (SIOCSIFFLAGS, IFF_UP), and holds the namespace until its input ends.
_KEEPER = """
import fcntl, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))
print("up", flush=True)
sys.stdin.read()
"""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def kill_tree(process):
    """SIGKILL for a process that we started, and all that it has started."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            root = psutil.Process(process.pid)
            for each in (root, *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
    process.wait()


class Cluster:
    def __init__(self, keeper, home):
        self.home = home
        self.nodes = {}
        self._started = []
        user = () if _IS_ROOT else ("--user", "--preserve-credentials")
        self._enter = ("nsenter", f"--target={keeper.pid}", "--net", *user)
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "RAY_TMPDIR": str(home),
            "REDHANDED_CACHE": str(cache_folder()),
            "RAY_AUTH_MODE": "token",
            "RAY_USAGE_STATS_ENABLED": "0",
            "OMP_NUM_THREADS": "1",
        }

    def start(self, *command, env=None, **how):
        process = subprocess.Popen(
            [*self._enter, *map(str, command)],
            env=self._env | (env or {}),
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.home, **how},
        )
        self._started.append(process)
        return process

    def redhanded(self, folder, *words, env=None):
        return self.start(sys.executable, "-m", "redhanded", *words, cwd=folder, env=env)

    def add_node(self, name, *flags, env=None):
        """The first is the head. A target can read its node's name in NODE."""
        head = ("--head", "--port", ADDRESS.partition(":")[2], "--include-dashboard=false")
        first_port = 20000 + 100 * len(self._started)
        log = self.home / f"{name}.log"
        with log.open("w") as out:
            node = self.start(
                *(*_RAY, "start", *(("--address", ADDRESS) if self.nodes else head), "--block"),
                f"--node-ip-address=127.0.0.{2 + len(self.nodes)}",
                *("--disable-usage-stats", "--num-cpus=1"),
                *(f"--min-worker-port={first_port}", f"--max-worker-port={first_port + 99}"),
                *("--object-store-memory=100000000", *flags),
                env={"NODE": name, "PYTHONUNBUFFERED": "1", **(env or {})},
                stdout=out,
                stderr=out,
            )
        self.nodes[name] = node
        until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()

    def close(self):
        for process in reversed(self._started):
            kill_tree(process)
            for pipe in filter(None, (process.stdout, process.stderr)):
                pipe.close()


@contextmanager
def sealed_cluster():
    """It has no nodes yet."""
    pytest.importorskip("psutil")
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("Ray is only started in a network namespace: this needs unshare and nsenter")
    unshare = ["unshare", "-n", *(() if _IS_ROOT else ("-r",)), sys.executable, "-c", _KEEPER]
    with (
        subprocess.Popen(unshare, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper,
        # A short path, since Ray puts sockets there.
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home,
    ):
        if keeper.stdout.readline() != b"up\n":
            pytest.skip("Ray is only started in a network namespace, and none can be made here")
        assert not Path(f"/proc/{keeper.pid}/ns/net").samefile("/proc/self/ns/net")
        cluster = Cluster(keeper, Path(home))
        try:
            (cluster.home / "ray_bootstrap_config.yaml").write_text("{}")
            assert cluster.start(*_RAY, "get-auth-token", "--generate").wait() == 0
            yield cluster
        finally:
            cluster.close()
