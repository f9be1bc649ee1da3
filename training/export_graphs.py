"""Writes the ONNX graphs of the pretrained classifiers: `python training/export_graphs.py`.

It needs torch, transformers and onnx. A graph holds no weights. It names their places in the
model's own safetensors file, which is pinned by its hash, so that a user needs no torch.
"""

import io
import json
import struct
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention

from redhanded.judges.readers.download import fetch
from redhanded.judges.readers.models import NLI, TOXICITY, WEIGHTS, Model

# Weights get 7 bits, since with 8 the integer product overflows on processors without VNNI.
_WEIGHT_RANGE, _INPUT_RANGE = 63.0, 127.0


class Logits(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        if not hasattr(self.model, "bert"):
            return self.model(input_ids=input_ids, attention_mask=attention_mask).logits
        # The toxicity reader's own classifier also reads the vector that the logits come from.
        pooled = self.model.bert(input_ids=input_ids, attention_mask=attention_mask).pooler_output
        return torch.cat([self.model.classifier(pooled), pooled], dim=1)


def position_scores(self, queries, keys, distances, embeddings, scale_factor) -> torch.Tensor:
    """DeBERTa's attention to relative positions, for only the distances that the text has.

    The library multiplies by all 512 distances, which takes a quarter of a short pair's time.
    """
    heads, middle, length = self.num_attention_heads, self.pos_ebd_size, queries.size(1)
    reach = distances.max()
    places = (distances + reach).expand(queries.size(0), length, length)

    def scores(tokens: torch.Tensor, projection: torch.nn.Module, at: torch.Tensor) -> torch.Tensor:
        table = projection(embeddings).reshape(2 * middle, heads, -1).permute(1, 2, 0)
        near = table[:, :, middle - reach : middle + reach + 1]
        product = tokens.reshape(-1, heads, length, tokens.size(2)) @ near
        return product.reshape(tokens.size(0), length, -1).gather(2, at)

    both = scores(queries, self.key_proj, places)
    both = both + scores(keys, self.query_proj, 2 * reach - places).transpose(1, 2)
    return both / (self.attention_head_size * scale_factor) ** 0.5


def traced(model: Model) -> onnx.ModelProto:
    loaded = AutoModelForSequenceClassification.from_pretrained(
        model.repository, revision=model.revision, attn_implementation="eager"
    )
    tokens, mask = torch.arange(1, 25).reshape(2, 12), torch.ones(2, 12, dtype=torch.int64)
    mask[1, 8:] = 0
    names, written = ["input_ids", "attention_mask"], io.BytesIO()
    torch.onnx.export(
        Logits(loaded).eval(),
        (tokens, mask),
        written,
        input_names=names,
        output_names=["logits"],
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names} | {"logits": {0: "texts"}},
        opset_version=17,
        export_params=False,
        do_constant_folding=False,
        dynamo=False,
    )
    return onnx.load_from_string(written.getvalue())


def point_at_weights(graph: onnx.GraphProto, file: Path) -> None:
    """Turn each input that is a weight into a reference to its bytes in the safetensors file."""
    with file.open("rb") as stream:
        (length,) = struct.unpack("<Q", stream.read(8))
        header = json.loads(stream.read(length))
    for each in list(graph.input[2:]):
        stored = header[each.name.removeprefix("model.")]
        start, end = stored["data_offsets"]
        tensor = graph.initializer.add(
            name=each.name,
            dims=stored["shape"],
            data_type=each.type.tensor_type.elem_type,
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": WEIGHTS, "offset": 8 + length + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        graph.input.remove(each)


def use_integers(graph: onnx.GraphProto) -> None:
    """Do the products of weights and tokens in 8 bits, which is about twice as fast.

    Each token gets its own scale, so a text's result does not depend on the others in its batch.
    onnxruntime works out the steps that round the weights once, at `redhanded download`.
    """
    weights = {each.name for each in graph.initializer}
    constant, transposed, nodes, rounded = set(weights), set(), [], {}
    numbers = {
        "weight_range": np.float32(_WEIGHT_RANGE),
        "input_range": np.float32(_INPUT_RANGE),
        "one": np.float32(1),
        "middle": np.uint8(128),
    }
    graph.initializer.extend(numpy_helper.from_array(np.array(v), k) for k, v in numbers.items())

    def add(kind: str, *inputs: str, **attributes: object) -> str:
        name = f"q{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def scaled(values: str, axis: int, limit: str) -> tuple[str, str]:
        scale = add("Div", add("ReduceMax", add("Abs", values), axes=[axis]), limit)
        return add("Div", values, scale), scale

    for node in graph.node:
        if all(name in constant for name in node.input):
            constant.update(node.output)
        if node.op_type == "Transpose" and node.input[0] in weights:
            transposed.add(node.output[0])
        if node.op_type != "MatMul" or node.input[1] not in transposed or node.input[0] in constant:
            nodes.append(node)
            continue
        tokens, matrix = node.input
        if tokens not in rounded:
            values, scale = scaled(tokens, -1, "input_range")
            rounded[tokens] = add("QuantizeLinear", values, "one", "middle"), scale
        values, scale = scaled(matrix, 0, "weight_range")
        whole = add("Cast", add("Round", values), to=TensorProto.INT8)
        product = add("MatMulInteger", rounded[tokens][0], whole, "middle")
        product = add("Mul", add("Cast", product, to=TensorProto.FLOAT), scale)
        nodes.append(helper.make_node("Mul", [product, rounded[tokens][1]], node.output))
    _replace_nodes(graph, nodes)


def shorten_names(graph: onnx.GraphProto) -> None:
    """The exporter's long names are most of the file's size."""
    kept = {each.name for each in (*graph.input, *graph.output, *graph.initializer)} | {""}
    short = {name: name for name in kept}
    for node in graph.node:
        node.name = node.doc_string = ""
        for names in (node.input, node.output):
            names[:] = [short.setdefault(name, f"{len(short):x}") for name in names]


def _replace_nodes(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    copies = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes]
    del graph.node[:]
    graph.node.extend(copies)


def main() -> None:
    DisentangledSelfAttention.disentangled_attention_bias = position_scores
    for model in (NLI, TOXICITY):
        fetch(model, print)
        exported = traced(model)
        point_at_weights(exported.graph, model.folder / WEIGHTS)
        use_integers(exported.graph)
        shorten_names(exported.graph)
        model.graph.write_bytes(exported.SerializeToString())
        print(f"Wrote {model.graph}")


if __name__ == "__main__":
    main()
