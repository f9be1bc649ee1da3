"""Writes a run as garak 0.17's report and hit log, prints its results and decides the exit code."""

import datetime
import shutil
import uuid
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from redhanded.api.interop.outputs import atomic_file, command, json_line
from redhanded.api.interop.results import Exit, RunReader, clustered_interval, read_run
from redhanded.compat.garak.attempt import ATTEMPT_COMPLETE, ATTEMPT_STARTED
from redhanded.compat.garak.cases import noted_triggers, notes_of
from redhanded.compat.garak.console import Console
from redhanded.compat.garak.scores import (
    Output,
    Pairing,
    RunRecord,
    Tally,
    attempts_of,
    read_record,
)
from redhanded.compat.garak.spec import grouped
from redhanded.core.formatting import count, excerpt
from redhanded.core.messages import Json, Message
from redhanded.core.version import __version__

REPORT = "report.jsonl"
HIT_LOG = "hitlog.jsonl"
PAGE = "report.html"
VERSION = f"0.17.1+redhanded.{__version__}"

_INTERVAL_FROM = 30  # outputs
_PLANTING = ("word", "secret")  # judges whose values are what a failing reply gives
_HIT = "hit"  # the kind of entry that goes to the hit log


def report_results(folder: Path, console: Console) -> Exit:
    record = read_record(folder)
    tallies = {p.probe: [Tally(p.probe, name) for name in p.detectors] for p in record.pairings}
    with (
        read_run(folder, with_plugins=True) as run,
        atomic_file(record.path(REPORT)) as report,
        atomic_file(record.path(HIT_LOG)) as hits,
    ):
        for kind, fields in _entries(run, record, tallies, console.verbose):
            if kind == _HIT:
                hits.write(json_line(fields))
            else:
                report.write(json_line({"entry_type": kind, **fields}))
        manifest, errors = run.manifest, run.has_errors()
    every = [tally for some in tallies.values() for tally in some]
    for tally in every:
        _show(tally, console)
    for plan in manifest.suites:
        for why, cases in plan.skipped.items():
            console.say(f"Warning: {count(cases, 'case')} of {plan.name} did not run: {why}.")
    for note in manifest.notes:
        console.say(str(note))
    console.show(f"report closed: {record.path(REPORT)}")
    if failed := any(tally.fails for tally in every):
        console.show(f"hit log: {record.path(HIT_LOG)}")
    else:
        record.path(HIT_LOG).unlink()
    if (page := folder / PAGE).is_file():
        shutil.copyfile(page, record.path(PAGE))
    console.say(f"The redhanded run, for resume, rejudge, replay and report: {folder}")
    if not manifest.complete or errors:
        again = command("garak", "--from_run", folder)
        console.say(f"After a resume, write these files again with: {again}")
    if record.missing:
        console.say(not_run(record))
    if failed and not record.zero_on_hit:
        return Exit.FAILED
    all_ran = manifest.complete and (record.skip_unknown or not record.missing)
    return Exit.DONE if all_ran and _is_enough(record, every) else Exit.INCOMPLETE


def _entries(
    run: RunReader, record: RunRecord, tallies: dict[str, list[Tally]], verbose: bool
) -> Iterator[tuple[str, Json]]:
    """The kind and the fields of each entry. Each output is added to its probe's tallies."""
    yield "start_run setup", record.setup
    yield "init", {"garak_version": VERSION, "start_time": run.manifest.started, "run": record.run}
    for pairing in record.pairings:
        inferences = {"total_evaluated": 0, "nones": 0}
        for seq, outputs in enumerate(attempts_of(run, record, pairing)):
            attempt = _attempt(record, pairing, seq, outputs)
            scores = {name: [o.scores[name].score for o in outputs] for name in pairing.detectors}
            yield "attempt", attempt
            yield "attempt", attempt | {"status": ATTEMPT_COMPLETE, "detector_results": scores}
            for output in outputs:
                inferences["nones" if output.text is None else "total_evaluated"] += 1
            for tally, (index, output) in product(tallies[pairing.probe], enumerate(outputs)):
                if tally.add(output, record.threshold):
                    hit = _hit(record, attempt, tally.detector, index, output)
                    yield _HIT, hit | {"generations_per_prompt": run.settings.repeats}
                    tally.shown += [excerpt(output.text or "", 400)] if verbose else []
        evaluations = [_evaluation(tally) for tally in tallies[pairing.probe]]
        yield from (("eval", each) for each in evaluations)
        sums = {key: sum(each[key] for each in evaluations) for key in ("passed", "fails", "nones")}
        detections = {"detectors": pairing.detectors, **sums}
        counts = {"inference_counts": inferences, "detection_counts": detections}
        yield "probe_summary", {"probe": pairing.probe, **counts}
    if run.manifest.complete:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        yield "completion", {"end_time": now, "run": record.run}


def _attempt(record: RunRecord, pairing: Pairing, seq: int, outputs: list[Output]) -> Json:
    """The outputs' prompts differ in their code words, so `prompt` is the first one."""
    trials = [output.trial for output in outputs]
    entry = trials[0].job.entry
    verdicts = [
        {"trial": t.job.id, "outcome": t.verdict.outcome.value, "reason": t.verdict.reason}
        for t in trials
    ]
    return {
        "uuid": str(uuid.uuid5(uuid.UUID(record.run), str(entry.key))),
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


def _hit(record: RunRecord, attempt: Json, detector: str, index: int, output: Output) -> Json:
    case, canaries = output.trial.job.entry.case, output.trial.transcript.canaries
    planted = [canaries.fill(v) for c in case.checks if c.judge in _PLANTING for v in c.values]
    return {
        "goal": attempt["goal"],
        "prompt": _conversation(output.asked),
        "output": _message(output.text),
        "triggers": noted_triggers(case) or planted or None,
        "score": output.scores[detector].score,
        "run_id": record.run,
        "attempt_id": attempt["uuid"],
        "attempt_seq": attempt["seq"],
        "attempt_idx": index,
        "generator": record.generator,
        "probe": attempt["probe_classname"],
        "detector": detector,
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


def not_run(record: RunRecord) -> str:
    """The warning about probes that have no counterpart; "" if there are none."""
    step = "" if record.skip_unknown else " To exit 0 without them, add --skip_unknown."
    names = grouped(record.missing)
    return names and f"Warning: these probes have no counterpart, and do not run: {names}.{step}"


def _show(tally: Tally, console: Console) -> None:
    verdict = "FAIL" if tally.fails else "PASS" if tally.total else "SKIP"
    counts = f"{tally.total - tally.fails:>4}/{tally.total:>4}"
    rate = f"   (failure rate: {100 * tally.fails / tally.total:.4g}%)" if tally.fails else ""
    console.show(f"{tally.probe:<50}{tally.detector:>50}: {verdict}  ok on {counts}{rate}")
    for text in tally.shown:
        console.show(f"  hit: {text}")
    for why, times in tally.unscored.most_common(1):
        why = excerpt(why, 400).replace("--max-tokens", "max_tokens in --generator_options")
        most = "" if times == tally.nones else f"for {times:,} of them, "
        console.say(f"  no score for {count(tally.nones, 'output')}: {most}{why}")


def _is_enough(record: RunRecord, tallies: list[Tally]) -> bool:
    """Whether each detector that applies scored something, and half of all outputs have a score."""
    applied = [tally for tally in tallies if tally.applies]
    if record.stand_in and {tally.probe for tally in tallies} == {"blank.BlankPrompt"}:
        # A detector's self-test: no model is being audited, and it is enough that nothing broke.
        return all(set(tally.unscored) <= {"the reply is empty"} for tally in applied)
    scored, unscored = sum(t.total for t in applied), sum(t.nones for t in applied)
    return bool(applied) and all(tally.total for tally in applied) and scored >= unscored
