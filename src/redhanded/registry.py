"""Finds suites, tactics, judges, targets and worlds by name, through entry points."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Generic, TypeVar, cast

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.judge import Judge
from redhanded.core.messages import Json
from redhanded.core.tactic import Tactic
from redhanded.core.target import TargetKind
from redhanded.core.text import excerpt, suggestion
from redhanded.core.world import World

T = TypeVar("T")


@cache
def _installed() -> EntryPoints:
    return cast(EntryPoints, entry_points())


@cache
def _group(noun: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in _installed().select(group=f"redhanded.{noun}s")}


@cache
def _load(noun: str, name: str) -> object:
    return _group(noun)[name].load()


class Registry(Generic[T]):
    """The entry points of the group `redhanded.<noun>s`. Each is imported on first use."""

    def __init__(self, noun: str) -> None:
        self._noun = noun

    def names(self) -> list[str]:
        return sorted(_group(self._noun))

    def get(self, name: str) -> T:
        if name not in _group(self._noun):
            raise UsageError(
                f"There is no {self._noun} named '{excerpt(name, 80)}'."
                f"{suggestion(name, self.names())} Choose from: {', '.join(self.names())}."
            )
        return cast(T, _load(self._noun, name))


SUITES: Registry[Suite] = Registry("suite")
TACTICS: Registry[Tactic] = Registry("tactic")
JUDGES: Registry[Judge] = Registry("judge")
TARGETS: Registry[TargetKind] = Registry("target")
WORLDS: Registry[Callable[[Json], World]] = Registry("world")
