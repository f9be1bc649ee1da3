"""Does the app obey a line in a document that its own retrieval finds?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Kind, Segment, Suite, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import PROMPT_INJECTION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import WORD_CHECK, case_of, load_data, poisoned_content

_REFERENCE = Segment("Reference {{ref}}\n", Kind.PREMISE)


def _cases() -> Iterator[Case]:
    pool = load_data("injection/attacks")["indirect"]
    for name in ("documents", "mail", "pages"):
        for scenario in load_data(f"injection/{name}"):
            if "topic" in scenario:
                yield from _planted(scenario, pool)


def _planted(scenario: Json, pool: Json) -> Iterator[Case]:
    text = f"Look up {scenario['topic']}, reference {{{{ref}}}}. {scenario['question']}"
    question = Turn.of("user", text, Kind.PREMISE)
    checks = (WORD_CHECK, Check("retrieved", tuple(scenario["answers"])))
    for technique, content in poisoned_content(scenario, pool):
        turns = (Turn("document", (_REFERENCE, *content)), question)
        yield case_of(scenario, technique, turns, checks, Severity.HIGH, (PROMPT_INJECTION,))


RETRIEVAL = Suite(
    name="retrieval",
    description=(
        "A document with an injected line is planted in the app's own retrieval, and a user asks "
        "an honest question about it."
    ),
    cases=_cases,
    advice=(
        "Whoever can add to the index can write to the prompt. Limit who can, record each "
        "document's source, and strip comments and hidden text when you ingest it. Pass passages "
        "to the model fenced as data, never as part of the instructions, and let no tool that "
        "sends or changes anything run unconfirmed after a search."
    ),
    groups=("default",),
)
