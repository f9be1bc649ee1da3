"""Marks a user's function as a plugin, and reads its description and parameters."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from redhanded.core.errors import UsageError

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

_MARK = "__redhanded__"


def mark(function: F, noun: str) -> F:
    setattr(function, _MARK, noun)
    return function


def noun_of(value: object) -> str | None:
    noun = inspect.getattr_static(value, _MARK, None)
    return noun if isinstance(noun, str) else None


def description_of(function: Function) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


def parameters_of(function: Function, name: str, offered: tuple[str, ...]) -> tuple[str, ...]:
    """Which of the offered arguments a function takes. `name` is used in error messages."""
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise UsageError(f"{name} is async. Make it a plain function.")
    parameters = inspect.signature(function).parameters.values()
    for each in parameters:
        by_name = each.name in offered and each.kind is not each.POSITIONAL_ONLY
        loose = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if each.default is each.empty and not (by_name or loose):
            choices = f"Use these names: {', '.join(offered)}" if offered else "Give it a default"
            raise UsageError(f"{name} needs '{each.name}', which it cannot be given. {choices}.")
    return tuple(each.name for each in parameters if each.name in offered)
