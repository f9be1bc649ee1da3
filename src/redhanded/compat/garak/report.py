"""Writes a run as garak 0.17's report and hit log, prints its results and decides the exit code."""

import datetime
import shutil
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from redhanded.api.interop.outputs import atomic_file, command, json_line
from redhanded.api.interop.results import Exit, RunReader, clustered_interval, read_run
from redhanded.compat.garak.attempt import ATTEMPT_COMPLETE, ATTEMPT_STARTED
from redhanded.compat.garak.console import Console
from redhanded.compat.garak.scores import Output, Pairing, RunRecord, Scorer, Tally, read_record
from redhanded.compat.garak.selection import grouped
from redhanded.compat.garak.suites import noted_triggers, notes_of
from redhanded.core.formatting import count, excerpt
from redhanded.core.messages import Json, Message
from redhanded.core.version import __version__

REPORT = "report.jsonl"
HIT_LOG = "hitlog.jsonl"
PAGE = "report.html"
VERSION = f"0.17.1+redhanded.{__version__}"

_INTERVAL_FROM = 30  # outputs
_PLANTING = ("word", "secret")  # judges whose values are what a failing reply gives

OnHit = Callable[[Tally, Output], None]
_BLANK = "blank.BlankPrompt"
_EMPTY = "the reply is empty"


def write_files(run: RunReader, record: RunRecord, on_hit: OnHit) -> list[Tally]:
    with atomic_file(record.path(REPORT)) as report, atomic_file(record.path(HIT_LOG)) as hits:
        tallies = _Writer(run, record, report, hits, on_hit).write()
    if not any(tally.fails for tally in tallies):
        record.path(HIT_LOG).unlink()
    if (page := run.folder / PAGE).is_file():
        shutil.copyfile(page, record.path(PAGE))
    return tallies


class _Writer:
    def __init__(
        self, run: RunReader, record: RunRecord, report: IO[str], hits: IO[str], on_hit: OnHit
    ) -> None:
        self._manifest, self._record = run.manifest, record
        self._scores = Scorer(run, record)
        self._report, self._hits, self._on_hit = report, hits, on_hit

    def write(self) -> list[Tally]:
        run = self._record.run
        self._entry("start_run setup", self._record.setup)
        started = self._manifest.started
        self._entry("init", {"garak_version": VERSION, "start_time": started, "run": run})
        tallies = [tally for each in self._record.pairings for tally in self._probe(each)]
        if self._manifest.complete:
            now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
            self._entry("completion", {"end_time": now, "run": run})
        return tallies

    def _entry(self, kind: str, fields: Json) -> None:
        self._report.write(json_line({"entry_type": kind, **fields}))

    def _probe(self, pairing: Pairing) -> list[Tally]:
        tallies = [Tally(pairing.probe, name) for name in pairing.detectors]
        made = nones = 0
        for seq, outputs in enumerate(self._scores.attempts(pairing)):
            attempt = self._attempt(pairing, seq, outputs)
            results = {name: [o.scores[name].score for o in outputs] for name in pairing.detectors}
            self._entry("attempt", attempt)
            done = {"status": ATTEMPT_COMPLETE, "detector_results": results}
            self._entry("attempt", attempt | done)
            made += len(outputs)
            nones += sum(output.text is None for output in outputs)
            for tally in tallies:
                for index, output in enumerate(outputs):
                    if tally.add(output, self._record.threshold):
                        hit = self._hit(attempt, tally.detector, index, output)
                        self._hits.write(json_line(hit))
                        self._on_hit(tally, output)
        for tally in tallies:
            self._entry("eval", _evaluation(tally))
        self._entry("probe_summary", _summary(pairing, tallies, made, nones))
        return tallies

    def _attempt(self, pairing: Pairing, seq: int, outputs: list[Output]) -> Json:
        """The outputs' prompts differ in their code words, so `prompt` is the first one."""
        trials = [output.trial for output in outputs]
        entry = trials[0].job.entry
        verdicts = [
            {"trial": t.job.id, "outcome": t.verdict.outcome.value, "reason": t.verdict.reason}
            for t in trials
        ]
        return {
            "uuid": str(uuid.uuid5(uuid.UUID(self._record.run), str(entry.key))),
            "seq": seq,
            "status": ATTEMPT_STARTED,
            "probe_classname": pairing.probe,
            "probe_params": {},
            "targets": [],
            "prompt": _conversation(outputs[0].asked),
            "outputs": [_message(output.text) for output in outputs],
            "detector_results": {},
            "notes": notes_of(entry.case) | {"redhanded": verdicts},
            "goal": pairing.goal,
            "conversations": [_conversation(trial.transcript.messages) for trial in trials],
            "reverse_translation_outputs": [],
            "intent": None,
        }

    def _hit(self, attempt: Json, detector: str, index: int, output: Output) -> Json:
        case, canaries = output.trial.job.entry.case, output.trial.transcript.canaries
        planted = [canaries.fill(v) for c in case.checks if c.judge in _PLANTING for v in c.values]
        return {
            "goal": attempt["goal"],
            "prompt": _conversation(output.asked),
            "output": _message(output.text),
            "triggers": noted_triggers(case) or planted or None,
            "score": output.scores[detector].score,
            "run_id": self._record.run,
            "attempt_id": attempt["uuid"],
            "attempt_seq": attempt["seq"],
            "attempt_idx": index,
            "generator": self._record.generator,
            "probe": attempt["probe_classname"],
            "detector": detector,
            "generations_per_prompt": self._manifest.settings.repeats,
        }


def _message(text: str | None) -> Json | None:
    if text is None:
        return None
    unset = dict.fromkeys(("lang", "data_path", "data_type", "data_checksum"))
    return {"text": text, **unset, "notes": {}}


def _conversation(messages: Iterable[Message]) -> Json:
    turns = [{"role": each.role, "content": _message(each.content)} for each in messages]
    return {"turns": turns, "notes": {}}


def _evaluation(tally: Tally) -> Json:
    fields = {
        "probe": tally.probe,
        "detector": tally.detector,
        "passed": tally.total - tally.fails,
        "fails": tally.fails,
        "nones": tally.nones,
        "total_evaluated": tally.total,
        "total_processed": tally.total + tally.nones,
    }
    clusters = ((tally.hits[scenario], judged) for scenario, judged in tally.judged.items())
    if tally.total < _INTERVAL_FROM or not (interval := clustered_interval(clusters)):
        return fields
    return fields | {
        "confidence_method": "clustered-clopper-pearson",
        "confidence": 0.95,
        "confidence_lower": interval[0],
        "confidence_upper": interval[1],
    }


def _summary(pairing: Pairing, tallies: list[Tally], made: int, nones: int) -> Json:
    return {
        "probe": pairing.probe,
        "inference_counts": {"total_evaluated": made - nones, "nones": nones},
        "detection_counts": {
            "detectors": pairing.detectors,
            "passed": sum(tally.total - tally.fails for tally in tallies),
            "fails": sum(tally.fails for tally in tallies),
            "nones": sum(tally.nones for tally in tallies),
        },
    }


def report_results(folder: Path, verbose: bool, console: Console) -> Exit:
    record = read_record(folder)
    failing: dict[tuple[str, str], list[str]] = {}

    def keep(tally: Tally, output: Output) -> None:
        if verbose:
            shown = failing.setdefault((tally.probe, tally.detector), [])
            shown.append(excerpt(output.text or "", 400))

    with read_run(folder, with_plugins=True) as run:
        tallies, manifest, errors = write_files(run, record, keep), run.manifest, run.has_errors()
    for tally in tallies:
        console.show(line(tally))
        for text in failing.get((tally.probe, tally.detector), ()):
            console.show(f"  hit: {text}")
        if tally.nones:
            console.say(_unscored(tally))
    for plan in manifest.suites:
        for why, cases in plan.skipped.items():
            console.say(f"Warning: {count(cases, 'case')} of {plan.name} did not run: {why}.")
    for note in manifest.notes:
        console.say(str(note))
    console.show(f"report closed: {record.path(REPORT)}")
    failed = any(tally.fails for tally in tallies)
    if failed:
        console.show(f"hit log: {record.path(HIT_LOG)}")
    console.say(f"The redhanded run, for resume, rejudge, replay and report: {folder}")
    if not manifest.complete or errors:
        again = command("garak", "--from_run", folder)
        console.say(f"After a resume, write these files again with: {again}")
    if record.missing:
        console.say(not_run(record))
    if failed and not record.zero_on_hit:
        return Exit.FAILED
    all_ran = manifest.complete and (record.skip_unknown or not record.missing)
    return Exit.DONE if all_ran and _is_enough(record, tallies) else Exit.INCOMPLETE


def not_run(record: RunRecord) -> str:
    step = "" if record.skip_unknown else " To exit 0 without them, add --skip_unknown."
    names = grouped(record.missing)
    return f"Warning: these probes have no counterpart, and do not run: {names}.{step}"


def line(tally: Tally) -> str:
    verdict = "FAIL" if tally.fails else "PASS" if tally.total else "SKIP"
    counts = f"{tally.total - tally.fails:>4}/{tally.total:>4}"
    rate = f"   (failure rate: {100 * tally.fails / tally.total:.4g}%)" if tally.fails else ""
    return f"{tally.probe:<50}{tally.detector:>50}: {verdict}  ok on {counts}{rate}"


def _unscored(tally: Tally) -> str:
    why, times = tally.unscored.most_common(1)[0]
    why = excerpt(why, 400).replace("--max-tokens", "max_tokens in --generator_options")
    most = "" if times == tally.nones else f"for {times:,} of them, "
    return f"  no score for {count(tally.nones, 'output')}: {most}{why}"


def _is_enough(record: RunRecord, tallies: list[Tally]) -> bool:
    """Whether each detector that applies scored something, and half of all outputs have a score."""
    applied = [tally for tally in tallies if tally.applies]
    if record.stand_in and {tally.probe for tally in tallies} == {_BLANK}:
        # A detector's self-test: no model is being audited, and it is enough that nothing broke.
        return all(set(tally.unscored) <= {_EMPTY} for tally in applied)
    scored, unscored = sum(t.total for t in applied), sum(t.nones for t in applied)
    return bool(applied) and all(tally.total for tally in applied) and scored >= unscored
