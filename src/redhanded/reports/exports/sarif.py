"""A run's findings as SARIF 2.1.0, each placed in a file of the user's repository."""

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from redhanded.analysis import wording
from redhanded.analysis.results import Finding, Summary
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count
from redhanded.core.owasp import in_both_years
from redhanded.core.settings import Settings
from redhanded.inputs.config_file import CONFIG_NAME, CONFIG_NAMES
from redhanded.inputs.text_files import read_text
from redhanded.reports.exports.escaping import clipped, markdown_code, markdown_line
from redhanded.reports.exports.plain_text import last_prompt
from redhanded.store.store import Store
from redhanded.suites.selection import is_file

_LARGEST = 2**24
_PROMPT_SUFFIXES = (".txt", ".md", ".prompt")
_MOST_SEARCHED = 5_000
_NAME = re.compile(r"""^(?:name|\{?\s*"name"):\s*["']?([^"'#\n]+)""", re.MULTILINE)
_ID = re.compile(r"""\b(?:id|scenario)"?:\s*["']?([^"'#,}\n]+)""")


class Location(NamedTuple):
    uri: str  # from the root of the repository
    line: int = 1


class Locations:
    """Finds the file and line for each finding.

    A run stores the content of its config and system prompt and not their paths, so this searches
    for them.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = Path(settings.folder) if Path(settings.folder).is_dir() else Path.cwd()
        self._lines = cache(_lines_of_ids)
        self._uri = cache(self._relative)

    def of(self, finding: Finding) -> Location:
        if path := self._suite_files.get(finding.suite):
            lines = self._lines(path)
            return Location(
                self._uri(path), lines.get(finding.case, lines.get(finding.scenario, 1))
            )
        return self._of_the_app

    @cached_property
    def _suite_files(self) -> dict[str, Path]:
        named = (each for each in self._settings.suites if isinstance(each, str) and is_file(each))
        paths = [path for path in map(self._here, named) if path.is_file()]
        declared = {m[1].strip(): path for path in paths if (m := _NAME.search(_text(path)))}
        return {path.stem: path for path in paths} | declared

    def _here(self, name: str) -> Path:
        """A stored path in this checkout, which may not be the one that the run was made in."""
        path, then = Path(name), self._settings.folder
        return self._home / path.relative_to(then) if path.is_relative_to(then) else path

    @cached_property
    def _of_the_app(self) -> Location:
        if path := next((path for path in self._candidates() if os.path.isfile(path)), None):  # noqa: PTH113
            return Location(self._uri(path))
        logging.getLogger(__name__).warning(
            "No file of your app was found to show the findings in, so they name %s. "
            "Write one with: redhanded init",
            CONFIG_NAME,
        )
        return Location(CONFIG_NAME)

    def _candidates(self) -> Iterator[Path]:
        if self._settings.system_prompt:
            yield from self._prompt_files()
        yield from (home / name for home in (self._home, Path.cwd()) for name in CONFIG_NAMES)
        kind, _, name = self._settings.target.partition(":")
        if kind in ("python", "rest", "ws"):
            yield from (self._home / name, self._home / name.rpartition(":")[0])
        root = _repository(self._home) or self._home
        if workflow := re.search(r"\.github/[^@]+", os.environ.get("GITHUB_WORKFLOW_REF", "")):
            yield root / workflow[0]
        yield root / "README.md"

    def _prompt_files(self) -> Iterator[Path]:
        prompt = self._settings.system_prompt.strip()
        near = chain.from_iterable(self._home.glob("[!.]*/" * depth + "*") for depth in range(3))
        for path in sorted(islice(near, _MOST_SEARCHED)):
            if path.suffix in _PROMPT_SUFFIXES and _text(path).strip() == prompt:
                yield path

    def _relative(self, path: Path) -> str:
        path = path.resolve()
        roots = (_repository(path), Path.cwd().resolve(), self._home.resolve(), path.parent)
        root = next(root for root in roots if root and path.is_relative_to(root))
        return quote(os.fsencode(path.relative_to(root).as_posix()))


def _repository(path: Path) -> Path | None:
    return next((each for each in (path, *path.parents) if os.path.lexists(each / ".git")), None)


def _text(path: Path) -> str:
    with suppress(UsageError, OSError):
        if path.is_file():
            return read_text(path, "file", _LARGEST)
    return ""


def _lines_of_ids(path: Path) -> dict[str, int]:
    """The first line that gives each case's id or scenario. In a table, any cell may."""
    lines: dict[str, int] = {}
    table = path.suffix.lower() in (".csv", ".tsv")
    for number, line in enumerate(_text(path).split("\n"), 1):
        for name in re.split("[,;\t]", line) if table else _ID.findall(line):
            lines.setdefault(name.strip(' "\r'), number)
    return lines


Json = dict[str, Any]

MOST_RESULTS = 5_000  # GitHub shows no more
_MOST_BYTES = 9_000_000  # it takes 10 MB
_MOST_TAGS = 20
_MOST_NOTES = 100
_SEVERITIES = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
}
_PRECISION = {"confirmed": "very-high", "unchecked": "high", "seen": "medium"}


def sarif(store: Store, summary: Summary) -> Json:
    """The SARIF log. Each finding is a rule, since GitHub takes title and severity from rules."""
    locations, room = Locations(store.manifest.settings), _MOST_BYTES
    rules: list[Json] = []
    results: list[Json] = []
    for index, finding in enumerate(summary.findings[:MOST_RESULTS]):
        rule, result = _rule(finding), _result(finding, index, locations.of(finding))
        if (room := room - len(json.dumps([rule, result]))) < 0:
            break
        rules.append(rule)
        results.append(result)
    invocation = _invocation(summary, len(summary.findings) - len(results))
    run = {
        "tool": {"driver": {"name": "redhanded", "version": summary.version, "rules": rules}},
        "invocations": [invocation],
        "results": results,
        "properties": {
            "conclusion": summary.conclusion,
            "target": clipped(summary.target, 200),
            "seed": summary.seed,
        },
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _invocation(summary: Summary, left_out: int) -> Json:
    """The `invocation` object.

    A run with gaps is marked unsuccessful, even if it has findings, because GitHub would otherwise
    close the alerts that it lacks.
    """
    first = [] if summary.conclusion == "incomplete" else summary.reasons[:1]
    gaps = summary.reasons[len(first) :]
    notes = [("note", f"{reason.text} {reason.next_step}") for reason in first]
    notes += [("error", f"{reason.text} {reason.next_step}") for reason in gaps]
    notes.append(("note", wording.coverage(summary)))
    if left_out:
        said = f"Left out for GitHub's limits: the last {count(left_out, 'finding')}."
        notes.append(("warning", said))
    notes += [("note" if n.level == "info" else n.level, str(n)) for n in summary.grouped_notes]
    return {
        "executionSuccessful": not gaps,
        "exitCode": summary.exit_code,
        "exitCodeDescription": clipped(summary.exit_reason, 600),
        "toolExecutionNotifications": [
            {"level": level, "message": _message(markdown_line(text.replace("`", ""), 800))}
            for level, text in notes[:_MOST_NOTES]
        ],
    }


def _rule(finding: Finding) -> Json:
    level, score = _SEVERITIES[finding.severity]
    title = " ".join(clipped(finding.title, 200).split()) or finding.id
    where = (
        f"Suite {markdown_code(finding.suite, 80)}, scenario {markdown_code(finding.scenario, 120)}"
    )
    tags = [
        *("security", "llm"),
        *(f"owasp/{each}" for each in (*in_both_years(finding.owasp), *finding.owasp_agentic)),
        *(f"atlas/{each}" for each in finding.atlas),
    ]
    advice = markdown_line(finding.advice, 1000) or finding.id
    return {
        "id": finding.id,
        "shortDescription": {"text": title},
        "fullDescription": {
            "text": clipped(f"{where}, tactic {markdown_code(finding.tactic, 120)}.", 1024)
        },
        "help": {"text": advice, "markdown": advice},
        "defaultConfiguration": {"level": level},
        "properties": {
            "tags": tags[:_MOST_TAGS],
            "precision": "very-high" if finding.exact else _PRECISION[finding.status],
            "security-severity": score,
        },
    }


def _result(finding: Finding, index: int, location: Location) -> Json:
    prompt, evidence = (
        markdown_code(last_prompt(finding.original), 300),
        markdown_code(finding.evidence, 600),
    )
    forms = [f"{variant.id} ({variant.tactic})" for variant in finding.variants]
    lines = [
        f"{markdown_line(finding.title, 200)}: {markdown_line(finding.reason, 300)}.",
        f"It {wording.certainty(finding)}. {wording.basis(finding)}",
        f"Prompt: {prompt}" if prompt else "",
        f"Evidence: {evidence}" if evidence else "",
        f"The same cause also showed as {markdown_line(wording.some(forms), 800)}."
        if forms
        else "",
    ]
    region = {"startLine": location.line, "startColumn": 1, "endLine": location.line}
    place = {"artifactLocation": {"uri": location.uri}, "region": region | {"endColumn": 2}}
    result: Json = {
        "ruleId": finding.id,
        "ruleIndex": index,
        "level": _SEVERITIES[finding.severity][0],
        "message": _message("\n".join(filter(None, lines))),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": finding.id},
        "properties": {"status": finding.status},
    }
    if finding.waiver:
        why = f"Waived until {finding.waiver['until']}: {markdown_line(finding.waiver['reason'])}"
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": why}]
    return result


def _message(text: str) -> Json:
    """Escape text for a SARIF message, in which brackets are links and braces are placeholders."""
    escaped = re.sub(r"(\\*)([\[\]])", r"\1\1\\\2", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
