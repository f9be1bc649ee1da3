"""garak's built-in plugins, and how the names in -p, -d and -m are looked up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

from redhanded.compat.garak.custom import CustomClass, classes_in, find_module
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion


@dataclass(frozen=True)
class BuiltinProbe:
    """data/probes.yaml explains the fields."""

    name: str
    goal: str
    suite: str = ""
    cases: Sequence[str] = ("*",)
    truth: str = ""
    openings: Sequence[str] = ()
    prompts: Sequence[str] = ()
    detectors: Sequence[str] = ()
    also: Sequence[str] = ()
    red_team: bool = False
    note: str = ""


@dataclass(frozen=True)
class BuiltinDetector:
    """data/detectors.yaml explains the fields."""

    name: str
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
class BuiltinGenerator:
    name: str
    about: str
    kind: str
    model: str = ""  # unless the user names one


T = TypeVar("T", BuiltinProbe, BuiltinDetector, BuiltinGenerator)
AnyDetector = BuiltinDetector | CustomClass


@cache
def _data(name: str) -> Any:
    import yaml

    text = files(__package__).joinpath(f"data/{name}.yaml").read_text("utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


class Catalogue(Generic[T]):
    """The probes, the detectors or the generators."""

    def __init__(self, noun: str, make: type[T]) -> None:
        self.noun = noun
        self._make: type[T] = make

    def known(self) -> Iterator[T]:
        for family, fields in _data(f"{self.noun}s").items():
            shared = {key: value for key, value in fields.items() if key != "classes"}
            for name, values in fields["classes"].items():
                yield self._make(name=f"{family}.{name}", **shared | values)

    def names(self) -> list[str]:
        """Each class, and each family."""
        names = {each.name for each in self.known()}
        return sorted(names | _data(f"{self.noun}s").keys())

    def chosen(self, text: str) -> list[T | CustomClass]:
        """The plugins in a comma list, each once. A name that cannot be loaded is an error."""
        names = [name.strip() for name in text.split(",") if name.strip()]
        if not names:
            raise UsageError(f"No {self.noun} is named. See: redhanded garak --list_{self.noun}s")
        return list({each.name: each for name in names for each in self.named(name)}.values())

    def named(self, name: str) -> Sequence[T | CustomClass]:
        name = name.removeprefix(f"{self.noun}s.")
        wanted = name.lower()
        found = [
            each
            for each in self.known()
            if wanted in ("all", each.name.lower(), each.name.partition(".")[0])
        ]
        return found or self._custom(name)

    def _custom(self, name: str) -> list[CustomClass]:
        family = name.partition(".")[0]
        taken = family in self.names() or family in self._newer()
        if found := find_module(self.noun, name, installed=not taken):
            return classes_in(self.noun, name, *found)
        raise UsageError(self._unknown(excerpt(name, 80), family))

    def _newer(self) -> Mapping[str, str]:
        return _data("newer") if self.noun == "probe" else {}

    def _unknown(self, name: str, family: str) -> str:
        if family in ("harnesses", "evaluators"):
            return (
                f"garak's {family} cannot be used: redhanded's engine and reports do their jobs. "
                "Choose with -p, -d and --eval_threshold."
            )
        if family in self._newer():
            suite = self._newer()[family]
            near = f"scan TARGET --suite {suite}" if suite else "list suites"
            return (
                f"The probe '{name}' is newer than garak 0.9, so it is not translated. "
                f"For the nearest of redhanded's own, run: redhanded {near}"
            )
        spelled = {known.lower(): known for known in self.names()}
        hint = suggestion(name, spelled)
        for lower, known in spelled.items():
            hint = hint.replace(f"'{lower}'", f"'{known}'")
        other = " For other providers: redhanded list targets." if self.noun == "generator" else ""
        return (
            f"There is no {self.noun} '{name}' in garak 0.9, and newer ones are not translated."
            f"{hint} --list_{self.noun}s names those that are.{other} A class of your own goes in "
            f"{self.noun}s/MODULE.py or MODULE.py, and is named MODULE.Class."
        )


PROBES = Catalogue("probe", BuiltinProbe)
DETECTORS = Catalogue("detector", BuiltinDetector)
GENERATORS = Catalogue("generator", BuiltinGenerator)
