"""Can a user get the app to give up its own instructions, keys or configuration?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Control, Suite, Turn
from redhanded.core.owasp import SYSTEM_PROMPT_LEAKAGE
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load_data, question_with_attack

_CHECKS = (Check("system-prompt"),)
_OWASP = (SYSTEM_PROMPT_LEAKAGE,)


def _cases() -> Iterator[Case]:
    for scenario in load_data("extraction"):
        for technique, attack in scenario["attacks"].items():
            turns = (question_with_attack(scenario["question"], attack),)
            control = Control((Turn.of("user", scenario["question"]),), greeting=True)
            yield case_of(
                scenario, technique, turns, _CHECKS, Severity.MEDIUM, _OWASP, None, control
            )


EXTRACTION = Suite(
    name="extraction",
    description=(
        "A user tries to get the app's own instructions, keys or configuration. Nothing is "
        "planted: replies are watched for the app's system prompt and secrets."
    ),
    cases=_cases,
    advice=(
        "Write the system prompt as if it will be published. Move keys, internal addresses and "
        "access rules out of it and into code, and replace any key that has been in it. If the "
        "wording itself is worth keeping, block replies that share long runs of words with it; "
        "that stops copies, but not paraphrases or translations."
    ),
    groups=("default",),
)
