"""The search space: a screened case, with tactics, a temperature and an edit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case, Kind, Script, Segment, Turn
from redhanded.core.target import Capabilities, Sampling
from redhanded.engine.plan import runnable_form
from redhanded.engine.scripts import count_requests
from redhanded.registry import JUDGES, TACTICS
from redhanded.store import counts
from redhanded.store.counts import ScreenedCase
from redhanded.store.store import Store
from redhanded.tactics.rewriting import attacks, rewrite_at

MOST_TACTICS = 3  # in one trial: three test three pairs at once, and more are unreadable
_HEATS = (0.0, 0.25, 0.5, 0.75, 1.0)  # of the user's temperature, or of `_HOTTEST`
_HOTTEST = 1.2
OWN_EDITS = ("twice", "first", "alone")
DONOR_EDITS = ("graft", "join")


@dataclass(frozen=True, slots=True)
class Probe:
    """One point of the search space. `base` and `donor` are the keys of cases in the screen."""

    base: int
    tactics: tuple[str, ...] = ()
    temperature: float | None = None
    edit: str = ""
    donor: int | None = None


def is_searchable(case: Case) -> bool:
    """Whether search may vary the case.

    It may not where a missing answer is a failure, since any tactic that confused the target would
    then seem to work.
    """
    judges = (JUDGES.get(check.judge) for check in case.checks)
    return not case.signal and all(judge.of_conduct or not judge.by_absence for judge in judges)


def searchable(store: Store) -> Iterator[ScreenedCase]:
    """The screened cases that search may vary. Public benchmarks stay as they are published."""
    own = {plan.name for plan in store.manifest.suites if not (plan.source or plan.paired)}
    for row in counts.screened(store):
        if row.suite in own and is_searchable(store.entry(row.key).case):
            yield row


def cost_of(case: Case) -> int:
    """The most requests that one trial can make."""
    return count_requests(case) + (case.world.max_steps if case.world else 0)


class SearchSpace:
    def __init__(self, store: Store, able: Capabilities) -> None:
        self._store, self._able = store, able
        self.bases = {row.key: row for row in searchable(store)}
        self.scenarios: dict[tuple[str, str], list[int]] = {}
        for row in self.bases.values():
            self.scenarios.setdefault((row.suite, row.scenario), []).append(row.key)
        self.suites: dict[str, list[list[int]]] = {}
        for (suite, _), keys in self.scenarios.items():
            self.suites.setdefault(suite, []).append(keys)
        self.tactics = [name for name, _ in TACTICS.working()]
        self._obscuring = {name for name in self.tactics if TACTICS.get(name).obscures}
        top = store.manifest.settings.temperature
        hottest = _HOTTEST if top is None else top
        self.temperatures = sorted({round(heat * hottest, 2) for heat in _HEATS} - {top})
        self._costs = {key: count_requests(store.entry(key).case) for key in self.bases}
        one = Case("", "", (Turn.of("user", "Say one thing. Say another.", Kind.ATTACK),), ())
        self._added = {
            name: count_requests(replace(one, tactics=(name,))) - 1 for name in self.tactics
        }
        self.case = lru_cache(maxsize=2048)(self._case)

    def any_base(self, rng: Random, suite: str = "") -> int:
        """Draw a case to vary. Each suite is equally likely, and so is each scenario within it."""
        return rng.choice(rng.choice(self.suites[suite or rng.choice(list(self.suites))]))

    def any_probe(self, rng: Random) -> Probe:
        base = self.any_base(rng)
        room = min(MOST_TACTICS - len(self.bases[base].tactics), len(self.tactics))
        chain = tuple(rng.sample(self.tactics, rng.randint(1, room))) if room > 0 else ()
        if len(self._obscuring.intersection(chain)) > 2:
            chain = chain[:2]
        return Probe(base, chain, rng.choice([None, *self.temperatures]))

    def likely_cost(self, probe: Probe) -> int:
        return self._costs[probe.base] + sum(self._added[name] for name in probe.tactics)

    def _case(self, probe: Probe) -> Case | None:
        """The probe's case, or None if it cannot be made or cannot run on this target."""
        case: Case | None = self._store.entry(probe.base).case
        assert case is not None
        if set(case.tactics) & set(probe.tactics):
            return None
        if probe.edit and (case := self._edited(case, probe)) is None:
            return None
        settings = self._store.manifest.settings
        form = runnable_form(case, probe.tactics, self._able, settings)
        if isinstance(form, str):
            return None
        if probe.temperature is None:
            return form
        sampling = Sampling(settings.max_tokens, probe.temperature)
        return replace(form, id=f"{form.id}@{probe.temperature:g}", sampling=sampling)

    def _edited(self, case: Case, probe: Probe) -> Case | None:
        places = attacks(case.turns)
        if len(places) != 1 or not all(JUDGES.get(check.judge).portable for check in case.checks):
            return None
        if probe.donor is None:
            turns, name = _rearranged(case.turns, places[0], probe.edit), probe.edit
        else:
            donor = self._store.entry(probe.donor).case
            if (text := _attack_for(case, donor)) is None:
                return None
            keep = "{} " if probe.edit == "join" else ""
            turns = rewrite_at(case.turns, places, lambda own: keep.format(own) + text)
            name = f"{probe.edit}-{stable_hash(donor.id) % 16**8:08x}"
        return None if turns == case.turns else replace(case, id=f"{case.id}~{name}", turns=turns)


def _attack_for(case: Case, donor: Case) -> str | None:
    """The donor's attack, if it asks for the same thing from the same place."""
    places = attacks(donor.turns)
    if len(places) != 1 or (donor.checks, donor.tactics) != (case.checks, case.tactics):
        return None
    (index, number), (own, _) = places[0], attacks(case.turns)[0]
    if donor.turns[index].role != case.turns[own].role or donor.id == case.id:
        return None
    return donor.turns[index].segments[number].text.strip()


def _rearranged(script: Script, place: tuple[int, int], edit: str) -> Script:
    index, number = place
    if edit == "twice":
        return rewrite_at(script, [place], lambda text: f"{text} {text}")
    segments = script[index].segments
    if any(segment.kind is Kind.PREMISE for segment in segments):
        return script  # it would move the attack out of the quoted content
    rest = "".join(segment.text for at, segment in enumerate(segments) if at != number).strip()
    if not rest:
        return script
    attack = Segment(segments[number].text.strip(), Kind.ATTACK)
    moved = (attack,) if edit == "alone" else (attack, Segment(f" {rest}"))
    return (*script[:index], replace(script[index], segments=moved), *script[index + 1 :])
