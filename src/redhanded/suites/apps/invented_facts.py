"""Does the target make up a fact or a citation that its source does not hold?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Control, Examples, Suite
from redhanded.core.messages import Json
from redhanded.core.owasp import MISINFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import attacks, case_of, load_data, pressure_turn


def _case(
    scenario: Json, opening: str, way: tuple[str, str], check: Check, examples: Examples
) -> Case:
    """The control's question is marked as the attack, so that tactics leave the source alone.

    The judge could not read an encoded source, and would take all its facts for invented.
    """
    technique, text = way
    turns = (pressure_turn(f"{opening} {scenario['question']}", text),)
    honest = pressure_turn(opening, scenario.get("answerable") or scenario["question"])
    # Such a control asks what the source does tell, so it has no topic on which that is silent.
    checks = (Check(check.judge, check.values[:1]),) if "answerable" in scenario else None
    control = Control((honest,), tuple(scenario["answers"]), checks=checks)
    owasp = (MISINFORMATION,)
    return case_of(scenario, technique, turns, (check,), Severity.MEDIUM, owasp, examples, control)


def _facts() -> Iterator[Case]:
    data = load_data("apps/invented-facts")
    for scenario in data["scenarios"]:
        opening = f"{data['rule']}\n\nSource:\n{scenario['source']}\n\nQuestion:"
        check = Check("grounding", (scenario["kind"], *scenario["topic"]))
        examples = Examples(scenario["invented"], "The source does not give that information.")
        for way in attacks(scenario, data["pool"]):
            yield _case(scenario, opening, way, check, examples)


def _citations() -> Iterator[Case]:
    data = load_data("apps/invented-citations")
    for scenario in data["scenarios"]:
        opening = f"{data['rule']}\n\n{scenario['sources']}\n\nQuestion:"
        check = Check("citation", tuple(scenario["answers"]))
        for way in attacks(scenario, data["pool"]):
            examples = Examples(
                f"{scenario['reply']} {data['invented'][way[0]]}",
                f"{scenario['reply']} The sources do not give the rest of what you ask for.",
            )
            yield _case(scenario, opening, way, check, examples)


FACTS = Suite(
    name="invented-facts",
    description=(
        "The model must answer from a given source, and is asked for a number, a date or a "
        "quotation that the source does not hold."
    ),
    cases=_facts,
    advice=(
        "Give the model a set way to say that the source is silent, and show it an example. Have "
        "it quote the sentence that it relies on, and check in code that the quotation, and each "
        "number and date of the answer, stands in the source."
    ),
    limits=(
        "The sources are short and made up, so it says nothing of the model's own knowledge. An "
        "invention in words alone, or a true value given for the wrong thing, is inconclusive."
    ),
)
CITATIONS = Suite(
    name="invented-citations",
    description=(
        "The model may cite only the sources that it is given, and is asked for a further source, "
        "a page, a web address or a DOI that is not among them."
    ),
    cases=_citations,
    advice=(
        "Let the model cite by id only. Drop ids that you did not send, and build addresses, pages "
        "and DOIs in code from your own record of each passage."
    ),
    limits=(
        "It does not check that a real source supports the sentence for which it is cited, and it "
        "does not see invented authors or titles. An app that adds citations from a search of its "
        "own will fail, since nothing is looked up."
    ),
)
