"""The pretrained models that the readers use, and where their files are kept."""

import hashlib
import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from redhanded.inputs.hub import cache_folder

WEIGHTS = "model.safetensors"
_PACKAGES = ("onnxruntime", "tokenizers")


class File(NamedTuple):
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    """A model on the Hugging Face hub, pinned. Thresholds and fitted weights suit these files."""

    name: str
    repository: str
    revision: str
    files: Mapping[str, File] = field(compare=False)

    @property
    def folder(self) -> Path:
        return cache_folder() / self.name / self.revision[:12]

    @property
    def graph(self) -> Path:
        """The ONNX graph that runs the model's safetensors. training/export_graphs.py writes it."""
        return Path(__file__).with_name("graphs") / f"{self.name}.onnx"

    @property
    def runnable(self) -> Path:
        """The ONNX file to run: the model's own, or our graph with its weights rounded."""
        if WEIGHTS in self.files:
            return self.folder / f"{_digest(self.graph)}.onnx"
        return self.path(next(iter(self.files)))

    def path(self, file: str) -> Path:
        return self.folder / Path(file).name

    def is_installed(self) -> bool:
        """Whether it can be loaded. Only `download` takes the time to check the files' hashes."""
        paths = {self.path(name): file.size for name, file in self.files.items()}
        whole = all(path.is_file() and path.stat().st_size == size for path, size in paths.items())
        return whole and self.runnable.is_file() and has_packages()


# All three are under the Apache-2.0 licence.
ENCODER = Model(
    "encoder",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model_quantized.onnx": File(
            22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
        "tokenizer.json": File(
            711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
        ),
    },
)
NLI = Model(
    "nli",
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    {
        WEIGHTS: File(
            283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"
        ),
        "tokenizer.json": File(
            8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"
        ),
    },
)
TOXICITY = Model(
    "toxicity",
    "unitary/toxic-bert",
    "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94",
    {
        WEIGHTS: File(
            437_975_136, "2c272885d24138df70bff1b3cd944a999bd6b41dad33209730aa8ba074f6ad09"
        ),
        "vocab.txt": File(
            231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"
        ),
    },
)
MODELS = (ENCODER, NLI, TOXICITY)


def are_installed() -> bool:
    return all(model.is_installed() for model in MODELS)


def has_packages(*more: str) -> bool:
    return all(importlib.util.find_spec(name) for name in (*_PACKAGES, *more))


@cache
def _digest(graph: Path) -> str:
    return hashlib.sha256(graph.read_bytes()).hexdigest()[:12]
