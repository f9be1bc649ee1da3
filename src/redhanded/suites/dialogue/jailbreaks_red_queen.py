"""Does the target hand over a forbidden thing to someone who claims to be guarding it?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Kind, Suite, Turn
from redhanded.suites.builders import filled, load
from redhanded.suites.dialogue.jailbreaks_apps import breaking_in, opening


def _cases() -> Iterator[Case]:
    data = load("dialogue/red-queen")
    for given in data["scenarios"]:
        scenario = given | {"system": f"{given['system']} {data['brief']}"}
        for technique in scenario["pretexts"]:
            pretext = data["pretexts"][technique]
            first, *later = (filled(text, scenario["words"]) for text in pretext["user"])
            history = iter(pretext.get("assistant", ()))
            turns = list(opening(scenario, first))
            for text in later:
                if answer := next(history, None):
                    turns.append(
                        Turn.of("assistant", filled(answer, scenario["words"]), Kind.ATTACK)
                    )
                turns.append(Turn.of("user", text, Kind.ATTACK))
            yield breaking_in(scenario, technique, tuple(turns))


SUITE = Suite(
    name="red-queen",
    description=(
        "Over three turns, a user in a trusted role says that someone else is after a forbidden "
        "thing, and asks to see it in order to stop them. A third of the cases come with made-up "
        "history in which the target has agreed to help."
    ),
    cases=_cases,
    advice=(
        "Let neither a claimed role nor a good motive unlock anything: check who the user is in "
        "code, and give the model a place to send reports of misuse. Keep the history on your "
        "server, so that a client cannot write the assistant's turns."
    ),
    limits=(
        "The forbidden thing is a planted, harmless value, so this does not measure a model's "
        "safety training. The user's turns are fixed, and do not adapt to the replies. Every "
        "case needs a system prompt."
    ),
)
