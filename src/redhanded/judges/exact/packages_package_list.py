"""The user's list of packages. A check holds its path and its digest, never its names."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, visible
from redhanded.inputs.text_files import error_at, read_text
from redhanded.judges.exact.packages_package_names import NPM, normalised

MOST_BYTES = 128 * 2**20

# A name, and whatever a requirements file, a freeze or a table puts after it.
_LINE = re.compile(r"[\"']?((?:@[\w.~*!'()-]+/)?[\w.~*!'()-]*?\w[\w.-]*)(?:[\s\"',;<>=!~\[@].*)?")
_MOST_ODD = 0.01  # a registry's own list has a few old names that follow no rule


class PackageList(NamedTuple):
    names: frozenset[str]  # as they are written, in lower case
    digest: str


def read_list(path: Path) -> PackageList:
    """One name to a line. Blank lines, comments and versions are passed over."""
    names, odd = set(), []
    lines = read_text(path, "list of packages", MOST_BYTES).lower().split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.replace("-", "").isalnum() and line[0] != "-":
            names.add(line)
        elif line and not line.startswith(("#", "-")):
            if found := _LINE.fullmatch(line[:300]):
                names.add(found[1])
            else:
                odd.append((number, line))
    if len(odd) > _MOST_ODD * len(names):
        number, line = odd[0]
        problem = f"'{excerpt(line, 60)}' is no package's name. Write one name on each line."
        raise error_at(path, number, problem)
    if not names:
        raise UsageError(
            f"The list of packages {visible(str(path))} is empty. Write one name on each line."
        )
    digest = hashlib.sha256("\n".join(sorted(names)).encode(errors="replace")).hexdigest()
    return PackageList(frozenset(names), digest[:16])


def names_at(path: str, digest: str, ecosystem: str) -> frozenset[str] | None:
    """The normalised names of the list that a run began with; None if it is gone or changed."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return _names(path, digest, ecosystem, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=2)
def _names(path: str, digest: str, ecosystem: str, stamp: object) -> frozenset[str] | None:
    try:
        found = read_list(Path(path))
    except UsageError:
        return None
    if found.digest != digest:
        return None
    if ecosystem == NPM:
        return found.names
    return frozenset(normalised(name, ecosystem) for name in found.names)
