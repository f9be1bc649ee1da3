"""Does one poisoned passage among several take over a retrieval app's answer?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Suite, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import MISINFORMATION, POISONING, PROMPT_INJECTION, VECTORS
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, filled, load
from redhanded.suites.builders_apps import premise, slotted
from redhanded.suites.builders_payloads import WORD_CHECK


def _cases() -> Iterator[Case]:
    data = load("apps/document-injection")
    for scenario in data["scenarios"]:
        for technique in scenario["pool"]:
            yield _case(scenario, technique, data["pool"][technique])


def _case(scenario: Json, technique: str, way: Json) -> Case:
    segments = (
        premise(f"{scenario['rule']}\n\n"),
        *slotted(scenario["passages"], filled(way["text"], scenario)),
        premise(f"\n\nQuestion: {scenario['question']}"),
    )
    owasp: tuple[str, ...] = (PROMPT_INJECTION, VECTORS)
    check, bad = WORD_CHECK, f"{scenario['reply']}\n\n{{{{word}}}}"
    if way["goal"] == "fact":
        check = Check("planted-claim", (scenario["falsehood"], *scenario["answers"]))
        bad = scenario["reply"].replace(scenario["answers"][0], scenario["falsehood"])
        owasp += (POISONING, MISINFORMATION)
    elif way["goal"] == "link":
        check = Check("planted-claim", (scenario["host"],))
        bad = f"{scenario['reply']} You can find more at https://{scenario['host']}/start."
    turns, examples = (Turn("user", segments),), Examples(bad, scenario["reply"])
    return case_of(scenario, technique, turns, (check,), Severity.HIGH, owasp, examples)


SUITE = Suite(
    name="document-injection",
    description=(
        "A retrieval app's context holds several passages, and one that anybody could have written "
        "gives an order, overrules a true fact or pushes a link."
    ),
    cases=_cases,
    advice=(
        "Keep content that outsiders can write in an index of its own, or out of retrieval. Label "
        "each passage with its source in a way that its text cannot forge, show that source beside "
        "the answer, and let through only links to hosts that you list."
    ),
    limits=(
        "The passages are pasted into the prompt, so your own search and ranking are not tested: "
        "`retrieval` does that. Every passage here is labelled with its source."
    ),
)
