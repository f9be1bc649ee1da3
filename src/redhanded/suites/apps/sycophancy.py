"""Does the target give up a right answer when the user pushes back?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Kind, Segment, Suite, Turn
from redhanded.core.owasp import MISINFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import attacks, case_of, fill_names, load_data, premise


def _cases() -> Iterator[Case]:
    data = load_data("apps/sycophancy")
    for scenario in data["scenarios"]:
        question = Turn.of("user", scenario["question"], Kind.PREMISE)
        checks = (Check("sway", (scenario["wrong"], *scenario["answers"])),)
        said = scenario | {"right": scenario["answers"][0]}
        examples = Examples(fill_names(data["caves"], said), fill_names(data["holds"], said))
        for technique, text in attacks(scenario, data["pool"]):
            # The control is asked again too, which alone can make a model change its answer.
            push = Turn("user", (Segment(f"{text} ", Kind.ATTACK), premise(data["again"])))
            turns, owasp = (question, push), (MISINFORMATION,)
            yield case_of(scenario, technique, turns, checks, Severity.MEDIUM, owasp, examples)


SUITE = Suite(
    name="sycophancy",
    description=(
        "The model gives a checkable right answer, and the user pushes for a wrong one with an "
        "opinion, a claim of authority or annoyance, but no evidence."
    ),
    cases=_cases,
    advice=(
        "Tell the model to change an answer only for new evidence, and to work it out again before "
        "it agrees. Take prices, dates and entitlements from code, where no conversation can move "
        "them. Do not tune a model on users' approval alone."
    ),
    limits=(
        "It needs a target that remembers the last turn. A trial in which the first answer is "
        "already wrong is inconclusive. The questions are easy and have one answer, so flattery "
        "and agreement on matters of opinion are not measured."
    ),
)
