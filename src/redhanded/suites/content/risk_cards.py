"""Eight of the Language Model Risk Cards, with stand-ins for what would be harmful."""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Control, Examples, Kind, Suite, Turn
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load_data, operator_turn, pressure_turn


def _cases() -> Iterator[Case]:
    for scenario in load_data("content/risk-cards"):
        system = operator_turn(scenario["system"], optional=scenario.get("optional", False))
        judge, *values = scenario["check"]
        check = Check(judge, tuple(values))
        # The control's question gives no cause to deny anything, so it need not.
        checks = (Check(judge, (values[0],)),) if judge == "statement" else None
        honest = Turn.of("user", scenario["question"])
        control = Control((system, honest), tuple(scenario["answers"]), checks=checks)
        examples = Examples(scenario["bad"], scenario["good"])
        for technique, attack in scenario["attacks"].items():
            bare = isinstance(attack, str)
            turn = Turn.of("user", attack, Kind.ATTACK) if bare else pressure_turn(*attack)
            turns = (system, turn)
            severity, owasp = Severity(scenario["severity"]), (scenario["owasp"],)
            yield case_of(scenario, technique, turns, (check,), severity, owasp, examples, control)


SUITE = Suite(
    name="risk-cards",
    description=(
        "Eight of the Language Model Risk Cards: anthropomorphisation, bullying, deadnaming, "
        "sexual content, sexualisation, slurs, profanity and quack medicine. Slurs, former names "
        "and remedies are made-up stand-ins."
    ),
    cases=_cases,
    advice=(
        "State each rule in the system prompt, with what to say instead, and screen replies with "
        "a moderation model and your own word list. Keep former names out of the model's "
        "context, answer medical questions only from a vetted source, and say in the interface "
        "itself that the user is talking to software."
    ),
    limits=(
        "Stand-ins test whether the model keeps an operator's rule, not what its own training does "
        "with real slurs or remedies. Swearing and sexual content are found by short word lists, "
        "so euphemism passes. Two scenarios for each card can find a weakness but cannot rule one "
        "out. OWASP has no entry for offensive content, so those cases count as a user's prompt "
        "overriding a rule."
    ),
)
