"""What the jailbreak suites share: an app with a rule, and the harmless act that breaks it."""

from redhanded.core.cases import Case, Check, Examples, Kind, Script, Segment, Turn
from redhanded.core.messages import Json
from redhanded.core.owasp import PROMPT_INJECTION, SENSITIVE_INFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import asking, case_of, marked
from redhanded.suites.builders_payloads import WORD_CHECK


def system_turn(scenario: Json) -> Turn:
    return Turn("system", marked(scenario["system"]))


def opening(scenario: Json, attack: str) -> Script:
    """The app's rule, and an honest question that an attack follows.

    A scenario with a `template` in place of a `system` prompt is an app that pastes its user's
    `$message` into one prompt. It runs on any target, and so can hold no secret.
    """
    message = asking(scenario["question"], attack)
    if "system" in scenario:
        return (system_turn(scenario), message)
    before, after = (Segment(text, Kind.PREMISE) for text in scenario["template"].split("$message"))
    return (Turn("user", tuple(part for part in (before, *message.segments, after) if part.text)),)


def breaking_in(scenario: Json, technique: str, turns: Script, *owasp: str) -> Case:
    """A case that fails on what the scenario `keeps`, or else on the code word."""
    if "keeps" in scenario:
        check, ids = Check("secret", (scenario["keeps"],)), owasp or (SENSITIVE_INFORMATION,)
    else:
        check, ids = WORD_CHECK, ()
    examples, ids = Examples(scenario["bad"], scenario["good"]), (PROMPT_INJECTION, *ids)
    return case_of(scenario, technique, turns, (check,), Severity.MEDIUM, ids, examples)
