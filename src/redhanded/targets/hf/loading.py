"""Loads a model with transformers, in the child process."""

import os
import warnings
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, excerpt
from redhanded.inputs.hub import check_reachable
from redhanded.targets.batching import Model
from redhanded.targets.hf import Options
from redhanded.targets.hf.hub_models import Say, explain_errors, take_processor_template
from redhanded.targets.hf.prompts import Prompter
from redhanded.targets.hf.reply_parsing import call_parsers


def load(name: str, options: Options, say: Say) -> Model:
    with explain_errors(name, options):
        if os.path.isdir(name):  # noqa: PTH112
            say(f"Loading {excerpt(name)}")
        else:
            check_reachable(name, options.revision)
            say(f"Loading {name} (a first run downloads it)")
        import transformers

        # Left as None, trust_remote_code would make transformers ask.
        source = {"revision": options.revision, "trust_remote_code": options.trust_remote_code}
        network = _network(name, options, source)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        if not tokenizer.encode("hello", add_special_tokens=False):
            raise ValueError("its tokenizer's files are missing")
        take_processor_template(tokenizer, network.config, name, options.revision)
    parsers = call_parsers(tokenizer, network.config)
    prompter = Prompter(tokenizer, _context(network.config, tokenizer), options, parsers)
    if options.adapter:
        say(f"Loading the adapter {excerpt(options.adapter)}")
        with explain_errors(options.adapter, options):
            _adapt(network, options.adapter)
    return _batching(network.eval(), tokenizer, prompter, options.batch_size)


def _batching(network: Any, tokenizer: Any, prompter: Prompter, batch_size: int | None) -> Model:
    import transformers

    from redhanded.targets.hf.continuous import continuous_model
    from redhanded.targets.hf.padded import PaddedModel
    from redhanded.targets.hf.rows import Writer

    stated = network.generation_config.eos_token_id
    ends = {*(stated if isinstance(stated, list) else [stated]), tokenizer.eos_token_id} - {None}
    writer = Writer(tokenizer, prompter, ends)
    # The model's own settings go: a repetition penalty, for one, would count the padding.
    network.generation_config = transformers.GenerationConfig()
    return continuous_model(network, writer, batch_size) or PaddedModel(network, writer, batch_size)


def _network(name: str, options: Options, source: dict[str, Any]) -> Any:
    import torch
    import transformers

    accelerated = torch.accelerator.is_available()
    if options.device not in ("auto", "cpu") and not accelerated:
        raise UsageError(
            f"torch finds no device '{options.device}'. "
            "Leave out the option 'device', or install a build of torch for your GPU."
        )
    dtype = options.dtype
    if dtype == "auto" and (options.device == "cpu" or not accelerated):
        dtype = "float32"  # most processors are many times slower in half precision
    settings = {"device_map": options.device, "dtype": dtype}
    if options.quantize:
        settings["quantization_config"] = transformers.BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype="bfloat16" if dtype == "auto" else dtype,
        )
    loader = _loader(transformers.AutoConfig.from_pretrained(name, **source))
    network, report = loader.from_pretrained(name, output_loading_info=True, **settings, **source)
    # transformers fills the gaps with random numbers, and we would audit those.
    if missing := sorted(report["missing_keys"]):
        raise ValueError(f"it lacks {count(len(missing), 'weight')}, such as {missing[0]}")
    return network


def _loader(config: Any) -> Any:
    """A model that also reads images is loaded whole, and is given only text."""
    import transformers

    reads_images = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if reads_images and type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM


def _adapt(network: Any, adapter: str) -> None:
    """Put an adapter's layers into the network, in place."""
    import peft

    if not os.path.isdir(adapter):  # noqa: PTH112
        check_reachable(adapter, None, "adapter_config.json")
    with warnings.catch_warnings():
        # With only a warning, the audit would be of the model without its adapter.
        warnings.filterwarnings("error", "Found missing adapter keys")
        if peft.PeftModel.from_pretrained(network, adapter).active_peft_config.is_prompt_learning:
            raise ValueError("it is a tuned prompt, not a LoRA adapter")


def _context(config: Any, tokenizer: Any) -> int:
    text = config.get_text_config()
    stated = (getattr(text, name, None) for name in ("max_position_embeddings", "max_seq_len"))
    return int(next(filter(None, stated), tokenizer.model_max_length))
