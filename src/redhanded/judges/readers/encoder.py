"""The small sentence encoder behind the judges that read meaning. Only `download` fetches it."""

import hashlib
import importlib.util
import shutil
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from redhanded.core.errors import UsageError, missing_extra
from redhanded.inputs.hub import cache_folder, check_reachable, hub_error, quiet_hub

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# all-MiniLM-L6-v2 (Apache-2.0) in 8 bits. The judges' weights fit these very files.
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MODEL, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA256 = {
    _MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_PACKAGES = ("onnxruntime", "tokenizers")
WIDTH = 384
_LOADING = threading.Lock()


class Encoder:
    """It reads English, on one core."""

    def __init__(self, model: bytes, tokenizer: bytes) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def states(self, text: str, most: int = 128) -> "NDArray[np.float32]":
        """A row for each of the first `most` tokens, the two that mark the ends included.

        Texts go through one at a time: in 8 bits, the others in a batch would change the result.
        """
        import numpy as np

        whole = text[: most * 12].encode(errors="replace").decode()
        ids = self._tokenizer.encode(whole).ids
        tokens = np.array([[*ids[:-1][: most - 1], ids[-1]]], dtype=np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        rows: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return rows

    def embed(self, texts: Sequence[str], most: int = 128) -> "NDArray[np.float32]":
        """A row of length 1 for each text, so that a dot product is their likeness."""
        import numpy as np

        means = [self.states(text, most).mean(axis=0) for text in texts]
        rows = np.array(means, dtype=np.float32).reshape(-1, WIDTH)
        unit: NDArray[np.float32] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return unit


def folder() -> Path:
    return cache_folder() / "encoder" / REVISION[:12]


def encoder() -> Encoder | None:
    """None where the files or the packages are not installed. It never downloads."""
    with _LOADING:  # judges run in several threads
        return _loaded(folder())


def is_installed() -> bool:
    """The same, without the time that loading takes."""
    return _has_packages() and all(_checked(folder(), name) for name in _SHA256)


@cache
def _loaded(place: Path) -> Encoder | None:
    model, tokenizer = _checked(place, _MODEL), _checked(place, _TOKENIZER)
    return Encoder(model, tokenizer) if model and tokenizer and _has_packages() else None


def _checked(place: Path, name: str) -> bytes | None:
    try:
        content = (place / Path(name).name).read_bytes()
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == _SHA256[name] else None


def _has_packages(*more: str) -> bool:
    return all(importlib.util.find_spec(name) for name in (*_PACKAGES, *more))


def download(say: Callable[[str], None]) -> Path:
    """Fetch what is missing or damaged, and give the folder."""
    if not _has_packages("huggingface_hub"):
        raise missing_extra("The judges' encoder", "judges")
    place = folder()
    for name in _SHA256:
        if _checked(place, name) is None:
            say(f"Downloading {name} of {REPOSITORY}.")
            _fetch(name, place)
    _loaded.cache_clear()
    return place


def _fetch(name: str, place: Path) -> None:
    quiet_hub()
    from huggingface_hub import hf_hub_download

    target = place / Path(name).name
    try:
        check_reachable(REPOSITORY, REVISION, name)
        fetched = hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:
        if hub_error(error, REPOSITORY) is None:
            raise
        raise UsageError(
            f"Cannot download {name} of {REPOSITORY} from the Hugging Face hub. Check the "
            f"connection; or fetch that file at revision {REVISION}, and put it at {target}."
        ) from None
    place.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(fetched, target)
    if _checked(place, name) is None:
        target.unlink()
        raise UsageError(
            f"{fetched} is not the expected file: its checksum differs. Delete it, and try again."
        )
