"""Command-line parsing that the translators share. No error repeats a value, which may be a key."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion

_AMBIGUOUS_VALUE = re.compile(r"^(ambiguous option: [^=]*)=.*( could match )", re.DOTALL)
_FLAG = re.compile(r"--[^=]+|-\w$")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        text = excerpt(_AMBIGUOUS_VALUE.sub(r"\1\2", message), 300)
        raise UsageError(f"{text[0].upper()}{text[1:]}. See: {self.prog} --help")

    def parse(self, argv: list[str], stray_flag: str, stray_word: str) -> argparse.Namespace:
        """The two texts are the errors for leftovers. `stray_flag` may use {flag} and {hint}."""
        args, rest = self.parse_known_args(argv)
        if not rest:
            return args
        flag = next((match[0] for word in rest if (match := _FLAG.match(word))), "")
        hint = suggestion(flag, self._option_string_actions)
        problem = stray_flag.format(flag=excerpt(flag, 60), hint=hint) if flag else stray_word
        raise UsageError(f"{problem} See: {self.prog} --help")

    def other_than(self, args: argparse.Namespace, *allowed: str) -> str | None:
        """The name of the first argument that was given and is not allowed."""
        changed = (name for name, value in vars(args).items() if value != self.get_default(name))
        return next((name for name in changed if name not in allowed), None)


def up_to(most: int) -> Callable[[str], int]:
    """An argparse type for a whole number from 1 to `most`."""

    def number(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from 1 to {most}")
        return int(text)

    return number


def path_of(path: str | os.PathLike[str]) -> Path:
    """Expands `~` as a shell does. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
