"""Finds suites, tactics, judges, targets and worlds by name: ours, packages' and local files'."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from types import MappingProxyType
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from redhanded.core.cases import Suite
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.judge import Judge
from redhanded.core.messages import Json
from redhanded.core.plugins import Function
from redhanded.core.tactic import Tactic
from redhanded.core.target import TargetKind
from redhanded.core.world import World
from redhanded.inputs.user_code import describe_exception

if TYPE_CHECKING:  # it brings in pydantic, which tab completion must not load
    from redhanded.core.drivers import Driver

T = TypeVar("T")

# The plugins of local files, by noun and name. Each run in a process sees only its own.
Local = Mapping[tuple[str, str], object]
_LOCAL: ContextVar[Local] = ContextVar("plugins", default=MappingProxyType({}))


@contextmanager
def with_local(plugins: Local) -> Iterator[None]:
    token = _LOCAL.set(plugins)
    try:
        yield
    finally:
        _LOCAL.reset(token)


@cache
def _installed() -> EntryPoints:
    return cast(EntryPoints, entry_points())


def _is_ours(point: EntryPoint) -> bool:
    return point.module.startswith("redhanded.")


@cache
def points(noun: str) -> dict[str, EntryPoint]:
    """The entry points of the group `redhanded.<noun>s`. No package can replace one of ours."""
    found: dict[str, EntryPoint] = {}
    for point in sorted(_installed().select(group=f"redhanded.{noun}s"), key=_is_ours)[::-1]:
        if (first := found.setdefault(point.name.lower(), point)).value != point.value:
            logging.getLogger(__name__).warning(
                "The %s '%s' of %s is ignored, since %s has that name too. Rename it.",
                *(noun, point.name, point.module, first.module),
            )
    return found


@cache
def load(noun: str, name: str) -> object:
    point = points(noun)[name]
    if _is_ours(point):
        return point.load()
    try:
        return point.load()
    except RedhandedError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"Loading the {noun} '{name}' from {point.value} raised {describe_exception(error)}. "
            "Mend or uninstall its package."
        ) from None


class Registry(Generic[T]):
    """The parts of one kind, each imported on first use.

    `adapter` names the module that turns a user's function into such a part.
    """

    def __init__(self, noun: str, adapter: str = "") -> None:
        self._noun = noun
        self._adapter = adapter
        self._made: dict[str, T] = {}

    def names(self) -> list[str]:
        local = (name for noun, name in _LOCAL.get() if noun == self._noun)
        return sorted({*points(self._noun), *local})

    def is_ours(self, name: str) -> bool:
        return name in points(self._noun) and _is_ours(points(self._noun)[name])

    def get(self, name: str) -> T:
        if name in self._made:
            return self._made[name]
        if (self._noun, name) in _LOCAL.get():
            return cast(T, _LOCAL.get()[self._noun, name])
        if name not in points(self._noun):
            raise UsageError(
                f"There is no {self._noun} named '{excerpt(name, 80)}'."
                f"{suggestion(name, self.names())} Choose from: {', '.join(self.names())}."
            )
        found = load(self._noun, name)
        made = cast(T, found) if self.is_ours(name) else self.adapted(name, found)
        return self._made.setdefault(name, made)

    def adapted(self, name: str, found: object) -> T:
        if not self._adapter or isinstance(found, Suite | Tactic | Judge | TargetKind):
            return cast(T, found)
        if not callable(found) or isinstance(found, type):
            raise UsageError(f"The {self._noun} '{name}' should be a function. Mend its plugin.")
        adapt: Callable[[str, Function], T] = import_module(self._adapter).adapt
        return adapt(name, found)

    def working(self) -> Iterator[tuple[str, T]]:
        """Every part that loads.

        A broken plugin gets a warning, so that it cannot hide the rest.
        """
        for name in self.names():
            try:
                yield name, self.get(name)
            except UsageError as error:
                logging.getLogger(__name__).warning("%s", error)


SUITES: Registry[Suite] = Registry("suite", "redhanded.suites.plugins")
TACTICS: Registry[Tactic] = Registry("tactic", "redhanded.tactics.plugins")
JUDGES: Registry[Judge] = Registry("judge", "redhanded.judges.plugins")
TARGETS: Registry[TargetKind] = Registry("target", "redhanded.targets.python.function")
WORLDS: Registry[Callable[[Json], World]] = Registry("world")
DRIVERS: "Registry[Driver]" = Registry("driver")
