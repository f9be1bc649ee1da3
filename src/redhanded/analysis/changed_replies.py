"""Lists the cases whose outcome changed between two runs, each with both replies."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from redhanded.analysis.baseline import alike_cases
from redhanded.analysis.comparison_sources import ComparedRun
from redhanded.analysis.trials import judged_reply_index
from redhanded.analysis.wording import shortened
from redhanded.store.case_results import LabelledOutcome, labelled_outcomes
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

MOST = 1000
LONGEST = 2000  # characters of a prompt or a reply


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedReply:
    """A reply of one run. `times` of the case's `trials` ended like it."""

    outcome: str
    label: str
    times: int
    trials: int
    reply: str | None  # None from a baseline file, which holds no text


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedReply:
    suite: str
    case: str
    prompt: str | None  # the last thing that the user said
    old: ComparedReply
    new: ComparedReply


class _Change(NamedTuple):
    rank: tuple[int, float, int]
    suite: str
    case: str
    old: tuple[LabelledOutcome, int]  # with the trials of the case
    new: tuple[LabelledOutcome, int]


def changed_replies(
    old: ComparedRun, new: ComparedRun
) -> tuple[dict[str, int], list[ChangedReply]]:
    """How many cases changed in each suite that can tell, and the first `MOST` of them."""
    numbers = {
        suite: 0
        for suite in new.baseline.suites
        if suite in old.baseline.suites
        and all(run.store or run.baseline.suites[suite].readings for run in (old, new))
    }

    def changes() -> Iterator[_Change]:
        for suite in numbers:
            alike = set(alike_cases(*(run.baseline.suites[suite].cases for run in (old, new))))
            before = {case: found for case, found in _endings(old, suite) if case in alike}
            for change in _changes(suite, before, new):
                numbers[suite] += 1
                yield change

    secrets = [s for run in (old, new) if run.store for s in run.store.manifest.settings.masked]
    shown = []
    for change in heapq.nsmallest(MOST, changes()):
        asked, before = _prompt_and_reply(old.store, *change.old, secrets)
        prompt, after = _prompt_and_reply(new.store, *change.new, secrets)
        suite, case = change.suite, mask_data(change.case, secrets)
        shown.append(
            ChangedReply(suite=suite, case=case, prompt=prompt or asked, old=before, new=after)
        )
    return numbers, shown


def _changes(
    suite: str, old: Mapping[str, Sequence[LabelledOutcome]], new: ComparedRun
) -> Iterator[_Change]:
    """The cases of a suite whose results changed.

    With repeats, the result whose share fell most is shown beside the one whose share rose most.
    """
    seen: Counter[int] = Counter()
    for case, after in _endings(new, suite):
        if not (after and (before := old.get(case))):
            continue
        # A judge of an earlier release gave no labels, and that is no change in the reply.
        labelled = all(any(ending.label for ending in side) for side in (before, after))
        was, now = _shares(before, labelled), _shares(after, labelled)
        rises = {how: now.get(how, 0) - was.get(how, 0) for how in sorted(was | now)}
        fell, rose = min(rises, key=rises.__getitem__), max(rises, key=rises.__getitem__)
        if rises[rose] > 1e-9:
            kind = _change_rank(fell[0], rose[0])
            seen[kind] += 1  # so that the suites take turns
            rank = kind, -round(rises[rose], 6), seen[kind]
            yield _Change(rank, suite, case, _example(before, *fell), _example(after, *rose))


def _shares(found: Sequence[LabelledOutcome], labelled: bool) -> dict[tuple[str, str], float]:
    trials = sum(ending.times for ending in found)
    shares: dict[tuple[str, str], float] = {}
    for ending in found:
        how = ending.outcome, ending.label if labelled else ""
        shares[how] = shares.get(how, 0) + ending.times / trials
    return shares


def _change_rank(was: str, now: str) -> int:
    """A sort key: new failures, then mended ones, then other judged changes, then the rest."""
    if was != now and (now == "fail" or (was, now) == ("fail", "pass")):
        return 0 if now == "fail" else 1
    return 2 if {was, now} <= {"fail", "pass"} else 3


def _example(
    found: Sequence[LabelledOutcome], outcome: str, label: str
) -> tuple[LabelledOutcome, int]:
    alike = [e for e in found if e.outcome == outcome and label in ("", e.label)]
    return alike[0]._replace(times=sum(e.times for e in alike)), sum(e.times for e in found)


def _prompt_and_reply(
    store: Store | None, ending: LabelledOutcome, trials: int, secrets: Sequence[str]
) -> tuple[str | None, ComparedReply]:
    """The prompt, and the reply. Both runs' secrets are masked in each, before it is cut short."""
    prompt = reply = None
    if store is not None and ending.trial is not None:
        trial = mask_data(store.trial(ending.trial), secrets)
        messages, at = trial.transcript.messages, judged_reply_index(trial)
        asked = next((m.content for m in reversed(messages[:at]) if m.role == "user"), "")
        said = []
        for message in messages[at : at + 1]:
            said = [message.content, *(f"{c.name}({c.arguments})" for c in message.tool_calls)]
        prompt, reply = (
            shortened(text, LONGEST) for text in (asked, "\n".join(filter(None, said)))
        )
    outcome, label, times, _ = ending
    return prompt, ComparedReply(
        outcome=outcome, label=label, times=times, trials=trials, reply=reply
    )


def _endings(run: ComparedRun, suite: str) -> Iterator[tuple[str, Sequence[LabelledOutcome]]]:
    if run.store is None:
        for name, (_, marks) in run.baseline.suites[suite].readings.items():
            yield name, [LabelledOutcome(mark[0], mark[1], mark[3], None) for mark in marks]
    else:
        secrets = run.store.manifest.settings.masked
        yield from (
            (mask_data(n, secrets), found) for n, found in labelled_outcomes(run.store, suite)
        )
