"""`python:` calls a function of the user's own, in this process."""

from redhanded.core.target import Target, TargetKind, TargetSpec


def _make(spec: TargetSpec) -> Target:
    from redhanded.targets.python.function import FunctionTarget

    return FunctionTarget.named(spec)


PYTHON = TargetKind("A plain or async function of your own", "python:app.py:reply", _make)
