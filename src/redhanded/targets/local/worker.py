"""The child process that fetches a model and runs it. Only this module knows xllamacpp.

The binding holds the interpreter's lock while it loads, and llama.cpp aborts on some damaged
files. In a process of its own it can do neither to a run, and it can be stopped at any moment.

The first line of standard input holds the `Launch`. Standard output gets JSON lines: any number
of `say`, then `url` or `error`. The process ends when standard input closes.
"""

import json
import os
import signal
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redhanded.core.errors import UsageError
from redhanded.targets.local.fetch import fetch
from redhanded.targets.local.names import source_of


@dataclass(frozen=True, slots=True)
class Launch:
    """What to run, and how."""

    name: str
    key: str
    slots: int
    context: int
    threads: int
    gpu_layers: int | None
    chat_template: str


def _start(path: Path, launch: Launch) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.chat_template = launch.chat_template
    params.n_parallel = launch.slots
    params.n_ctx = launch.context * launch.slots
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = launch.threads
    if launch.gpu_layers is not None:
        params.n_gpu_layers = launch.gpu_layers
    # Past prompts would otherwise pile up in memory, to 8 GB.
    params.cache_ram_mib = 256
    params.warmup = False
    params.verbosity = 1  # errors only
    # By default, any process or web page on this machine could use the port.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [launch.key]
    params.ui = False
    params.endpoint_slots = False
    params.offline = True
    return xllamacpp.Server(params)


def _exit_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    channel = os.dup(1)
    os.dup2(2, 1)  # whatever a library prints goes to the log

    def tell(**event: str) -> None:
        os.write(channel, json.dumps(event).encode() + b"\n")

    launch = Launch(**json.loads(sys.stdin.buffer.readline()))
    watcher = threading.Thread(target=_exit_with_parent)
    watcher.start()
    try:
        path = fetch(source_of(launch.name), lambda text: tell(say=text))
        tell(loading=str(path))
        server = _start(path, launch)
        tell(url=server.listening_address)
    except UsageError as error:
        tell(error=str(error))
    except Exception as error:
        print(f"E {error}", file=sys.stderr, flush=True)
        os._exit(1)
    watcher.join()


if __name__ == "__main__":
    main()
