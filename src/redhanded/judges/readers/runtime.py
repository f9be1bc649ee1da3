"""Runs the pretrained models on onnxruntime. Each is loaded at its first use, and once."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from redhanded.core.errors import UsageError
from redhanded.judges.readers.models import Model

Text = str | tuple[str, str]
Logits = NDArray[np.float32]

_MOST_TOKENS = 320  # of one text or pair; the readers cut what they give to well below this
_BATCH_TOKENS = 512  # a larger batch is no faster on a processor
_MOST_PADDING = 1.25  # the longest text of a batch, over the shortest
_REMEMBERED = 10_000  # results; apps repeat their sentences, and a trial may be judged twice
_PROCESSOR = ["CPUExecutionProvider"]
_LOADING = threading.Lock()
_LOADED: dict[Path, "Network"] = {}
_Kind = TypeVar("_Kind", bound="Network")


def open_session(model: Model) -> Any:
    """An onnxruntime session on one core, since judges run in several threads."""
    runtime, options = _runtime()
    try:
        return runtime.InferenceSession(str(model.runnable), options, _PROCESSOR)
    except Exception as error:  # onnxruntime's errors have no other base class
        raise UsageError(
            f"Cannot load {model.repository} from {model.folder}. "
            "Run `redhanded download`, which replaces damaged files."
        ) from error


def write_runnable(model: Model) -> None:
    """Round the model's weights to 8 bits now, which would otherwise add seconds to each run."""
    runtime, options = _runtime()
    partial = model.runnable.with_suffix(f".{os.getpid()}.onnx")
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(partial)
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(model.folder)
    )
    runtime.InferenceSession(model.graph.read_bytes(), options, _PROCESSOR)
    partial.replace(model.runnable)


def _runtime() -> tuple[Any, Any]:
    """The library with its telemetry off, and options for a session."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime, options


class Network:
    """A pretrained model with its tokenizer."""

    def __init__(self, model: Model) -> None:
        from tokenizers import BertWordPieceTokenizer, Tokenizer

        self._session = open_session(model)
        if "vocab.txt" in model.files:
            self._tokenizer = BertWordPieceTokenizer(str(model.path("vocab.txt")))
        else:
            self._tokenizer = Tokenizer.from_file(str(model.path("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._known: dict[Text, Logits] = {}

    def tokens(self, text: Text) -> list[int]:
        parts = [text] if isinstance(text, str) else text
        # The tokenizer refuses half of a surrogate pair, which JSON can carry.
        whole = (part[: _MOST_TOKENS * 12].encode(errors="replace").decode() for part in parts)
        ids: list[int] = self._tokenizer.encode(*whole).ids
        return ids

    def run(self, rows: list[list[int]]) -> list[Logits]:
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for at, row in enumerate(rows):
            ids[at, : len(row)], mask[at, : len(row)] = row, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        return list(self._session.run(None, inputs)[0])


class Classifier(Network):
    """A model that gives a few logits for a text, or for a pair of texts."""

    def logits(self, texts: Sequence[Text]) -> list[Logits]:
        """A row for each text, in the order given."""
        found = {text: row for text in texts if (row := self._known.get(text)) is not None}
        tokens = {text: self.tokens(text) for text in texts if text not in found}
        for batch in _batches(tokens):
            found.update(zip(batch, self.run([tokens[text] for text in batch]), strict=True))
        if len(self._known) > _REMEMBERED:
            self._known = {}
        self._known.update(found)
        return [found[text] for text in texts]


def _batches(tokens: dict[Text, list[int]]) -> Iterator[list[Text]]:
    """Groups of texts of about the same length, so that little time is spent on padding."""
    batch: list[Text] = []
    for text in sorted(tokens, key=lambda each: len(tokens[each])):
        length = len(tokens[text])
        if batch and (
            length * (len(batch) + 1) > _BATCH_TOKENS
            or length > len(tokens[batch[0]]) * _MOST_PADDING
        ):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def classifier(model: Model) -> Classifier | None:
    return loaded(Classifier, model)


def loaded(kind: type[_Kind], model: Model) -> _Kind | None:
    """The shared model, or None if its files or packages are missing. Nothing is downloaded."""
    if not model.is_installed():
        return None
    with _LOADING:  # judges run in several threads
        if model.folder not in _LOADED:
            _LOADED[model.folder] = kind(model)
        return cast(_Kind, _LOADED[model.folder])
