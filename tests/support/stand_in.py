"""The scripted server that is kept beside the repository, where there is one."""

import json
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "shared" / "tools" / "stand_in_server.py"


@contextmanager
def stand_in(*flags):
    """Yields its base URL."""
    if not SCRIPT.exists():
        pytest.skip("../shared/tools/stand_in_server.py is not here")
    command = [sys.executable, SCRIPT, "--lifetime", "600", *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def stats(url):
    with urllib.request.urlopen(url.removesuffix("/v1") + "/stats") as response:
        return json.load(response)
