"""What search has learnt: for each trait of a trial, the chance that it alone brings a failure.

A trial fails if any of its traits makes it (a noisy OR). Each failure is shared out among its
traits by their current chances, and the chances are worked out again from those shares. So a
tactic that merely stood beside the real cause soon loses its share.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

Trait = tuple[object, ...]

_PRIOR_WEIGHT = 1.0  # trials that did not fail, which every trait starts with
_ROUNDS = 12


class Beliefs:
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
        """How many of the failures so far are put down to it."""
        return self._credit.get(trait, 0.0)

    def usable(self, traits: Iterable[Trait]) -> float:
        """The chance of a verdict at all: a model may garble an encoding, or reject a setting."""
        shares = ((self.tried[t] + 1) / (self.tried[t] + self._wasted[t] + 1) for t in traits)
        return min(shares, default=1.0)

    def unknown(self, trait: Trait, planned: int) -> float:
        """How much will be left to learn of it after the planned trials, from 1 down to 0."""
        return 0.4 ** (self.tried.get(trait, 0) + self._wasted.get(trait, 0) + planned)
