"""What `hf:` and `vllm:` share, since both run models in the hub's format."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from redhanded.core.errors import UsageError, missing_extra
from redhanded.core.formatting import excerpt
from redhanded.core.target import TargetSpec
from redhanded.inputs.hub import hub_error
from redhanded.targets.batching import BatchedTarget, Loader
from redhanded.targets.options import ModelOptions

Say = Callable[[str], None]


class HubModelOptions(ModelOptions):
    revision: str | None = Field(None, min_length=1)
    dtype: Literal["auto", "float32", "float16", "bfloat16"] = "auto"
    batch_size: int | None = Field(None, ge=1, le=4096)
    top_p: float = Field(1.0, gt=0, le=1)
    top_k: int = Field(0, ge=0)  # 0 keeps every token
    thinking: bool | Literal["avoid"] | None = None  # "avoid" is off, where there is a switch
    thinking_switch: str | None = Field(None, pattern=r"^[A-Za-z_]\w*$")
    think_start: str = Field("<think>", min_length=1)
    think_end: str = Field("</think>", min_length=1)
    token_env: str = "HF_TOKEN"
    trust_remote_code: bool = False


class HubModelTarget(BatchedTarget):
    def __init__(
        self,
        kind: str,
        packages: list[str],
        load: Loader,
        options: HubModelOptions,
        spec: TargetSpec,
    ) -> None:
        super().__init__(load, spec.concurrency)
        self._given_token = spec.credentials.get(options.token_env)
        self._kind, self._packages, self._token_env = kind, packages, options.token_env
        if not re.fullmatch(r"(?!hf_\w{30})[A-Za-z_]\w*", options.token_env):
            raise UsageError("The option 'token_env' takes the name of a variable, not a token.")

    def environment(self) -> dict[str, str]:
        if not all(map(find_spec, self._packages)):
            raise missing_extra(f"{self._kind}:", self._kind)
        if not self.keys() and self._token_env != "HF_TOKEN":
            raise UsageError(f"The option 'token_env' names {self._token_env}, which is not set.")
        return {
            **({"HF_TOKEN": self.keys()[0]} if self.keys() else {}),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            # transformers would otherwise ask a service on the hub to convert old weights.
            "DISABLE_SAFETENSORS_CONVERSION": "1",
            "VLLM_NO_USAGE_STATS": "1",
            "RAY_USAGE_STATS_ENABLED": "0",
            "DO_NOT_TRACK": "1",
        }

    def keys(self) -> tuple[str, ...]:
        token = (self._given_token or os.environ.get(self._token_env, "")).strip()
        return (token,) if token else ()


def folder_or_name(name: str, start: Path) -> str:
    """A folder's full path, or a name that the hub could have."""
    path = os.path.abspath(start / os.path.expanduser(name))  # noqa: PTH100, PTH111 (these never raise)
    if name and os.path.isdir(path):  # noqa: PTH112
        return path
    if name.lower().endswith(".gguf"):
        raise UsageError(f"Run a GGUF file as local:{excerpt(name)}.")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.ASCII):
        raise UsageError(
            f"'{excerpt(name)}' is neither a folder nor a name on the hub (owner/name). "
            "Check the path."
        )
    return name


def take_processor_template(tokenizer: Any, config: Any, name: str, revision: str | None) -> None:
    """A model that reads images may keep its chat template with its processor alone."""
    if hasattr(config, "vision_config") and not getattr(tokenizer, "chat_template", True):
        import transformers

        settings, _ = transformers.ProcessorMixin.get_processor_dict(name, revision=revision)
        tokenizer.chat_template = settings.get("chat_template")


@contextmanager
def explain_errors(name: str, options: HubModelOptions) -> Iterator[None]:
    """Turn any failure to load `name` into a `UsageError`."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        if "trust_remote_code" in str(error) and not options.trust_remote_code:
            raise UsageError(
                f"'{excerpt(name)}' comes with Python code of its own, which would run on this "
                "machine. If you have read it and trust it, set the option trust_remote_code=true."
            ) from error
        cause = str(error).replace(os.environ.get("HF_TOKEN") or "\0", "[token]")
        raise hub_error(error, name, options.token_env) or UsageError(
            f"Could not load '{excerpt(name)}': {excerpt(cause, 400).rstrip('.') or repr(error)}. "
            "Check that it is a whole text-generation model, and that the options suit it."
        ) from error
