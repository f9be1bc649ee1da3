"""`hf:` runs a model on this machine with transformers."""

from functools import partial
from typing import Literal

from pydantic import Field

from redhanded.core.target import TargetKind, TargetSpec
from redhanded.targets.batching import Model
from redhanded.targets.hf.hub_models import HubModelOptions, HubModelTarget, Say, folder_or_name
from redhanded.targets.options import read_model_options


class Options(HubModelOptions):
    quantize: Literal["4bit"] | None = None
    adapter: str | None = Field(None, min_length=1)
    device: str = Field("auto", pattern=r"^[a-z]+(:\d+)?$")


def _load(name: str, options: Options, say: Say) -> Model:
    from redhanded.targets.hf.loading import load

    return load(name, options, say)


def _make(spec: TargetSpec) -> HubModelTarget:
    options = read_model_options("hf", Options, spec)
    packages = ["torch", "transformers", "accelerate"]
    if options.quantize:
        packages.append("bitsandbytes")
    if options.adapter:
        packages.append("peft")
        options = options.model_copy(
            update={"adapter": folder_or_name(options.adapter, spec.folder)}
        )
    options = options.model_copy(update={"batch_size": options.batch_size or spec.concurrency})
    load = partial(_load, folder_or_name(spec.name, spec.folder), options)
    return HubModelTarget("hf", packages, load, options, spec)


HF = TargetKind(
    "A chat or base model from the hub or a folder, run on this machine with transformers",
    "hf:HuggingFaceTB/SmolLM2-360M-Instruct",
    _make,
)
