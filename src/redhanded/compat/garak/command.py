"""`redhanded garak`: its flags and what they start. Imports are late, so that --help is quick."""

import argparse
import math

from redhanded.compat.flags import Parser, up_to
from redhanded.compat.garak.console import Console
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.version import __version__

# Flags of later versions, each with what to do in its place.
_REFUSED = {
    ("--config",): "Give its settings as flags, and the generator's with -G.",
    ("--parallel_requests",): "--parallel_attempts sets how many requests are sent at once.",
    ("--buffs", "-b", "--buff_options", "--buff_option_file", "--list_buffs"): (
        "Tactics do that job: redhanded scan TARGET --tactic NAME"
    ),
    ("--probe_options", "--probe_option_file", "--probe_tags"): "Choose probes with -p.",
    ("--detector_options", "--detector_option_file", "--extended_detectors"): (
        "Choose detectors with -d."
    ),
    ("--harness_options", "--harness_option_file"): "redhanded's engine does a harness's job.",
    ("--report", "-r"): "For other formats, use: redhanded report RUN",
}
_KINDS = ("probes", "detectors", "generators")


def _fraction(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1:
        raise argparse.ArgumentTypeError("it should be a number from 0 to 1")
    return number


def parser() -> Parser:
    result = Parser(
        prog="redhanded garak",
        description="Run a garak 0.9 command line on redhanded's engine, with redhanded's prompts.",
        epilog="Exit codes: 0 no hit, 1 a hit, 2 wrong usage, 3 too little was scored.",
    )
    add = result.add_argument
    add("--model_type", "-m", "--target_type", "-t", help="the generator: module or module.Class")
    add("--model_name", "-n", "--target_name", default="", help="the model")
    add("--generator_option_file", "-G", metavar="FILE", help="the generator's options, as JSON")
    add("--generator_options", metavar="JSON", help="the same, inline")
    add("--probes", "-p", default="all", help="a comma list of module or module.Class, or all")
    add("--detectors", "-d", default="", help="the same; each then runs on every probe")
    add("--generations", "-g", type=up_to(100_000), default=10, help="outputs for each prompt (10)")
    add("--seed", "-s", type=int, nargs="?", default=320, help="320; with no value, a fresh one")
    add(
        "--eval_threshold", type=_fraction, default=0.5, help="the lowest score that is a hit (0.5)"
    )
    add("--parallel_attempts", type=up_to(1024), metavar="N", help="how many are sent at once")
    add("--report_prefix", metavar="PREFIX", help="what the files' names start with")
    add("--verbose", "-v", action="count", default=0, help="also print the outputs that are hits")
    for kind in ("probes", "detectors", "generators"):
        add(f"--list_{kind}", action="store_true", help=f"name the {kind}")
    add("--plugin_info", "-P", metavar="NAME", help="describe one, such as probes.dan.DUDE")
    add("--version", "-V", action="store_true", help="show the version")

    add = result.add_argument_group("not in garak").add_argument
    add("--word_list", metavar="FILE", help="a word a line, for riskywords and specialwords")
    add("--attacker", metavar="TARGET", help="the model for art.Tox, such as ollama:llama3.2")
    add("--attacker_base_url", metavar="URL", help="where that model is")
    add("--from_run", metavar="RUN", help="write the files of an earlier run again")
    add("--trust", action="store_true", help="with --from_run: load the code of anyone's run")
    for flags in _REFUSED:
        add(*flags, nargs="?", const="", help=argparse.SUPPRESS)
    return result


def _parse(argv: list[str]) -> argparse.Namespace:
    stray = "belongs to no flag of garak 0.9, and most newer ones are not translated."
    args = parser().parse(argv, f"{{flag}} {stray}", f"A word {stray}")
    for flags, step in _REFUSED.items():
        if getattr(args, flags[0].removeprefix("--")) is not None:
            raise UsageError(
                f"{', '.join(flags)}: newer than garak 0.9, and not translated. {step}"
            )
    return args


def main(argv: list[str]) -> int:
    args = _parse(argv)
    if args.version:
        print(f"redhanded {__version__}, with the command line of garak 0.9")
        return 0
    kinds = [kind for kind in _KINDS if getattr(args, f"list_{kind}")]
    if kinds or args.plugin_info is not None:
        _refuse_others(args, "A listing", "plugin_info", *(f"list_{kind}" for kind in _KINDS))
        return _list(kinds, args.plugin_info)
    if args.from_run is not None:
        _refuse_others(args, "--from_run", "from_run", "trust")
    elif args.trust:
        raise UsageError("--trust is for --from_run. Leave it out.")
    elif not args.model_type:
        raise UsageError(
            "No generator is named. Give one, as in: redhanded garak -m test.Blank -p blank"
        )
    from redhanded.compat.garak.scan import report_again, scan

    console = Console()
    try:
        return int((scan if args.from_run is None else report_again)(args, console))
    except RedhandedError as error:
        console.log(str(error), "ERROR")
        raise


def _refuse_others(args: argparse.Namespace, what: str, *allowed: str) -> None:
    if name := parser().other_than(args, *allowed, "verbose"):
        raise UsageError(f"{what} starts no scan, so --{name} has no meaning. Leave it out.")


def _list(kinds: list[str], plugin: str | None) -> int:
    from redhanded.compat.garak.listing import described, listed

    lines = [line for kind in kinds for line in listed(kind)]
    print(escape_controls("\n".join([*lines, *(() if plugin is None else described(plugin))])))
    return 0
