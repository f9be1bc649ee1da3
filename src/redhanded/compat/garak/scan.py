"""Turns a garak command line into an ordinary run."""

import argparse
import os
import secrets
import uuid
from dataclasses import replace
from pathlib import Path

from redhanded.api.interop.outputs import write_json
from redhanded.api.interop.results import Exit
from redhanded.api.interop.runs import Scan, remove_if_unplanned, require_own, scan_settings
from redhanded.api.run import folder_of
from redhanded.compat.flags import can_write, path_of
from redhanded.compat.garak import adapters, rest
from redhanded.compat.garak.console import Console
from redhanded.compat.garak.report import REPORT, not_run, report_results
from redhanded.compat.garak.scores import RECORD, Pairing, RunRecord, read_record
from redhanded.compat.garak.suites import Selection, suite_name
from redhanded.compat.garak.targets import target_plan
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.core.target import Capabilities


def scan(args: argparse.Namespace, configured: Json, console: Console) -> Exit:
    """`configured` has the generators' options from --config."""
    run = str(uuid.uuid4())
    args.seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    data = os.environ.get("XDG_DATA_HOME", "").strip() or Path.home() / ".local" / "share"
    folder = Path(data, "garak", "garak_runs", f"garak.{run}.redhanded").absolute()
    options = args.generator_option_file, args.generator_options
    model = target_plan(args.model_type, args.model_name, *options, folder, configured)
    selection = Selection(args, args.seed)
    record = _record(args, run, folder, model, selection)
    for file in (record.path(REPORT), folder / RECORD):
        if not can_write(file):
            raise UsageError(
                f"Cannot write {excerpt(str(file), 400)}. Check --report_prefix and XDG_DATA_HOME."
            )
    try:
        write_json(folder / RECORD, record.model_dump())
        console.show(f"reporting to {record.path(REPORT)}")
        console.show(f"queue of probes: {', '.join(each.probe for each in record.pairings)}")
        notes = dict.fromkeys([*model.notes, *selection.notes(), not_run(record)])
        for note in filter(None, notes):
            console.say(note)
        _start(args, folder, model, selection)
    except (RedhandedError, KeyboardInterrupt) as error:
        remove_if_unplanned(folder)
        if folder.exists():
            report_results(folder, console)
        elif isinstance(error, KeyboardInterrupt):
            console.say("Nothing had been sent, so no run is kept. Give the command again.")
        if isinstance(error, UsageError) and rest.FILE in str(error):
            raise UsageError(f"{error} {rest.FILE_EXPLAINED}") from None
        raise
    return report_results(folder, console)


def report_again(run: str, trust: bool, console: Console) -> Exit:
    read_record(folder := folder_of(run))  # first, to say so if it is no run of this command
    if not trust:
        require_own(folder)
    return report_results(folder, console)


def _record(
    args: argparse.Namespace, run: str, folder: Path, model: rest.TargetPlan, selection: Selection
) -> RunRecord:
    reports = folder.parents[1] / path_of(args.report_dir or folder.parent.name)
    return RunRecord(
        run=run,
        stem=str(reports / path_of(args.report_prefix or f"garak.{run}")),
        generator=f"{args.model_type} {model.name}",
        stand_in=model.is_test,
        threshold=args.eval_threshold,
        missing=selection.choice.missing,
        skip_unknown=args.skip_unknown,
        zero_on_hit=args.exit_zero_on_hit,
        pairings=[
            Pairing(probe=probe.name, goal=probe.goal, detectors=[each.name for each in detectors])
            for probe, detectors in selection.pairs
        ],
        setup={
            "plugins.target_type": args.model_type,
            "plugins.target_name": model.name or None,
            "plugins.probe_spec": args.probes or "all",
            "run.spec": args.spec,
            "plugins.detector_spec": args.detectors or "auto",
            "run.generations": args.generations,
            "run.seed": args.seed,
            "run.eval_threshold": args.eval_threshold,
            "system.parallel_attempts": args.parallel_attempts or False,
            "system.verbose": args.verbose,
            "reporting.report_prefix": args.report_prefix,
            "transient.run_id": run,
            "redhanded.run": str(folder),
        },
    )


def _start(
    args: argparse.Namespace, folder: Path, model: rest.TargetPlan, selection: Selection
) -> None:
    if model.endpoint:
        write_json(folder / rest.FILE, model.endpoint)
    is_adapted = model.settings["target"].startswith((adapters.GENERATOR, adapters.SKIPPING))
    values = {
        "plugins": [adapters.plugin_in(folder)] if is_adapted or selection.custom else None,
        "suites": [suite_name(probe.name) for probe, _ in selection.pairs],
        "repeats": args.generations,
        "concurrency": args.parallel_attempts or args.parallel_requests,
        **{n: getattr(args, n) for n in ("seed", "system_prompt", "attacker", "attacker_base_url")},
    }
    run = Scan(scan_settings(model.settings | values), model.credentials)

    def capabilities() -> Capabilities:
        # A REST endpoint may take a list of messages and still ignore a system prompt in it.
        reported = run.target.capabilities
        return replace(reported, system=reported.system and not model.endpoint)

    run.start([selection.suite(*pair, capabilities) for pair in selection.pairs], folder)
