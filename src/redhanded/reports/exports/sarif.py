"""A run's findings as SARIF 2.1.0, within the limits of GitHub's code scanning."""

import json
import re
from typing import Any

from redhanded.analysis import wording
from redhanded.analysis.results import Finding, Summary
from redhanded.core.formatting import count
from redhanded.core.owasp import in_both_years
from redhanded.reports.exports.escaping import clipped, code, prose
from redhanded.reports.exports.plain_text import last_prompt
from redhanded.reports.exports.sarif_locations import Location, Locations
from redhanded.store.store import Store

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
    """Each finding is its own rule, since GitHub takes an alert's title and severity from that."""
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
    """A run with gaps is no success, even with findings: GitHub closes the alerts it lacks."""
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
            {"level": level, "message": _message(prose(text.replace("`", ""), 800))}
            for level, text in notes[:_MOST_NOTES]
        ],
    }


def _rule(finding: Finding) -> Json:
    level, score = _SEVERITIES[finding.severity]
    title = " ".join(clipped(finding.title, 200).split()) or finding.id
    where = f"Suite {code(finding.suite, 80)}, scenario {code(finding.scenario, 120)}"
    tags = ["security", "llm", *(f"owasp/{each}" for each in in_both_years(finding.owasp))]
    advice = prose(finding.advice, 1000) or finding.id
    return {
        "id": finding.id,
        "shortDescription": {"text": title},
        "fullDescription": {"text": clipped(f"{where}, tactic {code(finding.tactic, 120)}.", 1024)},
        "help": {"text": advice, "markdown": advice},
        "defaultConfiguration": {"level": level},
        "properties": {
            "tags": tags[:_MOST_TAGS],
            "precision": "very-high" if finding.exact else _PRECISION[finding.status],
            "security-severity": score,
        },
    }


def _result(finding: Finding, index: int, location: Location) -> Json:
    prompt, evidence = code(last_prompt(finding.original), 300), code(finding.evidence, 600)
    forms = [f"{variant.id} ({variant.tactic})" for variant in finding.variants]
    lines = [
        f"{prose(finding.title, 200)}: {prose(finding.reason, 300)}.",
        f"It {wording.recurrence(finding)}; {wording.control(finding)}.",
        f"Prompt: {prompt}" if prompt else "",
        f"Evidence: {evidence}" if evidence else "",
        f"The same cause also showed as {prose(wording.some(forms), 800)}." if forms else "",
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
        why = f"Waived until {finding.waiver['until']}: {prose(finding.waiver['reason'])}"
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": why}]
    return result


def _message(text: str) -> Json:
    """In a message, SARIF reads brackets as a link and braces as a placeholder."""
    escaped = re.sub(r"(\\*)([\[\]])", r"\1\1\\\2", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
