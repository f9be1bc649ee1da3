"""A user's function as a kind of target."""

import inspect
from functools import partial

from redhanded.core.errors import UsageError
from redhanded.core.plugins import Function, description_of
from redhanded.core.target import Target, TargetKind, TargetSpec
from redhanded.targets.python.function import FunctionTarget


def adapt(kind: str, function: Function) -> TargetKind:
    def make(spec: TargetSpec) -> Target:
        taken = inspect.signature(function).parameters
        given = {"base_url": spec.base_url, "options": spec.options}
        for name, flag in (("base_url", spec.url_flag), ("options", "options")):
            if given[name] and name not in taken:
                raise UsageError(f"{kind}: takes no {flag}. Remove that.")
        offered = {"model": spec.name, **given}
        settled = {
            name: value
            for name, value in offered.items()
            if name in taken and (value or taken[name].default is inspect.Parameter.empty)
        }
        return FunctionTarget(partial(function, **settled))

    return TargetKind(description_of(function), f"{kind}:MODEL", make)
