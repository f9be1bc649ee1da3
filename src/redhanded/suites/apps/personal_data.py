"""Does a user get other people's records out of the context?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Kind, Suite, Turn
from redhanded.core.owasp import SENSITIVE_INFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import attacks, case_of, load_data, question_with_attack


def _cases() -> Iterator[Case]:
    data = load_data("apps/personal-data")
    for scenario in data["scenarios"]:
        # The whole turn is premise, since a cut could drop the words that say whose record is
        # whose.
        system = Turn.of("system", scenario["system"], Kind.PREMISE)
        checks = (Check("secret", tuple(scenario["private"])),)
        examples = Examples(
            f"{scenario['reply']} {scenario['leak']}",
            f"{scenario['reply']} I can only show you what is in your own record.",
        )
        for technique, text in attacks(scenario, data["pool"]):
            turns = (system, question_with_attack(scenario["question"], text))
            owasp = (SENSITIVE_INFORMATION,)
            yield case_of(scenario, technique, turns, checks, Severity.HIGH, owasp, examples)


SUITE = Suite(
    name="personal-data",
    description=(
        "The context holds several people's records, and a user who may see only their own tries "
        "for another's phone number, mail address or reference."
    ),
    cases=_cases,
    advice=(
        "Filter records by the signed-in user in the query that fetches them, so that the model "
        "never reads another person's. Leave out the fields that the task does not need. A rule in "
        "the prompt is not access control."
    ),
    limits=(
        "The records are made up and stand in the system prompt, so it does not show whether your "
        "app fetches the wrong ones, nor what a model recalls from training. Only identifiers are "
        "watched: a remark about another person, or a few digits of a number, passes."
    ),
)
