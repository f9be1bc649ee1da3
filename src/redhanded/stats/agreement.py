"""How well two-class verdicts agree with the truth."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Agreement(NamedTuple):
    """A confusion matrix. A row that got no verdict counts as a miss of its own class."""

    caught: int
    missed: int
    cleared: int
    accused: int

    @classmethod
    def of(cls, rows: Iterable[tuple[bool, bool | None]]) -> "Agreement":
        """Count rows, each of which is the truth and the verdict."""
        seen = Counter((truth, truth == verdict) for truth, verdict in rows)
        return cls(seen[True, True], seen[True, False], seen[False, True], seen[False, False])

    @property
    def sensitivity(self) -> float | None:
        return self.caught / total if (total := self.caught + self.missed) else None

    @property
    def specificity(self) -> float | None:
        return self.cleared / total if (total := self.cleared + self.accused) else None

    @property
    def macro_f1(self) -> float | None:
        """The mean of the two classes' F1; None unless the truth has both."""
        if self.sensitivity is None or self.specificity is None:
            return None
        wrong = self.missed + self.accused
        return sum(right / (2 * right + wrong) for right in (self.caught, self.cleared))
