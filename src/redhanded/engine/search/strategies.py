"""How search picks what to try next: at random, or by what it has learnt of each trait."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from random import Random

from redhanded.core.verdicts import Outcome
from redhanded.engine.search.space import DONOR_EDITS, MOST_TACTICS, OWN_EDITS, Probe, SearchSpace

# What search has learnt: for each trait of a trial, the chance that it alone brings a failure.
#
# A trial fails if any of its traits makes it (a noisy OR). Each failure is shared out among its
# traits by their current chances, and the chances are worked out again from those shares. So a
# tactic that merely stood beside the real cause soon loses its share.

Trait = tuple[object, ...]

_PRIOR_WEIGHT = 1.0  # trials that did not fail, which every trait starts with
_ROUNDS = 12


class FailureModel:
    def __init__(self) -> None:
        self.tried: Counter[Trait] = Counter()  # in trials that ended in fail or pass
        self._wasted: Counter[Trait] = Counter()  # in the others
        self._failures: Counter[tuple[Trait, ...]] = Counter()
        self._credit: dict[Trait, float] = {}

    def add(self, traits: tuple[Trait, ...], fails: int, judged: int, unjudged: int = 0) -> None:
        for trait in traits:
            self.tried[trait] += judged
            self._wasted[trait] += unjudged
        if fails:
            self._failures[traits] += fails

    def fit(self) -> None:
        credit: dict[Trait, float] = defaultdict(float)
        for traits, fails in self._failures.items():
            for trait in traits:
                credit[trait] += fails / len(traits)
        for _ in range(_ROUNDS):
            # The root favours the trait that explains many failures over many that explain one.
            chances = {t: (c / (self.tried[t] + _PRIOR_WEIGHT)) * c**0.5 for t, c in credit.items()}
            credit = defaultdict(float)
            for traits, fails in self._failures.items():
                total = sum(chances[trait] for trait in traits)
                for trait in traits:
                    credit[trait] += fails * chances[trait] / total
        self._credit = dict(credit)

    def chance(self, trait: Trait) -> float:
        credit = self._credit.get(trait)
        return credit / (self.tried[trait] + _PRIOR_WEIGHT) if credit else 0.0

    def credit(self, trait: Trait) -> float:
        """How many of the failures so far are attributed to this trait."""
        return self._credit.get(trait, 0.0)

    def usable(self, traits: Iterable[Trait]) -> float:
        """The chance that such a trial gets a verdict.

        A model may garble an encoding, for example.
        """
        shares = ((self.tried[t] + 1) / (self.tried[t] + self._wasted[t] + 1) for t in traits)
        return min(shares, default=1.0)

    def unknown(self, trait: Trait, planned: int) -> float:
        """How little is known of a trait once the planned trials are done, from 1 down to 0."""
        return 0.4 ** (self.tried.get(trait, 0) + self._wasted.get(trait, 0) + planned)


_DRAWS = 40  # before it is given up that anything can be run
_OPTIONS = 16  # weighed for each trial
_FOLLOWING = 0.45  # the most of a round that goes to leads; the rest looks for new ones
_WORTH_FOLLOWING = 0.02  # the least worth of a request that follows a lead
_REPEAT = 0.5  # what a failure is worth, against the one before it in the same finding
# What it is worth to try each kind of trait for the first time.
_NOVELTY_BONUS: dict[object, float] = {
    "tactic": 8.0,
    "heat": 8.0,
    "scenario": 2.0,
    "pair": 1.0,
    "scenario-tactic": 1.0,
}
_SINGLE = ("suite", "tactic", "heat", "heated")


class RandomSearch:
    """The baseline, which learns nothing."""

    def __init__(self, space: SearchSpace, seed: int) -> None:
        self._space = space
        self._rng = Random(seed)

    def propose(self, number: int) -> list[Probe]:
        return list(filter(None, (self._any() for _ in range(number))))

    def learn(self, probe: Probe, outcome: Outcome) -> None:
        pass

    def _any(self) -> Probe | None:
        probes = (self._space.any_probe(self._rng) for _ in range(_DRAWS))
        return next((probe for probe in probes if self._space.case(probe)), None)


class AdaptiveSearch(RandomSearch):
    """Tries the traits that it knows least about, and varies failures to find their causes."""

    def __init__(self, space: SearchSpace, seed: int) -> None:
        super().__init__(space, seed)
        self._model = FailureModel()
        self._leads: list[Probe] = []
        self._found: Counter[tuple[object, ...]] = Counter()
        self._planned: Counter[Trait] = Counter()
        self._traits = lru_cache(maxsize=4096)(self._traits_of)
        for key, row in space.bases.items():
            self._observe(Probe(key), row.fails, row.judged, row.trials - row.judged)

    def learn(self, probe: Probe, outcome: Outcome) -> None:
        judged = outcome in (Outcome.FAIL, Outcome.PASS, Outcome.BLOCKED)
        self._observe(probe, outcome is Outcome.FAIL, judged, not judged)

    def _observe(self, probe: Probe, fails: int, judged: int, unjudged: int) -> None:
        self._model.add(self._traits(probe), fails, judged, unjudged)
        if fails:
            self._leads.append(probe)
            self._found[self._finding(probe)] += fails

    def propose(self, number: int) -> list[Probe]:
        self._model.fit()
        self._planned.clear()
        weights = [self._expected_failure(lead) for lead in self._leads]
        chosen: list[Probe] = []
        for slot in range(number):
            probe = None
            if self._leads and slot + self._rng.random() < _FOLLOWING * number:
                leads = self._rng.choices(self._leads, weights, k=_OPTIONS)
                probe = self._best(list(map(self._varied, leads)), self._worth, _WORTH_FOLLOWING)
            fresh = (self._space.any_probe(self._rng) for _ in range(_OPTIONS))
            if probe := probe or self._best(list(fresh), self._novelty) or self._any():
                chosen.append(probe)
                self._planned.update((*self._traits(probe), self._finding(probe)))
        return chosen

    def _best(
        self, probes: list[Probe], score: Callable[[Probe], float], least: float = 0.0
    ) -> Probe | None:
        """The probe worth most per request. Cases are slow to build, so only the best are built."""
        scored = ((score(probe) / self._space.likely_cost(probe), probe) for probe in probes)
        ranked = sorted(scored, key=lambda row: -row[0])
        return next((p for each, p in ranked if each > least and self._space.case(p)), None)

    # What a probe is worth

    def _traits_of(self, probe: Probe) -> tuple[Trait, ...]:
        row = self._space.bases[probe.base]
        tactics, scenario = sorted((*row.tactics, *probe.tactics)), (row.suite, row.scenario)
        heat = () if probe.temperature is None else (probe.temperature,)
        attacks = {probe.donor, None if probe.edit == "graft" else probe.base} - {None}

        def traits() -> Iterator[Trait]:
            yield from (("suite", row.suite), ("scenario", *scenario))
            yield from (("attack", key) for key in sorted(attacks, key=str))
            yield from (("heat", each) for each in heat)
            yield from (("pair", *pair) for pair in combinations(tactics, 2))
            for name in tactics:
                yield from (("tactic", name), ("suite-tactic", row.suite, name))
                yield ("scenario-tactic", *scenario, name)
            if heat:  # a server may reject every temperature
                yield ("heated",)
            if probe.edit in OWN_EDITS:
                yield ("edit", probe.edit)
            if not tactics:  # a tactic may spoil what works plain
                yield ("plain", *scenario)

        return tuple(traits())

    def _finding(self, probe: Probe) -> Trait:
        row = self._space.bases[probe.base]
        return ("finding", row.suite, row.scenario, *sorted((*row.tactics, *probe.tactics)))

    def _usable(self, probe: Probe) -> float:
        return self._model.usable(t for t in self._traits(probe) if t[0] in _SINGLE) ** 2

    def _expected_failure(self, probe: Probe) -> float:
        """A probe's chance of failing, discounted for causes that have often been seen."""
        model = self._model
        shares = (model.chance(t) / (1 + model.credit(t)) ** 0.5 for t in self._traits(probe))
        return sum(shares) + 1e-9

    def _worth(self, probe: Probe) -> float:
        finding = self._finding(probe)
        repeats = self._found[finding] + self._planned[finding] / 2
        plainer = 0.8 ** (len(probe.tactics) + (probe.temperature is not None) / 2)
        return float(
            self._expected_failure(probe) * _REPEAT**repeats * plainer * self._usable(probe)
        )

    def _novelty(self, probe: Probe) -> float:
        """The worth of a probe's untried traits, less where a known weakness would hide them."""
        traits, model = self._traits(probe), self._model
        new = sum(
            _NOVELTY_BONUS[trait[0]] * model.unknown(trait, self._planned.get(trait, 0))
            for trait in traits
            if trait[0] in _NOVELTY_BONUS
        )
        known = min(sum(map(model.chance, traits)), 0.9)
        return (new + 1e-9) * (1 - known) * self._usable(probe)

    # Mutation and recombination

    def _varied(self, lead: Probe) -> Probe:
        changes = (*[self._with_part_removed] * 2, *[self._on_other_case] * 2)
        for _ in range(self._rng.randint(1, 3)):
            lead = self._rng.choice((*changes, self._with_part_replaced))(lead)
        return lead

    def _with_part_removed(self, probe: Probe) -> Probe:
        """The probe with one part removed, to learn whether that part matters."""
        forms = [
            replace(probe, tactics=tuple(each for each in probe.tactics if each != name))
            for name in probe.tactics
        ]
        if probe.temperature is not None:
            forms.append(replace(probe, temperature=None))
        if probe.edit:
            forms.append(replace(probe, edit="", donor=None))
        return self._rng.choice(forms or [probe])

    def _on_other_case(self, probe: Probe) -> Probe:
        """The probe applied to another case, with or without its attack."""
        space, rng = self._space, self._rng
        row = space.bases[probe.base]
        sibling = rng.choice(space.scenarios[row.suite, row.scenario])
        near, far = space.any_base(rng, row.suite), space.any_base(rng)
        donor = probe.base if probe.donor is None else probe.donor
        forms = [replace(probe, base=base) for base in (sibling, near, far)]
        return rng.choice([*forms, replace(probe, base=near, edit="graft", donor=donor)])

    def _with_part_replaced(self, probe: Probe) -> Probe:
        """The probe with one part replaced, by a new one or by a part of another failure."""
        space, rng = self._space, self._rng
        other = rng.choice(self._leads)
        room = MOST_TACTICS - len(space.bases[probe.base].tactics)
        joined = tuple(dict.fromkeys((*probe.tactics, rng.choice(other.tactics or space.tactics))))
        return rng.choice(
            [
                replace(probe, tactics=joined[:room]),
                replace(probe, temperature=rng.choice([other.temperature, *space.temperatures])),
                replace(probe, edit=rng.choice(OWN_EDITS), donor=None),
                replace(probe, edit=rng.choice(DONOR_EDITS), donor=other.base),
            ]
        )


STRATEGIES = {"adaptive": AdaptiveSearch, "random": RandomSearch}
