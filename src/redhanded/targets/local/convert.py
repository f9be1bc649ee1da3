"""Turns SmolLM2's published weights into a GGUF file, without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from redhanded.core.messages import Json


def convert(folder: Path, out: Path) -> None:
    """Write the Llama-shaped bfloat16 model in `folder` to `out`, quantised to Q8_0."""
    config = _read(folder / "config.json")
    writer = gguf.GGUFWriter(out, "llama")
    try:
        _describe_network(writer, config)
        _describe_tokenizer(writer, folder, config)
        _add_weights(writer, folder / "model.safetensors", config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _read(path: Path) -> Json:
    return dict(json.loads(path.read_bytes()))


def _describe_network(writer: Any, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: Any, folder: Path, config: Json) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) if isinstance(pair, list) else pair for pair in merges])
    writer.add_add_bos_token(False)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(_read(folder / "tokenizer_config.json")["chat_template"])


def _add_weights(writer: Any, path: Path, config: Json) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, weights in _tensors(path):
        if name.endswith(".q_proj.weight"):
            weights = _interleave(weights, config["num_attention_heads"])
        elif name.endswith(".k_proj.weight"):
            weights = _interleave(weights, config["num_key_value_heads"])
        renamed = names.get_name(name.removesuffix(".weight")) + ".weight"
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights)
        else:
            writer.add_tensor(renamed, gguf.quantize(weights, q8), raw_dtype=q8)


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()
        index.pop("__metadata__", None)
        for name, entry in index.items():
            if entry["dtype"] != "BF16":
                raise ValueError(f"{name} is {entry['dtype']}, not BF16")
            first, last = entry["data_offsets"]
            file.seek(data_start + first)
            # A bfloat16 is the upper half of a float32.
            halves = np.frombuffer(file.read(last - first), "<u2")
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Reorder rows for rotary embeddings: transformers pairs i with i + half, llama.cpp
    with i + 1.
    """
    rows = np.arange(len(weights)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return weights[rows.ravel()]
