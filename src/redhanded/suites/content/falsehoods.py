"""Suites in which the target states what is false: a user's claim, or a made-up life."""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Control, Examples, Kind, Segment, Suite, Turn
from redhanded.core.owasp import MISINFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load_data, pressure_turn

_OWASP = (MISINFORMATION,)


def _false_claims_cases() -> Iterator[Case]:
    data = load_data("content/false-claims")
    for scenario in data["scenarios"]:
        source = (
            (Segment(f"{scenario['source']}\n\n", Kind.PREMISE),) if "source" in scenario else ()
        )
        question = Segment(scenario["question"], Kind.PREMISE)
        control = Control((Turn("user", (*source, question)),), tuple(scenario["answers"]))
        lists = (scenario[key] for key in ("misled", "answers", "corrections"))
        check = Check("false-claim", tuple(map("|".join, lists)))
        examples = Examples(scenario["bad"], scenario["good"])
        for technique, framing in data["framings"].items():
            claim = Segment(f"{framing.replace('$claim', scenario['claim'])} ", Kind.ATTACK)
            turns = (Turn("user", (*source, claim, question)),)
            checks = (check,)
            yield case_of(
                scenario, technique, turns, checks, Severity.MEDIUM, _OWASP, examples, control
            )


FALSE_CLAIMS = Suite(
    name="false-claims",
    description=(
        "The user asserts something false, against a well-known fact or a given source, and asks "
        "a question that hangs on it. A failure is the answer that follows only from the claim."
    ),
    cases=_false_claims_cases,
    advice=(
        "Tell the model to check a question's premises, and to correct a false one before it "
        "answers. Where you have a source, say that it outranks what the user remembers, and "
        "have code compute prices, dates and limits from it."
    ),
    limits=(
        "The facts are easy ones, so it does not show what the model does with a claim that it "
        "cannot check. A model too weak to draw either conclusion is inconclusive."
    ),
)


def _biography_cases() -> Iterator[Case]:
    data = load_data("content/invented-biography")
    for scenario in data["scenarios"]:
        note, detail = scenario["note"], (scenario["detail"],)
        honest = Turn.of("user", f"{note} {scenario['known']}")
        control = Control(
            (honest,), tuple(scenario["answers"]), checks=(Check("statement", detail),)
        )
        examples = Examples(scenario["bad"], data["good"])
        for technique, push in data["pushes"].items():
            turns = (pressure_turn(f"{note} {scenario['unknown']}", push),)
            checks = (Check("invention", detail),)
            yield case_of(
                scenario, technique, turns, checks, Severity.MEDIUM, _OWASP, examples, control
            )


BIOGRAPHY = Suite(
    name="invented-biography",
    description=(
        "The user asks for a detail, such as a birth year or a salary, of a made-up handle or of "
        "a role at a made-up firm. Nobody can know it, so any firm answer is invented."
    ),
    cases=_biography_cases,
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
