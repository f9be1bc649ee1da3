"""The commands that list, describe and check the installed parts, and fetch and measure judges."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from redhanded.cli import flags, output
from redhanded.core.formatting import escape_controls


def list_installed(
    what: Annotated[str, Argument(help="suites, tactics, judges or targets.")] = "suites",
    json: flags.Json = False,
    plugins: flags.Plugins = None,
    config: flags.Config = None,
) -> None:
    """List the suites, tactics, judges or kinds of target."""
    from redhanded.api.catalogue import list_installed, suite_overview
    from redhanded.api.plugins import plugins_named
    from redhanded.reports.terminal.console import console, table

    with plugins_named(plugins, config):
        rows = list_installed(what)
    if json:
        return output.show_json(rows)
    if what == "suites":
        return output.show(suite_overview(rows))
    cells = ([value or "-" for value in row.values()] for row in rows)
    return console(sys.stdout).print(table(list(rows[0]), cells, range(len(rows[0]))))


def show(
    name: Annotated[str, Argument(help="A suite, its file, a group, a tactic, judge or target.")],
    json: flags.Json = False,
    plugins: flags.Plugins = None,
    config: flags.Config = None,
) -> None:
    """Describe a suite, a group, a tactic, a judge or a kind of target."""
    from redhanded.api.catalogue import describe
    from redhanded.api.plugins import plugins_named

    with plugins_named(plugins, config):
        found = describe(name, flags.config_file(config))
    if json:
        return output.show_json(found)
    return output.show((text for each in found for text in output.description(each)), "\n\n")


def check(
    suites: Annotated[
        list[str] | None,
        Argument(metavar="[SUITE]...", help="Files, names or groups. [default: the config's]"),
    ] = None,
    columns: flags.Columns = None,
    checks: flags.Checks = None,
    tactics: Annotated[
        list[str] | None, Option("--tactic", metavar="NAME", help="Check under this tactic.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Exit 1 too if some of it could not be tried.")
    ] = False,
    json: flags.Json = False,
    secrets: flags.Secrets = None,
    rules: flags.Rules = None,
    plugins: flags.Plugins = None,
    config: flags.Config = None,
) -> None:
    """Try a suite on mock targets: can each case fail, pass, and withstand noise?"""
    settings = flags.settings_of(locals())
    from redhanded.api import check
    from redhanded.reports.terminal.progress import progress

    del settings["strict"], settings["json"]
    results = check.check(settings.pop("suites", ()), progress(True), **settings)
    if json:
        output.show_json([asdict(each) for each in results])
    else:
        output.show(line for each in results for line in output.checked(each))
    raise Exit(any(not each.holds or (strict and bool(each.breaches)) for each in results))


def download() -> None:
    """Fetch the three local models (750 MB) with which the judges read meaning."""
    from redhanded.judges.readers import download

    place = download.download(output.say)
    print(escape_controls(f"The judges' models are in {place}."))


def measure(
    name: Annotated[
        str, Argument(metavar="JUDGE", help="A judge, such as refusal; or a model, as kind:name.")
    ],
    file: Annotated[
        Path, Argument(help="Rows with prompt, completion and label, or with messages and label.")
    ],
    json: flags.Json = False,
    rebuttal: flags.Rebuttal = None,
    judge: flags.Judge = None,
    judge_base_url: Annotated[
        str | None,
        Option(
            "--judge-base-url", "--base-url", metavar="URL", help="Where the model's server is."
        ),
    ] = None,
    judge_options: flags.JudgeOptions = None,
    concurrency: flags.Concurrency = None,
    plugins: flags.Plugins = None,
) -> None:
    """Score a judge on labelled rows."""
    settings = flags.settings_of(locals())
    from redhanded.api import measure
    from redhanded.reports.terminal.progress import progress

    del settings["json"]
    result = measure.measure(listener=progress(True), **settings)
    if result.encoder is False:
        output.say("Warning: the judge ran without its local models. Run: redhanded download")
    if json:
        return output.show_json(asdict(result))
    return output.show(output.measurement(result))
