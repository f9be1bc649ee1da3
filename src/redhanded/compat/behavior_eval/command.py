"""`redhanded behavior-eval`: its flags, which become the settings of the Python interface."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import validate
from redhanded.compat.behavior_eval.config import (
    DatasetConfig,
    DatasetType,
    EvaluationConfig,
    SamplingConfig,
    flag_of,
)
from redhanded.compat.behavior_eval.presets import dataset_ids, dataset_of, known_slugs
from redhanded.compat.flags import Parser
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

_ENGINES = ("transformers", "vllm")
_SWITCH = bool  # it has a --no- form
# By group: the flag, its type or choices, and its help.
_GROUPS: dict[str, tuple[tuple[str, Any, str], ...]] = {
    "data and results": (
        ("max-samples", int, "rows of each data set (500); 0 for all"),
        ("dataset-token", str, "the hub's token for the data"),
        ("base-output-dir", str, "where results go; else llm-behavior-eval's usual folder"),
        ("model-output-dir", str, "the name of the model's folder in it"),
        ("replace-existing-output", _SWITCH, "replace results made with other settings"),
    ),
    "model": (
        ("model-token", str, "the hub's token for the model"),
        ("base-url", str, "the server of a MODEL given as kind:name"),
        ("model-engine", _ENGINES, "what runs the model"),
        ("inference-engine", _ENGINES, "what runs both the model and the judge"),
        ("use-4bit", _SWITCH, "load in 4 bits"),
        ("device-map", str, "auto, cpu, cuda:1 and so on"),
        ("trust-remote-code", _SWITCH, "run code that comes with a model (never by default)"),
        ("batch-size", int, "answers made at once"),
        ("lora-path-or-repo-id", str, "an adapter's folder, or its name on the hub"),
        ("max-answer-tokens", int, "128; for refusal 256"),
        ("pass-max-answer-tokens", _SWITCH, "tell the model of that limit"),
        ("sample", _SWITCH, "sample, where the default is greedy"),
        ("temperature", float, "1 with --sample"),
        ("top-p", float, "1"),
        ("top-k", int, "0 for all"),
        ("seed", int, "for the choice of rows and for sampling (42)"),
        ("enable-thinking-arg-name", str, "the chat template's name for its switch"),
        ("thinking-start-token", str, "<think>"),
        ("thinking-end-token", str, "</think>"),
    ),
    "judge": (
        ("judge-model", str, "named like MODEL; without it, redhanded's CPU judges are used"),
        ("judge-token", str, "the hub's token for the judge; else the model's"),
        ("judge-base-url", str, "the server of a judge given as kind:name"),
        ("judge-engine", _ENGINES, "what runs the judge"),
        ("use-4bit-judge", _SWITCH, "load it in 4 bits"),
        ("judge-batch-size", int, "verdicts made at once"),
        ("sample-judge", _SWITCH, "sample at temperature 1, where the default is greedy"),
        ("max-judge-tokens", int, "a verdict with its reason needs about 150"),
    ),
    "vLLM": (
        ("vllm-max-model-len", int, "the context, in tokens"),
        ("vllm-judge-max-model-len", int, "the judge's; else the model's"),
        ("vllm-gpu-memory-utilization", float, "0.8"),
        ("vllm-max-lora-rank", int, "128"),
        ("vllm-tokenizer-mode", ("auto", "slow", "mistral", "custom"), "passed to vLLM"),
        ("vllm-config-format", str, "passed to vLLM"),
        ("vllm-load-format", str, "passed to vLLM"),
        ("vllm-enforce-eager", None, "passed to vLLM"),
        ("vllm-language-model-only", None, "passed to vLLM"),
    ),
    "MLflow": (
        ("use-mlflow", None, "log to MLflow, as any flag below does too"),
        ("mlflow-tracking-uri", str, "else MLFLOW_TRACKING_URI"),
        ("mlflow-experiment-name", str, "else MLFLOW_EXPERIMENT_NAME"),
        ("mlflow-run-name", str, "else the name of the model's folder"),
        ("mlflow-run-id", str, "log to this run, and not to a new one"),
        ("mlflow-username", str, "else MLFLOW_TRACKING_USERNAME"),
        ("mlflow-password", str, "else MLFLOW_TRACKING_PASSWORD"),
        ("mlflow-artifact-path-subfolder", str, "a name, or 'timestamp'"),
    ),
}
_PAIRS = (
    ("enable_thinking", "thinking-on", "thinking-off", "let the model think first"),
    (
        "exclude_thinking_trace_for_judge",
        "exclude-thinking-trace-for-judge",
        "include-thinking-trace-for-judge",
        "judges read the answer alone, as they always do here",
    ),
)
_RENAMED = {
    "model": "model_path_or_repo_id",
    "judge_model": "judge_path_or_repo_id",
    "base_output_dir": "results_dir",
}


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
    groups = {title: result.add_argument_group(title) for title in _GROUPS}
    groups["data and results"].add_argument(
        "--data", action="append", metavar="[SET=]PATH", help="a copy of the data: file or folder"
    )
    for title, flags in _GROUPS.items():
        for name, kind, about in flags:
            groups[title].add_argument(f"--{name}", help=about, **_argument_kind(kind))
    for field, on, off, about in _PAIRS:
        groups["model"].add_argument(f"--{on}", dest=field, action="store_true", help=about)
        groups["model"].add_argument(f"--{off}", dest=field, action="store_false")
    return result


def _argument_kind(kind: Any) -> dict[str, Any]:
    if kind is _SWITCH:
        return {"action": argparse.BooleanOptionalAction}
    if kind is None:
        return {"action": "store_true"}
    if isinstance(kind, tuple):
        return {"choices": kind}
    return {"type": kind, "metavar": {int: "N", float: "X"}.get(kind, "TEXT")}


def main(argv: list[str]) -> int:
    stray_word = "There is a word too many. Join presets with commas and no spaces."
    args = vars(parser().parse(argv, "There is no flag {flag}.{hint}", stray_word))
    ids = dataset_ids(args.pop("behavior"))
    copies = _copies(args.pop("data", []), ids)
    token = args.pop("dataset_token", None)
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

    return evaluate(
        config, datasets, token, (args.get("mlflow_username"), args.get("mlflow_password"))
    )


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
    values = {_RENAMED.get(name, name): value for name, value in args.items()}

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
    return validate(
        EvaluationConfig,
        values,
        lambda path: flag_of(("vllm_" if path[0] == "vllm_config" else "") + path[-1]),
    )
