"""Shows a run's progress on standard error."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from redhanded.core.formatting import escape_controls, without_ci_commands
from redhanded.core.verdicts import Outcome
from redhanded.engine.listener import Listener

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_EVERY = 10.0  # seconds between lines


def progress(wanted: bool) -> Listener:
    if not wanted:
        return Listener()
    return BarProgress() if sys.stderr and sys.stderr.isatty() else LineProgress()


class LineProgress(Listener):
    """A plain line now and then, for logs and notebooks."""

    def __init__(self) -> None:
        self._label = ""

    def say(self, text: str) -> None:
        with suppress(OSError):  # a run goes on when nobody reads its progress any more
            print(without_ci_commands(escape_controls(text)), file=sys.stderr, flush=True)

    def begin(self, label: str, total: int, done: int = 0) -> None:
        self.end()
        self._label, self._total, self._done, self._before = label, total, done, done
        self._fails = self._errors = 0
        self._began = self._shown = time.monotonic()
        self._started()

    def advance(self, outcome: Outcome | None = None, steps: int = 1) -> None:
        self._done += steps
        self._fails += outcome is Outcome.FAIL
        self._errors += outcome is Outcome.ERROR
        self._moved()

    def end(self) -> None:
        if self._label:
            self._ended()
            self._label = ""

    def _started(self) -> None:
        self.say(f"{self._label}: {self._done:,}/{self._total:,}")

    def _moved(self) -> None:
        if time.monotonic() - self._shown >= _EVERY:
            self._shown = time.monotonic()
            self.say(f"{self._label}: {self._done:,}/{self._total:,}{self._state()}")

    def _ended(self) -> None:
        took = _clock(time.monotonic() - self._began)
        self.say(f"{self._label}: {self._done:,} done in {took}{self._tally()}")

    def _tally(self) -> str:
        parts = ((self._fails, "failed"), (self._errors, "got no reply"))
        return "".join(f", {number:,} {what}" for number, what in parts if number)

    def _state(self) -> str:
        each = (time.monotonic() - self._began) / max(self._done - self._before, 1)
        return f"{self._tally()}, {_clock(each * max(self._total - self._done, 0))} left"


class BarProgress(LineProgress):
    """A live bar, for a terminal."""

    _bar: "Progress"
    _task: "TaskID"

    def _started(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        self._bar = Progress(
            TextColumn(self._label),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.description}"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("", total=self._total, completed=self._done)
        self._bar.start()

    def _moved(self) -> None:
        state = self._state().removeprefix(", ")
        self._bar.update(self._task, completed=self._done, description=state)

    def _ended(self) -> None:
        self._bar.stop()
        super()._ended()


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
