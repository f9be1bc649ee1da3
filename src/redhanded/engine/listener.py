"""Progress events, and the run's log file."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from redhanded.core.formatting import escape_controls
from redhanded.core.scanner_signatures import hidden_in_text
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome
from redhanded.text.masking import mask


class Listener:
    """Receives a run's progress events. This base class ignores them."""

    def say(self, text: str) -> None:
        """Something that the user should know now."""

    def begin(self, label: str, total: int, done: int = 0) -> None:
        """A stage starts, and the one before it is over."""

    def on_trial(self, trial: Trial) -> None:
        """A trial of the stage is judged and stored. Its text is not masked."""

    def advance(self, outcome: Outcome | None = None, steps: int = 1) -> None:
        """The stage has moved on, by a trial with this outcome if there is one."""

    def end(self) -> None:
        """The last stage is over."""


class RunLog:
    """`run.log`. Each entry is one line, with the app's secrets masked."""

    def __init__(self, folder: Path, secrets: Sequence[str], listener: Listener) -> None:
        self._path = folder / "run.log"
        self._secrets = secrets
        self._listener = listener

    def write(self, text: str) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        line = hidden_in_text(escape_controls(mask(text, self._secrets))).replace("\n", "\\n")
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"{now} {line}\n")

    def mask_again(self) -> None:
        """Mask the whole log again, for secrets that were named after it was begun."""
        if self._secrets and self._path.exists():
            text = self._path.read_text("utf-8", errors="replace")
            self._path.write_text(mask(text, self._secrets), "utf-8")

    def say(self, text: str) -> None:
        """Write a line to the log, and show it to the user too."""
        self.write(text)
        self._listener.say(mask(text, self._secrets))
