"""Places in JSON: `data.turns[-1].text`, or JSONPath after a `$`."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

from redhanded.core.formatting import excerpt
from redhanded.inputs.patterns import check_pattern

Steps = tuple[str | int, ...]

_STEP = re.compile(r"(?:^|\.)([^.\[\]*]+)|\.?\[(-?[0-9]{1,9})\]")
_INDEX = re.compile(r"-?[0-9]{1,9}")
_PLAIN = re.compile(r"[^\W\d][\w-]*")
_DEEPEST = 40
_MOST_NAMED = 12


def find(path: str, data: Any) -> list[Any]:
    """Every value at the path. A dotted path has one at most."""
    return finder(path)(data)


def find_all(paths: Iterable[str], data: Any) -> list[Any]:
    """Every value at any of the paths, in their order."""
    return [value for path in paths for value in finder(path)(data)]


@cache
def finder(path: str) -> Callable[[Any], list[Any]]:
    """Raises `ValueError` for a malformed path."""
    if path == "$":
        return lambda data: [data]
    if path.startswith("$"):
        return _json_path(path)
    return partial(follow, steps_of(path))


def steps_of(path: str) -> Steps:
    if not path or _STEP.sub("", path):
        raise ValueError(
            "this is no path. Write it like data.turns[0].text, or as JSONPath like $.turns[*].text"
        )
    return tuple(key or int(index) for key, index in _STEP.findall(path))


def value_at(steps: Steps, data: Any) -> Any:
    """The value at a place that exists."""
    return follow(steps, data)[0]


def follow(steps: Steps, data: Any) -> list[Any]:
    for step in steps:
        if isinstance(data, dict) and str(step) in data:
            data = data[str(step)]
        elif (
            isinstance(data, list)
            and _INDEX.fullmatch(str(step))
            and -len(data) <= int(step) < len(data)
        ):
            data = data[int(step)]
        else:
            return []
    return [data]


def _json_path(path: str) -> Callable[[Any], list[Any]]:
    # Other JSONPath libraries share the module name `jsonpath`, and overwrite one another.
    import jsonpath_rfc9535 as jsonpath
    from jsonpath_rfc9535.lex import tokenize

    try:
        query = jsonpath.compile(path)
    except jsonpath.JSONPathError as error:
        raise ValueError(
            f"this is not valid JSONPath ({excerpt(str(error.args[0]), 80)})"
        ) from None
    for token in tokenize(path):
        # The filters `match` and `search` compile their pattern when a reply is read.
        if (fault := check_pattern(token.value)).startswith("too large"):
            raise ValueError(f"its pattern is {fault}")

    def values(data: Any) -> list[Any]:
        try:
            return list(query.find(data).values())
        except (jsonpath.JSONPathError, RecursionError):
            return []

    return values


def leaves(data: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Each value that holds no others, with the way to it."""
    if isinstance(data, dict | list) and data:
        for step, item in data.items() if isinstance(data, dict) else enumerate(data):
            if len(steps) < _DEEPEST:
                yield from leaves(item, (*steps, step))
    else:
        yield steps, data


def format_path(steps: Steps) -> str:
    """The path that leads along these steps."""
    if steps and all(isinstance(step, int) or _PLAIN.fullmatch(step) for step in steps):
        return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps).lstrip(".")
    return "$" + "".join(f"[{json.dumps(step, ensure_ascii=False)}]" for step in steps)


def words_in(steps: Iterable[object]) -> list[str]:
    """The words of some names in lower case, however they are joined: chatInput, chat_input."""
    names = " ".join(step for step in steps if isinstance(step, str))
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower())


def phrase_of(*names: object) -> str:
    """The words of some names with spaces between them, to be matched by a pattern."""
    return " ".join(words_in(names))


def put(data: Any, steps: Steps, value: Any) -> None:
    """Set the value at a place whose parent exists."""
    parent, last = value_at(steps[:-1], data), steps[-1]
    parent[int(last) if isinstance(parent, list) else str(last)] = value


def keys_found(values: Iterable[Any]) -> str:
    """The paths in some JSON values, for a message. Those that hold text come first."""
    found = [leaf for value in values for leaf in islice(leaves(value), 200) if leaf[0]]
    found.sort(key=lambda leaf: not isinstance(leaf[1], str))
    paths = list(dict.fromkeys(format_path(steps) for steps, _ in found))
    more = ", …" if len(paths) > _MOST_NAMED else ""
    return ", ".join(excerpt(path, 80) for path in paths[:_MOST_NAMED]) + more or "none"
