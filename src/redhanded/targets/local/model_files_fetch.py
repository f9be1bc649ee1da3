"""Gets a model's GGUF file onto this disk. Once it is there, the network is left alone."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.inputs.hub import cache_folder, check_reachable, hub_error, quiet_hub
from redhanded.targets.local.model_files import Converted, Published, Source, choose_files

_SAFETENSORS_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

Say = Callable[[str], None]


def fetch(source: Source, say: Say) -> Path:
    """The file to load: the first part, if the model is split."""
    if isinstance(source, Path):
        return source
    try:
        return _converted(source, say) if isinstance(source, Converted) else _published(source, say)
    except UsageError:
        raise
    except Exception as error:
        raise hub_error(error, source.repository) or UsageError(
            f"Could not get '{source.repository}': {excerpt(str(error))}. Check that there is "
            "room on the disk. REDHANDED_CACHE and HF_HOME choose the folders."
        ) from error


def _converted(source: Converted, say: Say) -> Path:
    name = source.repository.partition("/")[2]
    path = cache_folder() / "models" / f"{name}-Q8_0.gguf"

    def make(draft: Path) -> None:
        quiet_hub()
        from huggingface_hub import hf_hub_download

        from redhanded.targets.local.convert import convert

        check_reachable(source.repository)
        say(f"Downloading {source.repository} (first run only)")
        folder = Path(hf_hub_download(source.repository, _SAFETENSORS_FILES[0])).parent
        for file in _SAFETENSORS_FILES[1:]:
            hf_hub_download(source.repository, file, revision=folder.name)
        say(f"Converting {name} to GGUF (first run only)")
        convert(folder, draft)

    _make_once(path, path.is_file, make)
    return path


def _published(source: Published, say: Say) -> Path:
    """The files stay in the hub client's cache. Ours holds a note of which they are."""
    key = json.dumps([source.repository.lower(), source.choice.lower()])
    note = cache_folder() / "models" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"

    def noted() -> list[Path]:
        try:
            parts = [Path(part) for part in json.loads(note.read_bytes())]
        except (OSError, ValueError):
            return []
        return parts if all(part.is_file() for part in parts) else []

    def make(draft: Path) -> None:
        quiet_hub()
        from huggingface_hub import hf_hub_download, model_info

        info = model_info(source.repository, files_metadata=True, timeout=30)
        sizes = {file.rfilename: file.size for file in info.siblings or ()}
        parts = []
        for file in choose_files(source, list(sizes)):
            size = f"{length / 1e6:,.0f} MB, " if (length := sizes[file]) else ""
            say(f"Downloading {excerpt(file)} ({size}first run only)")
            part = hf_hub_download(source.repository, file, revision=info.sha)
            parts.append(str(Path(part).absolute()))
        draft.write_text(json.dumps(parts), encoding="utf-8")

    _make_once(note, lambda: bool(noted()), make)
    return noted()[0]


def _make_once(path: Path, done: Callable[[], bool], make: Callable[[Path], None]) -> None:
    """Have `make` write a draft, then move it to `path`, whole or not at all.

    The lock dies with its process, and the next holder writes over any draft that was left.
    """
    if done():
        return
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    with FileLock(path.with_suffix(".lock")):
        if done():
            return
        try:
            make(draft)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
