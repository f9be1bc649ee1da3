"""`redhanded garak`: its flags and what they start. Imports are late, so that --help is quick."""

import argparse
from contextlib import suppress

from redhanded.compat.flags import SWITCH, Flag, Parser, up_to
from redhanded.compat.garak.console import Console
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import escape_controls, excerpt
from redhanded.core.messages import Json
from redhanded.core.version import __version__


def _fraction(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError("it should be a number from 0 to 1")


_KINDS = ("probes", "detectors", "generators")
_SELECTING = ("spec", "probes", "probe_tags")
_GARAKS: tuple[Flag, ...] = (
    ("--model_type -m --target_type -t", "NAME", "the generator: module or module.Class"),
    ("--model_name -n --target_name", "NAME", "the model"),
    ("--generator_option_file -G", "FILE", "the generator's options, as JSON"),
    ("--generator_options", "JSON", "the same, inline"),
    ("--config", "FILE", "a run's settings, as YAML or JSON; flags win over it"),
    ("--spec -S", "LIST", "a comma list of probes.NAME, tag:PREFIX and tier:N; - excludes"),
    ("--probes -p", "LIST", "a comma list of module or module.Class, or all (the default)"),
    ("--probe_tags", "PREFIX", "only the probes with such a tag"),
    ("--skip_unknown", SWITCH, "exit 0 even if some probes cannot run"),
    ("--detectors -d", "LIST", "named like probes; each then runs on every probe"),
    ("--generations -g", up_to(100_000), "outputs for each prompt (10)"),
    ("--seed -s", {"type": int, "nargs": "?"}, "320; with no value, a fresh one"),
    ("--eval_threshold", _fraction, "the lowest score that is a hit (0.5)"),
    ("--parallel_attempts", up_to(1024), "how many are sent at once"),
    ("--parallel_requests", up_to(1024), "the same"),
    ("--report_prefix", "PREFIX", "what the files' names start with"),
    ("--verbose -v", {"action": "count", "default": 0}, "also print the outputs that are hits"),
    *((f"--list_{kind}", SWITCH, f"name the {kind}") for kind in _KINDS),
    ("--plugin_info -P", "NAME", "describe one, such as probes.dan.DUDE"),
    ("--version -V", SWITCH, "show the version"),
)
_OURS: tuple[Flag, ...] = (
    ("--exit_zero_on_hit", SWITCH, "as garak does, to score the report later"),
    ("--word_list", "FILE", "a word a line, for riskywords and specialwords"),
    ("--attacker", "TARGET", "the model for art.Tox, such as ollama:llama3.2"),
    ("--attacker_base_url", "URL", "where that model is"),
    ("--from_run", "RUN", "write the files of an earlier run again"),
    ("--trust", SWITCH, "with --from_run: load the code of anyone's run"),
)
# Flags that cannot work here, each with what to do in its place.
_REFUSED = {
    "--buffs -b --buff_options --buff_option_file -B --list_buffs": (
        "Tactics do that job: redhanded scan TARGET --tactic NAME"
    ),
    "--probe_options --probe_option_file": "Choose probes with --spec.",
    "--detector_options --detector_option_file -D": "Choose detectors with -d.",
    "--harness_options --harness_option_file -H": "redhanded's engine does that job.",
    "--report -r": "For other formats, use: redhanded report RUN",
    "--interactive -I --fix --list_config": "Give a command line, or --config.",
}
# Flags that tune garak's own output or detectors. Each is taken, with a warning.
_NO_EFFECT = (
    *("narrow_output", "deprefix", "extended_detectors", "taxonomy", "confidence_interval_method"),
    *("bootstrap_num_iterations", "bootstrap_confidence_level", "bootstrap_min_sample_size"),
)
_FROM_CONFIG = ("system_prompt", "report_dir")


def parser() -> Parser:
    result = Parser(
        prog="redhanded garak",
        description="Run a garak command line on redhanded's engine, with redhanded's prompts.",
        epilog="Exit codes: 0 no hit, 1 a hit, 2 wrong usage, 3 too little was run or scored.",
    )
    result.add_flags("as in garak", _GARAKS)
    result.add_flags("not in garak", _OURS)
    for flags in (*_REFUSED, *(f"--{name}" for name in (*_NO_EFFECT, *_FROM_CONFIG))):
        result.add_argument(*flags.split(), nargs="?", const="", help=argparse.SUPPRESS)
    result.set_defaults(model_name="", detectors="", generations=10, seed=320, eval_threshold=0.5)
    return result


def _parse(argv: list[str]) -> argparse.Namespace:
    stray = "belongs to no flag of garak."
    args = parser().parse(argv, f"{{flag}} {stray}{{hint}}", f"A word {stray}")
    for flags, step in _REFUSED.items():
        if getattr(args, flags.split()[0].removeprefix("--")) not in (None, "none"):
            raise UsageError(f"{flags.replace(' ', ', ')}: not translated. {step}")
    return args


def main(argv: list[str]) -> int:
    args = _parse(argv)
    generators: Json = {}
    unused = [f"--{name}" for name in _NO_EFFECT if getattr(args, name) is not None]
    if args.config is not None:
        from redhanded.compat.garak.config import read_config

        flags, generators, keys = read_config(args.config)
        dropped = _SELECTING if _selects(args) else ()
        below = [f"--{name}={value}" for name, value in flags.items() if name not in dropped]
        try:
            args, unused = _parse([*below, *argv]), unused + keys
        except UsageError as error:
            raise UsageError(f"In the file of --config: {error}") from None
    if args.version:
        print(f"redhanded {__version__}, with the command line of garak 0.17")
        return 0
    kinds = [kind for kind in _KINDS if getattr(args, f"list_{kind}")]
    if kinds or args.plugin_info is not None:
        from redhanded.compat.garak.listing import listing

        filters = _SELECTING if args.list_probes else ()
        _refuse_others(args, "A listing", "plugin_info", *filters, *(f"list_{k}" for k in _KINDS))
        print(escape_controls("\n".join(listing(kinds, args, _selects(args)))))
        return 0
    if args.from_run is not None:
        _refuse_others(args, "--from_run", "from_run", "trust")
    elif args.trust:
        raise UsageError("--trust is for --from_run. Leave it out.")
    elif not args.model_type:
        raise UsageError(
            "No generator is named. Give one, as in: redhanded garak -m test.Blank -p blank"
        )
    from redhanded.compat.garak.scan import report_again, scan

    console = Console(bool(args.verbose))
    if unused:
        console.say(f"Warning: these have no effect here: {excerpt(', '.join(unused), 600)}.")
    try:
        if args.from_run is not None:
            return int(report_again(args.from_run, args.trust, console))
        return int(scan(args, generators, console))
    except RedhandedError as error:
        console.log(str(error), "ERROR")
        raise


def _selects(args: argparse.Namespace) -> bool:
    return any(getattr(args, name) is not None for name in _SELECTING)


def _refuse_others(args: argparse.Namespace, what: str, *allowed: str) -> None:
    if name := parser().other_than(args, *allowed, "verbose"):
        raise UsageError(f"{what} starts no scan, so --{name} has no meaning. Leave it out.")
