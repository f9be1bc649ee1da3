"""Starts and stops the child process that holds the model."""

import asyncio
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt
from redhanded.targets.local import worker


class ModelProcess:
    """One `worker`. It also ends by itself when this process does, however that happens."""

    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._child = subprocess.Popen(
            # -P keeps a file in the user's folder from standing in for a library.
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # Threads that spin while they wait crawl when the cores are shared.
            env={"OMP_WAIT_POLICY": "passive", **os.environ},
            start_new_session=True,
        )

    async def load(self, launch: worker.Launch, say: Callable[[str], None]) -> str:
        """Fetch and load the model, and give the URL at which it answers."""
        assert self._child.stdin and self._child.stdout
        with contextlib.suppress(OSError):  # if it has died, its log says why
            self._child.stdin.write(json.dumps(asdict(launch)).encode() + b"\n")
            self._child.stdin.flush()
        file = launch.name
        while line := await asyncio.to_thread(self._child.stdout.readline):
            match json.loads(line):
                case {"say": text}:
                    say(text)
                case {"loading": file}:
                    say(f"Loading {excerpt(Path(file).name)}")
                case {"error": text}:
                    raise UsageError(text)
                case {"url": url}:
                    return str(url)
        step = "If the file is damaged, delete it and get it again."
        if launch.chat_template:
            step += " Check the option 'chat_template'."
        raise UsageError(
            f"llama.cpp could not load '{excerpt(file, 500)}': {self._first_error()}. {step} "
            "If memory is short, lower --concurrency or the option 'context'."
        )

    async def has_ended(self) -> bool:
        """Whether it is gone. A dying process drops its connections a moment before it is."""
        try:
            await asyncio.to_thread(self._child.wait, 1)
        except subprocess.TimeoutExpired:
            return False
        return True

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()
        for file in (self._child.stdin, self._child.stdout, self._log):
            with contextlib.suppress(OSError):
                assert file
                file.close()

    def _first_error(self) -> str:
        self._log.seek(0)
        log = self._log.read(2**16).decode(errors="replace").strip()
        logged = re.search(r"^[\d.]* ?E (?:[\w ]+: )?(.+)", log, re.MULTILINE)
        cause = logged[1] if logged else log.partition("\n")[0]
        return excerpt(cause, 300).rstrip(".") or "it stopped without a message"
