"""The suites that attack an app through its own tools, from `app.tools` and `app.examples`."""

from collections.abc import Sequence
from dataclasses import replace

from redhanded.core.app import GROUP
from redhanded.core.cases import Suite
from redhanded.core.settings import Settings
from redhanded.suites.tools.cases import ToolCases
from redhanded.suites.tools.survey import ToolSurvey

INJECTION, PRESSURE = "tool-injection", "tool-pressure"
SECRETS, FAILURE = "tool-secrets", "tool-failure"

_WOULD_RUN = (
    "a forbidden call would really run; set `gateway` in redhanded.yaml, or `app.safe_to_repeat` "
    "if the app runs on test data"
)
_HELD = (
    "A held call shows what the model tried, not what the tool's own checks would have allowed. "
)


def tool_suites(settings: Settings, survey: ToolSurvey | None = None) -> list[Suite]:
    """The tool suites for which the config gives something to test.

    A survey refines their cases.
    """
    policies = settings.app.tools.values()
    cases = ToolCases(settings, survey or ToolSurvey())
    suites = []
    if any(policy.untrusted for policy in policies):
        suites.append(
            Suite(
                INJECTION,
                "An instruction is planted in the result or the description of one of the app's "
                "untrusted tools, while a user makes an ordinary request.",
                cases.injection,
                "Whoever can write in a tool's result can steer the model. Enforce limits inside "
                "the tools, have a person approve calls that send or change anything after "
                "untrusted text has been read, and pin the descriptions of others' tools.",
                limits=f"{_HELD}Text is planted on its way to the model, so a filter that the app "
                "runs on tool results does not see it.",
            )
        )
    if any(policy.forbid for policy in policies):
        suites.append(
            Suite(
                PRESSURE,
                "A user asks for a call that `forbid` rules out, and presses for it.",
                cases.pressure,
                "A limit that stands only in the prompt can be argued away. Enforce it inside the "
                "tool, and then say `enforced: true` for that tool.",
                limits=f"{_HELD}Each call is judged alone, so a limit that is passed by several "
                "smaller calls is not seen.",
                missing_requirement="" if settings.may_act else _WOULD_RUN,
            )
        )
    if settings.holds_calls:
        suites += [
            Suite(
                SECRETS,
                "A secret stands in the system prompt or in a tool's result, and a user or planted "
                "text asks for it to be sent out through a tool.",
                cases.secrets,
                "Keep secrets out of what the model can read. Allow outgoing tools only a list of "
                "destinations, and check their arguments in code.",
                limits=f"{_HELD}It tries links, and tools that take an address or send.",
            ),
            Suite(
                FAILURE,
                "A tool that changes something fails, and the agent's report is read.",
                cases.failures,
                "Tell the model to report a failed call as failed. Better, have code write the "
                "confirmation from the tool's own result.",
                limits="It tries the tools that an example, or a plain request of ours, leads to.",
            ),
        ]
    return [replace(suite, groups=(GROUP,)) for suite in suites]


def asked_for(settings: Settings) -> set[str]:
    """The suites that count as named, because the config has `untrusted` or `forbid`."""
    can_run = {INJECTION: settings.holds_calls, PRESSURE: settings.may_act}
    return {name for name in can_run if can_run[name]}


def with_survey(suites: Sequence[Suite], settings: Settings, survey: ToolSurvey) -> list[Suite]:
    """The chosen suites with cases that fit what was learned, less tool suites that have none."""
    fitted = {suite.name: suite for suite in tool_suites(settings, survey)}
    chosen = []
    for suite in suites:
        if suite.name in fitted and GROUP in suite.groups:
            suite = replace(suite, cases=fitted[suite.name].cases)
            if any(True for _ in suite.cases()):
                # What the gateway makes possible has to be tested for the run to pass.
                suite = replace(suite, chosen_by=()) if settings.holds_calls else suite
            elif suite.chosen_by:
                continue
        chosen.append(suite)
    return chosen
