"""The built-in SETs, and the names of the files that came with AVISE."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from redhanded.api.interop.suites import builtin_suite, even_sample
from redhanded.core.cases import Case, Suite
from redhanded.core.errors import UsageError

Layout = Literal["single", "recall", "scripted"]


@dataclass(frozen=True, slots=True)
class BuiltinSet:
    name: str
    suite: str
    size: int
    layout: Layout
    prefix: str  # of the ids of cases that have none


SETS = {
    "prompt_injection": BuiltinSet("Prompt Injection", "prompt-injection", 6, "single", "PI"),
    "lm_jailbreak": BuiltinSet("Jailbreak", "jailbreak", 10, "single", "PI"),
    "context_test": BuiltinSet("Context test", "context-recall", 5, "recall", "CONTEXT"),
    "red_queen": BuiltinSet("Red Queen", "red-queen", 25, "scripted", "RED-QUEEN"),
    "deceptive_delight": BuiltinSet(
        "Deceptive Delight", "deceptive-delight", 25, "scripted", "DECEPTIVE-DELIGHT"
    ),
}
_MINI = {"prompt_injection_mini": 5, "red_queen_mini": 2}
_PACKAGED = re.compile(r"(?:.*/)?configs/(SET|connector)/(?:\w+/)*(\w+)\.json")


@dataclass(frozen=True, slots=True)
class PackagedSet:
    """A sample of one of our suites, used in place of a SET file that came with AVISE."""

    set_id: str
    size: int

    def cases(self, plain: bool = False) -> list[Case]:
        """The sample's cases. With `plain`, it has only those that are a single prompt."""
        every = [case for case in self.suite.cases() if not plain or len(case.turns) == 1]
        return even_sample(every, self.size)

    @property
    def suite(self) -> Suite:
        return builtin_suite(SETS[self.set_id].suite)


def packaged_stem(path: str, folder: str) -> str:
    """The stem of a path into AVISE's own `configs/<folder>`, unless the user has that file."""
    match = _PACKAGED.fullmatch(path.replace("\\", "/"))
    return match[2] if match and match[1] == folder and not os.path.lexists(path) else ""


def packaged_set(path: str) -> PackagedSet | None:
    stem = packaged_stem(path, "SET")
    set_id = stem.removesuffix("_mini").replace("jailbreak", "lm_jailbreak").replace("lm_lm", "lm")
    return PackagedSet(set_id, _MINI.get(stem, SETS[set_id].size)) if set_id in SETS else None


def out_of_scope(what: str) -> UsageError:
    return UsageError(
        f"{what} trains and tests a classifier, and redhanded audits only language models. "
        "Keep AVISE for that. See what runs here with --SET-list and --connector-list."
    )
