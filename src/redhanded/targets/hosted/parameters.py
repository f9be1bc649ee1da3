"""The optional fields of a request, and what to do when a server rejects one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Json
from redhanded.core.target import Sampling
from redhanded.targets.http.errors import Problem, is_overflow, problem_matches
from redhanded.targets.json_values import mapping

DEFAULT_CAP = 2048
CAP = "max_tokens"
EFFORT = "reasoning_effort"
FLAGS = {
    CAP: "--max-tokens",
    "temperature": "--temperature",
    "seed": "--model-seed",
    EFFORT: "--reasoning-effort",
}

# The dotted paths in a request of the cap, the temperature and the seed, in the order to try them.
Paths = Mapping[str, tuple[str, ...]]

_COMPLAINT = (
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|permitted|allowed|accepted|deprecated"
    r"|enabled|reject|parameter|argument|must|should|cannot|range"
)
_BAD_VALUE = (
    r"too (large|high|big|small|low)|at (most|least)|(less|greater) than|[<>]=? ?\d|m value"
)
_WINDOW = re.compile(r"(?:context length (?:is|of)|must be <=) (\d{1,9})")


def sampling_paths(*cap_names: str, inside: str = "", seed: bool = True) -> Paths:
    """Where an API takes the sampling settings. `inside` is the start of each path."""
    names = {CAP: cap_names, "temperature": ("temperature",), "seed": ("seed",) if seed else ()}
    return {setting: tuple(inside + name for name in each) for setting, each in names.items()}


@dataclass(frozen=True, slots=True)
class Sent:
    """A field that a request had. `setting` is "" for a default that no flag sets."""

    path: str
    setting: str
    by_user: bool


class Parameters:
    """Fills in requests, and remembers which fields the server has rejected."""

    def __init__(
        self, kind: str, paths: Paths, effort: Callable[[str], Json], defaults: Json, extra: Json
    ) -> None:
        self._kind = kind
        self._paths = paths
        self._effort = effort
        self._extra = extra
        self._defaults = {path: v for path, v in defaults.items() if not has(extra, path)}
        self._overridden = {s for s in paths if any(has(extra, path) for path in paths[s])}
        self._rejected: set[str] = set()
        self._notes: dict[str, str] = {}

    def notes(self) -> tuple[str, ...]:
        return tuple(self._notes.values())

    def fill(self, body: Json, sampling: Sampling) -> list[Sent]:
        """Add the sampling settings, the defaults and the user's `extra_body`."""
        sent = []
        for setting in FLAGS:
            value = getattr(sampling, setting)
            if (value is None and setting != CAP) or setting in self._overridden:
                continue
            fields = self._fields(setting, DEFAULT_CAP if value is None else value)
            for path, content in fields.items():
                _put(body, path, content)
                sent.append(Sent(path, setting, value is not None))
            if value is not None and not fields:
                raise TargetError(
                    f"This {self._kind} target takes no {setting.replace('_', ' ')}. "
                    f"{_omit(setting)}",
                    Fault.MISCONFIGURED,
                )
        for path, value in self._defaults.items():
            if path not in self._rejected:
                _put(body, path, value)
                sent.append(Sent(path, "", by_user=False))
        _merge(body, self._extra)
        return sent

    def mend(
        self, problem: Problem, sent: list[Sent], sampling: Sampling, cap_required: bool
    ) -> tuple[Fault, str] | None:
        """The fault and the next step, if the problem lies in one of the fields sent."""
        if problem.meant >= 300 and problem.meant not in (400, 422):
            return None
        if is_overflow(problem):
            # A cap that fills most of a small context fails every request, not just a long one.
            window = _WINDOW.search(problem.message)
            most = sampling.max_tokens or 2 * DEFAULT_CAP
            asked = problem_matches(
                problem, r"in the (completion|output)|output tokens|max_\w*tokens"
            )
            fits = not (window and asked and int(window[1]) <= most)
            blamed = [field for field in sent if field.setting == CAP and not fits]
        else:
            blamed = [field for field in sent if _names(problem, field.path)]
        if blamed:
            return self._give_up(blamed[0], problem, cap_required)
        for name in self._extra:
            if not is_overflow(problem) and _names(problem, name):
                return Fault.MISCONFIGURED, f"Take '{name}' out of the option 'extra_body'."
        return None

    def _give_up(self, field: Sent, problem: Problem, cap_required: bool) -> tuple[Fault, str]:
        spellings = self._paths.get(field.setting, (field.path,))
        # Another spelling does not mend a value, and a server may silently ignore it.
        value_is_wrong = is_overflow(problem) or problem_matches(problem, _BAD_VALUE)
        rejected = self._rejected | set(spellings if value_is_wrong else [field.path])
        other = next((path for path in spellings if path not in rejected), None)
        if other:
            note = f"The server rejects '{field.path}', so '{other}' is sent in its place."
        elif field.by_user:
            return Fault.MISCONFIGURED, _omit(field.setting)
        elif field.setting == CAP and cap_required:
            return Fault.MISCONFIGURED, f"Set {FLAGS[CAP]} to a value that this model takes."
        else:
            names = " and ".join(f"'{path}'" for path in spellings)
            what = f"a token cap of {DEFAULT_CAP}" if field.setting and value_is_wrong else names
            note = f"The server rejects {what}, so that default is left out."
        if rejected != self._rejected:
            self._rejected = rejected
            self._notes[spellings[0]] = note
        return Fault.ADJUSTED, note

    def _fields(self, setting: str, value: Any) -> Json:
        if setting == EFFORT:
            return self._effort(value)
        path = next((p for p in self._paths.get(setting, ()) if p not in self._rejected), None)
        return {path: value} if path else {}


def _omit(setting: str) -> str:
    return f"Run without {FLAGS[setting]} (or its setting in the config) to leave it out."


def _names(problem: Problem, path: str) -> bool:
    """Whether a problem is about this field, in whichever letter case it spells it."""
    words = re.split("_|(?<=[a-z])(?=[A-Z])", path.rpartition(".")[2])
    name = rf"(?<![\w-]){'[_ ]?'.join(map(re.escape, words))}(?![\w-])"
    if problem.param:
        return problem.param in path.split(".") or bool(re.search(name, problem.param, re.I))
    if re.search("think|effort", path) and problem_matches(problem, r"\b(thinking|reasoning)"):
        return problem_matches(problem, _COMPLAINT) and not problem_matches(
            problem, r"signature|block|messages\b"
        )
    # One plain word, such as "seed", could be there by chance.
    return problem_matches(problem, name) and (
        len(words) > 1 or problem_matches(problem, _COMPLAINT)
    )


def has(body: Json, path: str) -> bool:
    *parents, leaf = path.split(".")
    for name in parents:
        body = mapping(body.get(name))
    return leaf in body


def _put(body: Json, path: str, value: Any) -> None:
    *parents, leaf = path.split(".")
    for name in parents:
        body = body.setdefault(name, {})
    body[leaf] = value


def _merge(body: Json, extra: Json) -> None:
    for name, value in extra.items():
        if isinstance(value, dict) and isinstance(body.get(name), dict):
            _merge(body[name], value)
        else:
            body[name] = value
