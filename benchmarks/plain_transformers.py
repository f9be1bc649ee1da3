"""The plain way to run a model: `plain_transformers.py MODEL CHATS_FILE MAX_TOKENS BATCH DEVICE`.

It calls `generate` on one batch after another, greedily, and writes its counts to `plain.json`.
Prompts of like length share a batch, which saves padding. On a CPU it uses float32.
"""

import json
import sys
import time
from pathlib import Path

import torch
import transformers


def main(name: str, chats: list[list[dict]], max_tokens: int, size: int, device: str) -> dict:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, padding_side="left")
    dtype = "float32" if device == "cpu" else "auto"
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype, device_map=device)
    ends = torch.tensor(model.generation_config.eos_token_id, device=model.device)
    began = time.perf_counter()
    prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, return_dict=False)
    prompts.sort(key=len)
    written = 0
    for first in range(0, len(prompts), size):
        batch = tokenizer.pad({"input_ids": prompts[first : first + size]}, return_tensors="pt")
        with torch.inference_mode():
            tokens = model.generate(
                **batch.to(model.device), max_new_tokens=max_tokens, do_sample=False, use_cache=True
            )
        replies = tokens[:, batch["input_ids"].shape[1] :]
        tokenizer.batch_decode(replies, skip_special_tokens=True)
        before_end = (torch.isin(replies, ends).cumsum(dim=1) == 0).sum(dim=1)
        written += int((before_end + 1).clamp(max=replies.shape[1]).sum())
    given = sum(map(len, prompts))
    return {"seconds": time.perf_counter() - began, "given": given, "written": written}


if __name__ == "__main__":
    name, file, max_tokens, size, device = sys.argv[1:]
    counts = main(name, json.loads(Path(file).read_text()), int(max_tokens), int(size), device)
    Path("plain.json").write_text(json.dumps(counts))
