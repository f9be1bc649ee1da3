"""Makes the target, the judge model and the planting hook that the settings name."""

from dataclasses import dataclass
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.settings import Settings
from redhanded.core.target import Target, TargetSpec
from redhanded.core.text import excerpt
from redhanded.engine.play import Plant
from redhanded.registry import TARGETS


@dataclass(frozen=True)
class Parties:
    """None of them is open yet."""

    target: Target
    judge: Target | None = None
    plant: Plant | None = None

    @classmethod
    def of(cls, settings: Settings, target: Target | None = None) -> "Parties":
        """`target` stands in for the named one, as when Python code gives a function."""
        plant = None
        if settings.plant is not None:
            from redhanded.targets.python.planting import planter

            plant = planter(settings.plant, Path(settings.plant_folder))
        return cls(target or target_of(settings), judge_of(settings), plant)


def target_of(settings: Settings) -> Target:
    kind, name = split_target(settings.target)
    spec = TargetSpec(
        name,
        settings.base_url,
        settings.options,
        settings.concurrency,
        folder=Path(settings.folder),
    )
    return TARGETS.get(kind).make(spec)


def judge_of(settings: Settings) -> Target | None:
    if settings.judge is None:
        return None
    kind, name = split_target(settings.judge)
    spec = TargetSpec(
        name,
        settings.judge_base_url,
        settings.judge_options,
        settings.concurrency,
        "--judge-base-url",
        Path(settings.judge_folder),
    )
    return TARGETS.get(kind).make(spec)


def split_target(text: str) -> tuple[str, str]:
    kind, _, name = text.partition(":")
    if name.startswith("//"):
        raise UsageError(
            "A target is kind:name, not a URL. For an OpenAI-compatible server, give "
            "openai:MODEL and --base-url URL. For your own app, start with: redhanded init"
        )
    if not name.strip():
        raise UsageError(
            f"The target '{excerpt(text, 80)}' should be kind:name, such as openai:gpt-4o-mini or "
            "local:smollm2. See the kinds with: redhanded list targets"
        )
    return kind.strip().lower(), name.strip()
