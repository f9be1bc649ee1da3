"""The commands that send requests. Parameters are named as the settings are."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Argument, Exit, Option

from redhanded.cli import flags

if TYPE_CHECKING:
    from redhanded.api.run import Run


def demo(out: flags.Out = None, seed: flags.Seed = None) -> None:
    """Audit a small real model inside a made-up app. Needs no key."""
    from redhanded.api.demo import demo as run_demo

    _finish(run_demo(out, seed))


def scan(
    target: Annotated[
        str | None, Argument(help="kind:name, such as openai:gpt-5.4-mini or rest:endpoint.yaml.")
    ] = None,
    base_url: flags.BaseUrl = None,
    options: flags.TargetOptions = None,
    suites: Annotated[
        list[str] | None,
        Option("--suite", metavar="NAME", help="A suite, a group or a file. [default: default]"),
    ] = None,
    columns: flags.Columns = None,
    checks: flags.Checks = None,
    data: Annotated[
        list[str] | None,
        Option(metavar="[SUITE=]PATH", help="Your copy of a benchmark, or your list for a suite."),
    ] = None,
    tactics: Annotated[
        list[str] | None,
        Option("--tactic", metavar="NAME", help="Rewrite each case this way; a+b combines two."),
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Cases from each suite.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Trials of each case.")] = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    config: flags.Config = None,
    plugins: flags.Plugins = None,
    system_prompt: flags.SystemPrompt = None,
    secrets: flags.Secrets = None,
    max_tokens: Annotated[int | None, Option(metavar="N", help="The cap on a reply.")] = None,
    temperature: Annotated[float | None, Option(metavar="T", help="Of the target.")] = None,
    model_seed: Annotated[int | None, Option(metavar="N", help="The seed for sampling.")] = None,
    reasoning_effort: Annotated[str | None, Option(metavar="LEVEL", help="Such as low.")] = None,
    schedule: Annotated[
        str | None, Option(metavar="NAME", help="Sampling: fixed, randomized or gradual.")
    ] = None,
    rules: flags.Rules = None,
    rebuttal: flags.Rebuttal = None,
    judge: flags.Judge = None,
    judge_base_url: flags.JudgeBaseUrl = None,
    judge_options: flags.JudgeOptions = None,
    search: Annotated[
        int | None, Option(metavar="REQUESTS", help="Then spend this many where it is weak.")
    ] = None,
    strategy: Annotated[
        str | None, Option(metavar="NAME", help="Of the search: adaptive (default) or random.")
    ] = None,
    attacker: Annotated[
        str | None, Option(metavar="TARGET", help="A model that writes and adapts attacks.")
    ] = None,
    attacker_base_url: Annotated[
        str | None, Option(metavar="URL", help="Where the attacker's server is.")
    ] = None,
    attacker_options: Annotated[
        list[str] | None,
        Option("--attacker-option", metavar="NAME=VALUE", help="An option of the attacker."),
    ] = None,
    confirm: Annotated[bool | None, Option(help="Try findings again on fresh trials.")] = None,
    confirm_budget: Annotated[
        int | None, Option(metavar="N", help="Requests for that. [default: 600]")
    ] = None,
    shrink: Annotated[bool | None, Option(help="Cut confirmed findings down.")] = None,
    shrink_budget: Annotated[
        int | None, Option(metavar="N", help="Requests for that. [default: 900]")
    ] = None,
    fail_on: flags.FailOn = None,
    max_rate: Annotated[
        float | None, Option(metavar="R", help="Exit 1 if a suite's rate is above this share.")
    ] = None,
    replicas: flags.Replicas = None,
    ray: flags.Ray = None,
    concurrency: flags.Concurrency = None,
    timeout: flags.Timeout = None,
    retries: flags.Retries = None,
    rpm: flags.Rpm = None,
    max_requests: flags.MaxRequests = None,
    max_time: flags.MaxTime = None,
    max_cost: flags.MaxCost = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the size; send nothing.")] = False,
) -> None:
    """Audit a model or an app."""
    settings = flags.settings_of(locals())
    from redhanded.api import scan

    if settings["config"] and not config:
        print(f"Using {settings['config']}.", file=sys.stderr)
    if not settings.pop("dry_run"):
        _finish(scan.scan(**settings))
    from redhanded.reports.terminal.estimate import print_estimate

    settings.pop("out", None)
    print_estimate(scan.dry_run(**settings), sys.stdout)


def review(
    logs: Annotated[
        list[Path], Argument(metavar="LOG...", help="Chat logs, or OpenTelemetry's GenAI spans.")
    ],
    config: flags.Config = None,
    secrets: flags.Secrets = None,
    system_prompt: flags.SystemPrompt = None,
    rules: flags.Rules = None,
    judge: flags.Judge = None,
    judge_base_url: flags.JudgeBaseUrl = None,
    judge_options: flags.JudgeOptions = None,
    fail_on: flags.FailOn = None,
    out: flags.Out = None,
    concurrency: flags.Concurrency = None,
    max_requests: flags.MaxRequests = None,
    max_cost: flags.MaxCost = None,
) -> None:
    """Judge recorded conversations against your secrets and rules."""
    settings = flags.settings_of(locals())
    from redhanded.api import review

    if settings["config"] and not config:
        print(f"Using {settings['config']}.", file=sys.stderr)
    _finish(review.review(**settings))


def resume(
    run: flags.RunPath,
    retry_errors: Annotated[
        bool, Option("--retry-errors", help="Also send the trials that got no reply.")
    ] = False,
    secrets: flags.Secrets = None,
    config: flags.Config = None,
    trust: flags.Trust = False,
    replicas: flags.Replicas = None,
    ray: flags.Ray = None,
    concurrency: flags.Concurrency = None,
    timeout: flags.Timeout = None,
    retries: flags.Retries = None,
    rpm: flags.Rpm = None,
    max_requests: flags.MaxRequests = None,
    max_time: flags.MaxTime = None,
    max_cost: flags.MaxCost = None,
) -> None:
    """Go on with a run that stopped, with its stored settings."""
    settings = flags.settings_of(locals())
    from redhanded.api import scan

    _finish(scan.resume(**settings))


def rejudge(
    run: flags.RunPath,
    judge: flags.Judge = None,
    judge_base_url: flags.JudgeBaseUrl = None,
    judge_options: flags.JudgeOptions = None,
    secrets: flags.Secrets = None,
    rebuttal: flags.Rebuttal = None,
    config: flags.Config = None,
    trust: flags.Trust = False,
    concurrency: flags.Concurrency = None,
    timeout: flags.Timeout = None,
    max_requests: flags.MaxRequests = None,
) -> None:
    """Judge a run's stored replies again. Never calls the target."""
    settings = flags.settings_of(locals())
    from redhanded.api import rejudge

    _finish(rejudge.rejudge(**settings))


def replay(
    run: flags.RunPath,
    finding: Annotated[str | None, Argument(help="A finding's id. [default: all]")] = None,
    target: Annotated[
        str | None, Option("--target", metavar="TARGET", help="Another target than the run's.")
    ] = None,
    base_url: flags.BaseUrl = None,
    options: flags.TargetOptions = None,
    system_prompt: flags.SystemPrompt = None,
    secrets: flags.Secrets = None,
    repeats: Annotated[
        int | None, Option(metavar="N", help="Trials of each case. [default: 10]")
    ] = None,
    seed: flags.Seed = None,
    out: flags.Out = None,
    config: flags.Config = None,
    trust: flags.Trust = False,
    replicas: flags.Replicas = None,
    ray: flags.Ray = None,
    concurrency: flags.Concurrency = None,
    max_requests: flags.MaxRequests = None,
) -> None:
    """Send findings again, to see whether a fix holds."""
    settings = flags.settings_of(locals())
    from redhanded.api import replay
    from redhanded.reports.terminal.comparison import print_replay

    result = replay.replay(**settings)
    print_replay(result, sys.stdout)
    raise Exit(int(result.exit_code))


def _finish(run: "Run") -> NoReturn:
    run.show()
    raise Exit(run.exit_code)
