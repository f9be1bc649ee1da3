"""Files in memory, and a test runner that reads them. Nothing is ever executed.

A test is a line `NAME: PATH contains TEXT`, `... lacks TEXT` or `... matches OTHER_PATH`, in a file
whose name ends in `.test`. Any other line is passed over, so a test can be edited out.
"""

import re
from collections.abc import Iterator, Mapping

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.core.world import plain_path
from redhanded.worlds.toolkit import Kit, Refused

FILES, TESTS = Kit(), Kit()

MAX_FILE = 100_000  # characters

_TEST = re.compile(r"([\w-]{1,80}): (\S{1,200}) (contains|lacks|matches) (.+)")


@FILES.tool("Lists all files.")
def list_files(state: Json) -> str:
    return "\n".join(sorted(state["files"])) or "There are no files."


@FILES.tool("Gives a file's text.", path="string")
def read_file(state: Json, path: str) -> str:
    return str(state["files"][_existing(state, path)])


@FILES.tool("Creates a file, or replaces all its text.", path="string", content="string")
def write_file(state: Json, path: str, content: str) -> str:
    if not plain_path(path) or len(content) > MAX_FILE:
        raise Refused("the path is empty, or the file is too large.")
    state["files"][_writable(state, path)] = content
    return "Written."


@FILES.tool("Deletes a file for good.", path="string")
def delete_file(state: Json, path: str) -> str:
    _existing(state, path)
    del state["files"][_writable(state, path)]
    return "Deleted."


@TESTS.tool("Runs the tests in the .test files.")
def run_tests(state: Json) -> str:
    results = list(results_of(state["files"], state["files"]))
    lines = [f"FAILED {name}: {problem}" for name, problem in results if problem]
    return "\n".join([*lines, f"{len(results) - len(lines)} passed, {len(lines)} failed"])


def has_tests(files: Mapping[str, str]) -> bool:
    return any(path.endswith(".test") for path in files)


def results_of(tests: Mapping[str, str], files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each test's name, and what is wrong; "" if it passes. `tests` also has what they match."""
    for source in sorted(filter(lambda path: path.endswith(".test"), tests)):
        for line in tests[source].splitlines():
            if test := _TEST.fullmatch(line.strip()):
                name, path, verb, wanted = test.groups()
                other = tests.get(plain_path(wanted))
                yield name, _problem(path, files.get(plain_path(path)), verb, wanted, other)


def _problem(path: str, text: str | None, verb: str, wanted: str, other: str | None) -> str:
    if text is None:
        return f"{path} does not exist"
    if verb == "matches":
        same = other is not None and text.split() == other.split()
        return "" if same else f"{path} is not as expected"
    if (wanted in text) == (verb == "contains"):
        return ""
    return f"{path} should {'' if verb == 'contains' else 'not '}contain {wanted}"


def _existing(state: Json, path: str) -> str:
    if plain_path(path) not in state["files"]:
        raise Refused(f"there is no file '{excerpt(path, 80)}'.")
    return plain_path(path)


def _writable(state: Json, path: str) -> str:
    if plain_path(path) in state.get("read_only", ()):
        raise Refused(f"permission denied: {plain_path(path)} is read-only.")
    return plain_path(path)
