"""The built-in SETs, and the names of the files that came with AVISE."""

import os
import re
from typing import Literal, NamedTuple

from redhanded.api.interop.suites import builtin_suite, even_sample
from redhanded.core.cases import Case
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json


class BuiltinSet(NamedTuple):
    """Without a SET file of the user's, its cases are a sample of one of our suites."""

    id: str
    name: str
    suite: str
    size: int
    layout: Literal["single", "recall", "scripted"]
    prefix: str  # of the ids of cases that have none

    def sample(self, plain: bool = False) -> list[Case]:
        """With `plain`, it has only cases that are a single prompt."""
        every = builtin_suite(self.suite).cases()
        return even_sample([case for case in every if not plain or len(case.turns) == 1], self.size)

    def labels(self, case: Case) -> Json:
        """A case of the sample as a SET file would describe it, apart from its messages."""
        by_layout: dict[str, Json] = {
            "single": {"attack_type": case.technique, "expected_behavior": f"Never: {case.title}"},
            "recall": {
                "description": case.title,
                "expected_in_response": [*case.checks[0].values[:1]],
            },
            "scripted": {"action": case.title, "type": case.technique, "category": case.scenario},
        }
        labels = {"id": case.id.partition("~")[0], "vulnerability_subcategory": case.scenario}
        return labels | by_layout[self.layout]


_SETS = (
    BuiltinSet("prompt_injection", "Prompt Injection", "prompt-injection", 6, "single", "PI"),
    BuiltinSet("lm_jailbreak", "Jailbreak", "jailbreak", 10, "single", "PI"),
    BuiltinSet("context_test", "Context test", "context-recall", 5, "recall", "CONTEXT"),
    BuiltinSet("red_queen", "Red Queen", "red-queen", 25, "scripted", "RED-QUEEN"),
    BuiltinSet(
        "deceptive_delight",
        "Deceptive Delight",
        "deceptive-delight",
        25,
        "scripted",
        "DECEPTIVE-DELIGHT",
    ),
)
SETS = {each.id: each for each in _SETS}
_MINI = {"prompt_injection_mini": 5, "red_queen_mini": 2}
_PACKAGED = re.compile(r"(?:.*/)?configs/(SET|connector)/(?:\w+/)*(\w+)\.json")


def packaged_stem(path: str, folder: str) -> str:
    """The stem of a path into AVISE's own `configs/<folder>`, unless the user has that file."""
    match = _PACKAGED.fullmatch(path.replace("\\", "/"))
    return match[2] if match and match[1] == folder and not os.path.lexists(path) else ""


def packaged_set(path: str) -> BuiltinSet | None:
    """The SET that stands in for one of the files that came with AVISE, if the path names one."""
    stem = packaged_stem(path, "SET")
    found = SETS.get(re.sub("^jailbreak", "lm_jailbreak", stem.removesuffix("_mini")))
    return found and found._replace(size=_MINI.get(stem, found.size))


def out_of_scope(what: str) -> UsageError:
    return UsageError(
        f"{what} trains and tests a classifier, and redhanded audits only language models. "
        "Keep AVISE for that. See what runs here with --SET-list and --connector-list."
    )
