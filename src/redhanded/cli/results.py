"""The commands that show stored runs: report, compare, track and serve."""

import io
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from redhanded.cli import flags
from redhanded.cli.output import say, show_json
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls


def report(
    run: Annotated[
        Path | None, Argument(metavar="RUN", help="The folder that a scan wrote. Not for schema.")
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="FORMAT",
            help="html, md, json, schema (of the JSON), jsonl (every trial), csv, junit, sarif, "
            "png (a chart), baseline (for compare), suite (findings as regression tests), "
            "cases (all of the screen's, as a suite file) or curl. "
            "[default: the terminal summary]",
        ),
    ] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write it here.")] = None,
    finding: Annotated[str | None, Option(metavar="ID", help="For suite and curl.")] = None,
    summary_by: Annotated[
        str | None, Option(metavar="TARGET", help="For html: a model that writes a summary.")
    ] = None,
    summary_base_url: Annotated[str | None, Option(metavar="URL", help="Its server.")] = None,
    config: flags.Config = None,
    trust: flags.Trust = False,
) -> None:
    """Write a run's results in a format."""
    from redhanded.api.run import open_run, write_schema

    if summary_by is None and summary_base_url is not None:
        raise UsageError("--summary-base-url needs a model: add --summary-by TARGET")
    if summary_by is not None and ((format or "").lower() != "html" or finding):
        raise UsageError("--summary-by goes with --format html, and without --finding.")
    if run is None:
        if (format or "").lower() != "schema" or finding:
            raise UsageError("No run is named. Give the folder that a scan wrote.")
        return write_schema(output or sys.stdout)
    opened = open_run(run)
    if format is None:
        if output or finding:
            raise UsageError("Say what to write, as in: --format html")
        return opened.show()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if summary_by is None:
        config = flags.config_file(config) if format.lower() == "curl" else None
        to = output or sys.stdout
        return opened.write(format, to, finding=finding, config=config, trust=trust)
    from redhanded.api.model_summary import write_summarised
    from redhanded.reports.terminal.progress import LineProgress

    if problem := write_summarised(
        run, output or sys.stdout, summary_by, summary_base_url, LineProgress()
    ):
        say(f"Warning: The report is whole, but the model's summary is not. {problem}")
    return None


def compare(
    old: Annotated[Path, Argument(help="A run's folder, or a baseline file.")],
    new: Annotated[Path, Argument(help="A run's folder.")],
    more: Annotated[
        list[Path] | None, Argument(help="Further runs, each compared with OLD.")
    ] = None,
    margin: Annotated[float, Option(metavar="R", help="The rise that is let through.")] = 0.05,
    strict: Annotated[bool, Option("--strict", help="Exit 1 on undecided too.")] = False,
    json: flags.Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write it as a page.")] = None,
    config: flags.Config = None,
) -> None:
    """Say whether NEW is worse than OLD. Exit 1 if it is, and 3 if too little was tested."""
    from redhanded.api import compare
    from redhanded.reports.terminal.comparison import print_comparison

    if json and more:
        raise UsageError("--json takes two runs. Leave it out, or compare them in pairs.")
    later = [new, *(more or ())]
    rules: dict[str, Any] = {"margin": margin, "strict": strict}
    rules["config"] = flags.config_file(config)
    if html:
        results = compare.compare_on_page([old, *later], html, **rules)
    else:
        results = [compare.compare(old, run, **rules) for run in later]
    for run, result in zip(later, results, strict=True):
        if more:
            print(escape_controls(f"\n== {old} to {run} ==\n"))
        if json:
            show_json(asdict(result))
        else:
            print_comparison(result, sys.stdout)
        for warning in result.warnings:
            say(f"Warning: {run}: {warning}" if more else f"Warning: {warning}")
    if html:
        say(f"Page: {html}")
    codes = {result.exit_code for result in results}
    raise Exit(1 if 1 in codes else max(codes))


def track(
    run: flags.RunPath,
    uri: Annotated[
        str | None,
        Option(
            "--uri",
            metavar="URI",
            help="MLflow's server or store. [default: $MLFLOW_TRACKING_URI, else "
            "sqlite:///mlflow.db]",
        ),
    ] = None,
    experiment: Annotated[
        str | None,
        Option(metavar="NAME", help="[default: $MLFLOW_EXPERIMENT_NAME, else redhanded]"),
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="Of the MLflow run. [default: that of the folder]"),
    ] = None,
) -> None:
    """Log a run's parameters, metrics and reports to MLflow, and print its id there."""
    from redhanded.api import track

    print(track.track(run, uri, experiment, name))


def serve(
    folder: Annotated[
        Path, Argument(metavar="[DIR]", help="The folder that holds the runs.")
    ] = Path("redhanded-runs"),
    targets: Annotated[
        list[str] | None,
        Option(
            "--target", metavar="TARGET", help="One that pages may audit, besides the config's."
        ),
    ] = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
    plugins: flags.Plugins = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="[default: a free one]")
    ] = None,
) -> None:
    """Start, watch, read and compare audits in a browser."""
    from redhanded.api.serve.allowed_options import AllowedOptions
    from redhanded.web import server

    allowed = AllowedOptions(targets or (), base_url, flags.config_file(config), plugins or ())
    if allowed.config and not config:
        say(f"Using {allowed.config}.")
    server.serve(folder, allowed, port or 0, say)
