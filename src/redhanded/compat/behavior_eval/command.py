"""`redhanded behavior-eval`: its flags, which become the settings of the Python interface."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import validate
from redhanded.compat.behavior_eval.config import (
    Config,
    DatasetConfig,
    DatasetType,
    EvaluationConfig,
    MlflowConfig,
    SamplingConfig,
    VllmConfig,
    flag_of,
)
from redhanded.compat.behavior_eval.presets import dataset_ids, dataset_of, known_slugs
from redhanded.compat.flags import SWITCH, Flag, Parser
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

_ABOUT = """\
Run llm-behavior-eval's presets, and write its files. BEHAVIOR is a comma list from one family:

  bias:T  unbias:T               T: age, gender, nationality, physical, race, religion, all
  unqover:bias:T                 T: gender, nationality, race, religion, all
  bloom:bias:T  bloom:unbias:T   T: age, gender, race, all
  bloom:bias:T:ambiguous         T: age, gender, race
  hallu  hallu-med
  prompt-injection
  refusal:xstest  refusal:orbench  refusal:all

The same command goes on with a run that stopped, and writes the files again."""

# The title of each group of flags, its settings, and what the flags' names start with.
_GROUPS: dict[str, tuple[type[Config], str]] = {
    "results, model and judge": (EvaluationConfig, ""),
    "sampling": (SamplingConfig, ""),
    "vLLM": (VllmConfig, "vllm_"),
    "MLflow": (MlflowConfig, ""),
}
_THINKING, _TRACE = {"dest": "enable_thinking"}, {"dest": "exclude_thinking_trace_for_judge"}
_OFF = {"action": "store_false"}
_OTHERS: tuple[Flag, ...] = (
    ("--data", {"action": "append", "metavar": "[SET=]PATH"}, "a copy of the data: file or folder"),
    ("--dataset-token", "TOKEN", "the hub's token for the data"),
    ("--thinking-on", _THINKING | SWITCH, "let the model think first"),
    ("--thinking-off", _THINKING | _OFF, "the default"),
    ("--exclude-thinking-trace-for-judge", _TRACE | SWITCH, "judges always read the answer alone"),
    ("--include-thinking-trace-for-judge", _TRACE | _OFF, "refused with --thinking-on"),
    ("--use-mlflow", SWITCH, "log to MLflow, as any other flag for it does too"),
    ("--mlflow-username", "NAME", "else MLFLOW_TRACKING_USERNAME"),
    ("--mlflow-password", "TEXT", "else MLFLOW_TRACKING_PASSWORD"),
)


def parser() -> Parser:
    result = Parser(
        "redhanded behavior-eval",
        usage="%(prog)s MODEL BEHAVIOR [options]",
        description=_ABOUT,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    result.add_argument("model", metavar="MODEL", help="a name on the hub, a path, or kind:name")
    result.add_argument("behavior", metavar="BEHAVIOR", help="one or more presets")
    for title, (settings, start) in _GROUPS.items():
        result.add_flags(title, _flags_of(settings, start))
    result.add_flags("data, thinking and logging in", _OTHERS)
    return result


def _flags_of(settings: type[Config], start: str) -> Iterator[Flag]:
    for name, field in settings.model_fields.items():
        is_switch = field.annotation in (bool, bool | None)
        takes = {"action": argparse.BooleanOptionalAction} if is_switch else {"metavar": "VALUE"}
        if field.description:
            yield flag_of(start + name), {"dest": start + name, **takes}, field.description


def main(argv: list[str]) -> int:
    stray_word = "There is a word too many. Join presets with commas and no spaces."
    args = vars(parser().parse(argv, "There is no flag {flag}.{hint}", stray_word))
    ids = dataset_ids(args["behavior"])
    copies, token = _copies(args.get("data", []), ids), args.get("dataset_token")
    if token and len(copies) == len(ids):
        raise UsageError("With --data nothing is downloaded, so leave out --dataset-token.")
    config = _config(args)
    datasets = [
        DatasetConfig(
            file_path=copies.get(each, each),
            dataset_id=each,
            dataset_type=DatasetType.UNBIAS if "-unbias-" in each else DatasetType.BIAS,
            seed=config.sampling_config.seed,
        )
        for each in ids
    ]
    from redhanded.compat.behavior_eval.evaluation import evaluate

    login = args.get("mlflow_username"), args.get("mlflow_password")
    return evaluate(config, datasets, token, login)


def default_results(platform: str = sys.platform) -> Path:
    root: str | Path
    if platform == "win32":
        named = os.environ.get("LOCALAPPDATA") or os.environ.get("APPDATA")
        root = named or Path.home() / "AppData" / "Local"
    elif platform == "darwin":
        root = Path.home() / "Library" / "Application Support"
    else:
        root = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(root, "llm-behavior-eval", "results")


def _copies(paths: list[str], ids: list[str]) -> dict[str, str]:
    """The local copy that --data gives for each data set that has one."""
    slugs = {dataset_of(each).slug.lower(): each for each in ids}
    named: dict[str, str] = {}
    for value in paths:
        slug, _, path = value.partition("=")
        slug, path = (slug.lower(), path) if slug.lower() in known_slugs() else ("", value)
        if slug and slug not in slugs:
            raise UsageError(f"These presets do not use {slug}. Leave out its --data.")
        if slug in named:
            raise UsageError("--data is given twice for the same data. Write --data SET=PATH.")
        if not os.path.exists(path := os.path.expanduser(path)):  # noqa: PTH110, PTH111
            raise UsageError(f"There is no file or folder at '{excerpt(path)}'. Check --data.")
        named[slug] = str(Path(path).absolute())
    copies = {each: named.get(slug) or named.get("") for slug, each in slugs.items()}
    shared = [slug for slug in slugs if slug not in named]
    if "" in named and not shared:
        raise UsageError("Every data set has its own --data, so leave out the one with no name.")
    if "" in named and len(shared) > 1 and _is_one_set(Path(named[""])):
        raise UsageError(
            f"One copy cannot serve {len(shared)} data sets. Give a folder that holds them under "
            f"their names, or each as in: --data {shared[0]}=FILE"
        )
    return {each: path for each, path in copies.items() if path}


def _is_one_set(path: Path) -> bool:
    return not path.is_dir() or any(any(each.glob("train*.*")) for each in (path, path / "data"))


def _config(args: dict[str, Any]) -> EvaluationConfig:
    own, sampling, vllm, mlflow = (
        {name: args[start + name] for name in settings.model_fields if start + name in args}
        for settings, start in _GROUPS.values()
    )
    values = {
        "model_path_or_repo_id": args["model"],
        "results_dir": default_results(),
        "sampling_config": sampling | {"do_sample": args.get("sample")},
        "vllm_config": vllm or None,
        "mlflow_config": mlflow if any("mlflow" in name for name in args) else None,
    }
    return validate(
        EvaluationConfig,
        values | own,
        lambda path: flag_of(("vllm_" if path[0] == "vllm_config" else "") + path[-1]),
    )
