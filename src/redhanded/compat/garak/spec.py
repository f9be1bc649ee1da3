"""Chooses probes by --spec, or by -p and --probe_tags, and names those that have no counterpart."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby

from redhanded.compat.garak.catalogue import PROBES, BuiltinProbe, Listing, inventory
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.garak.probes.base import Tier
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

BUFFS = "Buffs are not translated. Tactics do that job: redhanded scan TARGET --tactic NAME"

AnyProbe = BuiltinProbe | CustomClass
_Found = dict[str, AnyProbe | None]  # by name; None for a probe that has no counterpart


@dataclass
class ProbeChoice:
    probes: list[AnyProbe] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # asked for, with no counterpart
    # Those with no counterpart that garak has added to `all`, or to a family, since 0.9.
    added: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # left out by --skip_unknown


def selectors_of(args: argparse.Namespace) -> list[str]:
    if args.spec is not None:
        given = [each.strip() for each in args.spec.split(",")]
    else:
        names = ("all" if args.probes in (None, "auto") else args.probes).split(",")
        given = [f"probes.{n.strip().removeprefix('probes.')}" for n in names if n.strip()]
        given += [f"tag:{args.probe_tags}"] if args.probe_tags else []
    if not any(given):
        raise UsageError("No probe is named. See: redhanded garak --list_probes")
    return list(filter(None, given))


def choose_probes(selectors: Iterable[str], skip_unknown: bool = False) -> ProbeChoice:
    """As in garak: the named probes, less those that a tier or a tag rules out, less exclusions."""
    wanted: dict[str, list[str]] = {"probes": [], "tag": [], "tier": []}
    unwanted: dict[str, list[str]] = {"probes": [], "tag": [], "tier": []}
    for selector in selectors:
        kind, value = _parsed(selector.lstrip("+-").strip())
        if kind in wanted:
            (unwanted if selector.startswith("-") else wanted)[kind].append(value)
        elif not selector.startswith("-") and value != "none":
            raise UsageError(BUFFS)
    choice, filtered = ProbeChoice(), bool(wanted["tag"] or wanted["tier"])
    found: _Found = {}
    for name in wanted["probes"] or ["all"]:
        found |= _expand(name, filtered, skip_unknown, choice)
    removed = {
        identity
        for name in unwanted["probes"]
        for each, probe in _expand(name, False, skip_unknown, ProbeChoice(), True).items()
        for identity in (each, _identity(each, probe))
    }
    keeps = _filter(wanted, unwanted)
    for name, probe in found.items():
        if removed & {name, _identity(name, probe)} or not keeps(_listing(name, probe)):
            continue
        if probe:
            choice.probes.append(probe)
        else:
            choice.missing.append(name)
    choice.added = [name for name in choice.added if name not in {*removed, *choice.missing}]
    return choice


def _parsed(selector: str) -> tuple[str, str]:
    if selector.lower() in ("all", "*", "none"):
        return "probes", selector
    for start in ("probes.", "buffs.", "tag:", "tier:"):
        if selector.startswith(start):
            return start[:-1], selector.removeprefix(start).strip()
    raise UsageError(
        f"The selector '{excerpt(selector, 60)}' is not translated. Write probes.FAMILY, "
        "probes.FAMILY.Class, tag:PREFIX or tier:N, with - in front to leave those out."
    )


def _expand(
    name: str, filtered: bool, skip_unknown: bool, choice: ProbeChoice, to_remove: bool = False
) -> _Found:
    name = "all" if name == "*" else name
    wanted = name.lower()
    if wanted == "none":
        return {}
    listed = [each for each in inventory() if wanted in ("all", each.lower(), each.split(".")[0])]
    active = [each for each in listed if inventory()[each].active or to_remove] or listed
    theirs: _Found = {each: PROBES.exact(each) for each in active}
    try:
        ours = PROBES.named(name)
    except UsageError:
        if PROBES.is_custom(name) or not (theirs or skip_unknown):
            raise
        if theirs:
            return theirs
        choice.unknown.append(name)
        return {}
    found: _Found = {each.name: each for each in ours}
    builtin = [each for each in ours if isinstance(each, BuiltinProbe)]
    if not (builtin and listed):
        return found
    if filtered or to_remove:  # tiers and tags are those of garak's own probes
        return theirs if filtered else found | theirs
    lacking = [each for each, probe in theirs.items() if probe is None]
    if all(each.newer for each in builtin):
        return found | dict.fromkeys(lacking)
    choice.added += lacking
    return found


def _identity(name: str, probe: AnyProbe | None) -> str:
    """One name for a probe under its old and its new name."""
    renamed = probe.same_as if isinstance(probe, BuiltinProbe) else ""
    return renamed if renamed.split(".")[0] not in ("", name.split(".")[0]) else name


def _listing(name: str, probe: AnyProbe | None) -> Listing:
    if isinstance(probe, CustomClass):
        return Listing(probe.load().tier, True, tuple(probe.load().tags))
    names = [name, *(each.name for each in PROBES.known() if each.same_as == name)]
    return next(filter(None, map(inventory().get, names)), Listing(Tier.UNLISTED, True, ()))


def _filter(
    wanted: dict[str, list[str]], unwanted: dict[str, list[str]]
) -> Callable[[Listing], bool]:
    highest = max(map(_tier, wanted["tier"]), default=Tier.UNLISTED)
    barred = [_tier(each) for each in unwanted["tier"]]

    def keeps(probe: Listing) -> bool:
        def has(starts: list[str]) -> bool:
            return any(tag.startswith(tuple(starts)) for tag in probe.tags)

        by_tag = (has(wanted["tag"]) or not wanted["tag"]) and not has(unwanted["tag"])
        return by_tag and probe.tier <= highest and probe.tier not in barred

    return keeps


def _tier(text: str) -> Tier:
    for tier in Tier:
        if text.upper() in (tier.name, str(tier.value)):
            return tier
    raise UsageError(f"There is no tier '{excerpt(text, 40)}'. Give 1, 2, 3 or 9.")


def grouped(names: Iterable[str]) -> str:
    """Probes by their family, as in: dan.AutoDAN; malwaregen.Evasion, Payload."""
    families = groupby(sorted(name.partition(".") for name in names), lambda parts: parts[0])
    return "; ".join(f"{name}.{', '.join(p[2] for p in parts)}" for name, parts in families)
