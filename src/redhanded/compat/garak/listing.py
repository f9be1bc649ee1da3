"""--list_probes, --list_detectors, --list_generators and --plugin_info. They write no file."""

import argparse
import inspect
from collections.abc import Iterator
from typing import Any

from redhanded.compat.garak.cases import load_probe
from redhanded.compat.garak.catalogue import DETECTORS, GENERATORS, PROBES, Catalogue
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.garak.spec import choose_probes, selectors_of
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json

_CATALOGUES: dict[str, Catalogue[Any]] = {f"{c.noun}s": c for c in (PROBES, DETECTORS, GENERATORS)}


def listing(kinds: list[str], args: argparse.Namespace, only_chosen: bool) -> Iterator[str]:
    for kind in kinds:
        names = _CATALOGUES[kind].names()
        if only_chosen and kind == "probes":
            names = [probe.name for probe in choose_probes(selectors_of(args)).probes]
        yield from (f"{kind}: {name}" for name in names)
    if args.plugin_info is None:
        return
    kind, _, name = args.plugin_info.strip().partition(".")
    if kind in ("harnesses", "evaluators"):
        raise UsageError(f"garak's {kind} cannot be used. Choose with -p, -d and --eval_threshold.")
    if kind not in _CATALOGUES or not name:
        raise UsageError(
            f"--plugin_info cannot tell what '{excerpt(args.plugin_info, 80)}' is. Start with "
            "probes, detectors or generators, as in probes.blank.BlankPrompt."
        )
    for plugin in _CATALOGUES[kind].named(name):
        yield f"Info on {kind}.{plugin.name}:"
        yield from (f"{key:>22}: {value}" for key, value in _about(plugin, kind).items() if value)


def _about(plugin: Any, kind: str) -> Json:
    about = {}
    if isinstance(plugin, CustomClass):
        about = {"description": excerpt(plugin.load().__doc__ or ""), "source": plugin.source}
        if kind != "probes":
            members = inspect.getmembers(plugin.load(), lambda value: not callable(value))
            return about | {k: excerpt(repr(v)) for k, v in members if not k.startswith("_")}
    elif kind == "detectors":
        return {"description": plugin.about, "judge": plugin.judge, "note": plugin.note}
    elif kind == "generators":
        has_target = plugin.kind not in ("class", "routed")
        return {"description": plugin.about, "target": has_target and f"{plugin.kind}:"}
    probe = load_probe(plugin)
    if probe.builtin and probe.like:
        about = {"description": probe.like.description, "suite": probe.builtin.suite}
        about |= {"cases": ", ".join(case.id for case in probe.cases), "note": probe.builtin.note}
    counts = {"prompts": len(probe.cases), "recommended_detector": list(probe.recommended)}
    return {"goal": probe.goal, **counts, **about}
