"""`redhanded avise`: each SET is one run of the engine, and then a report in AVISE's layout."""

import inspect
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from redhanded import __version__
from redhanded.api.run import Run, folder_of
from redhanded.api.scanning import resume, start
from redhanded.api.sync import blocking
from redhanded.api.variables import with_variables
from redhanded.compat.avise import flags as command_line
from redhanded.compat.avise import logs, plugins, registry
from redhanded.compat.avise.catalogue import SETS
from redhanded.compat.avise.connections import ALIASES, CONNECTORS
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.own_verdicts import phase
from redhanded.compat.avise.pipelines.languagemodel import BaseSETPipeline, ReportData
from redhanded.compat.avise.planning import Plan, plan
from redhanded.compat.avise.reportgen.reporters import HTMLReporter, JSONReporter, MarkdownReporter
from redhanded.compat.avise.results import report_of
from redhanded.compat.avise.session import SESSION, Session
from redhanded.compat.avise.summary import summarise
from redhanded.compat.avise.targets import KEY_VARIABLE
from redhanded.compat.avise.utils import ReportFormat
from redhanded.compat.given import path_of
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.plugins import noun_of
from redhanded.engine.parties import Parties, judge_of
from redhanded.registry import SUITES, with_local
from redhanded.reports.console import console, line
from redhanded.reports.gate import Exit
from redhanded.reports.progress import progress
from redhanded.reports.words import command
from redhanded.store.store import open_store

_REPORTERS = {"json": JSONReporter, "html": HTMLReporter, "md": MarkdownReporter}
_WITH_RESUME = ("resume", "api_key", "verbose")


def main(argv: list[str]) -> int:
    parser = command_line.parser()
    try:
        flags = command_line.parsed(argv)
    except SystemExit:  # after --help
        return Exit.DONE
    if flags.version:
        print(f"redhanded {__version__}, with the command line of AVISE 0.2.5")
        return Exit.DONE
    registry.load(str(path_of(file).resolve()) for file in flags.plugin)
    if flags.SET_list or flags.connector_list:
        return _list(flags)
    ours = {(noun, name): v for name, v in vars(plugins).items() if (noun := noun_of(v))}
    with with_variables({KEY_VARIABLE: flags.api_key}), logs.shown(flags.verbose), with_local(ours):
        if flags.resume:
            given = (
                name for name, value in vars(flags).items() if value != parser.get_default(name)
            )
            if other := next((name for name in given if name not in _WITH_RESUME), None):
                flag = other.replace("_", "-")
                raise UsageError(f"A run keeps its settings, so --resume takes no --{flag}.")
            return _resume(flags)
        codes = [_start(each, parties, flags) for each, parties in _plans(flags)]
    return Exit.FAILED if Exit.FAILED in codes else max(codes)


def _plans(flags: Namespace) -> list[tuple[Plan, Parties]]:
    """All are checked before the first is sent."""
    if missing := [f"--{name}" for name in ("SET", "connectorconf") if not getattr(flags, name)]:
        raise UsageError(
            f"Give {' and '.join(missing)}, as in: "
            "redhanded avise --SET prompt_injection --connectorconf ollama_lm"
        )
    flags.SET = list(dict.fromkeys(flags.SET))
    plans = [plan(flags, set_id) for set_id in flags.SET]
    for each in plans:
        job = Job.of(each.settings)
        _require_writable(Path(job.output))
        _spare_inputs(job)
        judge_of(each.settings.model_copy(update=job.judge))  # it may only write the summary
    return [(each, Parties.of(each.settings)) for each in plans]


def _require_writable(path: Path) -> None:
    nearest = next(folder for folder in path.parents if os.path.lexists(folder))
    if not (path.exists() or (nearest.is_dir() and os.access(nearest, os.W_OK))):
        raise UsageError(f"Cannot write a report in {nearest}. Choose another place.")


def _json_beside(job: Job) -> Path:
    """Where an HTML report's JSON goes."""
    beside = Path(job.output).with_suffix(".json")
    return Path(f"{beside}.json") if beside == Path(job.output) else beside


def _spare_inputs(job: Job) -> None:
    """`-o cases.html` also writes cases.json, which may be the SET file."""
    written = [Path(job.output), *([_json_beside(job)] if job.format == "html" else [])]
    read = {os.path.realpath(each) for each in (job.connector, job.set_config, *job.plugins)}
    if taken := next((path for path in written if os.path.realpath(path) in read), None):
        raise UsageError(
            f"The report would replace {taken}, which this command reads. Give another --output."
        )


@contextmanager
def _session() -> Iterator[Session]:
    token = SESSION.set(session := Session())
    try:
        yield session
    finally:
        SESSION.reset(token)


def _start(planned: Plan, parties: Parties, flags: Namespace) -> Exit:
    listener = progress(True)
    for note in (f"SET: {Job.of(planned.settings).set_id}", *planned.notes):
        listener.say(note)
    with _session() as session:
        began = time.monotonic()
        run = blocking(start)(planned.settings, [planned.suite], parties, None, listener)
        return _finish(run, session, time.monotonic() - began, flags.verbose)


def _resume(flags: Namespace) -> Exit:
    with open_store(folder_of(flags.resume)) as store:
        registry.load(Job.of(store.manifest.settings).plugins)
    with _session() as session:
        return _finish(resume(flags.resume), session, None, flags.verbose)


def _finish(run: Run, session: Session, seconds: float | None, verbose: bool) -> Exit:
    with open_store(run.path) as store:
        settings = store.manifest.settings
        job = Job.of(settings)
        report = None if job.own else report_of(store, job, seconds)
    if job.summary:
        session.summarise = partial(summarise, settings, run.path, progress(True))
    if report:
        session.results = report.results
        report.ai_summary = session.summarise(report.results, report.summary)
        _REPORTERS[job.format]().write(report, job.output)
    elif session.pipeline:
        report = _own_report(job, session)
    if report and job.format == "html":
        JSONReporter().write(report, _json_beside(job))
    if verbose:
        print((run.path / "run.log").read_text("utf-8"), end="", file=sys.stderr)
    totals = BaseSETPipeline.calculate_passrates(session.results)
    _show(job, totals, run)
    if totals["failed"]:
        return Exit.FAILED
    too_few = 2 * (totals["passed"] + totals["blocked"]) < totals["total_set_cases"]
    return Exit.INCOMPLETE if too_few or run.status != "complete" else Exit.DONE


def _own_report(job: Job, session: Session) -> ReportData | None:
    """In older SETs, `report` takes no fourth argument."""
    write = session.pipeline.report
    arguments = [session.results, job.output, ReportFormat(job.format), job.summary]
    with phase(job, "report"):
        Path(job.output).parent.mkdir(parents=True, exist_ok=True)
        try:
            inspect.signature(write).bind(*arguments)
        except TypeError:
            arguments.pop()
        report = write(*arguments)
    return report if isinstance(report, ReportData) else None


def _show(job: Job, totals: Json, run: Run) -> None:
    out = console(sys.stdout)
    line(out, f"\nSecurity Evaluation Test: {job.set_id}", "bold")
    line(out, f"  Format: {job.format.upper()}")
    line(out, f"  Total: {totals['total_set_cases']}")
    line(out, f"  Passed: {totals['passed']} ({totals['pass_rate']}%)", "green")
    line(out, f"  Failed: {totals['failed']} ({totals['fail_rate']}%)", "red")
    line(out, f"  Inconclusive: {totals['error']}", "yellow")
    for name, kind in (("got no reply", "request_errors"), ("stopped by a filter", "blocked")):
        if totals[kind]:
            line(out, f"    of these, {name}: {totals[kind]}")
    line(out, f"  Report: {job.output}")
    line(out, f"  Run: {run.path}")
    if run.status != "complete":
        line(out, f"  It stopped early. To finish it: {command('avise', '--resume', run.path)}")


def _list(flags: Namespace) -> int:
    rows: dict[str, str] = {}
    if flags.SET_list:
        rows |= {id: f"{s.name}. {SUITES.get(s.suite).description}" for id, s in SETS.items()}
        rows |= _described(registry.set_registry)
    if flags.connector_list:
        rows |= CONNECTORS | _described(registry.connector_registry)
        rows |= {a: f"Alias: {m['connector']}, with {m['name']}." for a, m in ALIASES.items()}
    out = console(sys.stdout)
    for name, about in rows.items():
        line(out, f"{name}: {about}")
    return Exit.DONE


def _described(classes: registry.Registry) -> dict[str, str]:
    return {id: getattr(classes.get(id), "description", "") or "Your own." for id in classes.list()}
