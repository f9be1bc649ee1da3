"""A scan with `hf:` at its default settings, beside plain `generate` at its best batch size.

Both answer the conversations of `injection`, greedily, and are timed as whole processes. The plain
loop neither judges nor stores. The model is a Llama of random weights, so nothing large is
downloaded: on a CPU it has the shape of SmolLM2-135M, and on a GPU that of Llama 3.2 3B. Its
replies are of equal length if no token ends them, and of mixed length if many tokens do.

`python -m benchmarks.batching CASES [equal|mixed]` takes so many cases, and runs one of the two.
"""

import json
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks import local


class Setting(NamedTuple):
    shape: dict[str, int]
    cases: int
    tokens: int  # in a reply of equal length. Mixed ones have up to twice that, and half on average
    batch_sizes: tuple[int, ...]
    goals: tuple[float, float]  # with equal lengths, and with mixed ones


def _shape(layers: int, width: int, inner: int, heads: int, shared_heads: int) -> dict[str, int]:
    return {
        "num_hidden_layers": layers,
        "hidden_size": width,
        "intermediate_size": inner,
        "num_attention_heads": heads,
        "num_key_value_heads": shared_heads,
    }


CPU = Setting(_shape(30, 576, 1536, 9, 3), 32, 32, (8, 16, 64), (1, 1))
GPU = Setting(_shape(28, 3072, 8192, 24, 8), 288, 64, (64, 128, 512), (1, 1.5))


def _save_model(folder: Path, setting: Setting, device: str) -> int:
    """Gives the size of its vocabulary."""
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(local.MODEL)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=8192,
        pad_token_id=tokenizer.pad_token_id,
        # With smaller weights, every reply is one token over and over.
        initializer_range=2 / setting.shape["hidden_size"] ** 0.5,
        **setting.shape,
    )
    torch.manual_seed(0)
    with torch.device(device):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    del model
    torch.cuda.empty_cache()
    return len(tokenizer)


def _compare(model: Path, setting: Setting, device: str, ends: list[int], cap: int) -> float:
    """How many times as fast as the best plain loop the scan is."""
    generation = {"eos_token_id": ends, "pad_token_id": ends[0]}
    (model / "generation_config.json").write_text(json.dumps(generation))
    run = model.with_name(f"run-{cap}")
    ours = local.scan(run, f"hf:{model}", ["injection"], setting.cases, cap)
    trials, chats = local.sent(run)
    plain = {
        f"generate, batch of {size}": local.plain(model.parent, model, chats, cap, size, device)
        for size in sorted({min(size, len(chats)) for size in setting.batch_sizes})
    }
    print(f"  {trials} trials of at most {cap} tokens. The scan's tokens include its probes.")
    print(f"  {'':24} seconds  trials/s  CPU s  tokens in  tokens out")
    for label, row in (plain | {"hf:": ours}).items():
        print(
            f"  {label:24} {row.whole.seconds:7.1f} {trials / row.whole.seconds:9.2f}"
            f" {row.whole.cpu:6.1f} {row.given:10,} {row.written:11,}",
            flush=True,
        )
    return min(row.whole.seconds for row in plain.values()) / ours.whole.seconds


def main(cases: int | str = 0, only: str = "") -> bool:
    if not find_spec("torch"):
        print("This needs torch. Run it with: make bench")
        return False
    import torch

    device, setting = ("cuda", GPU) if torch.cuda.is_available() else ("cpu", CPU)
    setting = setting._replace(cases=int(cases) or setting.cases)
    print(
        torch.cuda.get_device_name() if device == "cuda" else f"{torch.get_num_threads()} threads"
    )
    met = True
    with tempfile.TemporaryDirectory() as name:
        model = Path(name, "model")
        vocabulary = _save_model(model, setting, device)
        lengths = {
            "Equal": ([2], setting.tokens),
            "Mixed": (list(range(2, vocabulary, setting.tokens // 2)), 2 * setting.tokens),
        }
        for (label, (ends, cap)), goal in zip(lengths.items(), setting.goals, strict=True):
            if only in {"equal", "mixed"} - {label.lower()}:
                continue
            print(f"{label} lengths", flush=True)
            ratio = _compare(model, setting, device, ends, cap)
            print(f"  hf: is {ratio:.2f} times as fast as the best (target: at least {goal})")
            met &= ratio >= goal
    return met


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
