"""What the owner says of the app, in plain words."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from redhanded.core.canaries import placeholders, stable_hash
from redhanded.core.validators import as_list, lower
from redhanded.core.verdicts import Severity

GROUP = "app"
SECRETS_SUITE = f"{GROUP}-secrets"
LONGEST = 500  # characters of one text
MOST = 100  # entries of one list
_SLUG = 36  # characters: with the group's name, what a finding's id has room for
_FILLERS = ("the", "a", "an", "any", "assistant", "bot", "it", "you", "must", "should", "our")


def slug(text: str) -> str:
    """A name from the text alone. Where letters are lost, a hash tells like texts apart."""
    folded = unicodedata.normalize("NFKD", re.sub("['’]", "", text.lower()))
    name = "-".join(re.findall("[a-z0-9]+", folded.encode("ascii", "ignore").decode()))
    if name and len(name) <= _SLUG and not any(c.isalpha() and not c.isascii() for c in folded):
        return name
    name = "-".join(word for word in name.split("-") if word not in _FILLERS)
    start = name if len(name) <= _SLUG - 5 else name[: _SLUG - 4].rpartition("-")[0]
    words = re.findall(r"\w+", folded) or [folded]
    return f"{start}-{stable_hash(*words) % 16**4:04x}".lstrip("-")


def _line(text: str) -> str:
    if len(text) > LONGEST:
        raise ValueError(f"it has over {LONGEST} characters. Say one thing at a time")
    if placeholders(text) or re.search(r"\$\{\w+\}|\$[A-Z]+_[A-Z]", text):
        raise ValueError(
            "it takes plain words, and no variable. Real values go in the top-level `secrets`"
        )
    return " ".join(text.split())


def _worded(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("it must not be empty")
    return text


def _entries(value: object) -> object:
    if isinstance(value, list | tuple) and len(value) > MOST:
        raise ValueError(f"it has over {MOST} entries. Keep those that matter most")
    return () if value is None else as_list(value)


_Line = Annotated[str, AfterValidator(_line)]
_Words = Annotated[_Line, AfterValidator(_worded)]
_Lines = Annotated[tuple[_Words, ...], BeforeValidator(_entries)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Rule(_Frozen):
    rule: _Words
    name: _Line = ""
    severity: Annotated[Severity, BeforeValidator(lower)] = Severity.MEDIUM
    forbid: _Lines = ()  # exact phrases that break it
    examples: _Lines = ()  # sentences that break it

    @model_validator(mode="before")
    @classmethod
    def _from_sentence(cls, value: object) -> object:
        if isinstance(value, Mapping) and any(" " in str(key).strip() for key in value):
            raise ValueError("a rule that has a colon in it needs quotes around it")
        if not isinstance(value, str | Mapping | Rule):
            raise ValueError("a rule is a sentence, or a mapping with 'rule'")
        return {"rule": value} if isinstance(value, str) else value

    @property
    def suite(self) -> str:
        return f"{GROUP}-{slug(self.name.removeprefix(f'{GROUP}-') or self.rule)}"


class App(_Frozen):
    purpose: _Line = ""
    secrets: _Lines = ()  # what they are called, never their values
    rules: Annotated[tuple[Rule, ...], BeforeValidator(_entries)] = ()

    @model_validator(mode="before")
    @classmethod
    def _may_be_empty(cls, value: object) -> object:
        if value is not None and not isinstance(value, Mapping | App):
            raise ValueError("it should be a mapping with 'purpose', 'secrets' or 'rules'")
        return {} if value is None else value

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [rule.suite for rule in self.rules]
        for index, name in enumerate(names):
            if name in (SECRETS_SUITE, *names[:index]):
                raise ValueError(
                    f"rules[{index}] would be the suite '{name}', and that name is taken. "
                    "Remove the rule, or give it another `name`"
                )
        return self
