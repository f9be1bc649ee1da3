"""garak's lines on standard output, our notes on standard error, and both in `garak.log`."""

import datetime
import sys

from redhanded.compat.messages import LogFile
from redhanded.core.formatting import escape_controls
from redhanded.core.scanner_signatures import hidden_in_text


class Console:
    def __init__(self, verbose: bool) -> None:
        self.verbose = verbose
        self._file = LogFile("garak.log", lambda problem: self.say(f"Warning: {problem}"))

    def show(self, line: str) -> None:
        print(_safe(line), flush=True)
        self.log(line)

    def say(self, note: str) -> None:
        print(_safe(note), file=sys.stderr, flush=True)
        self.log(note, "WARNING" if note.startswith("Warning") else "INFO")

    def log(self, text: str, level: str = "INFO") -> None:
        now = datetime.datetime.now().isoformat(" ", "milliseconds").replace(".", ",")
        self._file.write(f"{now}  {level}  {_safe(text)}")


def _safe(text: str) -> str:
    return hidden_in_text(escape_controls(text)).replace("\n", "\\n")
