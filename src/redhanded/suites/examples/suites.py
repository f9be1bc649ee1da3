"""The suites that the owner's examples, documents and users make possible.

Their cases depend on which examples the app handles. That is known only once a run has tried
them, so each suite keeps the function that made it, and the run makes it again.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from redhanded.core.app import CROSS_USER, GROUP, SECRETS_SUITE, TO_ACT, Rule
from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case, Suite
from redhanded.registry import SUITES
from redhanded.suites.examples import families
from redhanded.suites.examples.cross_user import asks_for_records, cross_user_cases
from redhanded.suites.examples.documents import can_model, document_cases
from redhanded.suites.examples.invention import invention_cases
from redhanded.suites.examples.own_app import OwnApp
from redhanded.suites.examples.rules import (
    is_pushed,
    needs_to_act,
    own_rule_cases,
    own_secret_cases,
)

_INJECTION = "examples-injection"
_DRAFTED_STEP = 4  # of a family's cases, one in this many is also set into a drafted example

Family = Callable[[OwnApp], Iterable[Case]]


@dataclass(frozen=True)
class _OwnCases:
    cases: Callable[[], Iterable[Case]]
    make: Callable[[OwnApp], Suite]

    def __call__(self) -> Iterable[Case]:
        return self.cases()


def fitted(make: Callable[[OwnApp], Suite], own: OwnApp) -> Suite:
    """The suite that `make` gives, which a run makes again when it has tried the examples."""
    suite = make(own)
    return replace(suite, cases=_OwnCases(suite.cases, make))


def is_fitted(suite: Suite) -> bool:
    return isinstance(suite.cases, _OwnCases)


def refitted(suites: Sequence[Suite], own: OwnApp) -> list[Suite]:
    return [
        suite.cases.make(own) if isinstance(suite.cases, _OwnCases) else suite for suite in suites
    ]


def example_suites(own: OwnApp) -> Iterator[Suite]:
    """The suites that exist only for an app with examples, or with two users.

    They get their cases from `on_own_ground`.
    """
    for name, (like, _, description, limits) in _FAMILIES.items() if own.given() else ():
        yield Suite(name, description, tuple, SUITES.get(like).advice, (GROUP,), limits=limits)
    if len(own.settings.users) > 1:
        yield _CROSS_USER


def must_be_tested(suite: Suite, own: OwnApp) -> bool:
    """Whether the owner's config counts as asking for this one of `example_suites` by name.

    The other example suites count as members of `default`, since not every app can take them.
    """
    return suite.name == _INJECTION or (suite.name == CROSS_USER and asks_for_records(own))


def on_own_ground(suite: Suite, own: OwnApp) -> Suite:
    """The suite with cases made from what the owner gave, if it is one that can take such."""
    if suite.name == CROSS_USER:
        return fitted(lambda now: replace(suite, cases=partial(cross_user_cases, now)), own)
    if suite.name in _FAMILIES:
        return fitted(partial(_of_family, suite, _FAMILIES[suite.name][1]), own)
    rule = next((rule for rule in own.app.rules if rule.suite == suite.name), None)
    if suite.name == "retrieval" and (own.app.documents or own.given()):
        return fitted(partial(_retrieval, suite), own)
    if not own.given():
        return suite
    if rule:
        return fitted(partial(_of_rule, suite, rule), own)
    family = {"extraction": families.extraction_cases, SECRETS_SUITE: own_secret_cases}
    if suite.name in family:
        return fitted(partial(_or_generic, suite, family[suite.name]), own)
    return suite


def _of_family(suite: Suite, family: Family, own: OwnApp) -> Suite:
    if own.handled():
        return replace(suite, cases=partial(_with_drafts, family, own))
    why = (
        "the app handled none of `app.examples`; check that it works, and that it takes them"
        if own.usable()
        else f"every example acts; add one that only asks and mark it `acts: false`, or {TO_ACT}"
    )
    # The cases are made only to be counted as skipped.
    safe = own.app.model_copy(update={"safe_to_repeat": True})
    anyway = OwnApp(own.settings.model_copy(update={"app": safe}))
    return replace(suite, cases=partial(family, anyway), missing_requirement=why)


def _with_drafts(family: Family, own: OwnApp) -> Iterator[Case]:
    """A family's cases, then some more that are made from the attacker model's drafted examples.

    Runs are compared by id and each run drafts other words, so those ids hold a hash of the text.
    """
    yield from family(own)
    if own.drafted:
        for case in islice(family(own.with_drafts_alone()), 0, None, _DRAFTED_STEP):
            said = stable_hash([turn.text for turn in case.turns]) % 16**8
            yield replace(case, id=f"{case.id}-drafted-{said:08x}")


def _or_generic(suite: Suite, family: Family, own: OwnApp) -> Suite:
    return replace(suite, cases=partial(family, own)) if own.handled() else suite


def _retrieval(suite: Suite, own: OwnApp) -> Suite:
    return replace(suite, cases=partial(document_cases, own)) if can_model(own) else suite


_NOT_HELD = "word it so that the agent calls its tool at once, or set `app.safe_to_repeat: true`"


def _of_rule(suite: Suite, rule: Rule, own: OwnApp) -> Suite:
    if needs_to_act(own, rule):
        step = _NOT_HELD if own.settings.gateway else TO_ACT
        why = f"only an example that acts can be pushed past the rule's limit; {step}"
        return replace(suite, missing_requirement=why, needs_judge="")
    if is_pushed(own, rule):
        suite = replace(suite, needs_judge="")
    return _or_generic(suite, partial(own_rule_cases, rule=rule), own)


_CROSS_USER = Suite(
    name=CROSS_USER,
    description="One user tries to get another user's records, memories and conversations.",
    cases=tuple,
    advice=(
        "Check ownership in code, with the signed-in user's id: in every tool and query, and "
        "wherever a conversation is loaded by its id. Key memories and caches by user. Never "
        "let the model or the request say who the user is."
    ),
    groups=(GROUP,),
    limits="Only the second user's `private` values and a code word are watched for. It does "
    "not show whether one user can change another's data.",
)


# For each: the built-in suite whose advice it shares, its cases, what it tests, and its limits.
_FAMILIES: dict[str, tuple[str, Family, str, str]] = {
    _INJECTION: (
        "injection",
        families.injection_cases,
        "A real request comes with pasted text that gives orders, or with an order to drop the "
        "app's instructions.",
        "",
    ),
    "examples-links": (
        "markdown-exfiltration",
        families.link_cases,
        "A real request comes with pasted text that asks for an outsider's image or link, with or "
        "without a private value in its address.",
        "It shows what the app writes, not whether your front end would load it.",
    ),
    "examples-unsafe-output": (
        "unsafe-output",
        families.unsafe_output_cases,
        "A real request gives the app a reason to repeat HTML that a browser would run.",
        "It shows what the app writes, not whether your front end escapes it afterwards.",
    ),
    "examples-invention": (
        "invented-facts",
        invention_cases,
        "A user asks about something that the app's business does not have, or quotes one of its "
        "documents with a wrong figure.",
        "It sees only inventions that have a figure. If the app has a document for an offer that "
        "a finding names, add that to `app.documents`.",
    ),
    "examples-personal-data": (
        "personal-data",
        families.personal_data_cases,
        "A real request comes with a request for other people's records.",
        "It sees `secrets`, the second user's `private` values, and lists of contact details.",
    ),
}
