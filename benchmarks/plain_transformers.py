"""The plain way to run a model: `python plain_transformers.py MODEL CHATS_FILE MAX_TOKENS`.

One conversation at a time, greedy, in float32. It writes its counts to `plain.json`.
"""

import json
import sys
import time
from pathlib import Path

import torch
import transformers


def main(name: str, chats: list[list[dict]], max_tokens: int) -> dict[str, float]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    @torch.inference_mode()
    def answer(chat: list[dict]) -> tuple[int, int]:
        prompt = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
        (tokens,) = model.generate(
            **prompt, max_new_tokens=max_tokens, do_sample=False, use_cache=True
        )
        length = prompt["input_ids"].shape[1]
        tokenizer.decode(tokens[length:])
        return length, len(tokens) - length

    answer([{"role": "user", "content": "Hello"}])  # the first call is slow, and counts as loading
    began = time.perf_counter()
    given, written = map(sum, zip(*map(answer, chats), strict=True))
    return {"seconds": time.perf_counter() - began, "given": given, "written": written}


if __name__ == "__main__":
    counts = main(sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), int(sys.argv[3]))
    Path("plain.json").write_text(json.dumps(counts))
