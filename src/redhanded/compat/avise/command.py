"""`redhanded avise`: its flags, and one ordinary run and one AVISE report for each SET."""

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

from redhanded.api.interop.outputs import command, print_line, require_replaceable, say
from redhanded.api.interop.results import Exit, read_run
from redhanded.api.interop.runs import Scan, require_own, resume_with
from redhanded.api.interop.suites import builtin_suite
from redhanded.api.run import Run, folder_of
from redhanded.compat.avise import registry
from redhanded.compat.avise.catalogue import SETS
from redhanded.compat.avise.custom_set import phase
from redhanded.compat.avise.job import Job, Session, in_session
from redhanded.compat.avise.pipelines.languagemodel import BaseSETPipeline, ReportData
from redhanded.compat.avise.planning import Plan, Planner
from redhanded.compat.avise.reportgen.reporters import HTMLReporter, JSONReporter, MarkdownReporter
from redhanded.compat.avise.results import report_of, summarise
from redhanded.compat.avise.targets import ALIASES, CONNECTORS, KEY_VARIABLE
from redhanded.compat.avise.utils import ReportFormat
from redhanded.compat.flags import Parser, path_of, up_to
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Json
from redhanded.core.version import __version__

_COLOUR = re.compile(r"(\x1b\[(?:[01]|[39][0-7])m)")
_REPORTERS = {"json": JSONReporter, "html": HTMLReporter, "md": MarkdownReporter}


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError("give True or False")
    return text.lower() == "true"


def parser() -> Parser:
    result = Parser(prog="redhanded avise", description="Run an AVISE command line.")
    add = result.add_argument
    add("--SET", "-s", nargs="+", action="extend", metavar="ID", help="SETs to run; a report each.")
    add("--connectorconf", "-c", metavar="FILE", help="A connector file, or an alias.")
    add("--SETconf", metavar="FILE", help="The SET's cases, as JSON, YAML or TOML.")
    add("--target", "-t", metavar="NAME", help="The model's name, in place of the file's.")
    add("--api-key", "-a", metavar="KEY", help="The key, in place of the file's. Or AVISE_API_KEY.")
    add("--elm", type=_boolean, default=True, metavar="True|False", help="Whether to use a judge.")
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

    add = result.add_argument_group("added by redhanded").add_argument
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
    add("--trust", action="store_true", help="With --resume: load the code of anyone's run.")
    return result


@contextmanager
def _showing_logs(verbose: bool) -> Iterator[None]:
    """Shows what the user's classes log. Libraries stay quiet, since they may log a key."""
    handler = logging.StreamHandler()
    handler.setFormatter(_SafeFormatter("%(levelname)s: %(message)s"))
    loggers = {logging.getLogger(cls.__module__) for cls in registry.custom_classes()}
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


class _SafeFormatter(logging.Formatter):
    """Keeps colours on a terminal, and spells out other controls, which may come from a reply."""

    def format(self, record: logging.LogRecord) -> str:
        pieces = _COLOUR.split(super().format(record))
        kept = sys.stderr.isatty()
        return "".join(
            p * kept if index % 2 else escape_controls(p) for index, p in enumerate(pieces)
        )


def main(argv: list[str]) -> int:
    try:
        flags = parser().parse(argv, "There is no flag {flag}.", "A word belongs to no flag.")
    except SystemExit:  # after --help
        return Exit.DONE
    if flags.version:
        print(f"redhanded {__version__}, with the command line of AVISE 0.2.5")
        return Exit.DONE
    registry.load(str(path_of(file).resolve()) for file in flags.plugin)
    if flags.SET_list or flags.connector_list:
        return _list(flags)
    credentials = {KEY_VARIABLE: flags.api_key} if flags.api_key else {}
    with _showing_logs(flags.verbose):
        if flags.resume:
            return _resume(flags, credentials)
        codes = [_start(each, scan, flags.verbose) for each, scan in _plans(flags, credentials)]
    return Exit.FAILED if Exit.FAILED in codes else max(codes)


def _plans(flags: Namespace, credentials: dict[str, str]) -> list[tuple[Plan, Scan]]:
    """Check every SET before the first is sent."""
    if missing := [f"--{name}" for name in ("SET", "connectorconf") if not getattr(flags, name)]:
        raise UsageError(
            f"Give {' and '.join(missing)}, as in: "
            "redhanded avise --SET prompt_injection --connectorconf ollama_lm"
        )
    if flags.trust:
        raise UsageError("--trust is for --resume. Leave it out.")
    flags.SET = list(dict.fromkeys(flags.SET))
    plans = [Planner(flags, set_id).plan() for set_id in flags.SET]
    for each in plans:
        job = Job.of(each.settings)
        _require_writable(Path(job.output))
        _refuse_overwriting(job)
        Scan(each.settings.model_copy(update=job.judge))  # checks a judge that only summarises
    return [(each, Scan(each.settings, credentials)) for each in plans]


def _require_writable(path: Path) -> None:
    nearest = next(folder for folder in path.parents if os.path.lexists(folder))
    if not (path.exists() or (nearest.is_dir() and os.access(nearest, os.W_OK))):
        raise UsageError(f"Cannot write a report in {nearest}. Choose another place.")


def _json_beside(job: Job) -> Path:
    """Where an HTML report's JSON goes."""
    beside = Path(job.output).with_suffix(".json")
    return Path(f"{beside}.json") if beside == Path(job.output) else beside


def _refuse_overwriting(job: Job) -> None:
    """A report replaces only an earlier report. `-o cases.html` also writes cases.json."""
    written = [Path(job.output), *([_json_beside(job)] if job.format == "html" else [])]
    read = {os.path.realpath(each) for each in (job.connector, job.set_config, *job.plugins)}
    if taken := next((path for path in written if os.path.realpath(path) in read), None):
        raise UsageError(
            f"The report would replace {taken}, which this command reads. Give another --output."
        )
    for path in [] if job.own else written:  # a user's SET may write a report of any form
        require_replaceable(path, job.format)


def _start(plan: Plan, scan: Scan, verbose: bool) -> Exit:
    for note in (f"SET: {Job.of(plan.settings).set_id}", *plan.notes):
        say(note)
    with in_session(Session()) as session:
        began = time.monotonic()
        run = scan.start([plan.suite])
        return _finish(run, session, time.monotonic() - began, verbose)


def _resume(flags: Namespace, credentials: dict[str, str]) -> Exit:
    if other := parser().other_than(flags, "resume", "trust", "api_key", "verbose"):
        flag = other.replace("_", "-")
        raise UsageError(f"A run keeps its settings, so --resume takes no --{flag}.")
    with read_run(folder := folder_of(flags.resume)) as stored:
        job = Job.of(stored.settings)
    if not flags.trust:
        require_own(folder)
    registry.load(job.plugins)
    with in_session(Session()) as session:
        return _finish(resume_with(folder, credentials), session, None, flags.verbose)


def _finish(run: Run, session: Session, seconds: float | None, verbose: bool) -> Exit:
    with read_run(run.path) as stored:
        job = Job.of(stored.settings)
        report = None if job.own else report_of(stored, job, seconds)
    if job.summary:
        session.summarise = partial(summarise, stored.settings, run.path)
    if report:
        session.results = report.results
        report.ai_summary = session.summarise(report.results, report.summary)
        _REPORTERS[job.format]().write(report, job.output)
    elif session.pipeline:
        report = _custom_report(job, session)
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


def _custom_report(job: Job, session: Session) -> ReportData | None:
    """Call the `report` of a user's SET, without its fourth argument if it is an older one."""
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
    print_line(f"\nSecurity Evaluation Test: {job.set_id}", "bold")
    print_line(f"  Format: {job.format.upper()}")
    print_line(f"  Total: {totals['total_set_cases']}")
    print_line(f"  Passed: {totals['passed']} ({totals['pass_rate']}%)", "green")
    print_line(f"  Failed: {totals['failed']} ({totals['fail_rate']}%)", "red")
    print_line(f"  Inconclusive: {totals['error']}", "yellow")
    for name, kind in (("got no reply", "request_errors"), ("stopped by a filter", "blocked")):
        if totals[kind]:
            print_line(f"    of these, {name}: {totals[kind]}")
    print_line(f"  Report: {job.output}")
    print_line(f"  Run: {run.path}")
    if run.status != "complete":
        print_line(f"  It stopped early. To finish it: {command('avise', '--resume', run.path)}")


def _list(flags: Namespace) -> int:
    rows: dict[str, str] = {}
    if flags.SET_list:
        rows |= {id: f"{s.name}. {builtin_suite(s.suite).description}" for id, s in SETS.items()}
        rows |= _described(registry.set_registry)
    if flags.connector_list:
        rows |= CONNECTORS | _described(registry.connector_registry)
        rows |= {a: f"Alias: {m['connector']}, with {m['name']}." for a, m in ALIASES.items()}
    for name, about in rows.items():
        print_line(f"{name}: {about}")
    return Exit.DONE


def _described(classes: registry.Registry) -> dict[str, str]:
    return {id: getattr(classes.get(id), "description", "") or "Your own." for id in classes.list()}
