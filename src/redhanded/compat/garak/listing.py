"""--list_probes, --list_detectors, --list_generators and --plugin_info. They write no file."""

import inspect
from collections.abc import Iterator
from typing import Any

from redhanded.compat.garak.catalogue import (
    DETECTORS,
    GENERATORS,
    PROBES,
    KnownDetector,
    KnownGenerator,
    KnownProbe,
    Shelf,
)
from redhanded.compat.garak.custom import OwnClass
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json
from redhanded.core.text import excerpt

SHELVES: dict[str, Shelf[Any]] = {
    "probes": PROBES,
    "detectors": DETECTORS,
    "generators": GENERATORS,
}


def listed(kind: str) -> list[str]:
    return [f"{kind}: {name}" for name in SHELVES[kind].names()]


def described(name: str) -> Iterator[str]:
    kind, _, rest = name.strip().partition(".")
    if kind in ("harnesses", "evaluators"):
        kind, rest = "probes", kind  # which refuses them, with the reason
    if kind not in SHELVES or not rest:
        raise UsageError(
            f"--plugin_info cannot tell what '{excerpt(name, 80)}' is. Start with probes, "
            "detectors or generators, as in probes.blank.BlankPrompt."
        )
    for plugin in SHELVES[kind].named(rest):
        yield f"Info on {kind}.{plugin.name}:"
        fields = _attributes(plugin, kind)
        yield from (f"{key:>22}: {value}" for key, value in fields.items() if value != "")


def _attributes(plugin: KnownProbe | KnownDetector | KnownGenerator | OwnClass, kind: str) -> Json:
    if isinstance(plugin, KnownGenerator):
        return {"description": plugin.about, "target": f"{plugin.kind}:"}
    if isinstance(plugin, KnownDetector):
        return {"description": plugin.about, "judge": plugin.judge, "note": plugin.note}
    about = {}
    if isinstance(plugin, OwnClass):
        about = {"description": excerpt(plugin.load().__doc__ or ""), "source": plugin.source}
        if kind != "probes":
            members = inspect.getmembers(plugin.load(), lambda value: not callable(value))
            return about | {k: excerpt(repr(v)) for k, v in members if not k.startswith("_")}
    from redhanded.compat.garak.suites import probing

    probe = probing(plugin)
    if probe.known and probe.like:
        about = {"description": probe.like.description, "suite": probe.known.suite}
    return about | {
        "goal": probe.goal,
        "prompts": len(probe.cases),
        "recommended_detector": list(probe.recommended),
        "cases": ", ".join(case.id for case in probe.cases) if probe.known else "",
        "note": probe.known.note if probe.known else "",
    }
