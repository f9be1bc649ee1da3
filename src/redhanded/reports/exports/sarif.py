"""A run's findings as SARIF 2.1.0, each placed in a file of the user's repository."""

import json
import re

from redhanded.analysis import wording
from redhanded.analysis.results import Finding, Summary
from redhanded.core.formatting import count
from redhanded.core.messages import Json
from redhanded.core.owasp import in_both_years
from redhanded.reports.exports.escaping import clipped, markdown_code, markdown_line
from redhanded.reports.exports.locations import Location, Locations
from redhanded.reports.exports.plain_text import last_prompt
from redhanded.store.store import Store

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
    notes = [("note", str(reason)) for reason in first]
    notes += [("error", str(reason)) for reason in gaps]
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
    prompt = markdown_code(last_prompt(finding.original), 300)
    evidence = markdown_code(finding.evidence, 600)
    lines = [
        f"{markdown_line(finding.title, 200)}: {markdown_line(finding.reason, 300)}.",
        f"It {wording.certainty(finding)}. {wording.basis(finding)}",
        f"Prompt: {prompt}" if prompt else "",
        f"Evidence: {evidence}" if evidence else "",
        markdown_line(wording.variants(finding), 800),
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
