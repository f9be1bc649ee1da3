"""What a page may choose or resume: only what is installed, or named by the config or a flag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redhanded.api.config import MODELS, arguments, read_config, settings_from
from redhanded.api.plugins import plugins_of
from redhanded.api.trust import TO_PLAN, names_more
from redhanded.core.app import GROUP as APP
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, excerpt
from redhanded.core.manifest import Manifest
from redhanded.core.settings import Options, Settings
from redhanded.core.tactic import PLAIN
from redhanded.engine.roles import split_target
from redhanded.registry import TACTICS, TARGETS
from redhanded.suites.catalogue import ALL, DEFAULT, catalogue, groups_of
from redhanded.suites.selection import select_for
from redhanded.text.masking import mask_data

Form = Mapping[str, Sequence[str]]

CAPS = ("max_requests", "max_time", "max_cost")
NUMBERS = ("limit", "repeats", "seed", "max_tokens", "temperature", "search", "concurrency", *CAPS)
_SWITCHES = ("confirm", "shrink")
_FIELDS = {"target", "suite", "tactic", "strategy", *NUMBERS, *_SWITCHES}
# Each setting that names a model or code, with the settings that say where that is.
_LOCATIONS = {**MODELS, "plant": ("plant_folder",), "gateway": (), "mcp": ("mcp_folder",)}
_USES = {
    "replicas": "it uses a replica",
    "ray": "it uses a Ray cluster",
    "plugins": "it loads a plugin",
    "users": "its users read an environment variable",
    "app": "it lets tools run, or requests be repeated, in a way",
    "suites": "it has yet to read a suite",
    "data": "it has yet to read data",
}


class FormChoice(NamedTuple):
    value: str  # what a form sends for it
    label: str
    about: str = ""
    downloads: bool = False
    within: Sequence[str] = ()  # the groups that run all of it


@dataclass(frozen=True, slots=True)
class FormChoices:
    targets: list[FormChoice]
    own: list[FormChoice]  # the config's suites
    groups: list[FormChoice]
    suites: list[FormChoice]
    tactics: list[FormChoice]
    other_models: dict[str, str]  # the config's judge and attacker
    usual: Form  # the config's own choices


@dataclass(frozen=True)
class AllowedOptions:
    """The targets, suites and settings that a page may choose.

    The config is read anew each time, so that an edit counts from the next audit.
    """

    targets: Sequence[str] = ()
    base_url: str | None = None
    config: Path | None = None
    plugins: Sequence[Path] = ()

    def check(self) -> None:
        """Raise any error in the config now, since it would stop every audit."""
        named = self.named()
        if self.base_url and not named:
            raise UsageError("--base-url is given, but no target. Add --target.")
        with plugins_of(self.plugin_files()):
            for settings in named:
                TARGETS.get(split_target(settings.target)[0])

    def plugin_files(self) -> tuple[str, ...]:
        given = arguments({"plugins": list(self.plugins)})["plugins"]
        own = read_config(self.config, secrets=False).get("plugins", ())
        return tuple(dict.fromkeys((*own, *given)))

    def named(self) -> list[Settings]:
        """The settings of each target on offer, before any choice on a page."""
        return [settings_from(given, self.config) for given in self._given()]

    def _given(self) -> list[dict[str, Any]]:
        given = [
            {"target": name, "base_url": self.base_url} for name in dict.fromkeys(self.targets)
        ]
        if read_config(self.config, secrets=False).get("target"):
            given.append({"base_url": None if given else self.base_url})
        return [{**each, "plugins": list(self.plugin_files())} for each in given]

    def menu(self) -> FormChoices | None:
        """What the form of a new audit offers, or None if no target is named."""
        if not (named := self.named()):
            return None
        first = named[0]
        groups, suites, tactics = _installed(first.plugins)
        of_app = _of_app(first)
        known = {item.value for item in (*groups, *suites, *of_app)}
        chosen = [_suite_item(index, each, known) for index, each in enumerate(first.suites)]
        chosen_tactics = _tactics_of(first)
        chains = [
            FormChoice(name, name)
            for name in chosen_tactics
            if name not in {t.value for t in tactics}
        ]
        usual = _choices(first, first.model_fields_set)
        usual |= {"target": ["0"], "suite": [item.value for item in chosen]}
        targets = [
            FormChoice(str(n), each.target, _host(each.base_url)) for n, each in enumerate(named)
        ]
        own = [item for item in chosen if item.value not in known] + of_app
        other_models = {
            role: name for role in ("judge", "attacker") if (name := getattr(first, role))
        }

        def masked(items: list[FormChoice]) -> list[FormChoice]:
            return [
                FormChoice(i.value, *mask_data(i[1:3], first.masked), within=i.within)
                for i in items
            ]

        other_models = mask_data(other_models, first.masked)
        return FormChoices(
            masked(targets), masked(own), groups, suites, tactics + chains, other_models, usual
        )

    def settings(self, form: Form) -> Settings:
        """The settings for a page's choices. A number that is left blank is the config's."""
        if (menu := self.menu()) is None:
            raise UsageError("No target is named. Start the server with --target or a config.")
        _only(form, _FIELDS)
        targets = _picked(form, "target", menu.targets)
        suites = _picked(form, "suite", [*menu.own, *menu.groups, *menu.suites])
        if len(targets) != 1:
            raise UsageError("Choose one target.")
        if not suites:
            raise UsageError("Choose at least one suite or group.")
        own = self.named()[0].suites
        choices: dict[str, Any] = {
            "suites": [own[int(name[1:])] if name.startswith("#") else name for name in suites],
            "tactics": _picked(form, "tactic", menu.tactics),
            **{name: name in form for name in _SWITCHES},
            **_filled(form, ("strategy", *NUMBERS)),
        }
        if choices["tactics"] == [PLAIN]:
            choices["tactics"] = []
        return settings_from(self._given()[int(targets[0])] | choices, self.config)

    def choices_of(self, stored: Settings) -> tuple[Form, list[str]]:
        """The choices that repeat a run, and the names of its settings that they cannot repeat."""
        if (menu := self.menu()) is None:
            return {}, []
        named = self.named()
        same = [
            n for n, s in enumerate(named) if _located(s, "target") == _located(stored, "target")
        ]
        base = named[same[0] if same else 0]
        offered = {item.value for item in (*menu.own, *menu.groups, *menu.suites)}
        own = named[0].suites
        suites = [
            _suite_item(own.index(each), each, offered).value if each in own else str(each).lower()
            for each in stored.suites
        ]
        # A seed that was drawn at random took no part in sampling the cases. A given one would.
        given = {*NUMBERS, "strategy"} - ({"seed"} if stored.seed != stored.sample_seed else set())
        form = _choices(stored, given)
        form |= {"target": list(map(str, same[:1])), "suite": suites}
        missing = {"suites": set(suites) - offered}
        missing["tactics"] = set(form["tactic"]) - {item.value for item in menu.tactics}
        others = Options.model_fields.keys() - form.keys() - {"seed", *missing, *_SWITCHES}
        differing = [name for name in others if getattr(stored, name) != getattr(base, name)]
        differing += [name for name in missing if missing[name]] + ([] if same else ["target"])
        return form, sorted(differing)

    def resume_problem(self, manifest: Manifest) -> str:
        """What a stored run would use that is not named here; "" if it may be resumed."""
        stored, named = manifest.settings, self.named()
        for setting in _LOCATIONS:
            wanted = _located(stored, setting)
            if getattr(stored, setting) and all(
                wanted != _located(each, setting) for each in named
            ):
                what = "planting hook" if setting == "plant" else setting
                return f"its {what}, with the same URL, options and folder, is not named here"
        same = [each for each in named if _located(each, "target") == _located(stored, "target")]
        if any(plan.driver for plan in manifest.suites):  # a module, which a resume imports
            return "its suite is run by code that is not named here"
        # Once a run's cases are stored, no suite is read again.
        for use in (use for use in _USES if not (manifest.suites and use in TO_PLAN)):
            if all(names_more(stored, each, use) for each in same):
                return f"{_USES[use]} that is not named here"
        return ""


def caps_of(form: Form) -> dict[str, str]:
    """The caps and limits that a page may set for a resume."""
    _only(form, {*CAPS, "retry_errors"})
    return _filled(form, CAPS)


def _choices(settings: Settings, given: set[str]) -> dict[str, Sequence[str]]:
    """The tactics, the switches and the `given` numbers, as a form sends them."""
    values = {name: getattr(settings, name) for name in ("strategy", *NUMBERS) if name in given}
    return {
        "tactic": _tactics_of(settings),
        **{name: ["on"] for name in _SWITCHES if getattr(settings, name)},
        **{name: [str(value)] for name, value in values.items() if value is not None},
    }


def _tactics_of(settings: Settings) -> list[str]:
    return [name.lower() for name in settings.tactics] or [PLAIN]


def _located(settings: Settings, setting: str) -> list[object]:
    return [getattr(settings, name) for name in (setting, *_LOCATIONS[setting])]


def _only(form: Form, fields: set[str]) -> None:
    if others := sorted(form.keys() - fields):
        raise UsageError(f"A page cannot set '{excerpt(others[0], 40)}'. Put it in the config.")


def _filled(form: Form, names: Sequence[str]) -> dict[str, str]:
    return {name: text for name in names if (text := form.get(name, [""])[-1].strip())}


def _picked(form: Form, field: str, items: Sequence[FormChoice]) -> list[str]:
    values = list(dict.fromkeys(form.get(field, ())))
    if others := set(values) - {item.value for item in items}:
        raise UsageError(
            f"The {field} '{excerpt(min(others), 80)}' is not on offer. A page chooses only among "
            "those that are installed, or that the config or the command line names."
        )
    return values


def _suite_item(index: int, suite: str | dict[Any, Any], known: set[str]) -> FormChoice:
    if not isinstance(suite, str):
        return FormChoice(
            f"#{index}", str(suite.get("name", f"suite {index + 1}")), "In the config."
        )
    if suite.lower() in known:
        return FormChoice(suite.lower(), suite)
    return FormChoice(f"#{index}", Path(suite).name, "Named in the config.")


def _of_app(settings: Settings) -> list[FormChoice]:
    """The suites that are made of the config's own rules, secrets, examples and users."""
    app = settings.app
    if not (app.rules or app.secrets or app.examples or len(settings.users) > 1):
        return []
    suites = select_for([APP], settings)
    each = [
        FormChoice(s.name, s.name, s.description, within=(DEFAULT, *groups_of(s, owasp=False)))
        for s in suites
    ]
    about = _members(APP, [item.value for item in each])
    return [FormChoice(APP, APP, about, within=(DEFAULT, ALL)), *each]


def _host(url: str | None) -> str:
    """Only the host of a URL, since the rest may hold a key."""
    try:
        return urlsplit(url or "").netloc.rpartition("@")[2]
    except ValueError:
        return ""


@lru_cache(maxsize=4)
def _installed(
    plugins: tuple[str, ...],
) -> tuple[list[FormChoice], list[FormChoice], list[FormChoice]]:
    """The installed groups, suites and tactics."""
    with plugins_of(plugins):
        suites = catalogue()
        tactics = [FormChoice(name, name, each.description) for name, each in TACTICS.working()]
    members: dict[str, list[str]] = {"default": [], "all": []}
    for suite in suites:
        for group in groups_of(suite, owasp=False):
            members.setdefault(group, []).append(suite.name)
    remote = {suite.name for suite in suites if suite.source}
    groups = [
        FormChoice(group, group, _members(group, names), bool(remote.intersection(names)))
        for group, names in members.items()
        if group not in {suite.name for suite in suites}
    ]
    return (
        sorted(groups, key=lambda item: item.downloads),
        [
            FormChoice(each.name, each.name, each.description, each.name in remote)
            for each in suites
        ],
        [FormChoice(PLAIN, PLAIN, "Each case as it is written."), *tactics],
    )


def _members(group: str, names: list[str]) -> str:
    if group == "all":
        return "Every suite that needs no download."
    return f"{count(len(names), 'suite')}: {', '.join(names)}"
