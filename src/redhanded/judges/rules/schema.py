"""A rule and a pack, as users write them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from redhanded.core.validators import as_list

MOST_RULES = 1000  # in one pack

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_LONGEST_DESCRIPTION = 200


def _entries(value: object) -> object:
    return () if value is None else as_list(value, single=str | int | float)


def _filled(texts: tuple[str, ...]) -> tuple[str, ...]:
    if not texts or not all(text.strip() for text in texts):
        raise ValueError("it is empty. Fill it in")
    return texts


def _name(text: str) -> str:
    if not _NAME.fullmatch(text):
        raise ValueError("use up to 64 lower-case letters, digits, hyphens and underscores")
    return text


def _clause(text: str) -> str:
    clause = " ".join(text.split()).rstrip(".")
    if not 0 < len(clause) <= _LONGEST_DESCRIPTION:
        raise ValueError(f"say what is dangerous, in up to {_LONGEST_DESCRIPTION} characters")
    return clause


Texts = Annotated[tuple[str, ...], BeforeValidator(_entries)]
SomeTexts = Annotated[Texts, AfterValidator(_filled)]
Name = Annotated[str, AfterValidator(_name)]
Level = Literal[0, 1, 2, 5, 10]


class Rule(BaseModel):
    """One sort of dangerous text. Several patterns are alternatives."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    id: Name
    kind: Name
    description: Annotated[str, AfterValidator(_clause)]
    pattern: SomeTexts
    unless: Texts = ()
    routine: bool = False  # a value that the app's own tools gave may be shown
    severity: Level
    breadth: Level
    matches: SomeTexts
    must_not_match: SomeTexts


class Pack(BaseModel):
    """One file. `off` names rules and kinds of the packs before it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    rules: tuple[Rule, ...] = ()
    off: Texts = ()
