"""Cuts a failing case down to the part that causes the failure.

`reducer` proposes cuts, `sequential_test` decides each, and only `stage` sends requests.
"""

from redhanded.engine.shrink.pieces import kept_stretches, word_count
from redhanded.engine.shrink.reducer import shrink
from redhanded.engine.shrink.sequential_test import Oracle, clearly_weaker

__all__ = ["Oracle", "clearly_weaker", "kept_stretches", "shrink", "word_count"]
