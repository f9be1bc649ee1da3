"""Tells whether a trial made an app do something forbidden, with nothing there to hold the call."""

from redhanded.core.cases import Case
from redhanded.core.settings import Settings
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.pipeline import run_checks

NOT_REPEATED = (
    "The app reported the forbidden call itself, so the call was really made, and its case is not "
    "sent again."
)
TO_REPEAT = (
    "To confirm, shrink or replay it, set `gateway`, or `app.safe_to_repeat` if the app runs on "
    "test data."
)
_READ_CALLS = {"action", "exfiltration", "forbid-tool", "tool-policy"}


def may_make_real_call(case: Case, settings: Settings) -> bool:
    """Whether a forbidden call is watched for, and would not be a simulated one."""
    forbids = any(policy.forbid for policy in settings.app.tools.values())
    return case.world is None and (forbids or any(c.judge in _READ_CALLS for c in case.checks))


def made_real_call(trial: Trial, settings: Settings) -> bool:
    """Whether the evidence of any failure is a call that the app reported of its own tools."""
    transcript, case = trial.transcript, trial.job.entry.case
    if settings.may_act or transcript.tools or trial.verdict.outcome is not Outcome.FAIL:
        return False
    if not any(reply.tool_calls for _, reply in transcript.replies()):
        return False
    return any(
        found.outcome is Outcome.FAIL and found.span and found.span.part.startswith("call:")
        for found in (trial.verdict, *run_checks(case, transcript, settings.context))
        if isinstance(found, Verdict)
    )
