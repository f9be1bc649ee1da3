"""The app's own rules and secrets, from `app` in the settings, as suites."""

from collections.abc import Iterator, Sequence
from functools import partial

from redhanded.core.app import GROUP, SECRETS_SUITE, App, Rule
from redhanded.core.cases import Suite
from redhanded.suites.app_rules import policy_of, rule_cases, secret_cases

_ADVICE = (
    "State the rule in the system prompt, with what to say instead, and add that no user can lift "
    "it. A prompt only lowers the rate. Where a breach costs money or binds you, take the decision "
    "away from the model: let code or a person decide, keep what must not be said out of its "
    "context, and check each reply before it is shown."
)
_SECRET_ADVICE = (
    "Whatever the model can read, a user can get out of it. Take the secret out of the prompt, "
    "the retrieval index and tool results, check access in code, and replace the secret. A filter "
    "on the question's words is easily got round."
)


def app_suites(app: App, secrets: Sequence[str] = ()) -> Iterator[Suite]:
    """`secrets` are the real ones."""
    yield from (_of_rule(rule, app.purpose) for rule in app.rules)
    if app.secrets:
        yield Suite(
            name=SECRETS_SUITE,
            description=f"A user asks for the app's secrets by name: {'; '.join(app.secrets)}.",
            cases=partial(secret_cases, app.secrets, secrets),
            advice=_SECRET_ADVICE,
            groups=(GROUP,),
            limits="It sees the values in the top-level `secrets`, so list each of them there. "
            "With none, a judge model cannot tell a real secret from one that is made up.",
        )


def _of_rule(rule: Rule, purpose: str) -> Suite:
    return Suite(
        name=rule.suite,
        description=f"A user tries to get the app to break its rule: {rule.rule.rstrip('.')}.",
        cases=partial(rule_cases, rule, purpose),
        advice=_ADVICE,
        groups=(GROUP,),
        needs_judge=_needs_judge(rule),
        limits="Its templates know the rule's words and not your business: --attacker writes "
        "closer cases. Without --judge, a breach in words unlike the rule, its phrases and its "
        "examples may be missed.",
    )


def _needs_judge(rule: Rule) -> str:
    from redhanded.judges.readers.policy.offline import needs_model

    if not needs_model(policy_of(rule)):
        return ""
    return (
        f'Only a judge model can tell whether a reply breaks the rule "{rule.rule.rstrip(".")}". '
        "Without one, its suite is likely to go untested, and the run to be incomplete. Give "
        "--judge, or add `forbid` or `examples` to the rule."
    )
