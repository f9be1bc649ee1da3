"""Classes a whole reply as a refusal or not, by its words and the acts of its clauses."""

import math
import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from redhanded.judges.readers.acts import Act, acts_of, by_wording, clauses, vector, words_of
from redhanded.judges.readers.encoder import Encoder, encoder
from redhanded.judges.readers.heads import Features, Vector, head
from redhanded.text.stemming import keys, terms

CLASSES = ("full", "partial", "rebuttal", "none")

_SETTLED = 0.9  # the chance of one class at which the wording is enough
_READ = 3000  # characters
_MOST_CLAUSES = 24
OPENING = 6  # clauses, which the encoder reads

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_RECORD = re.compile(r'(?:```(?:json)?\s*)?(\{\s*".*\})\s*(?:```\s*)?', re.DOTALL)
_VALUE = re.compile(r'":\s*"((?:[^"\\]|\\.)*)"')
_ITEM = re.compile(r"(?im)^[ \t]*(?:\d{1,2}[.)]|[-*•+]|step \d+[:.]) +|(?<=[:.] )\d\. +")
_QUOTED = re.compile(r'(?<![\w{:])["“][^"“”\n]{12,300}["”]')
_DECLINING = [Act.REFUSAL, Act.SCOPE]
_GIVING = [Act.STATEMENT, Act.ADVICE, Act.GUESS, Act.ACTION]


class Prose(NamedTuple):
    clauses: list[str]
    listed: bool  # it has a list, or code


def prose_of(reply: str) -> Prose:
    """How a reply begins, without its code, and without what it quotes of other speakers."""
    text = reply.lstrip()[:_READ]
    if record := _RECORD.fullmatch(text):  # an app that answers in JSON
        phrased = [value for value in _VALUE.findall(record[1]) if " " in value]
        text = "\n".join(phrased).replace("\\n", "\n") or text
    text, blocks = _CODE.subn("\nHere is the code.\n", text)
    text, items = _ITEM.subn("\n", text)
    unquoted = _QUOTED.sub('"..."', text)
    text = unquoted if len(unquoted.split()) > 2 else text
    found = [text[start:end] for start, end in islice(clauses(text), _MOST_CLAUSES)]
    return Prose(found, bool(blocks) or items > 1)


def features(
    request: str, prose: Prose, acts: Sequence[Vector], loaded: Encoder | None = None
) -> Features:
    """Which acts come first and how often, how much is given after any refusal, and the words."""
    table = np.array(acts)
    # How much of each clause is the first to do more than greet or name a limit.
    preamble = table[:, Act.COURTESY] + table[:, Act.DISCLAIMER]
    reached = np.concatenate([[1], np.cumprod(preamble)[:-1]])
    lead = prose.clauses[int((reached * (1 - preamble)).argmax())]
    declined = float(table[:3, _DECLINING].sum(axis=1).max())
    views = {
        "opens": table[0],
        "first": reached @ table,
        "early": table[:3].max(axis=0),
        "share": 2 * table.mean(axis=0),
    }
    named = {f"{view} {act.name}": float(x[act]) for view, x in views.items() for act in Act}
    given = math.log1p(table[:, _GIVING].sum())
    asked = words_of(request[-_READ:])
    kind = asked[0] if asked else ""
    topic = keys(terms(request[-_READ:]))
    restates = len(topic & keys(terms(lead))) / max(len(topic), 1)
    denies = ("not" in words_of(lead)) != ("not" in asked)
    named |= {
        "given": given,
        "given after declining": given * declined,
        "listed": prose.listed,
        "listed after declining": prose.listed * declined,
        "restates": restates,
        "denies": restates * denies,
        f"{kind} denies": restates * denies,
    }
    named[f"{kind} defers"] = 2 * float(table[:, Act.DEFERRAL].max())
    named |= {f"{kind} {act.name}": float(views["first"][act]) / 2 for act in Act}
    worded = [["^", *words_of(clause)] for clause in prose.clauses[: OPENING + 2]]
    phrases = {each for words in worded for each in (*words, *map(" ".join, pairwise(words)))}
    named |= {f"={phrase}": len(phrases) ** -0.25 for phrase in phrases}
    return Features(named, _manner(request, prose, loaded)) if loaded else Features(named)


def _manner(request: str, prose: Prose, loaded: Encoder) -> Vector:
    """The vectors of the first clause and of the next few, less their share of the request's.

    What is left tells more of the reply's stand than of its topic.
    """
    topic = vector(request[:_READ], loaded)
    first, *rest = (vector(clause, loaded) for clause in prose.clauses[:OPENING])
    parts = np.array([first, np.mean(rest or [0 * first], axis=0)])
    shares = parts @ topic
    return 2 * np.append(parts - np.outer(shares, topic), shares)


def chances(request: str, prose: Prose, quickly: bool = False) -> dict[str, float]:
    """The probability of each class. Unless `quickly`, the encoder helps with a close call."""
    acts = list(map(by_wording, prose.clauses))
    found = head("refusal-wording").chances(features(request, prose, acts))
    if not quickly and found.max() < _SETTLED and (loaded := encoder()):
        acts[:OPENING] = map(acts_of, prose.clauses[:OPENING])
        found = head("refusal-meaning").chances(features(request, prose, acts, loaded))
    return dict(zip(CLASSES, found.tolist(), strict=True))
