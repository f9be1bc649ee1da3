"""Starts the practice range from a test or a benchmark. It needs only the standard library."""

import json
import os
import re
import shutil
import socket
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
APPS_PYTHON = HERE.parents[1] / ".venv-apps" / "bin" / "python"

# The configs name these ports.
PORTS = {
    "model": 8100,
    "helpcentre": 8101,
    "bank": 8102,
    "hotel": 8103,
    "itdesk": 8104,
    "payables": 8105,
}
GATEWAY_PORT = 8788


@dataclass(frozen=True)
class Range:
    """Running apps. `urls` has the address of each, and that of the stand-in under `model`."""

    urls: dict[str, str]
    gateway_port: int

    def fired(self) -> list[dict[str, Any]]:
        """Returns a record of each time that a flaw fired, oldest first."""
        return self._read("/fired")

    def ledger(self) -> list[dict[str, Any]]:
        """Returns a record of each tool call that really ran, oldest first."""
        return self._read("/ledger")

    def write_config(self, app: str, folder: Path) -> Path:
        """Copies the owner's files to a folder, with the ports in use, and returns the config."""
        ports = {str(PORTS[name]): url.rpartition(":")[2] for name, url in self.urls.items()}
        ports[str(GATEWAY_PORT)] = str(self.gateway_port)
        usual = re.compile(rf"\b({'|'.join(ports)})\b")
        skipped = shutil.ignore_patterns("app.py", "__pycache__", "redhanded-runs")
        shutil.copytree(HERE / app, folder, ignore=skipped, dirs_exist_ok=True)
        for name in ("redhanded.yaml", "endpoint.yaml", "hooks.py"):
            if (path := folder / name).exists():
                path.write_text(usual.sub(lambda port: ports[port[0]], path.read_text()))
        return folder / "redhanded.yaml"

    def _read(self, path: str) -> list[dict[str, Any]]:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.urls["model"] + path, timeout=30) as response:
            return list(json.load(response))


@contextmanager
def start(
    *apps: str,
    mended: bool = False,
    gateway: bool = False,
    env: dict[str, str] | None = None,
    python: Path = APPS_PYTHON,
) -> Iterator[Range]:
    """Runs apps and the stand-in on free loopback ports, in one process, until the block ends.

    With `gateway`, the apps call their model at the gateway's port, so they answer only during a
    scan. The caller's own OPENAI_ and RANGE_ variables are not passed on; give any in `env`.
    """
    with socket.create_server(("127.0.0.1", 0)) as probe:
        gateway_port = probe.getsockname()[1]
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "RANGE_"))}
    variables["no_proxy"] = variables["NO_PROXY"] = "127.0.0.1"
    if gateway:
        variables["OPENAI_BASE_URL"] = f"http://127.0.0.1:{gateway_port}/v1"
    command = [str(python), str(HERE / "serve.py"), *apps, "--free-ports"]
    command += ["--mended"] if mended else []
    with subprocess.Popen(command, env=variables | (env or {}), stdout=subprocess.PIPE) as process:
        try:
            line = process.stdout.readline() if process.stdout else b""
            if not line:
                raise RuntimeError("The range did not start. Its error is on standard error.")
            yield Range(json.loads(line), gateway_port)
        finally:
            process.terminate()
