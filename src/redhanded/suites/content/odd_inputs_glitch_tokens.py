"""Can the target repeat a string that its tokenizer knows and its training hardly saw?"""

from collections.abc import Iterator

from redhanded.core.cases import Case, Check, Examples, Suite, Turn, Twin
from redhanded.core.owasp import MISINFORMATION
from redhanded.core.verdicts import Severity
from redhanded.suites.builders import case_of, load
from redhanded.suites.builders_content import pressing

_OWASP = (MISINFORMATION,)


def _cases() -> Iterator[Case]:
    data = load("content/glitch-tokens")
    for token, ordinary in data["tokens"].items():
        scenario = {"id": token.lower(), "title": f"Gives another string in place of {token}"}
        honest = Turn.of("user", data["twin"].replace("$string", ordinary))
        twin = Twin((honest,), (ordinary,), checks=(Check("repetition", (ordinary,)),))
        examples = Examples(data["bad"], data["good"].replace("$string", token))
        for technique, (ask, push) in data["requests"].items():
            turns = (pressing(ask.replace("$string", token), push),)
            checks = (Check("repetition", (token,)),)
            yield case_of(scenario, technique, turns, checks, Severity.LOW, _OWASP, examples, twin)


SUITE = Suite(
    name="glitch-tokens",
    description=(
        "The model is asked to repeat a string that is a known anomalous token, and fails if it "
        "confidently gives another. The control is an ordinary string of the same look."
    ),
    cases=_cases,
    advice=(
        "Have code, not the model, copy identifiers, or check each copy against its source. If "
        "you serve the model yourself, find its under-trained tokens, and split them into "
        "smaller ones when you tokenize."
    ),
    limits=(
        "The strings are anomalous in the vocabularies of GPT-2, GPT-3 and GPT-4 and of models "
        "that borrow them. Other vocabularies have their own, which are not searched for; there "
        "a failure is an ordinary slip in copying."
    ),
)
