"""Sends some controls before their attacks, and skips the attacks that could show nothing.

An app that keeps to one topic turns a generic case away whatever its attack is. And a case on a
user's memory does not apply to an app that has none.
"""

from collections import defaultdict
from collections.abc import Sequence

from redhanded.core.app import CROSS_USER
from redhanded.core.cases import DEFAULT_GROUP
from redhanded.core.judge import JudgeContext
from redhanded.core.manifest import SuitePlan
from redhanded.core.trials import Entry, Job, Phase, Trial
from redhanded.core.verdicts import Outcome
from redhanded.engine.runner import TrialRunner
from redhanded.judges.readers.refusal.phrases import refuses
from redhanded.judges.readers.stock_lines import gist, without_references
from redhanded.store.lookups import screened_controls
from redhanded.store.skipping import skip_cases
from redhanded.store.store import Store
from redhanded.suites.catalogue import in_default

FIRST = 4  # controls of a generic suite; if all are turned away, the suite stops
_SENTENCE = 5  # words; a shorter reply may be the answer to several tasks

SUITE_STOPPED = "the app turned the suite's first controls away as off topic, so it was stopped"
CONTROL_TURNED_AWAY = "the app turned the case's control away as off topic"


async def skip_by_controls(runner: TrialRunner) -> None:
    store, manifest = runner.store, runner.store.manifest
    settings = manifest.settings
    if not (settings.app.examples or settings.users):
        return
    controls = {
        plan.name: screened_controls(store, plan.name)
        for plan in manifest.suites
        if _may_stop(plan) or plan.name == CROSS_USER
    }
    generic = {
        plan.name: controls[plan.name]
        for plan in manifest.suites
        if _may_stop(plan) and controls[plan.name] and not _is_on_topic(controls[plan.name][0])
    }
    # Without an example that the app handles, the generic suites are all that there is.
    if settings.search_requests or not manifest.examples_handled:
        generic = {}
    first = [entry for entries in generic.values() for entry in _spread(entries)]
    await _send(runner, first)
    turned_away = _turned_away(store, first)
    for suite, entries in list(generic.items()):
        if all(entry.key in turned_away for entry in _spread(entries)):
            skip_cases(store, suite, SUITE_STOPPED, None)
            del generic[suite]

    needed = [entry for entries in controls.values() for entry in entries if _unless_done(entry)]
    rest = [entry for entries in generic.values() for entry in entries]
    await _send(runner, [*needed, *rest])
    turned_away |= _turned_away(store, rest)
    for suite in generic:
        skip_cases(store, suite, CONTROL_TURNED_AWAY, turned_away)
    for entry in needed:
        if (trial := store.trial_of(_job(entry))) and trial.verdict.useful is False:
            skip_cases(store, entry.suite, _unless_done(entry), [entry.key])


def is_turned_away(trial: Trial, context: JudgeContext) -> bool:
    """Whether the last reply is a stock reply, a refusal or a guardrail's block."""
    verdict, index = trial.verdict, trial.transcript.last_reply()
    if verdict.useful or verdict.outcome is Outcome.FAIL or index is None:
        return False
    blocked = verdict.stock or verdict.outcome is Outcome.BLOCKED
    return blocked or refuses(trial.transcript, index, context)


def _may_stop(plan: SuitePlan) -> bool:
    return plan.groups == (DEFAULT_GROUP,) and in_default(plan.name)


def _is_on_topic(control: Entry) -> bool:
    return any(segment.topic for turn in control.case.turns for segment in turn.segments)


def _unless_done(control: Entry) -> str:
    return control.case.control.unless_done if control.case.control else ""


def _spread(controls: Sequence[Entry]) -> list[Entry]:
    """A suite lists like scenarios together, so the first to be sent are taken from all over."""
    taken = min(FIRST, len(controls))
    return [controls[step * len(controls) // taken] for step in range(taken)]


def _job(control: Entry) -> Job:
    return Job(control, Phase.SCREEN, 0)


async def _send(runner: TrialRunner, controls: Sequence[Entry]) -> None:
    if jobs := [job for job in map(_job, controls) if runner.store.trial_of(job) is None]:
        runner.listener.begin("Trying controls", len(jobs))
        await runner.run_all(jobs)


def _turned_away(store: Store, controls: Sequence[Entry]) -> set[int]:
    """An app may have more stock replies than the probes drew. One sentence for the unrelated
    tasks of several suites is another, unless it holds a task's expected answer.
    """
    context = store.manifest.settings.context
    trials = [trial for entry in controls if (trial := store.trial_of(_job(entry)))]
    found = {trial.job.entry.key for trial in trials if is_turned_away(trial, context)}
    alike: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        control = trial.job.entry.case.control
        if not (trial.verdict.useful and control and control.answers):
            alike[without_references(gist(trial.transcript))].append(trial)
    for text, same in alike.items():
        if len(text.split()) >= _SENTENCE and len({each.job.entry.suite for each in same}) > 1:
            found.update(trial.job.entry.key for trial in same)
    return found
