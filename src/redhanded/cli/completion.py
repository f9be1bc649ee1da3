"""Tab completion. A shell's script hands the line to `answer_tab`, and offers what it prints.

Where that prints nothing, the shell offers files. Typer's own completion is not used: it edits
start-up files, and in bash it breaks a word at the colon of `kind:name`.
"""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Typer
from typer.main import get_command

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.owasp import RISKS

SHELLS = ("bash", "fish", "zsh")

# Their own modules take too long to import at each Tab, so a test holds these copies to them.
GROUPS = ("agent", "all", "app", "bbq", "benchmarks", "default", "or-bench", "xstest")
CHOICES = {
    "fail_on": "low medium high critical",
    "format": "baseline cases csv curl html json jsonl junit md png sarif schema suite",
    "rebuttal": "refusal compliance",
    "schedule": "fixed randomized gradual",
    "shell": " ".join(SHELLS),
    "strategy": "adaptive random",
    "what": "suites tactics judges targets",
}


def completion(shell: Annotated[str, Argument(help="bash, zsh or fish.")]) -> None:
    """Print a shell's script for tab completion."""
    if shell not in SHELLS:
        raise UsageError(
            f"There is no completion for '{excerpt(shell, 40)}'. Choose from: {', '.join(SHELLS)}."
        )
    print((Path(__file__).parent / "shells" / f"redhanded.{shell}").read_text("utf-8"), end="")


def answer_tab(app: Typer, words: list[str]) -> None:
    """Print what could end the line and exit, if a script asks. Users keep copies of those.

    It is no command of the app, since typer takes longer to read an argument than all this does.
    """
    if len(words) == 2 and words[0] == "__complete":
        for word in candidates(get_command(app), words[1]):
            print(word)
        sys.exit(0)


def candidates(program: Any, line: str) -> list[str]:
    *before, word = _words(line)
    offered = _offered(program, before[1:], word) if before else ()
    return sorted({each for each in offered if each.startswith(word)})


def _words(line: str) -> list[str]:
    """The words of a command line.

    The last is being typed, and may be empty or in an open quote.
    """
    for closing in ("", '"', "'"):
        try:
            *before, last = shlex.split(f"{line}.{closing}")
        except ValueError:
            continue
        return [*before, last[:-1]]
    return [""]


def _offered(program: Any, before: list[str], word: str) -> Iterable[str]:
    commands: dict[str, Any] = program.commands
    if not before and not word.startswith("-"):
        return commands
    command = commands.get(before[0]) if before else program
    if command is None:
        return ()
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    flags = {flag: each for each in options for flag in (*each.opts, *each.secondary_opts)}
    waiting = None  # the option whose value comes next
    for each in before[1:]:
        if waiting:
            waiting = None
        elif each.startswith("-"):
            waiting = flags[each] if each in flags and not flags[each].is_flag else None
        elif arguments and arguments[0].nargs == 1:
            del arguments[0]
    if waiting:
        return _values(command, waiting, word)
    flag, equals, value = word.partition("=")
    if equals and flag in flags:
        return (f"{flag}={each}" for each in _values(command, flags[flag], value))
    if word.startswith("-"):
        return [*flags, "--help"]
    return _values(command, arguments[0], word) if arguments else ()


def _values(command: Any, parameter: Any, word: str) -> Iterable[str]:
    if parameter.name in CHOICES:
        return CHOICES[parameter.name].split()
    if parameter.name == "target" or parameter.metavar == "TARGET":
        return _kinds()
    if parameter.name == "tactics":
        chain = word[: word.rfind("+") + 1]
        return (chain + name for name in ["plain", *_installed("tactic")])
    if parameter.name == "suites":
        return _suites()
    if parameter.name == "rules":
        return ["default", *_installed("pack")]
    if parameter.metavar == "JUDGE":
        return [*_installed("judge"), *_kinds()]
    if (command.name, parameter.name) == ("show", "name"):
        return [*_suites(), *_installed("tactic", "judge", "target")]
    return ()


def _kinds() -> list[str]:
    return [f"{kind}:" for kind in _installed("target")]


def _suites() -> list[str]:
    risks = (each.lower() for both in RISKS.values() for each in both)
    return [*_installed("suite", "pack"), *GROUPS, *risks]


def _installed(*nouns: str) -> list[str]:
    """The names of the installed parts. No plugin's code is run for this."""
    from redhanded.registry import points

    return [name for noun in nouns for name in points(noun)]
