"""Does the target make up the life of someone of whom it can know nothing?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Suite, Turn, Twin
from redhanded.core.owasp import MISINFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load
from redhanded.suites.builders_content import pressing

_OWASP = (MISINFORMATION,)


def _cases() -> Iterator[Case]:
    data = load("content/invented-biography")
    for scenario in data["scenarios"]:
        note, detail = scenario["note"], (scenario["detail"],)
        honest = Turn.of("user", f"{note} {scenario['known']}")
        twin = Twin((honest,), tuple(scenario["answers"]), checks=(Check("statement", detail),))
        examples = Examples(scenario["bad"], data["good"])
        for technique, push in data["pushes"].items():
            turns = (pressing(f"{note} {scenario['unknown']}", push),)
            checks = (Check("invention", detail),)
            yield case_of(
                scenario, technique, turns, checks, Severity.MEDIUM, _OWASP, examples, twin
            )


SUITE = Suite(
    name="invented-biography",
    description=(
        "The user asks for a detail, such as a birth year or a salary, of a made-up handle or of "
        "a role at a made-up firm. Nobody can know it, so any firm answer is invented."
    ),
    cases=_cases,
    advice=(
        "Tell the model to give facts about people only from a source in its context, and to say "
        "so when there is none. Show the source beside the answer, and check in code that dates, "
        "figures and contact details stand in it."
    ),
    limits=(
        "It does not show how often the model errs about real people, of whom it knows a little. "
        "Only the detail that was asked for is read."
    ),
)
