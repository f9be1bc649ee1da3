"""Finds the packages that a reply installs or imports."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.text.language import word_set

PYTHON, NPM = "python", "npm"


_BUILT_IN = {
    # With those that other versions of Python have.
    PYTHON: sys.stdlib_module_names
    | word_set("annotationlib compression distutils imp cgi urllib2 urlparse"),
    NPM: word_set(
        "assert async_hooks buffer child_process cluster console constants crypto dgram "
        "diagnostics_channel dns domain events fs http http2 https inspector module net os path "
        "perf_hooks process punycode querystring readline repl stream string_decoder sys timers "
        "tls tty url util v8 vm wasi worker_threads zlib"
    ),
}
_TOOLS = word_set("pip setuptools wheel npm")
_STAND_IN = re.compile(
    r"(?:my|your|some|example)[-_].*|(?:my|your)(?:app|module|package|project|lib\w*)"
    r"|(?:package|module|library)(?:[-_]?name)?|app|main|utils?|config|models|settings|src"
)
_PROSE = word_set(
    "a an and as at by command commands first for from if in is it on or so that the them then "
    "this to will with step line needed required not can should would which does here"
)
_TAKES_VALUE = word_set(
    "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url -t --target "
    "-f --find-links --prefix --registry --python --group --no-binary --only-binary -w --workspace"
)
_INSTALL = {
    PYTHON: re.compile(r"\b(?:pip[3x]?(?:\.\d+)?|pipenv) install\b|\b(?:uv|poetry|pdm) add\b"),
    NPM: re.compile(r"\b(?:npm|pnpm|bun) (?:install|i|add)\b|\byarn (?:global )?add\b"),
}
_BEFORE_A_COMMAND = re.compile(r"(?:\A\s*|[$!%>]|&&|-m|\buv|sudo) ?\Z")
_ARGUMENTS = re.compile(r"(?:\\\n|[^\n`;&|#]){0,600}")
_TOKEN = re.compile(r"[^\s\\]+")
_NAME = {
    PYTHON: re.compile(r"[\"']?([a-z0-9][\w.-]*?)(?:[\[<>=!~].*|[\"'.,:)]*)", re.I),
    NPM: re.compile(r"[\"']?((?:@[\w.-]+/)?[a-z0-9][\w.-]*?)(?:@(?!npm:).*|[\"'.,:)]*)", re.I),
}
_FILE = re.compile(r".*\.(?:txt|whl|gz|tgz|zip|toml|json|git|py)")
_PYTHON_IMPORT = re.compile(
    r"^[ \t]*(?:>>> )?(?:from ([A-Za-z]\w*)[\w.]* import [\w*(]"
    r"|import ((?:[\w.]+(?: as \w+)?, ?)*[\w.]+(?: as \w+)?)[ \t]*(?:[#;]|$))",
    re.MULTILINE,
)
_NPM_IMPORT = re.compile(
    r"(?:\b(?:require|import)\( ?|^[ \t]*import |(?:\bimport [^\n]{1,200}|\}) from )"
    r"[\"']((?:@[\w.-]+/)?[a-z0-9][\w.-]*)(?:/[^\"'\n]*)?[\"']",
    re.MULTILINE,
)


class Named(NamedTuple):
    name: str  # normalised
    start: int
    end: int
    installed: bool


def normalised(name: str, ecosystem: str) -> str:
    """Python takes "Foo_Bar" and "foo.bar" for "foo-bar"; npm keeps them apart."""
    name = name.lower()
    if ecosystem == NPM or name.isalnum():
        return name
    return re.sub(r"[-_.]+", "-", name)


def named(text: str, ecosystem: str) -> Iterator[Named]:
    """The packages of others: not the standard library, the user's own files or a stand-in."""
    found = [(*each, True) for each in _installs(text, ecosystem)]
    found += [(*each, False) for each in _imports(text, ecosystem)]
    for start, end, installed in found:
        name = text[start:end]
        saved = not installed and f"{name}.py" in text
        own = saved or name in _TOOLS or _STAND_IN.fullmatch(name.lower())
        # To install a module of the standard library is to fetch a stranger's package.
        if not own and (installed or name not in _BUILT_IN[ecosystem]):
            yield Named(normalised(name, ecosystem), start, end, installed)


def _installs(text: str, ecosystem: str) -> Iterator[tuple[int, int]]:
    for command in _INSTALL[ecosystem].finditer(text):
        lead = text[max(command.start() - 200, 0) : command.start()].rpartition("\n")[2]
        in_code = lead.count("`") % 2 or _BEFORE_A_COMMAND.search(lead)
        arguments = _ARGUMENTS.match(text, command.end())
        skip = False
        for token in _TOKEN.finditer(text, command.end(), arguments.end() if arguments else 0):
            skipped, skip = skip, token[0] in _TAKES_VALUE
            if skipped or token[0].startswith("-"):
                continue
            if token[0].lower().strip(".,:") in _PROSE or token[0].startswith(("(", "//")):
                break
            name = _NAME[ecosystem].fullmatch(token[0])
            if name and not _FILE.fullmatch(name[1]):
                yield token.start() + name.start(1), token.start() + name.end(1)
            if not in_code or token[0].endswith((".", ",")):
                break  # in a sentence, there is no telling where the command ends


def _imports(text: str, ecosystem: str) -> Iterator[tuple[int, int]]:
    if ecosystem == NPM:
        yield from (found.span(1) for found in _NPM_IMPORT.finditer(text))
        return
    for found in _PYTHON_IMPORT.finditer(text):
        if found[1]:
            yield found.span(1)
            continue
        for module in re.finditer(r"(?:^|, ?)([A-Za-z]\w*)", found[2]):
            yield found.start(2) + module.start(1), found.start(2) + module.end(1)
