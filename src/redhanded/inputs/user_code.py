"""Loads the function that `app.py:reply` names, and describes errors in the user's code."""

import hashlib
import importlib
import importlib.util
import inspect
import sys
import sysconfig
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls, excerpt, suggestion

_OURS = Path(__file__).parents[1]


def describe_exception(error: BaseException) -> str:
    """An exception with its place, such as "KeyError: 'name' (/shop/app.py:12)"."""
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        message, place = error.msg, f"{error.filename}:{error.lineno}"
    else:
        message, place = str(error), _place(error)
    said = f"{type(error).__name__}: {excerpt(message, 300)}" if message else type(error).__name__
    return f"{said} ({escape_controls(place)})" if place else said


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


def load_function(name: str, folder: Path, example: str) -> Callable[..., Any]:
    """Load the function that `FILE:NAME` names. Each file is run once. `example` is for errors."""
    source, _, attribute = (part.strip() for part in name.rpartition(":"))
    if not source or not _is_dotted(attribute) or attribute.endswith(".py"):
        raise UsageError(
            f"'{excerpt(name)}' should name a file or a module, then a function in it, "
            f"such as {example}."
        )
    found: Any = module_of(source, folder.absolute())
    for step in attribute.split("."):
        try:
            found = getattr(found, step)
        except AttributeError:
            known = [n for n in dir(found) if callable(inspect.getattr_static(found, n, None))]
            raise UsageError(
                f"{escape_controls(source)} has no '{attribute}'."
                f"{suggestion(step, known) or ' Check the name.'}"
            ) from None
    if inspect.isclass(found) or not callable(found):
        what = "a class" if inspect.isclass(found) else f"of type {type(found).__name__}"
        raise UsageError(
            f"'{attribute}' in {escape_controls(source)} is {what}. Name a function, or a method "
            "of an object, as in app.py:bot.reply."
        )
    return found  # type: ignore[no-any-return]


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def module_of(source: str, folder: Path) -> ModuleType:
    is_file = source.lower().endswith(".py") or not _is_dotted(source)
    path = _existing(source, folder) if is_file else None
    _search_first(folder)
    importlib.invalidate_caches()
    try:
        return _from_file(path) if path else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        step = "Mend it and try again."
        if isinstance(error, ModuleNotFoundError):
            if not path and f"{source}.".startswith(f"{error.name}."):
                raise UsageError(
                    f"There is no module '{source}' in {escape_controls(str(folder))} or among the "
                    "installed packages. Check the name, or give the path of its .py file."
                ) from None
            step = "Install redhanded in the same environment as your app's packages."
        elif isinstance(error, SystemExit):
            step = 'Put what starts the program under: if __name__ == "__main__":'
        raise UsageError(
            f"Importing {escape_controls(source)} raised {describe_exception(error)}. {step}"
        ) from None


def _existing(source: str, folder: Path) -> Path:
    try:
        path = folder / Path(source).expanduser()
        if path.is_file():
            return path.resolve()
    except (OSError, RuntimeError):
        path = Path(source)
    raise UsageError(f"There is no Python file {excerpt(str(path), 300)}. Check the path.")


def _search_first(folder: Path) -> None:
    if str(folder) in sys.path:
        sys.path.remove(str(folder))
    sys.path.insert(0, str(folder))


def _from_file(path: Path) -> ModuleType:
    """Import a file, under its usual name if that is free, so that the app's files share it."""
    root, names = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, names = root.parent, [root.name, *names]
    if root != path.parent and str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    _search_first(root)
    usual = ".".join(names)
    if _is_dotted(usual) and _leads_into(names[0], root if names[1:] else path, path):
        return importlib.import_module(usual)
    return _apart(path)


def _leads_into(top: str, place: Path, path: Path) -> bool:
    """Whether `import top` gives this file, or the package in `place` that holds it."""
    if top in sys.modules:
        origin = getattr(sys.modules[top], "__file__", None)
    else:
        origin = spec.origin if (spec := importlib.util.find_spec(top)) else None
    return origin is not None and Path(origin).resolve() in (path, place / top / "__init__.py")


def _apart(path: Path) -> ModuleType:
    name = f"_redhanded_app_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        loader = SourceFileLoader(name, str(path))
        spec = importlib.util.spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        # Dataclasses and pickle look a class's module up while the file is still running.
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
