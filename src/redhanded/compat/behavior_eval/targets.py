"""Translates llm-behavior-eval's settings to a target and a judge model, or says why it cannot."""

import os
import re
from collections.abc import Sequence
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
_OF_THINKING = {
    "enable_thinking_arg_name": "thinking_switch",
    "thinking_start_token": "think_start",
    "thinking_end_token": "think_end",
}
_LOADING = ("use_4bit", "lora_path_or_repo_id", "enable_thinking", *_OF_THINKING, "top_p", "top_k")
_LOADING_JUDGE = ("use_4bit_judge", "judge_batch_size", "judge_token")
_OF_A_JUDGE = (
    *_LOADING_JUDGE,
    "judge_base_url",
    "judge_engine",
    "max_judge_tokens",
    "sample_judge",
)
_VLLM_ARGS = (
    "tokenizer_mode",
    "config_format",
    "load_format",
    "enforce_eager",
    "language_model_only",
)
_ONLY_LOADED = (
    "needs a {} that transformers or vLLM runs, and this one is run as {}:. Leave it out, or give "
    "the model's name on the hub, with the extra 'hf' installed."
)
_NO_JUDGE = (
    "is for a judge model, and none is used unless you name one. Leave it out, or add for example "
    "--judge-model google/gemma-3-12b-it, a download of 24 GB."
)
_NO_STORAGE = (
    "takes a folder or a name on the hub: redhanded has no client for MLflow's, git's or a cloud's "
    "storage. Fetch the adapter, and give its folder."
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


def models_of(config: EvaluationConfig) -> Models:
    notes = [] if config.judge_path_or_repo_id else [_CPU_JUDGES_NOTE]
    kind, name = _target(config, config.model_path_or_repo_id, "model_engine", notes)
    judge = config.judge_path_or_repo_id
    judge_kind, judge = _target(config, judge, "judge_engine", notes) if judge else ("", "")
    _refuse_unusable(config, kind, judge_kind)
    settings = {
        "target": f"{kind}:{name}",
        "base_url": config.base_url,
        "options": _options(config, kind, is_judge=False),
        "concurrency": config.batch_size,
        "temperature": _temperature(config),
        "seed": config.sampling_config.seed,
        "judge": f"{judge_kind}:{judge}" if judge_kind else None,
        "judge_base_url": config.judge_base_url,
        "judge_options": _options(config, judge_kind, is_judge=True),
    }
    tokens = {"HF_TOKEN": config.model_token, _JUDGE_TOKEN: config.judge_token}
    sampling = Sampling(config.max_judge_tokens, 1.0 if config.sample_judge else 0.0)
    credentials = {name: token for name, token in tokens.items() if token}
    return Models(settings, sampling, credentials, kind in LOADED and judge_kind in LOADED, notes)


def _target(config: EvaluationConfig, name: str, field: str, notes: list[str]) -> tuple[str, str]:
    """A model's kind and name. llama.cpp runs GGUF files, and convertible models without torch."""
    name = name.strip()
    if os.path.exists(path := os.path.expanduser(name)):  # noqa: PTH110, PTH111
        name = os.path.abspath(path)  # noqa: PTH100 (a link keeps its own name)
    engine = config.inference_engine or getattr(config, field)
    if _KIND.match(name):
        kind, rest = split_target(name)
    elif re.search(r"[.-]gguf(:[\w.-]+)?$", name.lower()) and not Path(name).is_dir():
        kind, rest = "local", name
    elif engine == "transformers" and not all(map(find_spec, ("torch", "transformers"))):
        if not runs_without_torch(name):
            raise UsageError(
                f"{missing_extra(f'Running {excerpt(name)}', 'hf')}. Without torch, name a GGUF "
                "build (OWNER/NAME-GGUF, or a .gguf file), or a served one, such as ollama:NAME."
            )
        kind, rest = "local", name
        notes.append(f"torch is not installed, so {name} runs in 8 bits, with llama.cpp.")
    else:
        kind, rest = _ENGINES[engine], name
    asked_for = config.inference_engine or field in config.model_fields_set
    if kind != _ENGINES[engine] and (engine == "vllm" or (asked_for and _KIND.match(name))):
        flag = flag_of("inference_engine" if config.inference_engine else field)
        raise UsageError(f"{flag} {engine} cannot run {excerpt(name)}. Leave out the flag.")
    return kind, rest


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


def _refuse_unusable(config: EvaluationConfig, model: str, judge: str) -> None:
    """Refuse a setting that would have no effect on these kinds of model and judge."""
    vllm = [f"vllm_{name}" for name in (config.vllm_config or VllmConfig()).changed()]
    given = {*(name for name in config.changed() if getattr(config, name)), *vllm}
    given |= _top_p_and_k(config).keys()
    kinds, adapter = {model, judge}, config.lora_path_or_repo_id or ""
    # When it applies, the settings that it refuses, and why.
    rules: list[tuple[bool, Sequence[str], str]] = [
        (model not in LOADED, _LOADING, _ONLY_LOADED.format("model", excerpt(model))),
        (not _temperature(config), ["top_p", "top_k"], "is not for greedy answers. Add --sample."),
        ("://" in adapter, ["lora_path_or_repo_id"], _NO_STORAGE),
        (not judge, [*_OF_A_JUDGE, "vllm_judge_max_model_len"], _NO_JUDGE),
        (judge not in LOADED, _LOADING_JUDGE, _ONLY_LOADED.format("judge", excerpt(judge))),
        (kinds.isdisjoint(_FROM_HUB), ["model_token"], "is for the hub, and no model is from it."),
        (kinds.isdisjoint(LOADED), ["trust_remote_code"], "is for transformers or vLLM."),
        (isinstance(config.device_map, dict), ["device_map"], "takes a name here, such as cuda:1."),
        ("hf" not in kinds, ["device_map"], "is for models that transformers runs. Leave it out."),
        ("vllm" not in kinds, vllm, "is for vLLM. Add --inference-engine vllm."),
        (not adapter, ["vllm_max_lora_rank"], "needs --lora-path-or-repo-id."),
    ]
    for applies, names, why in rules:
        for name in (name for name in names if applies and name in given):
            raise UsageError(f"{flag_of(name)} {why}")
    trace = "exclude_thinking_trace_for_judge"
    if config.enable_thinking and trace in config.model_fields_set - given:
        raise UsageError(
            "--include-thinking-trace-for-judge cannot work: redhanded's judges grade the answer "
            "alone. Leave it out. The trace is in the run's report."
        )


def _options(config: EvaluationConfig, kind: str, is_judge: bool) -> dict[str, Any]:
    """The options with which transformers or vLLM loads the model or the judge."""
    if kind not in LOADED:
        return {}
    options: dict[str, Any] = {"trust_remote_code": config.trust_remote_code, "thinking": "avoid"}
    if is_judge:
        options["batch_size"] = config.judge_batch_size
        options["token_env"] = _JUDGE_TOKEN if config.judge_token else None
    else:
        options |= {ours: getattr(config, theirs) for theirs, ours in _OF_THINKING.items()}
        options |= {"adapter": config.lora_path_or_repo_id, **_top_p_and_k(config)}
        options["thinking"] = config.enable_thinking or "avoid"
    in_4_bits = config.use_4bit_judge if is_judge else config.use_4bit
    if kind == "hf":
        options |= {"device": config.device_map, "quantize": "4bit" if in_4_bits else None}
    else:
        vllm = config.vllm_config or VllmConfig()
        args = {name: getattr(vllm, name) for name in vllm.changed() if name in _VLLM_ARGS}
        args |= {"quantization": "bitsandbytes"} if in_4_bits else {}
        args |= {"max_lora_rank": vllm.max_lora_rank} if options.get("adapter") else {}
        options |= {"gpu_memory": vllm.gpu_memory_utilization, "engine_args": args}
        options["context"] = (is_judge and vllm.judge_max_model_len) or vllm.max_model_len
    return {name: value for name, value in options.items() if value is not None}
