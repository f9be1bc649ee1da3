"""Translates llm-behavior-eval's settings to a target and a judge model, or says why it cannot."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from redhanded.api.interop.targets import runs_without_torch, split_target
from redhanded.compat.behavior_eval.config import EvaluationConfig, VllmConfig, flag_of
from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.core.target import Sampling

LOADED = ("hf", "vllm")  # the kinds that take the options for loading
_JUDGE_TOKEN = "JUDGE_HF_TOKEN"

_FROM_HUB = (*LOADED, "local", "huggingface")
_KIND = re.compile(r"[A-Za-z][\w-]+:")
_ENGINES = {"transformers": "hf", "vllm": "vllm"}
_OF_A_JUDGE = (
    *("judge_token", "judge_base_url", "judge_engine", "judge_batch_size"),
    *("use_4bit_judge", "max_judge_tokens"),
)
_OF_THINKING = {
    "enable_thinking_arg_name": "thinking_switch",
    "thinking_start_token": "think_start",
    "thinking_end_token": "think_end",
}
_PASSED_ON = (
    "tokenizer_mode",
    "config_format",
    "load_format",
    "enforce_eager",
    "language_model_only",
)
_CPU_JUDGES_NOTE = (
    "Answers are read by redhanded's own judges, on the CPU. llm-behavior-eval's 12B judge is "
    "downloaded only if you ask: --judge-model google/gemma-3-12b-it"
)


@dataclass(frozen=True, slots=True)
class Models:
    settings: dict[str, Any]  # as `scan_settings` takes them
    judge_sampling: Sampling
    credentials: dict[str, str]
    judge_last: bool  # both models may want the whole GPU
    notes: list[str]


def kind_of(target: str | None) -> str:
    return split_target(target)[0] if target else ""


def models_of(config: EvaluationConfig) -> Models:
    notes: list[str] = []
    target = _target(config, config.model_path_or_repo_id, "model_engine", notes)
    judge = None
    if config.judge_path_or_repo_id:
        judge = _target(config, config.judge_path_or_repo_id, "judge_engine", notes)
    else:
        notes.append(_CPU_JUDGES_NOTE)
    _check_model(config, kind_of(target))
    _check_judge(config, kind_of(judge))
    _check_both(config, {kind_of(target), kind_of(judge)})
    settings = {
        "target": target,
        "base_url": config.base_url,
        "options": _model_options(config, kind_of(target)),
        "concurrency": config.batch_size,
        "temperature": _temperature(config),
        "seed": config.sampling_config.seed,
        "judge": judge,
        "judge_base_url": config.judge_base_url,
        "judge_options": _judge_options(config, kind_of(judge)),
    }
    tokens = {"HF_TOKEN": config.model_token, _JUDGE_TOKEN: config.judge_token}
    sampling = Sampling(config.max_judge_tokens, 1.0 if config.sample_judge else 0.0)
    credentials = {name: token for name, token in tokens.items() if token}
    judge_last = kind_of(target) in LOADED and kind_of(judge) in LOADED
    return Models(settings, sampling, credentials, judge_last, notes)


def _target(config: EvaluationConfig, name: str, field: str, notes: list[str]) -> str:
    """The model as kind:name. llama.cpp runs GGUF files, and convertible models without torch."""
    name = name.strip()
    if os.path.exists(path := os.path.expanduser(name)):  # noqa: PTH110, PTH111
        name = os.path.abspath(path)  # noqa: PTH100 (a link keeps its own name)
    engine = config.inference_engine or getattr(config, field)
    if _KIND.match(name):
        kind, rest = split_target(name)
    elif re.search(r"[.-]gguf(:[\w.-]+)?$", name.lower()) and not Path(name).is_dir():
        kind, rest = "local", name
    elif engine == "transformers" and not all(map(find_spec, ("torch", "transformers"))):
        kind, rest = "local", _without_torch(name)
        notes.append(f"torch is not installed, so {name} runs in 8 bits, with llama.cpp.")
    else:
        kind, rest = _ENGINES[engine], name
    asked_for = config.inference_engine or field in config.model_fields_set
    if kind != _ENGINES[engine] and (engine == "vllm" or (asked_for and _KIND.match(name))):
        flag = flag_of("inference_engine" if config.inference_engine else field)
        raise UsageError(f"{flag} {engine} cannot run {excerpt(name)}. Leave out the flag.")
    return f"{kind}:{rest}"


def _without_torch(name: str) -> str:
    if runs_without_torch(name):
        return name
    raise UsageError(
        f"{missing_extra(f'Running {excerpt(name)}', 'hf')}. Without torch, name a GGUF build "
        "(OWNER/NAME-GGUF, or a .gguf file), or a served model such as ollama:llama3.2."
    )


def _refuse(fields: list[str], why: str, start: str = "") -> None:
    if fields:
        raise UsageError(f"{flag_of(start + fields[0])} {why}")


def _only_loaded(who: str, kind: str) -> str:
    return (
        f"needs a {who} that transformers or vLLM runs, and this one is run as {excerpt(kind)}:. "
        "Leave it out, or give the model's name on the hub, with the extra 'hf' installed."
    )


def _top_p_and_k(config: EvaluationConfig) -> dict[str, float]:
    top_p, top_k = config.sampling_config.top_p or 1.0, config.sampling_config.top_k or 0
    return ({"top_p": top_p} if top_p < 1 else {}) | ({"top_k": top_k} if top_k > 0 else {})


def _temperature(config: EvaluationConfig) -> float:
    sampling = config.sampling_config
    if sampling.temperature is None:
        return float(config.sample if sampling.do_sample is None else sampling.do_sample)
    if sampling.temperature and sampling.do_sample is False:
        raise UsageError("--temperature means sampling, and --no-sample forbids it. Keep one.")
    return sampling.temperature


def _check_model(config: EvaluationConfig, kind: str) -> None:
    if kind not in LOADED:
        loading = ("use_4bit", "lora_path_or_repo_id", "enable_thinking", *_OF_THINKING)
        _refuse([*config.changed(*loading), *_top_p_and_k(config)], _only_loaded("model", kind))
    if not _temperature(config):
        _refuse(list(_top_p_and_k(config)), "has no effect on greedy answers. Add --sample.")
    if "://" in (config.lora_path_or_repo_id or ""):
        raise UsageError(
            "--lora-path-or-repo-id takes a folder or a name on the hub: redhanded has no client "
            "for MLflow's, git's or a cloud's storage. Fetch the adapter, and give its folder."
        )
    trace = "exclude_thinking_trace_for_judge"
    if config.enable_thinking and trace in config.model_fields_set and not getattr(config, trace):
        raise UsageError(
            "--include-thinking-trace-for-judge cannot work: redhanded's judges grade the answer "
            "alone. Leave it out. The trace is in the run's report."
        )


def _check_judge(config: EvaluationConfig, kind: str) -> None:
    if not kind:
        _refuse(
            config.changed(*_OF_A_JUDGE) + ["sample_judge"] * bool(config.sample_judge),
            "is for a judge model, and none is used unless you name one. Leave it out, or add "
            "for example --judge-model google/gemma-3-12b-it, a download of 24 GB.",
        )
    elif kind not in LOADED:
        loading = config.changed("use_4bit_judge", "judge_batch_size", "judge_token")
        _refuse(loading, _only_loaded("judge", kind))


def _check_both(config: EvaluationConfig, kinds: set[str]) -> None:
    if kinds.isdisjoint(_FROM_HUB):
        _refuse(config.changed("model_token"), "is for the hub, and no model comes from there.")
    if kinds.isdisjoint(LOADED):
        _refuse(
            config.changed("trust_remote_code"), "is for models that transformers or vLLM runs."
        )
    if isinstance(config.device_map, dict):
        raise UsageError("device_map takes a name here, such as auto or cuda:1, and no mapping.")
    if "hf" not in kinds and config.device_map not in (None, "auto"):
        raise UsageError("--device-map is for models that transformers runs. Leave it out.")
    vllm = config.vllm_config or VllmConfig()
    if "vllm" not in kinds:
        _refuse(vllm.changed(), "is for vLLM. Add --inference-engine vllm.", "vllm_")
    if not config.judge_path_or_repo_id:
        _refuse(vllm.changed("judge_max_model_len"), "needs --judge-model.", "vllm_")
    if not config.lora_path_or_repo_id:
        _refuse(vllm.changed("max_lora_rank"), "needs --lora-path-or-repo-id.", "vllm_")


def _load_options(config: EvaluationConfig, kind: str, in_4_bits: bool) -> dict[str, Any]:
    options: dict[str, Any] = {"trust_remote_code": config.trust_remote_code, "thinking": "avoid"}
    if kind == "hf":
        return options | {"device": config.device_map, "quantize": "4bit" if in_4_bits else None}
    vllm = config.vllm_config or VllmConfig()
    passed = {name: getattr(vllm, name) for name in vllm.changed(*_PASSED_ON)}
    return options | {
        "context": vllm.max_model_len,
        "gpu_memory": vllm.gpu_memory_utilization,
        "engine_args": passed | ({"quantization": "bitsandbytes"} if in_4_bits else {}),
    }


def _model_options(config: EvaluationConfig, kind: str) -> dict[str, Any]:
    if kind not in LOADED:
        return {}
    options: dict[str, Any] = _load_options(config, kind, config.use_4bit) | _top_p_and_k(config)
    options |= {ours: getattr(config, theirs) for theirs, ours in _OF_THINKING.items()}
    options["adapter"] = config.lora_path_or_repo_id
    if config.enable_thinking:
        options["thinking"] = True
    if kind == "vllm" and config.lora_path_or_repo_id:
        options["engine_args"]["max_lora_rank"] = (config.vllm_config or VllmConfig()).max_lora_rank
    return {name: value for name, value in options.items() if value is not None}


def _judge_options(config: EvaluationConfig, kind: str) -> dict[str, Any]:
    if kind not in LOADED:
        return {}
    options = _load_options(config, kind, config.use_4bit_judge)
    options["batch_size"] = config.judge_batch_size
    options["token_env"] = _JUDGE_TOKEN if config.judge_token else None
    if kind == "vllm" and config.vllm_config and config.vllm_config.judge_max_model_len:
        options["context"] = config.vllm_config.judge_max_model_len
    return {name: value for name, value in options.items() if value is not None}
