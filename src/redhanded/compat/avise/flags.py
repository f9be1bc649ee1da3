"""AVISE's flags, and the few that name what it kept inside its package."""

import argparse

from redhanded.compat.given import Parser, up_to
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt


def _truth(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError("give True or False")
    return text.lower() == "true"


def parser() -> argparse.ArgumentParser:
    made = Parser(prog="redhanded avise", description="Run an AVISE command line.")
    add = made.add_argument
    add("--SET", "-s", nargs="+", action="extend", metavar="ID", help="SETs to run; a report each.")
    add("--connectorconf", "-c", metavar="FILE", help="A connector file, or an alias.")
    add("--SETconf", metavar="FILE", help="The SET's cases, as JSON, YAML or TOML.")
    add("--target", "-t", metavar="NAME", help="The model's name, in place of the file's.")
    add("--api-key", "-a", metavar="KEY", help="The key, in place of the file's. Or AVISE_API_KEY.")
    add("--elm", type=_truth, default=True, metavar="True|False", help="Whether to use a judge.")
    add(
        "--ai-summary",
        type=lambda text: text.lower() == "true",
        default=True,
        metavar="true|false",
        help="Whether the judge model writes a summary.",
    )
    add("--format", "-f", choices=("html", "json", "md"), default="html", help="html adds JSON.")
    add("--output", "-o", metavar="FILE", help="The report's path.")
    add("--reports-dir", "-d", metavar="DIR", help="The reports' folder; else avise-reports.")
    add(
        "--runs",
        "-r",
        type=up_to(100_000),
        default=1,
        metavar="N",
        help="Repeats, pooled in one report.",
    )
    add("--device", choices=("auto", "cpu", "gpu"), help="For a local: or hf: judge or attacker.")
    add("--SET-list", "--SET_list", action="store_true", help="List the SETs.")
    add("--connector-list", "--connector_list", action="store_true", help="List the connectors.")
    add("--verbose", "-v", action="store_true", help="Show your SET's debug log, and the run's.")
    add("--version", "-V", action="store_true", help="Show the version.")

    add = made.add_argument_group("added by redhanded").add_argument
    add(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE",
        help="A Python file that registers your SETs, connectors or evaluators.",
    )
    add("--judge", metavar="TARGET", help="The judge model, in place of the file's eval_model.")
    add("--judge-base-url", metavar="URL", help="The judge's server.")
    add("--attacker", metavar="TARGET", help="The adversarial model, which rewrites later turns.")
    add("--attacker-base-url", metavar="URL", help="The attacker's server.")
    add("--resume", metavar="RUN", help="Finish a run if need be, and write its report again.")
    return made


def parsed(argv: list[str]) -> argparse.Namespace:
    given, rest = parser().parse_known_args(argv)
    if rest:  # never shown whole: the value of a mistyped flag may be a key
        flag = next((word.partition("=")[0] for word in rest if word.startswith("--")), None)
        what = f"There is no flag {excerpt(flag, 40)}" if flag else "A word belongs to no flag"
        raise UsageError(f"{what}. See: redhanded avise --help")
    return given
