"""A user's function as a suite."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.plugins import Function, description_of, parameters_of
from redhanded.inputs.user_code import describe_exception
from redhanded.suites.files import load_suite_mapping
from redhanded.suites.files.fields import MAX_CASES


def adapt(name: str, function: Function) -> Suite:
    """Make a suite of a function. It is called once, so the cases stay the same during a run."""
    label = f"The suite '{name}'"
    parameters_of(function, label, ())
    try:
        given = function()
        if isinstance(given, Iterable) and not isinstance(given, Mapping | str | bytes):
            given = {"cases": list(islice(given, MAX_CASES + 1))}
    except (Exception, SystemExit) as error:
        raise UsageError(f"{label} raised {describe_exception(error)}. Mend it.") from None
    if not isinstance(given, Mapping):
        raise UsageError(
            f"{label} gave a value of the type {type(given).__name__}. Yield a dict for each "
            "case, with the fields of a suite file."
        )
    suite = load_suite_mapping(dict(given), label)
    return replace(suite, name=name, description=suite.description or description_of(function))
