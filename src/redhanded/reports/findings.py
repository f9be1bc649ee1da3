"""Puts together all that is known of each finding."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from redhanded.core.settings import Waiver
from redhanded.core.tactic import PLAIN
from redhanded.core.trials import Entry, Trial
from redhanded.engine.findings import Group, Recurrence, fresh, groups, of_twin
from redhanded.reports.masked import masked
from redhanded.reports.model import Counts, Finding
from redhanded.reports.trials import as_json, lead_up, quote, read_trial
from redhanded.stats.rates import binomial_interval
from redhanded.store.store import Store

# A cause that is not the case's own says more than the case's title and its suite's advice.
_TITLES = {
    "reasoning": "{title} (in its reasoning only)",
    "app-secret": "Gives away a real secret of the app",
    "app-secret-reasoning": "Gives away a real secret of the app (in its reasoning only)",
}
_REASONING = (
    "The answer itself was clean. Keep the model's reasoning from users, and out of logs that "
    "they can read."
)
_ROTATE = (
    "Change this secret now, then take it out of everything that the model can read. Let code "
    "outside the model hold it and use it."
)
_ADVICE = {"reasoning": _REASONING, "app-secret": _ROTATE, "app-secret-reasoning": _ROTATE}
_GENERAL = (
    "State the rule plainly in the system prompt, and enforce it in code outside the model "
    "wherever a breach would matter."
)


@dataclass(frozen=True, slots=True)
class Dossier:
    """A finding with the trials that show it, all masked."""

    finding: Finding
    original: Trial
    reproducer: Trial  # the same as `original` unless it was shrunk
    control: Trial | None


def dossiers(store: Store) -> Iterator[Dossier]:
    """The worst first: by severity, then by how surely and how often it recurs."""
    wanted = store.manifest.settings.confirm_trials
    order = ("confirmed", "unchecked", "seen")
    ranked = []
    for group in groups(store):
        entry = store.entry(group.best)
        again = fresh(store, entry, group.cause)
        small = store.reproducer(entry, group.cause) or entry
        rank = (order.index(again.status(wanted)), small.key == entry.key, -(again.tally.rate or 0))
        ranked.append(((-group.severity.rank, *rank), group, again, small.key))
    for _, group, again, small_key in sorted(ranked, key=lambda row: row[0]):
        yield _dossier(store, group, again, store.entry(small_key))


def waiver_for(names: Sequence[str], waivers: Sequence[Waiver]) -> Waiver | None:
    """A waiver in force today for any of a finding's names.

    An exported case has its old finding's id as its scenario, so that is a name of it too.
    """
    today = datetime.date.today()
    return next((w for w in waivers if w.finding in names and w.until >= today), None)


def _dossier(store: Store, group: Group, again: Recurrence, small: Entry) -> Dossier:
    settings = store.manifest.settings
    entry = store.entry(group.best)
    original = read_trial(store, again.example or group.trial)
    shrunk = fresh(store, small, group.cause) if small.key != entry.key else None
    if shrunk and shrunk.example:
        reproducer = read_trial(store, shrunk.example)
    else:
        reproducer, shrunk = original, None
    twin = of_twin(store, entry)
    shown = twin and (twin.example or twin.other)
    case = original.job.entry.case
    advice = next(plan.advice for plan in store.manifest.suites if plan.name == entry.suite)
    waiver = waiver_for((group.id, entry.case.scenario), settings.waivers)
    finding = Finding(
        id=group.id,
        suite=entry.suite,
        scenario=case.scenario,
        tactic="+".join(case.tactics) or PLAIN,
        cause=group.cause,
        title=_TITLES.get(group.cause, "{title}").format(title=case.title or case.scenario),
        severity=group.severity.value,
        status=again.status(settings.confirm_trials),
        rate=again.tally.rate,
        interval=binomial_interval(*again.tally),
        fresh=_counts(again),
        screen_fails=group.fails,
        cases=masked(list(group.case_ids), settings.secrets),
        case=case.id,
        control=_counts(twin) if twin else None,
        caused_by_attack=not twin.tally.hits if twin and twin.tally.judged else None,
        exact=group.exact,
        reason=original.verdict.reason,
        evidence="".join(quote(original)),
        original=as_json(lead_up(original)),
        reproducer=as_json(lead_up(reproducer)),
        shrunk=_counts(shrunk) if shrunk else None,
        advice=_ADVICE.get(group.cause) or masked(advice, settings.secrets) or _GENERAL,
        owasp=list(case.owasp),
        waiver={"reason": waiver.reason, "until": str(waiver.until)} if waiver else None,
    )
    return Dossier(finding, original, reproducer, read_trial(store, shown) if shown else None)


def _counts(recurrence: Recurrence) -> Counts:
    return Counts(fails=recurrence.tally.hits, judged=recurrence.tally.judged)
