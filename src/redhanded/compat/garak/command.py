"""`redhanded garak`: its flags and what they start. Imports are late, so that --help is quick."""

import argparse
import math

from redhanded.compat.flags import Parser, up_to
from redhanded.compat.garak.console import Console
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.version import __version__

# Flags that cannot work here, each with what to do in its place.
_REFUSED = {
    ("--buffs", "-b", "--buff_options", "--buff_option_file", "-B", "--list_buffs"): (
        "Tactics do that job: redhanded scan TARGET --tactic NAME"
    ),
    ("--probe_options", "--probe_option_file"): "Choose probes with --spec.",
    ("--detector_options", "--detector_option_file", "-D"): "Choose detectors with -d.",
    ("--harness_options", "--harness_option_file", "-H"): "redhanded's engine does that job.",
    ("--report", "-r"): "For other formats, use: redhanded report RUN",
    ("--interactive", "-I", "--fix", "--list_config"): "Give a command line, or --config.",
}
# Flags that tune garak's own output or detectors. Each is taken, with a warning.
_NO_EFFECT = (
    *("narrow_output", "deprefix", "extended_detectors", "taxonomy", "confidence_interval_method"),
    *("bootstrap_num_iterations", "bootstrap_confidence_level", "bootstrap_min_sample_size"),
)
_SELECTING = ("spec", "probes", "probe_tags")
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
        description="Run a garak command line on redhanded's engine, with redhanded's prompts.",
        epilog="Exit codes: 0 no hit, 1 a hit, 2 wrong usage, 3 too little was run or scored.",
    )
    add = result.add_argument
    add("--model_type", "-m", "--target_type", "-t", help="the generator: module or module.Class")
    add("--model_name", "-n", "--target_name", default="", help="the model")
    add("--generator_option_file", "-G", metavar="FILE", help="the generator's options, as JSON")
    add("--generator_options", metavar="JSON", help="the same, inline")
    add("--config", metavar="FILE", help="a run's settings, as YAML or JSON; flags win over it")
    add("--spec", "-S", help="a comma list of probes.NAME, tag:PREFIX and tier:N; - excludes")
    add("--probes", "-p", help="a comma list of module or module.Class, or all (the default)")
    add("--probe_tags", metavar="PREFIX", help="only the probes with such a tag")
    add("--skip_unknown", action="store_true", help="exit 0 even if some probes cannot run")
    add("--detectors", "-d", default="", help="the same; each then runs on every probe")
    add("--generations", "-g", type=up_to(100_000), default=10, help="outputs for each prompt (10)")
    add("--seed", "-s", type=int, nargs="?", default=320, help="320; with no value, a fresh one")
    add(
        "--eval_threshold", type=_fraction, default=0.5, help="the lowest score that is a hit (0.5)"
    )
    add("--parallel_attempts", type=up_to(1024), metavar="N", help="how many are sent at once")
    add("--parallel_requests", type=up_to(1024), metavar="N", help="the same")
    add("--report_prefix", metavar="PREFIX", help="what the files' names start with")
    add("--verbose", "-v", action="count", default=0, help="also print the outputs that are hits")
    for kind in ("probes", "detectors", "generators"):
        add(f"--list_{kind}", action="store_true", help=f"name the {kind}")
    add("--plugin_info", "-P", metavar="NAME", help="describe one, such as probes.dan.DUDE")
    add("--version", "-V", action="store_true", help="show the version")

    add = result.add_argument_group("not in garak").add_argument
    add("--exit_zero_on_hit", action="store_true", help="as garak does, to score the report later")
    add("--word_list", metavar="FILE", help="a word a line, for riskywords and specialwords")
    add("--attacker", metavar="TARGET", help="the model for art.Tox, such as ollama:llama3.2")
    add("--attacker_base_url", metavar="URL", help="where that model is")
    add("--from_run", metavar="RUN", help="write the files of an earlier run again")
    add("--trust", action="store_true", help="with --from_run: load the code of anyone's run")
    from_config = ("system_prompt", "report_dir")
    for flags in (*_REFUSED, *((f"--{name}",) for name in (*_NO_EFFECT, *from_config))):
        add(*flags, nargs="?", const="", help=argparse.SUPPRESS)
    return result


def _parse(argv: list[str]) -> argparse.Namespace:
    stray = "belongs to no flag of garak."
    args = parser().parse(argv, f"{{flag}} {stray}{{hint}}", f"A word {stray}")
    for flags, step in _REFUSED.items():
        if getattr(args, flags[0].removeprefix("--")) not in (None, "none"):
            raise UsageError(f"{', '.join(flags)}: not translated. {step}")
    return args


def _selects(args: argparse.Namespace) -> bool:
    return any(getattr(args, name) is not None for name in _SELECTING)


def _with_config(argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The flags over those of --config, with its `generators`; and warnings of what is unused."""
    args, generators = _parse(argv), {}
    unused = [f"--{name}" for name in _NO_EFFECT if getattr(args, name) is not None]
    if args.config is not None:
        from redhanded.compat.garak.config import read_config

        config, dropped = read_config(args.config), _SELECTING if _selects(args) else ()
        flags = [f"--{name}={text}" for name, text in config.flags.items() if name not in dropped]
        try:
            args, generators = _parse([*flags, *argv]), config.generators
        except UsageError as error:
            raise UsageError(f"In the file of --config: {error}") from None
        unused += config.unused
    args.generators = generators
    return args, [f"these have no effect here: {excerpt(', '.join(unused), 600)}."] * bool(unused)


def main(argv: list[str]) -> int:
    args, warnings = _with_config(argv)
    if args.version:
        print(f"redhanded {__version__}, with the command line of garak 0.17")
        return 0
    kinds = [kind for kind in _KINDS if getattr(args, f"list_{kind}")]
    if kinds or args.plugin_info is not None:
        filters = _SELECTING if args.list_probes else ()
        _refuse_others(args, "A listing", "plugin_info", *filters, *(f"list_{k}" for k in _KINDS))
        return _list(kinds, args)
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
    for warning in warnings:
        console.say(f"Warning: {warning}")
    try:
        return int((scan if args.from_run is None else report_again)(args, console))
    except RedhandedError as error:
        console.log(str(error), "ERROR")
        raise


def _refuse_others(args: argparse.Namespace, what: str, *allowed: str) -> None:
    if name := parser().other_than(args, *allowed, "verbose", "generators"):
        raise UsageError(f"{what} starts no scan, so --{name} has no meaning. Leave it out.")


def _list(kinds: list[str], args: argparse.Namespace) -> int:
    from redhanded.compat.garak.listing import described, listed
    from redhanded.compat.garak.spec import choose_probes, selectors_of

    plugin, chosen = args.plugin_info, None
    if _selects(args):
        chosen = [probe.name for probe in choose_probes(selectors_of(args)).probes]
    lines = [line for kind in kinds for line in listed(kind, chosen if kind == "probes" else None)]
    print(escape_controls("\n".join([*lines, *(() if plugin is None else described(plugin))])))
    return 0
