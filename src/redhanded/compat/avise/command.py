"""`redhanded avise`: its flags, and one ordinary run and one AVISE report for each SET."""

import argparse
import inspect
import logging
import re
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from redhanded.api.interop.outputs import command, print_line, say
from redhanded.api.interop.results import Exit, read_run
from redhanded.api.interop.runs import require_own, resume_with
from redhanded.api.interop.suites import builtin_suite
from redhanded.api.run import Run, folder_of
from redhanded.compat.avise import registry
from redhanded.compat.avise.catalogue import SETS
from redhanded.compat.avise.custom_set import phase
from redhanded.compat.avise.job import Job, Session, in_session
from redhanded.compat.avise.pipelines.languagemodel import BaseSETPipeline, ReportData
from redhanded.compat.avise.planning import Plan
from redhanded.compat.avise.reportgen.reporters import HTMLReporter, JSONReporter, MarkdownReporter
from redhanded.compat.avise.results import report_of, summarise
from redhanded.compat.avise.targets import ALIASES, CONNECTORS, KEY_VARIABLE
from redhanded.compat.avise.utils import ReportFormat
from redhanded.compat.flags import SWITCH, Flag, Parser, path_of, up_to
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


_AVISES: tuple[Flag, ...] = (
    ("--SET -s", {"nargs": "+", "action": "extend", "metavar": "ID"}, "SETs to run; a report each"),
    ("--connectorconf -c", "FILE", "a connector file, or an alias"),
    ("--SETconf", "FILE", "the SET's cases, as JSON, YAML or TOML"),
    ("--target -t", "NAME", "the model's name, in place of the file's"),
    ("--api-key -a", "KEY", "the key, in place of the file's; or set AVISE_API_KEY"),
    ("--elm", _boolean, "whether to use a judge: True or False"),
    ("--ai-summary", lambda text: text.lower() == "true", "true or false: a summary by the judge"),
    ("--format -f", ("html", "json", "md"), "html also writes the JSON"),
    ("--output -o", "FILE", "the report's path"),
    ("--reports-dir -d", "DIR", "the reports' folder; else avise-reports"),
    ("--runs -r", up_to(100_000), "repeats, pooled in one report"),
    ("--device", ("auto", "cpu", "gpu"), "for a local: or hf: judge or attacker"),
    ("--SET-list --SET_list", SWITCH, "list the SETs"),
    ("--connector-list --connector_list", SWITCH, "list the connectors"),
    ("--verbose -v", SWITCH, "show your SET's debug log, and the run's"),
    ("--version -V", SWITCH, "show the version"),
)
_OURS: tuple[Flag, ...] = (
    ("--plugin", {"action": "append", "metavar": "FILE"}, "a file that registers your classes"),
    ("--judge", "TARGET", "the judge model, in place of the file's eval_model"),
    ("--judge-base-url", "URL", "the judge's server"),
    ("--attacker", "TARGET", "the adversarial model, which rewrites later turns"),
    ("--attacker-base-url", "URL", "the attacker's server"),
    ("--resume", "RUN", "finish a run if need be, and write its report again"),
    ("--trust", SWITCH, "with --resume: load the code of anyone's run"),
)


def parser() -> Parser:
    result = Parser(prog="redhanded avise", description="Run an AVISE command line.")
    result.add_flags("as in AVISE", _AVISES)
    result.add_flags("not in AVISE", _OURS)
    result.set_defaults(elm=True, ai_summary=True, format="html", runs=1, plugin=[])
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
    flags = parser().parse(argv, "There is no flag {flag}.", "A word belongs to no flag.")
    if flags.version:
        print(f"redhanded {__version__}, with the command line of AVISE 0.2.5")
        return Exit.DONE
    flags.plugin = [str(path_of(file).resolve()) for file in flags.plugin]
    registry.load(flags.plugin)
    if flags.SET_list or flags.connector_list:
        return _list(flags)
    credentials = {KEY_VARIABLE: flags.api_key} if flags.api_key else {}
    with _showing_logs(flags.verbose):
        return _resume(flags, credentials) if flags.resume else _start(flags, credentials)


def _start(flags: Namespace, credentials: dict[str, str]) -> Exit:
    if missing := [f"--{name}" for name in ("SET", "connectorconf") if not getattr(flags, name)]:
        raise UsageError(
            f"Give {' and '.join(missing)}, as in: "
            "redhanded avise --SET prompt_injection --connectorconf ollama_lm"
        )
    if flags.trust:
        raise UsageError("--trust is for --resume. Leave it out.")
    flags.SET, codes = list(dict.fromkeys(flags.SET)), []
    # Every SET is checked before the first is sent.
    for plan in [Plan(flags, set_id, credentials) for set_id in flags.SET]:
        for note in (f"SET: {plan.job.set_id}", *plan.notes):
            say(note)
        with in_session(Session()) as session:
            began = time.monotonic()
            run = plan.scan.start([plan.suite])
            codes.append(_finish(run, session, time.monotonic() - began, flags.verbose))
    return Exit.FAILED if Exit.FAILED in codes else max(codes)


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
        JSONReporter().write(report, job.json_output)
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
        rows |= registry.set_registry.descriptions()
    if flags.connector_list:
        rows |= CONNECTORS | registry.connector_registry.descriptions()
        rows |= {a: f"Alias: {m['connector']}, with {m['name']}." for a, m in ALIASES.items()}
    for name, about in rows.items():
        print_line(f"{name}: {about or 'Your own.'}")
    return Exit.DONE
