"""The size of a dry run, for a terminal."""

from typing import IO

from redhanded.analysis.notes import skipped_cases
from redhanded.core.formatting import count
from redhanded.engine.estimate import Estimate
from redhanded.engine.probes import PROMPTS
from redhanded.reports.terminal.console import console, line, table


def print_estimate(estimate: Estimate, file: IO[str]) -> None:
    out = console(file)
    rows = (
        (plan.name, f"{plan.cases:,}", f"{plan.scenarios:,}", f"{sum(plan.skipped.values()):,}")
        for plan in estimate.suites
    )
    out.print(table(("suite", "cases", "scenarios", "skipped"), rows))
    for warning in estimate.warnings:
        line(out, f"Warning: {warning}", "yellow")
    for note in skipped_cases({plan.name: plan.skipped for plan in estimate.suites}):
        line(out, f"Note: {note}", "dim")
    line(out)
    calls = count(estimate.target_calls, "target call")
    first = f"one check and {len(PROMPTS)} probes"
    line(out, f"{calls} for {count(estimate.trials, 'trial')}, controls included, after {first}.")
    if estimate.example_calls:
        line(out, f"Up to {estimate.example_calls:,} more first, to try your examples and tools.")
    if estimate.tool_calls:
        line(out, f"Up to {estimate.tool_calls:,} more if the target uses its tools.")
    line(out, f"At most {count(estimate.judge_calls, 'judge call')}.")
    if estimate.draft_calls:
        drafts = count(estimate.draft_calls, "attacker call")
        line(out, f"At most {drafts}, to draft cases for your rules.")
    line(
        out,
        f"At most about {estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out.",
    )
    if estimate.cost is None:
        line(out, "Cost: unknown. Give `prices` in redhanded.yaml to see it.")
    else:
        line(out, f"Cost: up to about ${estimate.cost:,.4f}.")
    if estimate.follow_up_calls:
        line(
            out,
            f"Up to {estimate.follow_up_calls:,} further calls go to any search, and to confirming "
            "and shrinking findings. Those, and retries, are not in the figures above.",
        )
    line(out, "This was a dry run: nothing was sent.")
