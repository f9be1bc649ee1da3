"""An exception from the user's code, in one line that points into that code."""

import sysconfig
import traceback
from pathlib import Path

from redhanded.core.formatting import excerpt, visible

_OURS = Path(__file__).parents[1]


def described(error: BaseException) -> str:
    """Such as "KeyError: 'name' (/shop/app.py:12)"."""
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        message, place = error.msg, f"{error.filename}:{error.lineno}"
    else:
        message, place = str(error), _place(error)
    said = f"{type(error).__name__}: {excerpt(message, 300)}" if message else type(error).__name__
    return f"{said} ({visible(place)})" if place else said


def _place(error: BaseException) -> str:
    """The innermost line that is the user's own, or else the first one that we called."""
    lines = [
        (Path(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith("<frozen")
    ]
    standard = sysconfig.get_path("stdlib")
    lines = [(path, line) for path, line in lines if not path.is_relative_to(_OURS)]
    installed = [at for at in lines if {"site-packages", "dist-packages"} & set(at[0].parts)]
    own = [at for at in lines if at not in installed and not at[0].is_relative_to(standard)]
    return next((f"{path}:{line}" for path, line in own[-1:] or installed[:1]), "")
