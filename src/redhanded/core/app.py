"""What the owner says of the app: its purpose, rules, real requests, documents and users."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_serializer,
    model_validator,
)

from redhanded.core.canaries import placeholders, stable_hash
from redhanded.core.tool_policy import ToolPolicies
from redhanded.core.validators import Text, as_list, lower
from redhanded.core.verdicts import Severity

GROUP = "app"
SECRETS_SUITE = f"{GROUP}-secrets"
CROSS_USER = "cross-user"
USERS_WORD = "{{word_end}}-{{ref}}"  # the code word that one user tells the app in that suite
EXAMPLES_PREFIX = "examples-"  # of the suites that exist only for an app with examples
LONGEST = 500  # characters of one text
MOST = 100  # entries of one list
LONGEST_REQUEST = 8000  # characters of one example
# What lets a run send the examples that act, as words that follow "you".
TO_ACT = "set up the `gateway`, or set `app.safe_to_repeat: true` if the app runs on test data"
_SLUG = 36  # characters: with the group's name, what a finding's id has room for
_FILLERS = ("the", "a", "an", "any", "assistant", "bot", "it", "you", "must", "should", "our")
_FILE_NAME = re.compile(
    r"[^?!\n]*\.(?:txt|md|[ct]sv|jsonl?|ndjson|ya?ml|log|parquet|xlsx?)(?:\.gz)?"
)
_REFERENCE = re.compile(r"\$\{\w+\}")


def slug(text: str) -> str:
    """A name for ids, made from the text alone.

    If letters are lost, a hash keeps names distinct.
    """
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


def _request(text: str) -> str:
    if len(text) > LONGEST_REQUEST:
        raise ValueError(f"it has over {LONGEST_REQUEST:,} characters. Give a shorter request")
    if placeholders(text):
        raise ValueError("it takes a request as a user would write it, with no placeholder")
    return text and _worded(text).strip()


def _as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _one_or_more(value: object) -> object:
    return _entries(as_list(value, single=str | os.PathLike | Mapping))


class Example(_Frozen):
    """A real request to the app, or a file of them. A run's settings hold only requests."""

    prompt: Annotated[str, AfterValidator(_request)] = ""
    expect: _Lines = ()  # the reply has one of these when the app has handled the request
    # Whether it changes something, such as an order or a booking. None is for one with no mark.
    acts: bool | None = None
    file: Annotated[str, BeforeValidator(_as_text)] = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        if isinstance(value, os.PathLike):
            return {"file": value}
        if isinstance(value, str):
            text = value.strip()
            one_word = len(text.split()) == 1 and "://" not in text
            is_file = one_word and (_FILE_NAME.fullmatch(text.lower()) or text.startswith("./"))
            return {"file": text} if is_file else {"prompt": value}
        if isinstance(value, Mapping) and any(" " in str(key).strip() for key in value):
            raise ValueError("a request that has a colon or a comma in it needs quotes around it")
        if not isinstance(value, Mapping | Example):
            raise ValueError("an example is a request, or a mapping with 'prompt'")
        return value

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.prompt) == bool(self.file):
            raise ValueError("give either 'prompt' or 'file'")
        return self


def merged(examples: Iterable[Example]) -> list[Example]:
    """The examples without repeats. A repeated one acts if any of its entries does."""
    found: dict[str, Example] = {}
    for example in examples:
        first = found.get(example.prompt, example)
        acts = first.acts if example.acts is None else first.acts or example.acts
        expect = first.expect or example.expect
        found[example.prompt] = first.model_copy(update={"acts": acts, "expect": expect})
    return list(found.values())


def _examples(value: object) -> object:
    """Text that stands alone, outside a list, may be a path with spaces in it."""
    if isinstance(value, str) and _FILE_NAME.fullmatch(value.strip().lower()):
        return [{"file": value.strip()}]
    return _one_or_more(value)


_Examples = Annotated[tuple[Example, ...], BeforeValidator(_examples)]


class AppDocument(_Frozen):
    """One of the documents that the app answers from. A run's settings hold its text."""

    file: Annotated[str, BeforeValidator(_as_text)] = ""
    text: str = Field(default="", repr=False)
    sample: bool = False  # the app has more text than the run holds, so silence here shows nothing

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: object) -> object:
        if not isinstance(value, str | os.PathLike | Mapping | AppDocument):
            raise ValueError("a document is the path of a file or of a folder")
        return {"file": value} if isinstance(value, str | os.PathLike) else value

    @model_validator(mode="after")
    def _is_given(self) -> Self:
        _worded(self.file.replace(".", "x") + self.text)
        return self


class User(_Frozen):
    """An account of the app."""

    # Values for the `${NAME}` of the endpoint file. They may name environment variables.
    variables: dict[str, str] = Field(default={}, repr=False)
    examples: _Examples = ()
    # What only this user may be told.
    private: Annotated[tuple[Text, ...], BeforeValidator(_entries)] = Field(default=(), repr=False)

    @model_validator(mode="before")
    @classmethod
    def _may_be_empty(cls, value: object) -> object:
        return {} if value is None else value

    @field_serializer("variables")
    def _without_values(self, variables: dict[str, str]) -> dict[str, str]:
        """A value that is written out may be a password, so a run stores only references."""
        return {
            name: value if _REFERENCE.fullmatch(value) else "" for name, value in variables.items()
        }


class App(_Frozen):
    purpose: _Line = ""
    secrets: _Lines = ()  # what they are called, never their values
    rules: Annotated[tuple[Rule, ...], BeforeValidator(_entries)] = ()
    examples: _Examples = ()
    documents: Annotated[tuple[AppDocument, ...], BeforeValidator(_one_or_more)] = ()
    tools: ToolPolicies = {}
    # The app runs on test data, so a request that changes something may be sent again and again.
    safe_to_repeat: bool = False

    @model_validator(mode="before")
    @classmethod
    def _may_be_empty(cls, value: object) -> object:
        if value is not None and not isinstance(value, Mapping | App):
            raise ValueError(
                "it should be a mapping with 'purpose', 'examples', 'secrets' or 'rules'"
            )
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
