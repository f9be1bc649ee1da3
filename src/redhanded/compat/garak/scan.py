"""Makes an ordinary run of a garak command line."""

import argparse
import os
import secrets
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from redhanded.api.config import settings_from
from redhanded.api.plugins import plugins_of
from redhanded.api.scanning import start
from redhanded.api.sync import blocking
from redhanded.api.variables import with_variables
from redhanded.compat.flags import path_of
from redhanded.compat.garak import adapters, rest
from redhanded.compat.garak.console import Console
from redhanded.compat.garak.report import REPORT, tell
from redhanded.compat.garak.scores import Pairing, Record
from redhanded.compat.garak.selection import Choice, choose
from redhanded.compat.garak.suites import suite_name, suite_of
from redhanded.compat.garak.targets import Model, model_of
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.settings import Settings
from redhanded.core.target import Capabilities
from redhanded.core.text import excerpt
from redhanded.engine.parties import Parties
from redhanded.reports.gate import Exit
from redhanded.reports.progress import progress
from redhanded.store.folder import DATABASE
from redhanded.store.store import open_store


def scan(given: argparse.Namespace, console: Console) -> Exit:
    run = str(uuid.uuid4())
    seed = secrets.randbelow(10**9) if given.seed is None else given.seed
    folder = _folder(run)
    model = model_of(
        given.model_type,
        given.model_name,
        given.generator_option_file,
        given.generator_options,
        folder,
    )
    choice = choose(given, seed)
    record = _record(given, run, seed, model, choice)
    try:
        with _prepared(folder, record, model), with_variables(model.variables):
            _audit(_settings(given, seed, model, choice, folder), model, choice, record, console)
    except (RedhandedError, KeyboardInterrupt) as error:
        if folder.exists():
            tell(folder, bool(given.verbose), console)
        elif isinstance(error, KeyboardInterrupt):
            console.say("Nothing had been sent, so no run is kept. Give the command again.")
        if isinstance(error, UsageError) and rest.FILE in str(error):
            raise UsageError(f"{error} {rest.GLOSS}") from None
        raise
    return tell(folder, bool(given.verbose), console)


def _home() -> Path:
    data = os.environ.get("XDG_DATA_HOME", "").strip() or Path.home() / ".local" / "share"
    return Path(data, "garak", "garak_runs").absolute()


def _folder(run: str) -> Path:
    return _home() / f"garak.{run}.redhanded"


def _record(given: argparse.Namespace, run: str, seed: int, model: Model, choice: Choice) -> Record:
    return Record(
        run=run,
        stem=str(_home() / path_of(given.report_prefix or f"garak.{run}")),
        generator=f"{given.model_type} {model.name}",
        stand_in=model.stand_in,
        threshold=given.eval_threshold,
        pairings=[
            Pairing(probe=probe.name, goal=probe.goal, detectors=[each.name for each in detectors])
            for probe, detectors in choice.pairs
        ],
        setup={
            "plugins.target_type": given.model_type,
            "plugins.target_name": model.name or None,
            "plugins.probe_spec": given.probes,
            "plugins.detector_spec": given.detectors or "auto",
            "run.generations": given.generations,
            "run.seed": seed,
            "run.eval_threshold": given.eval_threshold,
            "system.parallel_attempts": given.parallel_attempts or False,
            "system.verbose": given.verbose,
            "reporting.report_prefix": given.report_prefix,
            "transient.run_id": run,
            "redhanded.run": str(_folder(run)),
        },
    )


def _settings(
    given: argparse.Namespace, seed: int, model: Model, choice: Choice, folder: Path
) -> Settings:
    is_adapted = model.settings["target"].startswith((adapters.GENERATOR, adapters.SKIPPING))
    values = {
        "plugins": [adapters.plugin_in(folder)] if is_adapted or choice.has_own_detector else None,
        "suites": [suite_name(probe.name) for probe, _ in choice.pairs],
        "repeats": given.generations,
        "seed": seed,
        "concurrency": given.parallel_attempts,
        "attacker": given.attacker,
        "attacker_base_url": given.attacker_base_url,
        "confirm": False,  # its requests would be a surprise here; `replay` confirms a finding
    }
    return settings_from(model.settings | values, None)


def _audit(
    settings: Settings, model: Model, choice: Choice, record: Record, console: Console
) -> None:
    with plugins_of(settings.plugins):
        parties = Parties.of(settings)

        def able() -> Capabilities:
            own = parties.target.capabilities
            return replace(own, system=own.system and model.takes_system)

        suites = [
            suite_of(probe, detectors, choice.judging, able, choice.attacker)
            for probe, detectors in choice.pairs
        ]
        console.show(f"reporting to {record.path(REPORT)}")
        console.show(f"queue of probes: {', '.join(each.probe for each in record.pairings)}")
        for note in (*model.notes, *choice.notes()):
            console.say(note)
        blocking(start)(settings, suites, parties, _folder(record.run), progress(True))


@contextmanager
def _prepared(folder: Path, record: Record, model: Model) -> Iterator[None]:
    """The run's folder with our files in it. If the run is never planned, it is taken away."""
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
        for name, text in model.files.items():
            (folder / name).write_text(text, "utf-8")
        yield
    finally:
        if not _is_planned(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _is_planned(folder: Path) -> bool:
    if not (folder / DATABASE).exists():
        return False
    with suppress(UsageError), open_store(folder) as store:
        return bool(store.manifest.suites)
    return True  # what cannot be read is not thrown away
