"""The llama.cpp server in the child process of `local:`. Only this module knows xllamacpp."""

import re
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.targets.child_process import Parent
from redhanded.targets.local.model_files import Source, fetch

# Puts one prompt in all of llama.cpp's slots for the price of reading it once.
#
# Slots that start cold each read the system prompt for themselves. llama.cpp has no call that
# copies a slot, but by way of a file, where a system prompt with secrets does not belong. Two of
# its habits add up to one: any task puts a copy of the idle slots in the cache, and a slot that is
# about to lose most of what it holds takes the best match from there.

# A slot counts as a match from one token on. At llama.cpp's tenth, `prime` would copy nothing.
SLOT_SIMILARITY = 1e-7


async def prime(call: Callable[[str, Json], Awaitable[Json]], chat: Json, slots: int) -> None:
    """Put a prompt's start in every slot. All slots must be idle."""
    text = (await call("/apply-template", chat))["prompt"]
    tokens = (await call("/tokenize", {"content": text, "add_special": True}))["tokens"]

    async def read(prompt: list[int], slot: int) -> int:
        """How many of the tokens came from the cache."""
        answer = await call("/completion", {"prompt": prompt, "id_slot": slot, "n_predict": 1})
        return int(answer["timings"]["cache_n"])

    await read(tokens, 0)
    for slot in range(1, slots):
        await read([tokens[0], tokens[-1], tokens[-1]], slot)  # to be lost, all but the first
        if await read(tokens, slot) < len(tokens) / 2:
            return  # too large for the cache, so each slot reads it if and when it is needed


@dataclass(frozen=True, slots=True)
class Launch:
    """What to run, and how."""

    source: Source
    key: str
    slots: int
    context: int
    threads: int
    gpu_layers: int | None
    chat_template: str

    def serve(self, parent: Parent) -> None:
        """Send the model's path, then the URL at which it answers."""
        path = fetch(self.source, parent.say)
        parent.send(path)
        server = self._start(path)
        parent.send(server.listening_address)
        threading.Event().wait()

    def _start(self, path: Path) -> Any:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.chat_template = self.chat_template
        params.n_parallel = self.slots
        params.n_ctx = self.context * self.slots
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = self.threads
        if self.gpu_layers is not None:
            params.n_gpu_layers = self.gpu_layers
        params.cache_ram_mib = 256  # past prompts would otherwise pile up to 8 GB
        params.slot_prompt_similarity = SLOT_SIMILARITY
        params.warmup = False
        params.verbosity = 1  # errors only
        # By default, any process or web page on this machine could use the port.
        params.hostnames = ["127.0.0.1"]
        params.api_keys = [self.key]
        params.ui = False
        params.endpoint_slots = False
        params.offline = True
        return xllamacpp.Server(params)


def first_error(log: str) -> str:
    """The cause of a failure to load, from llama.cpp's log."""
    logged = re.search(r"^[\d.]+ E (?:[\w ]+: )?(.+)", log, re.MULTILINE)
    cause = logged[1] if logged else log.partition("\n")[0]
    return excerpt(cause, 300).rstrip(".") or "it stopped without a message"
