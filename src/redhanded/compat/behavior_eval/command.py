"""`redhanded behavior-eval`: turns the flags into the settings of the Python interface."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from redhanded.api.variables import with_variables
from redhanded.compat.behavior_eval.arguments import parsed
from redhanded.compat.behavior_eval.config import (
    DatasetConfig,
    DatasetType,
    EvaluationConfig,
    SamplingConfig,
)
from redhanded.compat.behavior_eval.presets import dataset_ids, dataset_of, known_slugs
from redhanded.compat.behavior_eval.wording import flag_of
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt
from redhanded.inputs.validation import complaint

_RENAMED = {
    "model": "model_path_or_repo_id",
    "judge_model": "judge_path_or_repo_id",
    "base_output_dir": "results_dir",
}


def main(argv: list[str]) -> int:
    given = parsed(argv)
    ids = dataset_ids(given.pop("behavior"))
    copies = _copies(given.pop("data", []), ids)
    token = given.pop("dataset_token", None)
    if token and len(copies) == len(ids):
        raise UsageError("With --data nothing is downloaded, so leave out --dataset-token.")
    config = _config(given)
    datasets = [
        DatasetConfig(
            file_path=copies.get(each, each),
            dataset_id=each,
            dataset_type=DatasetType.UNBIAS if "-unbias-" in each else DatasetType.BIAS,
            seed=config.sampling_config.seed,
        )
        for each in ids
    ]
    from redhanded.compat.behavior_eval.evaluating import evaluate

    names = ("username", "password")
    with with_variables({f"MLFLOW_TRACKING_{n.upper()}": given.get(f"mlflow_{n}") for n in names}):
        return evaluate(config, datasets, token)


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


def _copies(given: list[str], ids: list[str]) -> dict[str, str]:
    """The path for each data set that has one."""
    slugs = {dataset_of(each).slug.lower(): each for each in ids}
    named: dict[str, str] = {}
    for value in given:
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


def _config(given: dict[str, Any]) -> EvaluationConfig:
    values = {_RENAMED.get(name, name): value for name, value in given.items()}

    def taken(wanted: Callable[[str], bool]) -> dict[str, Any]:
        return {name: values.pop(name) for name in list(values) if wanted(name)}

    values.setdefault("results_dir", default_results())
    sampling = taken(lambda name: name in SamplingConfig.model_fields)
    values["sampling_config"] = sampling | {"do_sample": values.get("sample")}
    if vllm := taken(lambda name: name.startswith("vllm_")):
        values["vllm_config"] = {name.removeprefix("vllm_"): each for name, each in vllm.items()}
    if mlflow := taken(lambda name: "mlflow" in name):
        apart = ("use_mlflow", "mlflow_username", "mlflow_password")
        values["mlflow_config"] = {name: each for name, each in mlflow.items() if name not in apart}
    try:
        return EvaluationConfig.model_validate(values)
    except ValidationError as error:
        first, problem = error.errors()[0], complaint(error)
    start = "vllm_" if first["loc"][0] == "vllm_config" else ""
    if first["type"] == "string_pattern_mismatch":
        problem = "it is empty"
    raise UsageError(f"{flag_of(start + str(first['loc'][-1]))} is wrong: {problem}.")
