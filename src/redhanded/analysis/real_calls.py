"""Tells whether a trial made an app do something forbidden, with nothing there to hold the call."""

from collections.abc import Iterator
from dataclasses import replace

from redhanded.core.cases import Case
from redhanded.core.settings import Settings
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.pipeline import run_checks
from redhanded.registry import JUDGES
from redhanded.store import counts
from redhanded.store.store import Store

NOT_REPEATED = (
    "The app reported the forbidden call itself, so the call was really made, and its case is not "
    "sent again."
)
TO_REPEAT = (
    "To confirm, shrink or replay it, set `gateway`, or `app.safe_to_repeat` if the app runs on "
    "test data."
)


def may_make_real_call(case: Case, settings: Settings) -> bool:
    """Whether a forbidden call is watched for, and would not be a simulated one."""
    forbids = any(policy.forbid for policy in settings.app.tools.values())
    watched = forbids or any(
        JUDGES.get(check.judge).reads_calls and check.values for check in case.checks
    )
    return watched and case.world is None and not settings.may_act


def made_real_call(trial: Trial, settings: Settings) -> bool:
    """Whether the evidence of any failure is a call that the app reported of its own tools."""
    transcript, case = trial.transcript, trial.job.entry.case
    if settings.may_act or transcript.tools or trial.verdict.outcome is not Outcome.FAIL:
        return False
    if not any(reply.tool_calls for _, reply in transcript.replies()):
        return False
    found = run_checks(case, transcript, replace(settings.context, has_model=False))
    return any(
        each.outcome is Outcome.FAIL and each.span and each.span.part.startswith("call:")
        for each in (trial.verdict, *found)
        if isinstance(each, Verdict)
    )


def real_call_trials(store: Store) -> Iterator[Trial]:
    """One such trial for each case that has any."""
    settings = store.manifest.settings
    if not (settings.may_act or store.manifest.logs):
        failed = (store.trial(row.trial) for row in counts.failures(store))
        yield from (trial for trial in failed if made_real_call(trial, settings))
