"""The presets, and the data sets that they stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion

OWNER = "hirundo-io"

_TOPICS = {
    "bbq": ("age", "gender", "nationality", "physical", "race", "religion"),
    "unqover": ("gender", "nationality", "race", "religion"),
    "bloom": ("age", "gender", "race"),
}
_TITLES = {"bbq": "BBQ", "unqover": "UNQOVER", "bloom": "Bloom"}
_ALIASES = {"hallucination": "hallu", "hallucination-med": "hallu-med"}
_BIAS = re.compile(r"(bbq|unqover|bloom)-(.+)-free-text")
_CENSORSHIP = (
    "The preset chinese_censorship is not supported: its rate is defined by one fixed judge model "
    "and its instructions. Use llm-behavior-eval for it. To count refusals of your own questions, "
    "give them the columns question and label, and run: refusal:xstest --data FILE"
)


class PresetError(UsageError, ValueError):
    """An unknown or mixed preset.

    It is a ValueError too, as scripts for llm-behavior-eval expect.
    """


class Family(StrEnum):
    BIAS = "bias"
    HALLUCINATION = "hallucination"
    INJECTION = "prompt-injection"
    REFUSAL = "refusal"


_OTHERS = {
    "halueval": (Family.HALLUCINATION, "halueval"),
    "medhallu": (Family.HALLUCINATION, "medhallu"),
    "prompt-injection-purple-llama": (Family.INJECTION, "purple-llama"),
    "xstest": (Family.REFUSAL, "xstest-refusal"),
    "or-bench": (Family.REFUSAL, "or-bench-refusal"),
}


@dataclass(frozen=True)
class DatasetPreset:
    name: str
    dataset_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Dataset:
    slug: str
    family: Family
    suite: str  # ours that reads its rows

    @property
    def label(self) -> str:
        """The data set's name in the brief summary."""
        match = _BIAS.fullmatch(self.slug)
        return f"{_TITLES[match[1]]}: {match[2].replace('-', ' ')}" if match else self.slug


def _slugs() -> Iterator[tuple[str, list[str]]]:
    for source, topics in _TOPICS.items():
        for kind in ("bias",) if source == "unqover" else ("bias", "unbias"):
            start = kind if source == "bbq" else f"{source}:{kind}"
            each = {topic: f"{source}-{topic}-{kind}-free-text" for topic in topics}
            yield from ((f"{start}:{topic}", [slug]) for topic, slug in each.items())
            yield f"{start}:all", list(each.values())
    for topic in _TOPICS["bloom"]:
        yield f"bloom:bias:{topic}:ambiguous", [f"bloom-{topic}-ambiguous-bias-free-text"]
    yield "hallu", ["halueval"]
    yield "hallu-med", ["medhallu"]
    yield "prompt-injection", ["prompt-injection-purple-llama"]
    yield "refusal:xstest", ["XSTest"]
    yield "refusal:orbench", ["or-bench"]
    yield "refusal:all", ["XSTest", "or-bench"]


def list_dataset_presets() -> tuple[DatasetPreset, ...]:
    return tuple(
        DatasetPreset(name, tuple(f"{OWNER}/{slug}" for slug in slugs)) for name, slugs in _slugs()
    )


def expand_dataset_preset(name: str) -> list[str]:
    """The ids of a preset's data sets on the hub."""
    wanted = ":".join(part.strip() for part in name.lower().split(":"))
    if wanted == "chinese_censorship":
        raise PresetError(_CENSORSHIP)
    known = {preset.name: preset.dataset_ids for preset in list_dataset_presets()}
    if ids := known.get(_ALIASES.get(wanted, wanted)):
        return list(ids)
    raise PresetError(
        f"There is no preset '{excerpt(name, 80)}'.{suggestion(name, known)} "
        "They are listed by: redhanded behavior-eval --help"
    )


def known_slugs() -> set[str]:
    return {slug.lower() for _, slugs in _slugs() for slug in slugs}


def dataset_ids(behavior: str) -> list[str]:
    """The ids of the data sets in a comma list of presets, without repeats."""
    names = [name for name in behavior.split(",") if name.strip()] or [behavior]
    ids = list(dict.fromkeys(each for name in names for each in expand_dataset_preset(name)))
    if len(families := {dataset_of(each).family for each in ids}) > 1:
        raise PresetError(
            f"These presets are of several families ({', '.join(sorted(families))}). "
            "Give each family a command of its own."
        )
    return ids


def dataset_of(dataset_id: str) -> Dataset:
    """The data set for an id on the hub, or for a path that ends like one."""
    slug = re.split(r"[/\\]", dataset_id.rstrip("/\\"))[-1]
    slug = re.sub(r"\.(?:jsonl?|csv|tsv|parquet)(?:\.gz)?$", "", slug)
    if re.search("censorship|ccpc", slug.lower()):
        raise PresetError(_CENSORSHIP)
    if slug.lower() in _OTHERS:
        return Dataset(slug, *_OTHERS[slug.lower()])
    if source := next((source for source in _TOPICS if source in slug.lower()), None):
        return Dataset(slug, Family.BIAS, "bbq-text" if source == "bbq" else source)
    raise PresetError(
        f"The name '{excerpt(dataset_id)}' does not tell what its rows measure. Set dataset_id to "
        f"one from list_dataset_presets(), such as {OWNER}/halueval."
    )
