"""Turns a garak command line into an ordinary run."""

import argparse
import json
import os
import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from redhanded.api.interop.outputs import write_text
from redhanded.api.interop.results import Exit
from redhanded.api.interop.runs import Scan, remove_if_unplanned, require_own, scan_settings
from redhanded.api.run import folder_of
from redhanded.compat.flags import path_of
from redhanded.compat.garak import adapters, rest
from redhanded.compat.garak.console import Console
from redhanded.compat.garak.report import REPORT, not_run, report_results
from redhanded.compat.garak.scores import Pairing, RunRecord, read_record
from redhanded.compat.garak.selection import Selection, select
from redhanded.compat.garak.suites import suite_name, suite_of
from redhanded.compat.garak.targets import target_plan
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.settings import Settings
from redhanded.core.target import Capabilities


def scan(args: argparse.Namespace, console: Console) -> Exit:
    run = str(uuid.uuid4())
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    folder = _folder(run)
    model = target_plan(
        args.model_type,
        args.model_name,
        args.generator_option_file,
        args.generator_options,
        folder,
        args.generators,
    )
    selection = select(args, seed)
    record = _record(args, run, seed, model, selection)
    try:
        with _prepared(folder, record, model):
            _audit(
                _settings(args, seed, model, selection, folder), model, selection, record, console
            )
    except (RedhandedError, KeyboardInterrupt) as error:
        if folder.exists():
            report_results(folder, bool(args.verbose), console)
        elif isinstance(error, KeyboardInterrupt):
            console.say("Nothing had been sent, so no run is kept. Give the command again.")
        if isinstance(error, UsageError) and rest.FILE in str(error):
            raise UsageError(f"{error} {rest.FILE_EXPLAINED}") from None
        raise
    return report_results(folder, bool(args.verbose), console)


def report_again(args: argparse.Namespace, console: Console) -> Exit:
    folder = folder_of(args.from_run)
    read_record(folder)  # first, to say so if it is no run of this command
    if not args.trust:
        require_own(folder)
    return report_results(folder, bool(args.verbose), console)


def _home() -> Path:
    data = os.environ.get("XDG_DATA_HOME", "").strip() or Path.home() / ".local" / "share"
    return Path(data, "garak", "garak_runs").absolute()


def _folder(run: str) -> Path:
    return _home() / f"garak.{run}.redhanded"


def _record(
    args: argparse.Namespace, run: str, seed: int, model: rest.TargetPlan, selection: Selection
) -> RunRecord:
    reports = _home().parent / path_of(args.report_dir) if args.report_dir else _home()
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
            "run.seed": seed,
            "run.eval_threshold": args.eval_threshold,
            "system.parallel_attempts": args.parallel_attempts or False,
            "system.verbose": args.verbose,
            "reporting.report_prefix": args.report_prefix,
            "transient.run_id": run,
            "redhanded.run": str(_folder(run)),
        },
    )


def _settings(
    args: argparse.Namespace, seed: int, model: rest.TargetPlan, selection: Selection, folder: Path
) -> Settings:
    is_adapted = model.settings["target"].startswith((adapters.GENERATOR, adapters.SKIPPING))
    values = {
        "plugins": [adapters.plugin_in(folder)]
        if is_adapted or selection.has_custom_detector
        else None,
        "suites": [suite_name(probe.name) for probe, _ in selection.pairs],
        "repeats": args.generations,
        "seed": seed,
        "concurrency": args.parallel_attempts or args.parallel_requests,
        "system_prompt": args.system_prompt,
        "attacker": args.attacker,
        "attacker_base_url": args.attacker_base_url,
    }
    return scan_settings(model.settings | values)


def _audit(
    settings: Settings,
    model: rest.TargetPlan,
    selection: Selection,
    record: RunRecord,
    console: Console,
) -> None:
    run = Scan(settings, model.credentials)

    def capabilities() -> Capabilities:
        # A REST endpoint may take a list of messages and still ignore a system prompt in it.
        reported = run.target.capabilities
        return replace(reported, system=reported.system and not model.endpoint)

    suites = [
        suite_of(probe, detectors, selection.detector_options, capabilities, selection.attacker)
        for probe, detectors in selection.pairs
    ]
    console.show(f"reporting to {record.path(REPORT)}")
    console.show(f"queue of probes: {', '.join(each.probe for each in record.pairings)}")
    for note in (*model.notes, *selection.notes()):
        console.say(note)
    if record.missing:
        console.say(not_run(record))
    run.start(suites, _folder(record.run))


@contextmanager
def _prepared(folder: Path, record: RunRecord, model: rest.TargetPlan) -> Iterator[None]:
    """Make the run's folder and its first files. It is deleted if the run is never planned."""
    report = record.path(REPORT)
    try:
        report.parent.mkdir(parents=True, exist_ok=True)
        if report.is_dir() or not os.access(report.parent, os.W_OK):
            raise PermissionError(0, "it cannot be written")
        folder.mkdir(parents=True)
    except OSError as error:
        raise UsageError(
            f"Cannot write {excerpt(str(report), 400)} ({error.strerror}). "
            "Check --report_prefix and XDG_DATA_HOME."
        ) from None
    try:
        record.save(folder)
        if model.endpoint:
            write_text(folder / rest.FILE, json.dumps(model.endpoint, indent=2) + "\n")
        yield
    finally:
        remove_if_unplanned(folder)
