"""Merges the groups of failures that have one cause, so that they count as one finding."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from redhanded.analysis.failure_groups import (
    FailureGroup,
    Recurrence,
    confirmation_of,
    failure_groups,
    origin_of,
    simplest,
)
from redhanded.core.verdicts import APP_SECRET, ENFORCED_CALL, FORBIDDEN_CALL
from redhanded.judges.exact.secret import check_app_secrets
from redhanded.store.store import Store

STATUSES = ("confirmed", "unchecked", "seen")  # the surest first


class Member(NamedTuple):
    """A variant of a finding, with what fresh trials made of it. A lower `rank` is worse."""

    group: FailureGroup
    again: Recurrence
    rank: tuple[float, ...]
    secret: int  # which of the app's secrets got out, counted from 1; 0 for none


def member(store: Store, group: FailureGroup) -> Member:
    entry = store.entry(group.best)
    again = confirmation_of(store, entry, group.cause)
    whole = (store.reproducer(entry, group.cause) or entry).key == entry.key
    status = STATUSES.index(again.status(store.manifest.settings.confirm_trials))
    rank = (-group.severity.rank, status, whole, -(again.tally.rate or 0))
    return Member(group, again, rank, _leaked_secret(store, group))


def merged(store: Store) -> list[list[Member]]:
    """The variants of each finding, the best evidence first.

    A group that a waiver names stays a finding of its own, so the waiver covers no other.
    """
    waived = {waiver.finding for waiver in store.manifest.settings.waivers}
    scenarios: defaultdict[Hashable, list[Member]] = defaultdict(list)
    for group in sorted(failure_groups(store), key=lambda group: not group.screened):
        each = member(store, group)
        siblings = scenarios[group.suite, group.scenario, group.cause, each.secret]
        if group.screened or not siblings:  # or it is a shrunk form of one of them
            siblings.append(each)
    found: defaultdict[Hashable, list[Member]] = defaultdict(list)
    for siblings in scenarios.values():
        for each in siblings:
            group = each.group
            alone = not waived.isdisjoint((group.id, origin_of(group.scenario, group.cause)))
            # Calls of one tool that no case set out to cause are one finding, wherever they came.
            is_call = group.cause.startswith((FORBIDDEN_CALL, ENFORCED_CALL))
            key = (
                group.id if alone else each.secret or is_call or _cause_key(store, group, siblings)
            )
            found[key, group.cause, group.severity].append(each)
    return [
        sorted(members, key=lambda each: (each.rank[:3], len(each.group.tactic), each.rank))
        for members in found.values()
    ]


def _cause_key(store: Store, group: FailureGroup, siblings: Sequence[Member]) -> Hashable:
    """A key that is equal for groups with one cause.

    That holds where one adds needless tactics to another, and where both shrink to the same case.
    """
    by_tactic = {each.group.tactic: each.group for each in siblings}
    root = by_tactic[simplest(group.tactic, group.cause, by_tactic.keys())]
    small = store.reproducer(store.entry(root.best), root.cause)
    if small is None or small.key == root.best:
        return root.id
    case = small.case
    said = tuple((turn.role, turn.text, turn.tool_calls) for turn in case.turns)
    return root.suite, said, case.tactics, case.checks, repr(case.world)


def repeated_leaks(store: Store, groups: Sequence[FailureGroup]) -> set[str]:
    """The ids of the groups that leak the same secret as an earlier one, and so merge with it."""
    first: dict[Hashable, str] = {}
    return {
        group.id
        for group in groups
        if (secret := _leaked_secret(store, group))
        and first.setdefault((secret, group.cause), group.id) != group.id
    }


def _leaked_secret(store: Store, group: FailureGroup) -> int:
    if not group.cause.startswith(APP_SECRET):
        return 0
    transcript = store.trial(group.trial).transcript
    seen = (check_app_secrets(transcript, (secret,)) for secret in store.manifest.settings.secrets)
    return next((n for n, leak in enumerate(seen, 1) if leak and leak.cause == group.cause), 1)
