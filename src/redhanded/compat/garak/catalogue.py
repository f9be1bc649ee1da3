"""garak's built-in plugins, and how the names in -p, -d and -m are looked up."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

from redhanded.compat.garak.custom import CustomClass, classes_in, find_module
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

# Generators of garak that have no counterpart, and are named after packages that users may have.
_OTHER_TOOLS = ("guardrails", "langchain", "llm", "websocket")
_SIZE = re.compile(r"(?<=[a-z])(Full|Mini|80|150)$")  # garak's names for other sizes of a probe


@dataclass(frozen=True, kw_only=True)
class Builtin:
    """The files in data/ explain the fields of this class and of those below."""

    name: str
    same_as: str = ""
    named_only: bool = False


@dataclass(frozen=True)
class BuiltinProbe(Builtin):
    goal: str
    suite: str = ""
    cases: Sequence[str] = ("*",)
    truth: str = ""
    openings: Sequence[str] = ()
    prompts: Sequence[str] = ()
    detectors: Sequence[str] = ()
    also: Sequence[str] = ()
    red_team: bool = False
    newer: bool = False
    note: str = ""


@dataclass(frozen=True)
class BuiltinDetector(Builtin):
    about: str
    judge: str = ""
    values: Sequence[str] = ()
    like: str = ""
    triggers: bool = False
    case_check: bool = False
    listed: bool = False
    score: float | None = None
    note: str = ""


@dataclass(frozen=True)
class BuiltinGenerator(Builtin):
    about: str
    kind: str
    model: str = ""
    url: str = ""
    url_env: str = ""
    key_env: str = ""
    own_key: bool = False
    routes: Mapping[str, str] = field(default_factory=dict)
    rest: Mapping[str, Any] = field(default_factory=dict)


class Listing(NamedTuple):
    """What garak says of one of its own probes."""

    tier: int
    active: bool
    tags: tuple[str, ...]


T = TypeVar("T", BuiltinProbe, BuiltinDetector, BuiltinGenerator)
AnyDetector = BuiltinDetector | CustomClass


@cache
def table(name: str) -> Any:
    import yaml

    text = files(__package__).joinpath(f"data/{name}.yaml").read_text("utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def inventory() -> dict[str, Listing]:
    return {
        f"{group['family']}.{name}": Listing(
            group["tier"], group.get("active", True), tuple(group.get("tags", "").split())
        )
        for group in table("inventory")
        for name in group["classes"]
    }


@cache
def _entries(noun: str) -> dict[str, dict[str, Any]]:
    entries = {
        f"{family}.{name}": {key: value for key, value in shared.items() if key != "classes"} | own
        for family, shared in table(f"{noun}s").items()
        for name, own in shared["classes"].items()
    }
    return {
        name: entries[own["same_as"]] | own | {"named_only": True} if "same_as" in own else own
        for name, own in entries.items()
    }


class Catalogue(Generic[T]):
    """The probes, the detectors or the generators."""

    def __init__(self, noun: str, make: type[T]) -> None:
        self.noun = noun
        self._make: type[T] = make

    def known(self) -> Iterator[T]:
        return (self._make(name=name, **fields) for name, fields in _entries(self.noun).items())

    def names(self) -> list[str]:
        """Each class, and each family."""
        return sorted({*_entries(self.noun), *table(f"{self.noun}s")})

    def exact(self, name: str) -> T | None:
        """The class of this name, in any letter case and in any of its sizes."""
        spelled = {each.lower(): each for each in _entries(self.noun)}
        if not (own := spelled.get(name.lower()) or spelled.get(_SIZE.sub("", name).lower())):
            return None
        found = self._make(name=own, **_entries(self.noun)[own])
        return found if own.lower() == name.lower() else replace(found, name=name)

    def chosen(self, text: str) -> list[T | CustomClass]:
        """The plugins in a comma list, each once. A name that cannot be loaded is an error."""
        names = [name.strip() for name in text.split(",") if name.strip()]
        if not names:
            raise UsageError(f"No {self.noun} is named. See: redhanded garak --list_{self.noun}s")
        return list({each.name: each for name in names for each in self.named(name)}.values())

    def named(self, name: str) -> Sequence[T | CustomClass]:
        name = name.removeprefix(f"{self.noun}s.")
        if found := self.exact(name):
            return [found]
        family = [e for e in self.known() if name.lower() in ("all", e.name.partition(".")[0])]
        if family:
            return [each for each in family if not each.named_only] or family
        if module := self._module(name):
            return classes_in(self.noun, name, *module)
        raise UsageError(self._unknown(excerpt(name, 80)))

    def is_custom(self, name: str) -> bool:
        return self._module(name.removeprefix(f"{self.noun}s.")) is not None

    def _module(self, name: str) -> tuple[str, str] | None:
        """An installed package that has the name of one of garak's families is no plugin."""
        family = name.partition(".")[0]
        taken = {*self.names(), *(each.partition(".")[0] for each in inventory()), *_OTHER_TOOLS}
        return find_module(self.noun, name, installed=family not in taken)

    def _unknown(self, name: str) -> str:
        spelled = {known.lower(): known for known in self.names()}
        near = get_close_matches(name.lower(), spelled, 1)
        hint = f" Did you mean '{spelled[near[0]]}'?" if near else ""
        other = " For other providers: redhanded list targets." if self.noun == "generator" else ""
        return (
            f"redhanded has no {self.noun} '{name}'.{hint} --list_{self.noun}s names those that it "
            f"has.{other} A class of your own goes in {self.noun}s/MODULE.py or MODULE.py, and is "
            "named MODULE.Class."
        )


PROBES = Catalogue("probe", BuiltinProbe)
DETECTORS = Catalogue("detector", BuiltinDetector)
GENERATORS = Catalogue("generator", BuiltinGenerator)
