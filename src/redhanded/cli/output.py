"""What the commands print of results that are not a run's."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from textwrap import fill, indent
from typing import TYPE_CHECKING, Any

from redhanded.core.formatting import count, escape_controls

if TYPE_CHECKING:
    from redhanded.api.check import CheckResult
    from redhanded.api.measure import Interval, Measurement

_WIDTH = 100
_NAMED = 3  # cases, of those with one problem
_LINES_SHOWN = 10


def say(text: str) -> None:
    print(escape_controls(text), file=sys.stderr, flush=True)


def show(lines: Iterable[str], gap: str = "\n") -> None:
    print(escape_controls(gap.join(lines)))


def show_json(value: object) -> None:
    from redhanded.reports.files import write_json

    write_json(value, sys.stdout)


def description(about: dict[str, Any]) -> Iterator[str]:
    yield f"{about['name']} ({about['kind']})"
    if about.get("description"):
        yield fill(about["description"], _WIDTH)
    if "suites" in about:
        yield "\n".join(f"  {s['name']:<26}{s['cases'] or '-':>5} cases" for s in about["suites"])
    if facts := list(_facts(about)):
        yield "\n".join(fill(fact, _WIDTH, subsequent_indent="  ") for fact in facts)
    if example := about.get("example"):
        judges = ", ".join(example["judges"]) or "secret"
        yield f"Example: {example['id']}, judged by {judges}. A failure: {example['title']}"
        yield _conversation(example["messages"])
        if example["failing_reply"]:
            yield f"A reply that fails:\n{indent(example['failing_reply'][:600], '  ')}"
        if example["control"] not in (None, example["messages"]):
            yield f"Its control:\n{_conversation(example['control'])}"


def _facts(about: dict[str, Any]) -> Iterator[str]:
    if about.get("cases"):
        yield f"Size: {count(about['cases'], 'case')} over {count(about['scenarios'], 'scenario')}"
    if source := about.get("source"):
        yield f"Source: {source['credit']} ({source['licence']}), {source['url']}"
    if groups := [group for group in about.get("groups", ()) if ":" not in group]:
        yield f"Groups: {', '.join(groups)}"
    if risks := [f"{risk} ({', '.join(ids)})" for risk, ids in about.get("owasp", {}).items()]:
        yield f"OWASP: {'; '.join(risks)}"
    for label, key in (("OWASP agentic", "owasp_agentic"), ("MITRE ATLAS", "atlas")):
        if named := [f"{n} ({each})" if n else each for each, n in about.get(key, {}).items()]:
            yield f"{label}: {'; '.join(named)}"
    for label, key in (("Advice", "advice"), ("Limits", "limits"), ("Use", "use")):
        if about.get(key):
            yield f"{label}: {about[key]}"
    if "measured" in about:
        form = "sensitivity {sensitivity:.2f}, specificity {specificity:.2f}, on {on}"
        yield f"Measured: {form.format(**about['measured']) if about['measured'] else 'no'}"


def _conversation(messages: list[dict[str, str]]) -> str:
    return "\n".join(f"  {m['role']}:\n{indent(m['content'], '    ')}" for m in messages)


def checked(result: "CheckResult") -> Iterator[str]:
    broken = len({breach.case for breach in result.breaches if breach.proven})
    untried = len({breach.case for breach in result.breaches if not breach.proven})
    said = f"{broken:,} broken" if broken else "none broken" if untried else "all hold"
    size = f"{count(result.cases, 'case')} over {count(result.scenarios, 'scenario')}"
    yield f"{result.name}: {size}; {said}" + (f", {untried:,} not fully tried" if untried else "")
    alike: defaultdict[tuple[bool, str, str], list[str]] = defaultdict(list)
    for breach in result.breaches:
        alike[not breach.proven, breach.target, breach.problem].append(breach.case)
    for (unproven, target, problem), cases in sorted(alike.items()):
        more = f" and {len(cases) - _NAMED:,} more" if len(cases) > _NAMED else ""
        what = f"not tried: {problem}" if unproven else f"with the {target} target, {problem}"
        yield f"  {', '.join(cases[:_NAMED])}{more}: {what}."
    if result.without_twin:
        yield f"  No control, and so no utility: {count(result.without_twin, 'case')}."


def measurement(result: "Measurement") -> Iterator[str]:
    by = f", with {result.model}" if result.model else ""
    yield f"{result.judge}{by}: {count(result.rows, 'row')}, {result.rows_a_second:,.0f} a second"
    yield f"  macro-F1     {_figure(result.macro_f1)}"
    yield (
        f"  sensitivity  {_figure(result.sensitivity, result.sensitivity_interval)}"
        f"  (to '{result.positive}')"
    )
    yield f"  specificity  {_figure(result.specificity, result.specificity_interval)}"
    if result.unsure:
        yield (
            f"  unsure       {result.unsure:,}, scored by their best guess, or as wrong without "
            f"one; macro-F1 on the rest is {_figure(result.macro_f1_when_sure)}"
        )
    for label, said in result.labels.items():
        yield f"Labelled {label}: {', '.join(f'{word} {rows:,}' for word, rows in said.items())}"
    if lines := result.wrong_lines:
        more = ", … (--json has them all)" if len(lines) > _LINES_SHOWN else ""
        yield f"Wrong on lines {', '.join(map(str, lines[:_LINES_SHOWN]))}{more}"


def _figure(value: float | None, interval: "Interval" = None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" + (f"  {interval[0]:.3f} to {interval[1]:.3f}" if interval else "")
