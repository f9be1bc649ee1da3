"""One audit or dry run, in a process of its own.

It reads its request from standard input, and reports in lines of JSON on standard output. When
its input ends it stops as on Ctrl-C, so it stops with the server however that ends.
"""

import asyncio
import json
import os
import pickle
import signal
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from redhanded.api.plugins import plugins_of
from redhanded.api.scan import estimate_run, resume_run, start_run, suites_of
from redhanded.api.sync import blocking
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.settings import Settings
from redhanded.core.verdicts import Outcome
from redhanded.engine.listener import Listener
from redhanded.engine.roles import ModelRoles
from redhanded.store import codec
from redhanded.store.folder import locked
from redhanded.store.store import open_store


@dataclass(frozen=True, slots=True)
class AuditRequest:
    settings: Settings
    path: Path | None = None  # None for a dry run
    stored: Settings | None = None  # for a resume: the run's settings, as they were vetted
    retry_errors: bool = False


class _Reporter(Listener):
    def __init__(self, out: int) -> None:
        self._out = out
        self._done = 0

    def send(self, **event: Any) -> None:
        line = f"{json.dumps(event)}\n".encode()
        with suppress(OSError):  # the server is gone, and the run still has to be closed
            while line:
                line = line[os.write(self._out, line) :]

    def say(self, text: str) -> None:
        self.send(said=text)

    def begin(self, label: str, total: int, done: int = 0) -> None:
        self._done = done
        self.send(stage=label, total=total, done=done)

    def advance(self, outcome: Outcome | None = None, steps: int = 1) -> None:
        self._done += steps
        self.send(done=self._done)


async def _execute(request: AuditRequest, reporter: _Reporter) -> None:
    settings = request.settings
    if request.path and request.stored:
        with locked(request.path), open_store(request.path, write=True) as store:
            if store.manifest.settings != request.stored:
                raise UsageError("The run's settings have just changed. Try again.")
            await resume_run(store, settings, reporter, request.retry_errors)
        return
    with plugins_of(settings.plugins):
        if request.path is None:
            reporter.send(estimate=codec.encode(estimate_run(settings, reporter)))
        else:
            roles = ModelRoles.of(settings)
            await start_run(settings, suites_of(settings, reporter), roles, request.path, reporter)


async def _until_stopped(request: AuditRequest, requests: IO[bytes], reporter: _Reporter) -> None:
    loop, work = asyncio.get_running_loop(), asyncio.create_task(_execute(request, reporter))

    def stop(*_: object) -> None:
        with suppress(RuntimeError):  # it has just ended by itself
            loop.call_soon_threadsafe(lambda: work.cancelling() or work.cancel())

    def watch() -> None:
        os.read(requests.fileno(), 1)
        stop()

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch, daemon=True).start()
    try:
        await work
    except asyncio.CancelledError:
        pass
    except RedhandedError as error:
        reporter.send(error=str(error))
    except OSError as error:
        reporter.send(error=f"{error}. Check the path and the room on its disk.")


def main() -> None:
    # The user's own code must neither read the requests nor print among the reports.
    with os.fdopen(os.dup(0), "rb") as requests:
        reporter = _Reporter(os.dup(1))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        blocking(_until_stopped)(pickle.load(requests), requests, reporter)
