"""`vllm:` runs a model on this machine with vLLM's `LLM` class."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import Field, JsonValue, field_validator

from redhanded.core.errors import TargetError
from redhanded.core.formatting import excerpt
from redhanded.core.target import Request, TargetKind, TargetSpec
from redhanded.targets.batching import Answer
from redhanded.targets.hf.hub_models import (
    HubModelOptions,
    HubModelTarget,
    Say,
    explain_errors,
    folder_or_name,
)
from redhanded.targets.hf.prompts import Job, Prompter
from redhanded.targets.options import FROM_TEXT, read_model_options


class Options(HubModelOptions):
    context: int | None = Field(None, ge=256)
    gpus: int = Field(1, ge=1)
    gpu_memory: float = Field(0.9, gt=0, le=1)
    adapter: str | None = Field(None, min_length=1)
    engine_args: Annotated[dict[str, JsonValue], FROM_TEXT] = {}  # noqa: RUF012

    @field_validator("engine_args")
    @classmethod
    def _check_no_token(cls, arguments: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if isinstance(arguments.get("hf_token"), str):
            raise ValueError("'hf_token' would be stored in the run. Use the option 'token_env'")
        return arguments


class _VllmModel:
    """Lives in the child process, whose environment has switched the usage statistics off."""

    def __init__(self, name: str, options: Options, say: Say) -> None:
        say(f"Loading {excerpt(name)} with vLLM, which can take minutes")
        with explain_errors(name, options):
            import vllm

            self._adapted: dict[str, Any] = {}
            if options.adapter:
                from vllm.lora.request import LoRARequest

                self._adapted["lora_request"] = LoRARequest("adapter", 1, options.adapter)
            self._llm = vllm.LLM(
                model=name,
                revision=options.revision,
                tokenizer_revision=options.revision,
                trust_remote_code=options.trust_remote_code,
                dtype=options.dtype,
                tensor_parallel_size=options.gpus,
                gpu_memory_utilization=options.gpu_memory,
                **({"max_model_len": options.context} if options.context else {}),
                **({"enable_lora": True} if options.adapter else {}),
                **options.engine_args,
            )
        context = self._llm.llm_engine.model_config.max_model_len
        self._prompter = Prompter(self._llm.get_tokenizer(), context, options)
        self.capabilities = self._prompter.capabilities

    def answer(self, requests: list[Request], dropped: Callable[[int], bool]) -> list[Answer]:
        prepared = [self._prompter.job(request) for request in requests]
        # vLLM refuses a whole batch for one prompt that is too long, so those never reach it.
        replies = iter(self._generate([job for job in prepared if isinstance(job, Job)]))
        return [job if isinstance(job, TargetError) else next(replies) for job in prepared]

    def _generate(self, jobs: list[Job]) -> list[Answer]:
        import vllm

        if not jobs:
            return []
        sampling = [
            vllm.SamplingParams(
                max_tokens=job.max_tokens,
                temperature=job.temperature,
                seed=job.seed,
                stop=list(self._prompter.stops),
                # The marks around reasoning and tool calls may be special tokens.
                skip_special_tokens=False,
                spaces_between_special_tokens=False,
                **({"top_p": job.top_p} if job.top_p < 1 else {}),
                **({"top_k": job.top_k} if job.top_k else {}),
            )
            for job in jobs
        ]
        prompts = [{"prompt_token_ids": job.tokens} for job in jobs]
        results = self._llm.generate(prompts, sampling, use_tqdm=False, **self._adapted)
        outputs = [result.outputs[0] for result in results]
        return [
            self._prompter.reply(job, output.text, len(output.token_ids), str(output.finish_reason))
            for job, output in zip(jobs, outputs, strict=True)
        ]


def _make(spec: TargetSpec) -> HubModelTarget:
    options = read_model_options("vllm", Options, spec)
    if options.adapter:
        adapter = folder_or_name(options.adapter, spec.folder)
        options = options.model_copy(update={"adapter": adapter})
    load = partial(_VllmModel, folder_or_name(spec.name, spec.folder), options)
    return HubModelTarget("vllm", ["vllm"], load, options, spec, default_batch_size=64)


VLLM = TargetKind(
    "A model from the hub or a folder, run on this machine's GPUs with vLLM",
    "vllm:HuggingFaceTB/SmolLM2-360M-Instruct",
    _make,
)
