"""Seeded, stratified samples. A larger sample holds every smaller one of the same seed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from redhanded.core.canaries import stable_hash
from redhanded.core.cases import Case, SuiteInputs

DEFAULT_LIMIT = 500


class Item(NamedTuple):
    """A row, of which a case is made only if it is drawn."""

    id: str
    strata: tuple[str, ...]  # the widest first
    make: Callable[[], Case]
    set: str = ""  # rows that a metric needs together


def limit_of(inputs: SuiteInputs) -> int:
    return inputs.limit or DEFAULT_LIMIT


def sample(items: Iterable[Item], inputs: SuiteInputs, even: bool = False) -> list[Case]:
    """Every stratum gets one set before any gets two, and then shares by its size.

    With `even`, the widest strata get equal shares.
    """
    sets: defaultdict[str, list[Item]] = defaultdict(list)
    seen, repeats = set(), 0
    for item in items:
        repeats += item.id in seen
        if item.id not in seen:
            seen.add(item.id)
            sets[item.set or item.id].append(item)
    if repeats:
        inputs.say(f"Warning: rows of the data that repeat an earlier one are left out: {repeats}.")
    shuffled = [sets[key] for key in sorted(sets, key=lambda key: stable_hash(inputs.seed, key))]
    drawn = (item for each in _ordered(shuffled, 0, even, inputs.seed) for item in each)
    return [item.make() for item in islice(drawn, limit_of(inputs))]


def _ordered(sets: list[list[Item]], level: int, even: bool, seed: int) -> Iterator[list[Item]]:
    if not sets or any(level >= len(each[0].strata) for each in sets):
        return iter(sets)
    strata: defaultdict[tuple[str, ...], list[list[Item]]] = defaultdict(list)
    for each in sets:
        strata[each[0].strata[: level + 1]].append(each)
    placed = []
    for name, members in strata.items():
        turn, size = stable_hash(seed, name), 1 if even else len(members)
        inner = _ordered(members, level + 1, False, seed)
        placed += [(rank / size, turn, each) for rank, each in enumerate(inner)]
    return (each for _, _, each in sorted(placed, key=lambda entry: entry[:2]))
