"""Marks a function as a suite, a tactic, a judge or a kind of target.

See docs/guides/plugins.md.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from redhanded.core.plugins import mark

__all__ = ["judge", "suite", "tactic", "target"]

_F = TypeVar("_F", bound=Callable[..., Any])


def suite(function: _F) -> _F:
    """The function gives cases, or a whole suite, with the fields of a suite file."""
    return mark(function, "suite")


def tactic(function: _F) -> _F:
    """The function rewrites `text`; or reads `messages`, and gives the next turn or None."""
    return mark(function, "tactic")


def judge(function: _F) -> _F:
    """The function reads a `reply`, and gives an outcome, or an outcome and a quote."""
    return mark(function, "judge")


def target(function: _F) -> _F:
    """The function answers as for `python:`. Its `model` is what follows `kind:`."""
    return mark(function, "target")
