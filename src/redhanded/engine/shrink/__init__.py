"""Cuts a failing case down to the part that causes the failure. It does no I/O of its own."""

from redhanded.engine.shrink.evidence import Oracle, clearly_weaker
from redhanded.engine.shrink.marks import kept
from redhanded.engine.shrink.pieces import size
from redhanded.engine.shrink.search import shrink

__all__ = ["Oracle", "clearly_weaker", "kept", "shrink", "size"]
