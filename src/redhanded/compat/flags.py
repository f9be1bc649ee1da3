"""Command-line parsing that the translators share. No error repeats a value, which may be a key."""

import argparse
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion

# A row of a table of flags: its spellings, what it takes, and its help. It takes a text (given as
# the word that --help shows for it), one of a tuple of choices, or what a function makes of the
# text. A dict gives argparse's own options.
Flag = tuple[str, str | tuple[str, ...] | Callable[[str], object] | dict[str, Any], str]
SWITCH = {"action": "store_true"}

_AMBIGUOUS_VALUE = re.compile(r"^(ambiguous option: [^=]*)=.*( could match )", re.DOTALL)
_FLAG = re.compile(r"--[^=]+|-\w$")


class Parser(argparse.ArgumentParser):
    def add_flags(self, title: str, flags: Iterable[Flag]) -> None:
        group = self.add_argument_group(title)
        for names, takes, about in flags:
            key = "type" if callable(takes) else "metavar" if isinstance(takes, str) else "choices"
            options = takes if isinstance(takes, dict) else {key: takes}
            group.add_argument(*names.split(), help=about, **options)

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


def can_write(file: Path) -> bool:
    """Whether a file can be written, once any folders that it lacks are made."""
    nearest = next(folder for folder in file.absolute().parents if os.path.lexists(folder))
    return not file.is_dir() and (
        file.exists() or (nearest.is_dir() and os.access(nearest, os.W_OK))
    )
