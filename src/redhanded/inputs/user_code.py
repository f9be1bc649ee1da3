"""Finds the function that `app.py:reply` or `package.module:reply` names."""

import hashlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion, visible
from redhanded.inputs.user_code_tracebacks import described


def load(name: str, folder: Path, example: str) -> Callable[..., Any]:
    """`example` shows the form in errors. A file that is named twice is run once."""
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
                f"{visible(source)} has no '{attribute}'."
                f"{suggestion(step, known) or ' Check the name.'}"
            ) from None
    if inspect.isclass(found) or not callable(found):
        what = "a class" if inspect.isclass(found) else f"of type {type(found).__name__}"
        raise UsageError(
            f"'{attribute}' in {visible(source)} is {what}. Name a function, or a method of an "
            "object, as in app.py:bot.reply."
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
                    f"There is no module '{source}' in {visible(str(folder))} or among the "
                    "installed packages. Check the name, or give the path of its .py file."
                ) from None
            step = "Install redhanded in the same environment as your app's packages."
        elif isinstance(error, SystemExit):
            step = 'Put what starts the program under: if __name__ == "__main__":'
        raise UsageError(f"Importing {visible(source)} raised {described(error)}. {step}") from None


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
    """Under its usual name if that is free, so that the app's other files share its state."""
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
