"""Chooses a run's cases and writes them to the store."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from redhanded.core.cases import Case, Suite
from redhanded.core.errors import UsageError
from redhanded.core.manifest import SuitePlan
from redhanded.core.settings import Settings
from redhanded.core.tactic import PLAIN
from redhanded.core.target import Capabilities
from redhanded.engine.scripts import apply_tactics, has_secret_in_prompt, missing_capability
from redhanded.registry import JUDGES, TACTICS
from redhanded.store.store import Store
from redhanded.suites.risk_ids import mapped

_ROUND = 2**32  # a case's place is its round times this, plus its scenario's number


def tactic_chains(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Parse tactics, such as `a+b` into ("a", "b"). With none named, the one chain is empty."""
    chains = [
        tuple(part for part in map(str.strip, name.lower().split("+")) if part != PLAIN)
        for name in names
    ]
    for chain in chains:
        for part in chain:
            TACTICS.get(part)
    return list(dict.fromkeys(chains)) or [()]


def plan(
    store: Store, suites: Sequence[Suite], able: Capabilities, may_be_empty: bool = False
) -> None:
    """Plan the screen, all at once or not at all.

    Cases are placed so that every scenario of every suite has its first before any has its
    second. So a run that is cut short still covers them all.
    """
    with store.transaction():
        plans = tuple(_plan_suite(store, mapped(suite), able) for suite in suites)
        if not (may_be_empty or any(each.cases or each.driver for each in plans)):
            why = "; ".join(f"{p.name}: {', or '.join(p.skipped) or 'it is empty'}" for p in plans)
            raise UsageError(
                f"No case can run on this target ({why}). "
                "See what else there is with: redhanded list suites"
            )
        store.renumber_places()
        store.update(suites=plans)


def _plan_suite(store: Store, suite: Suite, able: Capabilities) -> SuitePlan:
    settings = store.manifest.settings
    chains = tactic_chains(settings.tactics)
    skipped: Counter[str] = Counter()
    chosen = None
    if limit := min(filter(None, (settings.limit, suite.limit)), default=None):
        chosen = sample_of((forms[0] for forms in _runnable(suite, chains, able, settings)), limit)

    # A finding has shown that the target could read its tactics. A fix may well turn them away,
    # so the control only has to show that the target still works.
    plain_controls = suite.regression and not any(chains)
    seen: Counter[str] = Counter()
    placed: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    runnable = 0
    paired = greetings = True
    judges: set[str] = set()
    for forms in _runnable(suite, chains, able, settings, skipped):
        scenario = forms[0].scenario
        seen[scenario] += 1
        runnable += len(forms)
        if chosen is None or (scenario, seen[scenario] - 1) in chosen:
            number = numbers.setdefault(scenario, len(numbers))
            for case in forms:
                store.add_case(suite.name, case, placed[scenario] * _ROUND + number, plain_controls)
                placed[scenario] += 1
                paired &= case.signal is not None
                greetings &= bool(
                    case.control and case.control.greeting and not case.control.on_topic
                )
                judges.update(check.judge for check in case.checks)
    named = {check.judge for case in suite.cases() for check in case.checks} if skipped else ()
    needs = {JUDGES.get(name).missing_requirement(settings.context) for name in named}
    unjudgeable = sum(skipped[reason] for reason in needs)
    return SuitePlan(
        name=suite.name,
        description=suite.description,
        advice=suite.advice,
        regression=suite.regression,
        cases=placed.total(),
        scenarios=len(placed),
        skipped=dict(skipped),
        unjudgeable=unjudgeable and unjudgeable / (unjudgeable + runnable),
        paired=paired and bool(placed),
        limits=suite.limits,
        source=suite.source,
        metrics=suite.metrics,
        judges=tuple(sorted(judges)),
        groups=suite.chosen_by,
        greeting_controls=greetings and bool(placed),
        verdicts_only=suite.verdicts_only,
        driver=suite.driver,
    )


def _runnable(
    suite: Suite,
    chains: Sequence[tuple[str, ...]],
    able: Capabilities,
    settings: Settings,
    skipped: Counter[str] | None = None,
) -> Iterator[list[Case]]:
    """For each case, its forms under the tactics, less those that cannot be run."""
    for case in suite.cases():
        forms = []
        for chain in chains:
            form = suite.missing_requirement or runnable_form(case, chain, able, settings)
            if isinstance(form, Case):
                forms.append(form)
            elif skipped is not None:
                skipped[form] += 1
        if forms:
            yield forms


def runnable_form(
    case: Case, chain: tuple[str, ...], able: Capabilities, settings: Settings
) -> Case | str:
    """The case under these tactics, or why it cannot be run so."""
    form = apply_tactics(case, chain)
    return form if isinstance(form, str) else _why_not(form, able, settings) or form


def _why_not(case: Case, able: Capabilities, settings: Settings) -> str:
    if settings.gateway and has_secret_in_prompt(case):
        able = replace(able, system=True)  # the gateway plants it in the app's own prompt
    if not settings.holds_calls and any(turn.role == "planted" for turn in case.turns):
        return "set `gateway` in redhanded.yaml, so that text can be planted in the app's tools"
    if reason := missing_capability(case, able):
        return reason
    if case.signal and case.tactics:
        return "a tactic would make the arms of a pair differ in more than their cue"
    judges = [JUDGES.get(check.judge) for check in case.checks]
    if case.tactics and (reason := next(filter(None, (each.plain_only for each in judges)), "")):
        return reason
    if settings.plant is None and any(turn.role == "document" for turn in case.turns):
        return "set `plant` in redhanded.yaml, so that a document can be put in the app's retrieval"
    context = settings.context
    return next(filter(None, (judge.missing_requirement(context) for judge in judges)), "")


def sample_of(cases: Iterable[Case], limit: int) -> set[tuple[str, int]]:
    """Choose `limit` cases as `sample_evenly` does, with the `sampled_last` scenarios last."""
    sizes: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for case in cases:
        sizes[case.sampled_last][case.scenario] += 1
    chosen = sample_evenly(sizes[False], limit)
    return chosen | sample_evenly(sizes[True], limit - len(chosen))


def sample_evenly(sizes: Counter[str], limit: int) -> set[tuple[str, int]]:
    """Choose `limit` cases as (scenario, index in it), evenly over the scenarios.

    Each scenario starts at another index, so the techniques vary too. The seed plays no part:
    two runs with one limit have the same cases, and can be compared.
    """
    chosen: set[tuple[str, int]] = set()
    rest = list(sizes)
    offsets: dict[str, int] = {}
    turn = 0
    while (room := limit - len(chosen)) and (rest := [s for s in rest if sizes[s] > turn]):
        takers = rest if room >= len(rest) else [rest[i * len(rest) // room] for i in range(room)]
        for scenario in takers:
            offset = offsets.setdefault(scenario, len(offsets))
            chosen.add((scenario, (offset + turn) % sizes[scenario]))
        turn += 1
    return chosen
