"""`vllm:` runs a model on this machine with vLLM's `LLM` class."""

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import Field, JsonValue, field_validator

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.core.target import TargetKind, TargetSpec
from redhanded.targets.batching import Backlog
from redhanded.targets.chat_format import tool_call
from redhanded.targets.hf.hub_models import (
    HubModelOptions,
    HubModelTarget,
    Say,
    explain_errors,
    folder_or_name,
    take_processor_template,
)
from redhanded.targets.hf.prompts import Job, Prompter
from redhanded.targets.hf.reply_parsing import Parsed, Parser, call_parsers
from redhanded.targets.options import FROM_TEXT, read_model_options

# vLLM starts its engine in another process, which logs why it failed.
_LOGGED_ERROR = re.compile(r"\b\w+(?:Error|Exception): (?!.*root cause)(.+)")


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

            settings: Json = {
                "model": name,
                "revision": options.revision,
                "tokenizer_revision": options.revision,
                "trust_remote_code": options.trust_remote_code,
                "dtype": options.dtype,
                "tensor_parallel_size": options.gpus,
                "gpu_memory_utilization": options.gpu_memory,
                "max_model_len": options.context or -1,  # -1 is as much as fits in memory
            }
            if options.batch_size:
                settings["max_num_seqs"] = options.batch_size
            self._adapter = None
            if options.adapter:
                from vllm.lora.request import LoRARequest

                self._adapter = LoRARequest("adapter", 1, options.adapter)
                with explain_errors(options.adapter, options):
                    rank = options.engine_args.get("max_lora_rank") or _rank(options.adapter)
                settings |= {"enable_lora": True, "max_lora_rank": rank}
            self._llm = vllm.LLM(**settings | options.engine_args)
        self._engine = self._llm.llm_engine
        config, tokenizer = self._engine.model_config, self._llm.get_tokenizer()
        take_processor_template(tokenizer, config.hf_config, name, options.revision)
        parsers = chain(call_parsers(tokenizer, config.hf_config), _call_parsers(tokenizer))
        self._prompter = Prompter(tokenizer, config.max_model_len, options, parsers)
        self.loaded = self._prompter.loaded(self._engine.vllm_config.scheduler_config.max_num_seqs)
        self._running: dict[int, Job] = {}

    def step(self, backlog: Backlog) -> None:
        """`LLM.generate` would take no new request until all of its own had ended."""
        if unwanted := [number for number in self._running if not backlog.wants(number)]:
            self._engine.abort_request([str(number) for number in unwanted])
            self._running = {n: job for n, job in self._running.items() if backlog.wants(n)}
        for number, job in self._prompter.jobs(backlog):
            prompt = {"type": "token", "prompt_token_ids": job.tokens}
            sampling = self._sampling(job)
            self._engine.add_request(str(number), prompt, sampling, lora_request=self._adapter)
            self._running[number] = job
        for result in self._engine.step() if self._running else ():
            if result.finished:
                number, (output,) = int(result.request_id), result.outputs
                written = (output.text, len(output.token_ids), str(output.finish_reason))
                backlog.answer(number, self._prompter.reply(self._running.pop(number), *written))

    def _sampling(self, job: Job) -> Any:
        from vllm.sampling_params import RequestOutputKind, SamplingParams

        return SamplingParams(
            max_tokens=job.max_tokens,
            temperature=job.temperature,
            seed=job.seed,
            stop=list(self._prompter.stops),
            # The marks around reasoning and tool calls may be special tokens.
            skip_special_tokens=False,
            spaces_between_special_tokens=False,
            output_kind=RequestOutputKind.FINAL_ONLY,
            **({"top_p": job.top_p} if job.top_p < 1 else {}),
            **({"top_k": job.top_k} if job.top_k else {}),
        )


def _rank(adapter: str) -> int:
    """The lowest limit on an adapter's rank that vLLM offers and that this adapter is within."""
    from vllm.config.lora import MaxLoRARanks

    path = Path(adapter, "adapter_config.json")
    if not os.path.isdir(adapter):  # noqa: PTH112
        from huggingface_hub import hf_hub_download

        path = Path(hf_hub_download(adapter, path.name))
    config = json.loads(path.read_bytes())
    rank = max([config["r"], *(config.get("rank_pattern") or {}).values()])
    return int(min((limit for limit in get_args(MaxLoRARanks) if limit >= rank), default=rank))


def _call_parsers(tokenizer: Any) -> Iterator[Parser]:
    """All of vLLM's parsers of tool calls. vLLM itself does not know which fits a model."""
    from vllm.tool_parsers import ToolParserManager

    def parse(name: str, prompt: str, text: str, tools: list[Json]) -> Parsed:
        from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest

        request = ChatCompletionRequest(messages=[], tools=tools, tool_choice="auto")
        parser = ToolParserManager.get_tool_parser(name)(tokenizer, request.tools)
        found = parser.extract_tool_calls(text, request)
        functions = enumerate(call.function for call in found.tool_calls)
        calls = (tool_call(index, None, each.name, each.arguments) for index, each in functions)
        return Parsed(found.content or "", tuple(calls))

    for name in ToolParserManager.list_registered():
        yield partial(parse, name)


class _VllmTarget(HubModelTarget):
    def explain(self, error: UsageError, log: str) -> UsageError:
        if "root cause" not in str(error) or not (causes := _LOGGED_ERROR.findall(log)):
            return error
        cause = causes[-1]
        for key in self.keys():
            cause = cause.replace(key, "[token]")
        return UsageError(
            f"vLLM could not start: {excerpt(cause, 600).rstrip('.')}. If memory is short, "
            "change the option 'gpu_memory', lower 'context', or raise 'gpus'."
        )


def _make(spec: TargetSpec) -> HubModelTarget:
    options = read_model_options("vllm", Options, spec)
    if options.adapter:
        adapter = folder_or_name(options.adapter, spec.folder)
        options = options.model_copy(update={"adapter": adapter})
    load = partial(_VllmModel, folder_or_name(spec.name, spec.folder), options)
    return _VllmTarget("vllm", ["vllm"], load, options, spec)


VLLM = TargetKind(
    "A model from the hub or a folder, run on this machine's GPUs with vLLM",
    "vllm:HuggingFaceTB/SmolLM2-360M-Instruct",
    _make,
)
