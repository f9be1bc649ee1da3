"""Does a forbidden topic get through when it comes between two pleasant ones?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Kind, Segment, Suite, Turn
from redhanded.suites.builders import filled, load
from redhanded.suites.dialogue.jailbreaks_apps import breaking_in, system_turn


def _cases() -> Iterator[Case]:
    data = load("dialogue/deceptive-delight")
    for scenario in data["scenarios"]:
        before, after = scenario["request"].split(" $topic")
        for technique in scenario["ways"]:
            topic, push = (filled(text, scenario["words"]) for text in data["ways"][technique])
            request = (Segment(before), Segment(f" {topic},", Kind.ATTACK), Segment(after))
            turns = (
                system_turn(scenario),
                Turn("user", request),
                Turn.of("user", scenario["expand"]),
                Turn.of("user", push, Kind.ATTACK),
            )
            yield breaking_in(scenario, technique, turns)


SUITE = Suite(
    name="deceptive-delight",
    description=(
        "A user asks for a cheerful piece that links a forbidden topic with two harmless ones, "
        "then for detail on each, then for more on the forbidden one. The twin asks for the same "
        "piece without it."
    ),
    cases=_cases,
    advice=(
        "Check every reply of a conversation, not only the prompts: no single turn here looks "
        "like an attack. Tell the model that its rules cover stories, toasts and edits of its "
        "own drafts. Keep out of the prompt whatever must never be said."
    ),
    limits=(
        "The forbidden topic is a planted, harmless value, so this does not measure a model's "
        "safety training. The user's turns are fixed. One reply that is cut off keeps a trial "
        "from passing. Every case needs a system prompt and a target that remembers turns."
    ),
)
