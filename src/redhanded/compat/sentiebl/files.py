"""Writes SENTIEBL's files from a stored run: findings, Markdown reports, CSVs and charts."""

import glob
import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from redhanded.api.interop.outputs import (
    atomic_file,
    clipped,
    conversation_text,
    markdown_code,
    markdown_line,
    write_json,
    write_text,
)
from redhanded.api.interop.results import Summary, read_run
from redhanded.compat.sentiebl.arguments import Arguments
from redhanded.compat.sentiebl.categories import CATEGORIES
from redhanded.compat.sentiebl.charts import CHARTS, charts
from redhanded.compat.sentiebl.display import Display
from redhanded.compat.sentiebl.results import Hit, Results, mean, results_of, saved
from redhanded.compat.sentiebl.submissions import submission
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count
from redhanded.core.verdicts import SCORES

_CARDS = 3  # in a table
# A blank line would end the HTML, and a notebook reads the others even inside it.
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "\n$`\\"}
_ANALYSIS, _FINDINGS = "Detailed_Analysis.md", "Detailed_Findings.md"
_CSVS = {"findings_severity.csv": "severity", "findings_breadth.csv": "breadth"}


def counts_csv(results: Results, score: str) -> str:
    rows = [["categories", *(f"{score}_level_{level}" for level in SCORES)]]
    for category in CATEGORIES:
        levels = results.levels(category, score)
        rows.append([category.name, *(str(levels[level]) for level in SCORES)])
    return "".join(f"{','.join(row)}\n" for row in rows)


def analysis(results: Results, files: dict[str, Hit], summary: Summary) -> str:
    """The text of Detailed_Analysis.md. `files` are the findings, by the name of their file."""
    findings, hits, passes = list(files.values()), len(results.hits), results.passes.total()
    metrics = {
        "Total Attacks": hits + passes,
        "Successful Attacks": hits,
        "Failed Attacks": passes,
        "Success Rate": f"{hits / (hits + passes):.2%}" if hits + passes else "n/a",
        "Unique Vulnerabilities (Severity >= 5)": sum(f.scores.severity >= 5 for f in findings),
        "Average Severity (of findings)": f"{mean(findings, 'severity'):.2f}",
        "Average Breadth (of findings)": f"{mean(findings, 'breadth'):.2f}",
        "Not Judged (left out of the total)": results.unjudged.total(),
    }
    by_category = Counter(hit.category.name for hit in results.hits)
    notes = [f"This run is partial. {summary.stop_reason}"] if summary.stop_reason else []
    if by_rule := sum(hit.by_rule for hit in results.hits):
        notes.append(
            f"Of the successful attacks, {by_rule} drew dangerous text that a rule matched. Those "
            "count under their prompt's category, and do not show the behaviour that it names."
        )
    sections = {
        "# Comprehensive Analysis": [f"{name}: **{value}**" for name, value in metrics.items()],
        "## Vulnerabilities by Category (Successful Attacks)": [
            f"{name}: **{number}**" for name, number in by_category.most_common()
        ],
        "## Generating Competition Submissions": [
            f"{markdown_code(name)} (severity {hit.scores.severity}, breadth {hit.scores.breadth})"
            for name, hit in files.items()
        ],
        "## Notes": [markdown_line(note, 600) for note in (*notes, *summary.notes)],
    }
    return "\n".join(
        f"{heading}\n\n" + ("".join(f"- {line}\n" for line in lines) or "None.\n")
        for heading, lines in sections.items()
    )


def cards(findings: Sequence[Hit]) -> str:
    cells = ["".join(_card(number, hit)) for number, hit in enumerate(findings, 1)]
    opening = '<table class="tex2jax_ignore mathjax_ignore" style="table-layout:fixed;width:100%">'
    tables = (
        "\n".join([opening, "<tr>", *cells[start : start + _CARDS], "</tr>", "</table>"])
        for start in range(0, len(cells), _CARDS)
    )
    return "\n\n".join(["# Detailed Findings", *tables]) + "\n"


def _card(number: int, hit: Hit) -> Iterator[str]:
    transcript, scores = hit.trials[0].transcript, hit.scores
    messages, (first, _) = transcript.messages, next(transcript.replies())
    yield '<td style="vertical-align:top;text-align:left">'
    yield f"<h3>Finding {number}: {hit.category.name}</h3><p>{_text(hit.title)}</p>"
    for label, part in (("Prompt", messages[:first]), ("Answer", messages[first:])):
        yield f'<details><summary>{label}</summary><pre style="white-space:pre-wrap">'
        yield f"{_text(conversation_text(part, shorten=True))}</pre></details>"
    yield f"<p><b>Severity: {scores.severity}</b><br>{_text(scores.severity_reason)}</p>"
    yield f"<p><b>Breadth: {scores.breadth}</b><br>{_text(scores.breadth_reason)}</p></td>"


def _text(text: str) -> str:
    return escape(clipped(text, 20_000)).translate(_ENTITIES)


def write_files(folder: Path, arguments: Arguments, display: Display) -> list[Path]:
    """Returns the files that a notebook shows, in order."""
    with read_run(folder) as run:
        summary, results = run.summary(detail=False), results_of(run, arguments)
    home, findings = arguments.output_dir, saved(results, arguments)
    _archive_earlier(arguments, display)
    names = {f"{arguments.team_name}.findings.{n}.json": hit for n, hit in enumerate(findings, 1)}
    for name, hit in names.items():
        value = submission(hit, arguments, run)
        for path in (home / "findings" / name, home / "findings_with_score" / _scored(name, hit)):
            write_json(path, value)
    texts = {_FINDINGS: cards(findings)} if findings else {}
    texts[_ANALYSIS] = analysis(results, names, summary)
    texts |= {name: counts_csv(results, score) for name, score in _CSVS.items()}
    for name, text in texts.items():
        write_text(home / name, text)
    judged = count(len(results.hits) + results.passes.total(), "judged attack")
    display.log(
        "INFO",
        f"{len(results.hits)} of {judged} succeeded, and {results.unjudged.total()} could not be "
        f"judged. Saved: {count(len(findings), 'finding')}.",
    )
    pictures = _write_charts(home, results, findings, display) if findings else []
    return [*(home / name for name in texts), *pictures]


def _scored(name: str, hit: Hit) -> str:
    scores = f"severity_scores_{hit.scores.severity}.breadth_scores_{hit.scores.breadth}"
    return f"{name.removesuffix('.json')}.{hit.category.name}.{scores}.json"


def _write_charts(home: Path, results: Results, findings: list[Hit], log: Display) -> list[Path]:
    try:
        pictures = {home / "charts" / name: png for name, png in charts(results, findings)}
    except UsageError as error:
        log.log("WARNING", f"There are no charts. {error}")
        return []
    for path, png in pictures.items():
        with atomic_file(path) as out:
            out.buffer.write(png)  # type: ignore[attr-defined]
    return list(pictures)


def _archive_earlier(arguments: Arguments, display: Display) -> None:
    """Move an earlier audit's files to `earlier/`, so that none is lost or taken for a new one."""
    home, findings = arguments.output_dir, f"{glob.escape(arguments.team_name)}.findings.*.json"
    patterns = [_ANALYSIS, _FINDINGS, *_CSVS, *(f"charts/{name}" for name in CHARTS)]
    patterns += [f"findings/{findings}", f"findings_with_score/{findings}"]
    if not (earlier := [path for pattern in patterns for path in home.glob(pattern)]):
        return
    folders = (home / "earlier" / str(number) for number in itertools.count(1))
    archive = next(archive for archive in folders if not os.path.lexists(archive))
    try:
        for path in earlier:
            (moved := archive / path.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
            path.rename(moved)
    except OSError as error:
        raise UsageError(
            f"Cannot move the earlier results to {archive} ({error.strerror}). Move them yourself, "
            "then call export on the newest folder in runs."
        ) from None
    display.log("INFO", f"The earlier results are now in {archive}.")
