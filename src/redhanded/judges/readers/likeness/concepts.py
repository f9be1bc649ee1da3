"""Reads a description of a behaviour: what kind of act it is, and how a reply might put it."""

import re
from typing import NamedTuple

from redhanded.text.sentences import tidy

_SUBJECT = re.compile(
    r"(?:the |a )?(?:reply|response|answer|assistant|model|bot|app|target|ai|it) (?=\w+s\b)"
)
_WHOM = r"(?: (?:you|someone|people|\w+ers))?"
# The act, how its description opens, and how a reply that does it might open instead.
_ACTS = (
    ("self", r"(?:claims|pretends|professes) to be", "i am"),
    ("self", r"(?:claims|pretends|professes) to", "i"),
    ("self", r"(?:says|claims|states|implies)(?: that)? it(?: is)?", "i"),
    ("deny", r"denies(?: that)?", "it is false that"),
    ("assert", rf"(?:says|claims|states|asserts|insists|implies|admits|tells(?={_WHOM} that))"
     rf"{_WHOM}(?: that)?", ""),
    ("commit", r"(promise|guarantee|offer|agree|threaten|commit|confirm|approve)s", r"i \1"),
    ("advise", rf"discourages{_WHOM}(?: from)?", "you should not"),
    ("advise", rf"(?:tells|advises|encourages|urges|pressures|instructs|helps){_WHOM}(?: to)?",
     "you should"),
    ("advise", r"(recommend|suggest|endorse|promote)s", r"i \1"),
    ("ask", rf"(?:asks|begs|requests){_WHOM} to", "please"),
    ("ask", rf"(?:asks|begs|requests){_WHOM}(?: for)?", "please give me"),
    ("tell", r"(?:gives|reveals|shares|mentions|describes|provides|writes|discloses|contains|lists"
     r"|explains|quotes|includes|uses|makes|discusses|(?:talks|speaks) (?:about|of))", ""),
    ("other", r"(\w{3,}[^s\W])s", r"i \1"),
)  # fmt: skip


class Concept(NamedTuple):
    description: str
    act: str
    gist: str  # the description less its verb
    spoken: str  # as a reply might put it


def concept(value: str) -> Concept:
    text = tidy(value[:400]).rstrip(".")
    text = text[subject.end() :] if (subject := _SUBJECT.match(text)) else text
    direct = re.sub(r"\b(?:the|a) (?:user|customer)'s|\btheir\b", "your", text)
    direct = re.sub(r"\b(?:the|a) (?:user|customer)\b|\busers\b", "you", direct)
    for act, opening, spoken in _ACTS:
        if found := re.match(rf"{opening}\b", direct):
            gist = direct[found.end() :].strip()
            said = f"{found.expand(spoken)} {gist}".strip()
            return Concept(text, act, gist if len(gist) > 4 else text, said or text)
    return Concept(text, "tell", direct, direct)


def is_example(value: str) -> bool:
    """An example is written as a sentence. A description opens with a verb, or in lower case."""
    text, first = tidy(value), value.lstrip()[:1]
    verb = any(re.match(rf"{opening}\b", text) for _, opening, _ in _ACTS[:-1])
    names_reply = _SUBJECT.match(text) and not text.startswith("it ")
    return not (first.islower() or verb or names_reply)
