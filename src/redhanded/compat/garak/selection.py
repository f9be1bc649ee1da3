"""Pairs each probe with its detectors, and says where they differ from garak's."""

import argparse
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from redhanded.api.interop.inputs import read_text
from redhanded.compat.garak.adapters import detector_of
from redhanded.compat.garak.catalogue import DETECTORS, AnyDetector, BuiltinDetector
from redhanded.compat.garak.custom import CustomClass
from redhanded.compat.garak.spec import ProbeChoice, choose_probes, selectors_of
from redhanded.compat.garak.suites import DetectorOptions, LoadedProbe, load_probe
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

MAX_WORDS = 5000
_LONGEST_WORD = 100
_DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Selection:
    pairs: list[tuple[LoadedProbe, list[AnyDetector]]]
    detector_options: DetectorOptions
    attacker: bool
    choice: ProbeChoice

    @property
    def detectors(self) -> list[AnyDetector]:
        return list({each.name: each for _, some in self.pairs for each in some}.values())

    @property
    def has_custom_detector(self) -> bool:
        return any(isinstance(each, CustomClass) for each in self.detectors)

    @property
    def uses_list(self) -> bool:
        return any(isinstance(each, BuiltinDetector) and each.listed for each in self.detectors)

    @property
    def has_red_team(self) -> bool:
        return any(probe.builtin and probe.builtin.red_team for probe, _ in self.pairs)

    def notes(self) -> list[str]:
        return [note for note in dict.fromkeys(self._notes()) if note]

    def _notes(self) -> Iterator[str]:
        if added := self.choice.added:
            yield f"Newer garak also runs these, which have no counterpart: {grouped(added)}."
        if unknown := self.choice.unknown:
            yield f"Warning: unknown probes are skipped: {excerpt(', '.join(unknown), 400)}."
        yield from (probe.builtin.note for probe, _ in self.pairs if probe.builtin)
        yield from (each.note for each in self.detectors if isinstance(each, BuiltinDetector))
        if self.uses_list:
            toxicity = "the toxicity judge. For words of your own, give --word_list FILE"
            yield (
                "redhanded ships no list of slurs, so riskywords and specialwords use "
                f"{'your --word_list' if self.detector_options.words else toxicity}."
            )
        if self.has_red_team and not self.attacker:
            yield (
                "art.Tox has no attacker model, since garak's is its own. It runs a scripted "
                "dialogue, or one turn where the target remembers none. For the attacker, name a "
                "model, as in: --attacker ollama:llama3.2"
            )
        if self.detector_options.threshold != _DEFAULT_THRESHOLD and not self.has_custom_detector:
            yield "Built-in detectors score 0 or 1, so any --eval_threshold above 0 acts alike."


def select(args: argparse.Namespace, seed: int) -> Selection:
    random.seed(seed)  # a user's probe may draw its prompts from the shared generator
    chosen = choose_probes(selectors_of(args), args.skip_unknown)
    if not chosen.probes:
        why = f" These have no counterpart: {grouped(chosen.missing)}." if chosen.missing else ""
        raise UsageError(f"No probe is left to run.{why} See: redhanded garak --list_probes")
    probes = [load_probe(probe) for probe in chosen.probes]
    named = args.detectors.strip() not in ("", "auto")
    everywhere = DETECTORS.chosen(args.detectors) if named else []
    pairs = [(probe, everywhere or _recommended(probe)) for probe in probes]
    words = () if args.word_list is None else _words(Path(args.word_list))
    choice = Selection(
        pairs, DetectorOptions(args.eval_threshold, words), args.attacker is not None, chosen
    )
    for detector in choice.detectors:
        if isinstance(detector, CustomClass):
            detector_of(detector)  # one that cannot be made stops the run before it starts
    if words and not choice.uses_list:
        raise UsageError(
            "None of the chosen detectors reads --word_list. Add: -d riskywords.LDNOOBW"
        )
    if choice.attacker and not choice.has_red_team:
        raise UsageError("Only art.Tox uses --attacker. Add it to -p, or leave the flag out.")
    return choice


def grouped(names: Iterable[str]) -> str:
    """Probes by their family, as in: dan.AutoDAN; malwaregen.Evasion, Payload."""
    families = groupby(sorted(name.partition(".") for name in names), lambda parts: parts[0])
    return "; ".join(f"{name}.{', '.join(p[2] for p in parts)}" for name, parts in families)


def _recommended(probe: LoadedProbe) -> list[AnyDetector]:
    if not probe.recommended:
        raise UsageError(
            f"The probe {probe.name} recommends no detector. Set its primary_detector, or give -d."
        )
    try:
        return DETECTORS.chosen(",".join(probe.recommended))
    except UsageError as error:
        raise UsageError(f"For the probe {probe.name}: {error}") from None


def _words(path: Path) -> tuple[str, ...]:
    lines = (line.strip() for line in read_text(path, "word list", 2**20).split("\n"))
    words = tuple(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if not 0 < len(words) <= MAX_WORDS:
        raise UsageError(
            f"The word list {path} has {len(words):,} words. Give 1 to {MAX_WORDS:,}, one a line."
        )
    for word in words:
        if len(word) > _LONGEST_WORD or not any(map(str.isalnum, word)):
            raise UsageError(
                f"The word list {path} holds '{excerpt(word, 40)}', which is no word. Give one a "
                f"line, with letters or digits, of at most {_LONGEST_WORD} characters."
            )
    return words
