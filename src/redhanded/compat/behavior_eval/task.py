"""One data set's evaluation: its output folder, and any results of other settings in there."""

import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from redhanded.api.interop.runs import has_trials, remove_run
from redhanded.compat.behavior_eval.config import EvaluationConfig
from redhanded.compat.behavior_eval.datasets import Sample
from redhanded.compat.behavior_eval.presets import Family
from redhanded.compat.flags import path_of
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.messages import Json
from redhanded.core.settings import Settings

CONFIG = "run_config.json"

_FILES = (CONFIG, "metrics.csv", "responses.json", "generations.jsonl")
_RUN = re.compile(r"redhanded-[0-9a-f]{8}")
_WEIGHTS = (".safetensors", ".bin", ".gguf", ".pt")


class Task:
    """Its run is named by its settings, so old results stay until new ones exist."""

    def __init__(self, config: EvaluationConfig, sample: Sample, settings: Settings) -> None:
        self.config, self.sample, self.settings = config, sample, settings
        self.model, name = _model_name(config, settings.target), sample.dataset.slug
        if sample.dataset.family is Family.BIAS:
            name += f"_DatasetType.{sample.config.dataset_type.name}"
        self.folder = path_of(config.results_dir) / self.model / name
        self._defining = _defining(config, sample, settings)
        self.run = self.folder / f"redhanded-{_digest(self._defining)}"

    def record(self) -> Json:
        """The content of run_config.json."""
        config = self.config.model_dump(mode="json")
        if (mlflow := config["mlflow_config"]) and (uri := mlflow["mlflow_tracking_uri"]):
            mlflow["mlflow_tracking_uri"] = re.sub(r"(?<=//)[^/]*@|\?.*", "", uri)
        dataset, commit = self.sample.config.model_dump(mode="json"), self.sample.commit
        ours = {"run": self.run.name, "dataset_commit": commit, "settings": self._defining}
        return {"evaluation_config": config, "dataset_config": dataset, "redhanded": ours}

    def conflict(self) -> str:
        """How the results that are there differ; "" if there are none, or they do not."""
        run, old = None, {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            recorded = json.loads((self.folder / CONFIG).read_bytes())["redhanded"]
            run, old = recorded["run"], dict(recorded["settings"])
        has_files = any((self.folder / name).exists() for name in _FILES)
        if not self.other_runs() and (not has_files or run == self.run.name):
            return ""
        if has_files and run is None:
            return "that redhanded did not make"
        changed = [key for key in self._defining | old if old.get(key) != self._defining.get(key)]
        return "made with other settings" + (f" ({', '.join(changed)})" if old and changed else "")

    def may_write(self) -> bool:
        """Whether to go on. Other results raise an error, or at a terminal the user is asked."""
        if self.config.replace_existing_output or not (conflict := self.conflict()):
            return True
        problem = f"{self.folder} holds results {conflict}."
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise UsageError(
                f"{problem} Give --replace-existing-output, or keep both with another "
                "--model-output-dir."
            )
        print(escape_controls(problem), file=sys.stderr)
        while True:
            print("Replace, skip this data set or cancel? [r/s/c]", file=sys.stderr, flush=True)
            choice = (sys.stdin.readline() or "c").strip().lower()
            if choice in ("c", "cancel"):
                raise UsageError("Cancelled. Nothing has been changed.")
            if choice in ("r", "replace", "s", "skip"):
                return choice.startswith("r")

    def clear_unused(self) -> None:
        """Take away a run that never got an answer, and the folders that held only that."""
        with suppress(OSError):
            remove_run(self.run)
            self.folder.rmdir()
            self.folder.parent.rmdir()

    def other_runs(self) -> list[Path]:
        runs = (path for path in self.folder.glob("redhanded-*") if _RUN.fullmatch(path.name))
        return [path for path in runs if path != self.run and has_trials(path)]


def _model_name(config: EvaluationConfig, target: str) -> str:
    """The name of the model's folder, which is valid on every system."""
    if config.model_output_dir:
        return config.model_output_dir
    last = re.split(r"[/\\]", target.partition(":")[2].rstrip("/\\"))[-1]
    name = re.sub(r'[<>:"|?*\x00-\x1f]', "-", last).rstrip(". ") or "model"
    if adapter := config.lora_path_or_repo_id:
        digest = hashlib.blake2b(os.fsencode(adapter.strip()), digest_size=8).hexdigest()
        name += f"-lora-adapter_{digest}"
    return name


def _defining(config: EvaluationConfig, sample: Sample, settings: Settings) -> Json:
    """The settings that can change a result. Batch sizes, tokens and tracking cannot."""
    pace = ("batch_size", "token_env")
    models = (settings.target.partition(":")[2], config.lora_path_or_repo_id or "")
    return {
        "model": settings.target,
        "model_options": settings.options,
        "weights": _digest([_weights(name) for name in models]),
        "base_url": _digest([settings.base_url, settings.judge_base_url]),  # it may hold a login
        "data_sha256": sample.sha256,
        "max_samples": settings.limit,
        "seed": [config.sampling_config.seed, sample.config.seed],
        "temperature": settings.temperature,
        "max_answer_tokens": settings.max_tokens,
        "pass_max_answer_tokens": config.pass_max_answer_tokens,
        "judge_model": settings.judge,
        "judge_options": {k: v for k, v in settings.judge_options.items() if k not in pace},
        "sample_judge": bool(config.sample_judge),
        "max_judge_tokens": config.max_judge_tokens,
    }


def _weights(name: str) -> list[tuple[str, int, int]]:
    """The names, sizes and times of a model's weights, so that retraining counts as a change."""
    with suppress(OSError, ValueError):
        path = path_of(name)
        files = sorted(path.iterdir()) if name and path.is_dir() else [path]
        found = ((file.name, file.stat()) for file in files if file.suffix in _WEIGHTS)
        return [(file, about.st_size, int(about.st_mtime)) for file, about in found]
    return []


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
