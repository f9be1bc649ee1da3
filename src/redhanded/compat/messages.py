"""Log files and error messages in another tool's terms."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path


class LogFile:
    """A log in the working folder. If it cannot be written, the user is warned once."""

    def __init__(self, name: str, warn: Callable[[str], None]) -> None:
        self._path: Path | None = Path(name).absolute()
        self._warn = warn

    def write(self, line: str) -> None:
        if (path := self._path) is None:
            return
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")
        except OSError as error:
            self._path = None
            self._warn(f"Cannot write {path.name} ({error.strerror}). The run has its own log.")


def reworded(message: str, terms: Mapping[str, str]) -> str:
    """`terms` maps patterns for redhanded's flags and advice to the other tool's words."""
    for ours, theirs in terms.items():
        message = re.sub(ours, theirs, message)
    return message
