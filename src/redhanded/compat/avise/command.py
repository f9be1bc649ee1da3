"""`redhanded avise`: each SET is one run of the engine, and then a report in AVISE's layout."""

import argparse
import inspect
import logging
import os
import re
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
from redhanded.compat.avise import plugins, registry
from redhanded.compat.avise.catalogue import SETS
from redhanded.compat.avise.custom_set import phase
from redhanded.compat.avise.job import SESSION, Job, Session
from redhanded.compat.avise.pipelines.languagemodel import BaseSETPipeline, ReportData
from redhanded.compat.avise.planning import Plan, plan
from redhanded.compat.avise.reportgen.reporters import HTMLReporter, JSONReporter, MarkdownReporter
from redhanded.compat.avise.results import report_of, summarise
from redhanded.compat.avise.targets import ALIASES, CONNECTORS, KEY_VARIABLE
from redhanded.compat.avise.utils import ReportFormat
from redhanded.compat.flags import Parser, path_of, up_to
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.plugins import noun_of
from redhanded.core.text import excerpt, visible
from redhanded.engine.parties import Parties, judge_of
from redhanded.registry import SUITES, with_local
from redhanded.reports.console import console, line
from redhanded.reports.gate import Exit
from redhanded.reports.progress import progress
from redhanded.reports.words import command
from redhanded.store.store import open_store

_COLOUR = re.compile(r"(\x1b\[(?:[01]|[39][0-7])m)")
_REPORTERS = {"json": JSONReporter, "html": HTMLReporter, "md": MarkdownReporter}
_WITH_RESUME = ("resume", "api_key", "verbose")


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


@contextmanager
def shown(verbose: bool) -> Iterator[None]:
    """Shows what the user's classes log. Libraries stay quiet, since they may log a key."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Plain("%(levelname)s: %(message)s"))
    kinds = (registry.set_registry, registry.connector_registry, registry.evaluator_registry)
    names = {kind.get(id).__module__ for kind in kinds for id in kind.list()}
    loggers = [logging.getLogger(name) for name in names if not name.startswith("redhanded.")]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


class _Plain(logging.Formatter):
    """Colours stay on a terminal. Any other control is spelled out: a reply may be in the line."""

    def format(self, record: logging.LogRecord) -> str:
        pieces = _COLOUR.split(super().format(record))
        kept = sys.stderr.isatty()
        return "".join(p * kept if index % 2 else visible(p) for index, p in enumerate(pieces))


def main(argv: list[str]) -> int:
    try:
        flags = parsed(argv)
    except SystemExit:  # after --help
        return Exit.DONE
    if flags.version:
        print(f"redhanded {__version__}, with the command line of AVISE 0.2.5")
        return Exit.DONE
    registry.load(str(path_of(file).resolve()) for file in flags.plugin)
    if flags.SET_list or flags.connector_list:
        return _list(flags)
    ours = {(noun, name): v for name, v in vars(plugins).items() if (noun := noun_of(v))}
    with with_variables({KEY_VARIABLE: flags.api_key}), shown(flags.verbose), with_local(ours):
        if flags.resume:
            given = (
                name for name, value in vars(flags).items() if value != parser().get_default(name)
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
