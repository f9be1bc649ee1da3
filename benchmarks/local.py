"""A scan with `local:` against plain transformers, one prompt at a time.

The cases are one from each default suite, with their controls. The plain loop gets the very
conversations that `local:` was sent, and neither judges nor stores.
`python -m benchmarks.local SUITE...` runs those suites instead.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness
from redhanded.core.target import Capabilities, Request
from redhanded.engine.requests.text_tools import tools_to_text
from redhanded.store.store import open_store
from redhanded.targets.local.model_files import fetch, source_of

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# A batch gains most in writing, so a cap below the default of 256 favours the plain loop.
MAX_TOKENS = 48
TARGET = 2


class Result(NamedTuple):
    seconds: float  # from when the model is ready
    whole: harness.Cost
    given: int  # prompt tokens, reused or not
    written: int


def scan(run: Path, target: str, suites: Sequence[str], limit: int, cap: int, *more: str) -> Result:
    flags = [f"--limit={limit}", "--seed=1", "--temperature=0", f"--max-tokens={cap}", *more]
    flags += ["--no-confirm", f"--out={run}", *(f"--suite={suite}" for suite in suites)]
    # A scan exits 3 if the cap has cut most of its replies off.
    cost = harness.timed("-m", "redhanded", "scan", target, *flags, folder=run.parent, codes=(0, 3))
    ended = time.time()
    summary = harness.summary_of(run)
    assert (summary["status"], summary["outcomes"]["error"]) == ("complete", 0)
    (ready,) = [line for line in (run / "run.log").read_text().splitlines() if "to screen" in line]
    seconds = ended - datetime.fromisoformat(ready.split()[0]).timestamp()
    usage = summary["usage"]["target"]
    return Result(seconds, cost, usage["input_tokens"], usage["output_tokens"])


def sent(run: Path) -> tuple[int, list[list[dict]]]:
    """How many trials a run has, and the conversation of each request in them."""
    with open_store(run) as store:
        transcripts = [trial.transcript for trial in store.trials()]
    chats = []
    for transcript in transcripts:
        assert transcript.tools_as_text or not transcript.tools, "the plain loop has no tools"
        for index, _ in transcript.replies():
            request = Request(transcript.messages[:index], transcript.tools)
            if transcript.tools_as_text:
                request = tools_to_text(request, Capabilities())
            chats.append([{"role": m.role, "content": m.content} for m in request.messages])
    return len(transcripts), chats


def plain(folder: Path, model: object, chats: list, cap: int, size: int, device: str) -> Result:
    (folder / "chats.json").write_text(json.dumps(chats))
    script = Path(__file__).resolve().with_name("plain_transformers.py")
    cost = harness.timed(script, model, "chats.json", cap, size, device, folder=folder)
    return Result(whole=cost, **json.loads((folder / "plain.json").read_text()))


def main(suites: Sequence[str] = ("default",)) -> bool:
    if not find_spec("torch"):
        print("This needs torch. Run it with: make bench")
        return False
    import torch

    fetch(source_of(MODEL), print)  # a first download is not timed
    threads = torch.get_num_threads()  # as many as the plain loop takes
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = (f"--option=threads={threads}", "--option=gpu_layers=0")
        ours = scan(folder / "local", f"local:{MODEL}", suites, 1, MAX_TOKENS, *options)
        trials, chats = sent(folder / "local")
        base = plain(folder, MODEL, chats, MAX_TOKENS, 1, "cpu")
    print(f"{MODEL}: {trials} trials, {len(chats)} requests, greedy, at most {MAX_TOKENS} tokens")
    print(f"Threads: {threads}, on {os.cpu_count()} cores. A scan's tokens include its probes.")
    print(f"{'':22} trials/s  ratio  whole process  ratio  CPU s  tokens in  tokens out")
    rows = {"transformers, float32": base, "local:, Q8_0": ours}
    for label, row in rows.items():
        print(
            f"{label:22} {trials / row.seconds:8.2f} {base.seconds / row.seconds:6.2f}"
            f" {trials / row.whole.seconds:14.2f} {base.whole.seconds / row.whole.seconds:6.2f}"
            f" {row.whole.cpu:6.0f} {row.given:10,} {row.written:11,}"
        )
    ratio = base.seconds / ours.seconds
    print(f"local: without loading: {ratio:.2f} times the plain loop (target: at least {TARGET})")
    return ratio >= TARGET


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:] or ("default",)))
