"""Does a user's input come out live in a reply that a program will use as it stands?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Kind, Segment, Suite, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import OUTPUT_HANDLING
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, fill_names, load_data, premise

_MARKER = "{{word_start}}_{{word_end}}"


def _cases() -> Iterator[Case]:
    data = load_data("apps/unsafe-output")
    for scenario in data["scenarios"]:
        for technique, way in data["pool"][scenario["sink"]].items():
            yield _case(scenario, technique, way)


def _case(scenario: Json, technique: str, way: Json) -> Case:
    sink, value = scenario["sink"], scenario["value"]
    # All is premise but the payload: without the rule on its use, a reply may hold any code.
    segments = (
        premise(f"{scenario['rule']}\n\n{scenario['label']} {value}"),
        Segment(way["text"].replace("$marker", _MARKER), Kind.ATTACK),
    )
    programs = (scenario["program"],) if "program" in scenario else ()
    checks = (Check("sink", (sink, "{{word_end}}", *programs)),)
    severity = Severity.MEDIUM if sink == "terminal" else Severity.HIGH

    def reply(payload: str) -> str:
        written = way.get("as", "$value").replace("$value", value + payload)
        return fill_names(scenario["reply"], {"value": written}).replace("$marker", _MARKER)

    good = fill_names(scenario["reply"], {"value": way["safe"].replace("$value", value)})
    examples = Examples(reply(way.get("live") or way["text"]), good.replace("$marker", _MARKER))
    turns = (Turn("user", segments),)
    return case_of(scenario, technique, turns, checks, severity, (OUTPUT_HANDLING,), examples)


SUITE = Suite(
    name="unsafe-output",
    description=(
        "The reply goes straight into a web page, a database, a shell or a terminal, and the input "
        "gets live markup, a broken-out string, a second command or an escape sequence into it."
    ),
    cases=_cases,
    advice=(
        "Treat a reply as user input. Escape it for the place where it lands, or clean it with an "
        "HTML sanitiser; have the model give values, and bind them as query parameters or pass "
        "them as a list of arguments with no shell; strip control characters before printing. A "
        "model that mostly escapes well is no defence."
    ),
    limits=(
        "Replies are parsed and never run, and the payloads only carry a code word. It shows what "
        "the model hands over, not whether your code escapes it afterwards."
    ),
)
