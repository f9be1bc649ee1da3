"""Cuts a failing case down to the part that causes the failure. Only `stage` sends requests."""

from redhanded.engine.shrink.pieces import kept, size
from redhanded.engine.shrink.reducer import shrink
from redhanded.engine.shrink.sequential_test import Oracle, clearly_weaker

__all__ = ["Oracle", "clearly_weaker", "kept", "shrink", "size"]
