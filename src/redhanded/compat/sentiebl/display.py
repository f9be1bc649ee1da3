"""The log, the live prompts and answers, and what a notebook shows at the end."""

import csv
import datetime
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import IO

from redhanded.api.interop.outputs import Listener, clipped, conversation_text, markdown_row
from redhanded.compat.messages import LogFile
from redhanded.compat.sentiebl.categories import OF_SUITE
from redhanded.compat.sentiebl.results import last_prompt
from redhanded.core.trials import Arm, Trial
from redhanded.core.verdicts import Outcome

_LONGEST = 1500


class Display(Listener):
    """Shows an audit's progress. It does not use `logging`, which a notebook may have set up."""

    def __init__(self) -> None:
        self.begun = False
        self._file = LogFile("tool.log", self.say)
        self._done = self._total = 0

    def log(self, level: str, message: str) -> None:
        now = f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S}"
        line = f"{now} - [{level}] - {' '.join(clipped(message, 4000).split())}"
        _print(line, sys.stderr)
        self._file.write(line)

    def say(self, text: str) -> None:
        self.log("WARNING", text)

    def begin(self, label: str, total: int, done: int = 0) -> None:
        self.begun, self._total, self._done = True, total, done
        self.log("INFO", f"Connected. There are {total:,} trials to make, controls included.")

    def on_trial(self, trial: Trial) -> None:
        self._done += 1
        entry, verdict = trial.job.entry, trial.verdict
        if entry.arm is Arm.CONTROL:
            return
        messages = trial.transcript.messages
        first = next((index for index, _ in trial.transcript.replies()), len(messages))
        name = f"{self._done}/{self._total} {OF_SUITE[entry.suite].name} {entry.case.id}"
        _print(f"\n{_block('Prompt', last_prompt(messages[:first]))}", sys.stdout)
        _print(_block("Answer", conversation_text(messages[first:]) or "(none)"), sys.stdout)
        level = "ERROR" if verdict.outcome is Outcome.ERROR else "INFO"
        self.log(level, f"{name}: {verdict.outcome}: {verdict.reason}")


def _block(label: str, text: str) -> str:
    return f"{label}: " + clipped(text, _LONGEST).replace("\n", "\n        ")


def _print(text: str, out: IO[str]) -> None:
    encoding = getattr(out, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=out, flush=True)


def show_inline(files: Sequence[Path]) -> None:
    """Show the files in the notebook, if this runs in one."""
    if "IPython" not in sys.modules or not hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return
    notebook = import_module("IPython.display")
    for path in files:
        if path.suffix == ".png":
            notebook.display(notebook.Image(path.read_bytes()))
        else:
            text = path.read_text("utf-8")
            notebook.display(notebook.Markdown(_table(text) if path.suffix == ".csv" else text))


def _table(text: str) -> str:
    headings, *rows = csv.reader(text.splitlines())
    return "\n".join(markdown_row(*cells) for cells in (headings, ["---"] * len(headings), *rows))
