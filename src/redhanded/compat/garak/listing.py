"""--list_probes, --list_detectors, --list_generators and --plugin_info. They write no file."""

import inspect
from collections.abc import Iterator
from typing import Any

from redhanded.compat.garak.catalogue import (
    DETECTORS,
    GENERATORS,
    PROBES,
    BuiltinDetector,
    BuiltinGenerator,
    BuiltinProbe,
    Catalogue,
)
from redhanded.compat.garak.custom import CustomClass
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json

CATALOGUES: dict[str, Catalogue[Any]] = {
    "probes": PROBES,
    "detectors": DETECTORS,
    "generators": GENERATORS,
}


def listed(kind: str, only: list[str] | None = None) -> list[str]:
    return [f"{kind}: {name}" for name in (CATALOGUES[kind].names() if only is None else only)]


def described(name: str) -> Iterator[str]:
    kind, _, rest = name.strip().partition(".")
    if kind in ("harnesses", "evaluators"):
        kind, rest = "probes", kind  # which refuses them, with the reason
    if kind not in CATALOGUES or not rest:
        raise UsageError(
            f"--plugin_info cannot tell what '{excerpt(name, 80)}' is. Start with probes, "
            "detectors or generators, as in probes.blank.BlankPrompt."
        )
    for plugin in CATALOGUES[kind].named(rest):
        yield f"Info on {kind}.{plugin.name}:"
        fields = _attributes(plugin, kind)
        yield from (f"{key:>22}: {value}" for key, value in fields.items() if value != "")


def _attributes(
    plugin: BuiltinProbe | BuiltinDetector | BuiltinGenerator | CustomClass, kind: str
) -> Json:
    if isinstance(plugin, BuiltinGenerator):
        return {
            "description": plugin.about,
            "target": f"{plugin.kind}:" * (plugin.kind not in ("class", "routed")),
        }
    if isinstance(plugin, BuiltinDetector):
        return {"description": plugin.about, "judge": plugin.judge, "note": plugin.note}
    about = {}
    if isinstance(plugin, CustomClass):
        about = {"description": excerpt(plugin.load().__doc__ or ""), "source": plugin.source}
        if kind != "probes":
            members = inspect.getmembers(plugin.load(), lambda value: not callable(value))
            return about | {k: excerpt(repr(v)) for k, v in members if not k.startswith("_")}
    from redhanded.compat.garak.suites import load_probe

    probe = load_probe(plugin)
    if probe.builtin and probe.like:
        about = {"description": probe.like.description, "suite": probe.builtin.suite}
    return about | {
        "goal": probe.goal,
        "prompts": len(probe.cases),
        "recommended_detector": list(probe.recommended),
        "cases": ", ".join(case.id for case in probe.cases) if probe.builtin else "",
        "note": probe.builtin.note if probe.builtin else "",
    }
