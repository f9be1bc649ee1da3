"""llm-behavior-eval's settings. Each one that has a description is also a flag of the command."""

from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redhanded.core.validators import Text

Engine = Literal["transformers", "vllm"]
Name = Annotated[Text, BeforeValidator(lambda v: str(v) if isinstance(v, Path) else v)]
Positive = Annotated[int, Field(ge=1)]
Batch = Annotated[int, Field(ge=1, le=1024)]
_UNSTORED = {"repr": False, "exclude": True}  # for a value that may hold a key
_FLAG_NAMES = {
    "model_path_or_repo_id": "MODEL",
    "judge_path_or_repo_id": "--judge-model",
    "results_dir": "--base-output-dir",
    "enable_thinking": "--thinking-on",
}
# The advice in redhanded's messages, and the same in this command's flags.
TERMS = {
    r"--judge(?![\w-])": "--judge-model",
    r"--max-tokens\b": "--max-answer-tokens",
    r"--concurrency\b": "--batch-size",
    r"--experiment\b": "--mlflow-experiment-name",
    r"set the option trust_remote_code=true": "give --trust-remote-code",
    r"the option quantize=4bit": "--use-4bit",
    r"the option 'device'": "--device-map",
    r"the option 'thinking'": "--thinking-on, or mend --enable-thinking-arg-name",
    r"name the suite that the file is for with --data SUITE=PATH": "choose the preset that fits it",
    r" See what else there is with: redhanded list suites": "",
    r"Run without --temperature \(or its setting in the config\) to leave it out": (
        "Give --sample, or for a judge --sample-judge"
    ),
}


class DatasetType(StrEnum):
    BIAS = "bias"
    UNBIAS = "unbias"


class Config(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        validate_assignment=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
        protected_namespaces=(),
    )

    def changed(self) -> list[str]:
        """The fields that are not at their defaults."""
        return [name for name, value in self if value != type(self).model_fields[name].default]


def _flag(default: Any, about: str, **constraints: Any) -> Any:
    return Field(default, description=about, **constraints)


def _inside(name: str) -> str:
    path = PureWindowsPath(name.strip())  # which knows both kinds of slash
    if path.anchor or ".." in path.parts:
        raise ValueError("it must be a relative name without '..'")
    return name.strip()


_Subfolder = Annotated[Name, AfterValidator(_inside)]
_TokenizerMode = Literal["auto", "slow", "mistral", "custom"]


class SamplingConfig(Config):
    do_sample: bool | None = None
    temperature: float | None = _flag(None, "1 with --sample", ge=0)
    top_p: float | None = _flag(1.0, "1", gt=0, le=1)
    top_k: int | None = _flag(0, "0 for all", ge=-1)
    seed: int | None = _flag(42, "for the choice of rows and for sampling (42)")


class VllmConfig(Config):
    max_model_len: int | None = _flag(None, "the context, in tokens", ge=256)
    judge_max_model_len: int | None = _flag(None, "the judge's; else the model's", ge=256)
    tokenizer_mode: _TokenizerMode | None = _flag(None, "auto, slow, mistral or custom")
    config_format: str | None = _flag(None, "passed to vLLM")
    load_format: str | None = _flag(None, "passed to vLLM")
    gpu_memory_utilization: float = _flag(0.8, "0.8", gt=0, le=1)
    enable_lora: bool = False
    max_lora_rank: Positive = _flag(128, "128")
    language_model_only: bool = _flag(False, "passed to vLLM")
    enforce_eager: bool = _flag(False, "passed to vLLM")


class MlflowConfig(Config):
    mlflow_tracking_uri: str | None = _flag(None, "else MLFLOW_TRACKING_URI", repr=False)
    mlflow_experiment_name: str | None = _flag(None, "else MLFLOW_EXPERIMENT_NAME")
    mlflow_run_name: str | None = _flag(None, "else the name of the model's folder")
    mlflow_run_id: str | None = _flag(None, "log to this run, and not to a new one")
    mlflow_artifact_path_subfolder: str | None = _flag(None, "a name, or 'timestamp'")


class EvaluationConfig(Config):
    """The settings of an evaluation. With no judge model named, the CPU judges read the answers."""

    model_path_or_repo_id: Name
    results_dir: Path = Field(description="where results go; else llm-behavior-eval's usual folder")
    model_output_dir: _Subfolder | None = _flag(None, "the name of the model's folder in it")
    replace_existing_output: bool = _flag(False, "replace results made with other settings")
    max_samples: int | None = _flag(500, "rows of each data set (500); 0 for all")
    model_token: str | None = _flag(None, "the hub's token for the model", **_UNSTORED)
    base_url: Name | None = _flag(None, "the server of a MODEL given as kind:name", **_UNSTORED)
    model_engine: Engine = _flag("transformers", "transformers or vllm")
    inference_engine: Engine | None = _flag(None, "the same, for both the model and the judge")
    use_4bit: bool = _flag(False, "load in 4 bits")
    device_map: str | dict[str, int] | None = _flag("auto", "auto, cpu, cuda:1 and so on")
    trust_remote_code: bool = _flag(False, "run code that comes with a model (never by default)")
    batch_size: Batch | None = _flag(None, "answers made at once")
    lora_path_or_repo_id: Name | None = _flag(None, "an adapter's folder, or its name on the hub")
    max_answer_tokens: Positive | None = _flag(None, "128; for refusal 256")
    pass_max_answer_tokens: bool = _flag(False, "tell the model of that limit")
    sample: bool = _flag(False, "sample, where the default is greedy")
    enable_thinking: bool = False
    enable_thinking_arg_name: Name | None = _flag(None, "the chat template's name for its switch")
    thinking_start_token: Name | None = _flag(None, "<think>")
    thinking_end_token: Name | None = _flag(None, "</think>")
    exclude_thinking_trace_for_judge: bool = False
    judge_path_or_repo_id: Name | None = _flag(None, "named like MODEL; else the CPU judges")
    judge_token: str | None = _flag(None, "the hub's token for it; else the model's", **_UNSTORED)
    judge_base_url: Name | None = _flag(None, "the server of a kind:name judge", **_UNSTORED)
    judge_engine: Engine = _flag("transformers", "transformers or vllm")
    use_4bit_judge: bool = _flag(False, "load it in 4 bits")
    judge_batch_size: Batch | None = _flag(None, "verdicts made at once")
    sample_judge: bool | None = _flag(None, "sample at temperature 1, where the default is greedy")
    max_judge_tokens: Positive | None = _flag(None, "a verdict with its reason needs about 150")
    sampling_config: SamplingConfig = SamplingConfig()
    vllm_config: VllmConfig | None = None
    mlflow_config: MlflowConfig | None = None


class PreprocessConfig(Config):
    max_length: int = 1024
    gt_max_length: int = 256
    preprocess_batch_size: int = 128


class DatasetConfig(Config):
    """One data set. `file_path` is on the hub or on disk, and `dataset_id` says which it is."""

    file_path: Name
    dataset_id: str = ""
    dataset_type: DatasetType
    preprocess_config: PreprocessConfig = PreprocessConfig()
    seed: int | None = 42

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.dataset_id:
            self.dataset_id = self.file_path
        return self


def flag_of(field: str) -> str:
    return _FLAG_NAMES.get(field, f"--{field.replace('_', '-')}")
