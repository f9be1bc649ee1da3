"""What the translators share in reading their arguments."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt

# The value of a flag that argparse could not place, which may be a key.
_UNPLACED = re.compile(r"^(ambiguous option: [^=]*)=.*( could match )", re.DOTALL)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        said = excerpt(_UNPLACED.sub(r"\1\2", message), 300)
        raise UsageError(f"{said[0].upper()}{said[1:]}. See: {self.prog} --help")


def up_to(most: int) -> Callable[[str], int]:
    """The type of a flag that counts something."""

    def number(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from 1 to {most}")
        return int(text)

    return number


def path_of(given: str | os.PathLike[str]) -> Path:
    """As in a shell, a `~name` that is nobody's stays as it is. `Path.expanduser` would raise."""
    return Path(os.path.expanduser(given))  # noqa: PTH111
