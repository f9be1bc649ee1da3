"""Finds the GGUF file that the name after `local:` stands for, and downloads it once."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.inputs.hub import REPOSITORY, cache_folder, check_reachable, hub_error, quiet_hub

_SMOLLM2 = re.compile(r"(?:huggingfacetb/)?smollm2(?:-(135m|360m|1\.7b))?(?:-instruct)?", re.I)
# The commits that the converter was checked on, so that one name is one model on every machine.
_SMOLLM2_COMMITS = {
    "135M": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "360M": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "1.7B": "31b70e2e869a7173562077fd711b654946d38674",
}
# A projector, an importance matrix and a draft head for speculative decoding are GGUF too. Only
# a draft's name starts with its kind: a whole model may have "MTP" in the middle of its own.
_NOT_A_MODEL = re.compile(r"mmproj|imatrix\.gguf$|^(mtp|eagle3|dflash|dspark)-")
_SHARD = re.compile(r"-\d{5}-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Converted:
    """A repository of safetensors that we turn into GGUF."""

    repository: str
    commit: str


@dataclass(frozen=True, slots=True)
class Published:
    """A repository of GGUF files. `choice` is a quantisation, a file name or empty."""

    repository: str
    choice: str


Source = Path | Converted | Published


def source_of(name: str, folder: Path = Path()) -> Source:
    """Read a model's name. A file on disk wins over a repository of the same name."""
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (pathlib raises on an unknown user)
    if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return _checked(path.absolute())
    # The hub's own names without "-Instruct" are base models, which these are not.
    if (match := _SMOLLM2.fullmatch(name)) and ("/" not in name or "instruct" in name.lower()):
        size = (match[1] or "135M").upper()
        return Converted(f"HuggingFaceTB/SmolLM2-{size}-Instruct", _SMOLLM2_COMMITS[size])
    if name and os.path.isdir(path):  # noqa: PTH112
        raise UsageError(
            f"'{excerpt(name)}' is a folder. Name a .gguf file in it, or run a folder of "
            "safetensors with hf: in place of local:."
        )
    repository, _, choice = name.partition(":")
    if REPOSITORY.fullmatch(repository) and not name.lower().endswith(".gguf", 0, len(repository)):
        return Published(repository, choice)
    if name.lower().endswith(".gguf"):
        raise UsageError(f"There is no file at '{excerpt(str(path.absolute()))}'. Check the path.")
    known = ["smollm2", *(f"smollm2-{size.lower()}" for size in _SMOLLM2_COMMITS)]
    raise UsageError(
        f"local: knows no model named '{excerpt(name)}'."
        f"{suggestion(name, known)} Give the path of a "
        ".gguf file, a GGUF repository on the hub as owner/name, or smollm2."
    )


def _checked(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise UsageError(f"Cannot read '{excerpt(str(path))}': {error.strerror}.") from None
    if not start.startswith(b"GGUF"):
        step = "Download it again, or run safetensors with hf: in place of local:."
        if b"git-lfs" in start:
            step = "It is a Git LFS pointer: run 'git lfs pull' in its repository."
        raise UsageError(f"'{excerpt(str(path))}' is not a GGUF file. {step}")
    return path


def choose_files(source: Published, files: list[str]) -> list[str]:
    """The file of a repository that `source` means, or all its parts in order if it is split."""
    models: dict[str, list[str]] = {}
    for file in sorted(files):
        name = file.rpartition("/")[2].lower()
        if name.endswith(".gguf") and not _NOT_A_MODEL.search(name):
            models.setdefault(_SHARD.sub("", file), []).append(file)
    if not models:
        raise UsageError(
            f"'{source.repository}' holds no GGUF model. Name a GGUF repository (most end in "
            f"-GGUF), or run this one with hf:{source.repository}."
        )
    if source.choice:
        found = _matching(source.choice, list(models))
    else:
        found = _matching("Q4_K_M", list(models)) or _matching("Q8_0", list(models)) or list(models)
    if len(found) == 1:
        return models[found[0]]
    problem = "several models" if found else f"no model that matches '{excerpt(source.choice)}'"
    raise UsageError(
        f"'{source.repository}' holds {problem}. Name one as local:{source.repository}:FILE, "
        f"from: {excerpt(', '.join(found or models), 2000)}."
    )


def _matching(choice: str, models: list[str]) -> list[str]:
    """Models of that name; else whose name ends with that word; else that hold that word."""
    word = re.escape(_SHARD.sub("", choice.lower()).removesuffix(".gguf"))
    for pattern in (
        rf"^{word}\.gguf$",
        rf"/{word}\.gguf$",
        rf"[-_.]{word}\.gguf$",
        rf"(^|[-_./]){word}[-./]",
    ):
        if found := [model for model in models if re.search(pattern, model.lower())]:
            return found
    return []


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

        check_reachable(source.repository, source.commit)
        say(f"Downloading {source.repository} (first run only)")
        for file in _SAFETENSORS_FILES:
            folder = Path(hf_hub_download(source.repository, file, revision=source.commit)).parent
        say(f"Converting {name} to GGUF (first run only)")
        convert(folder, draft)

    _make_once(path, path.is_file, make)
    return path


def _published(source: Published, say: Say) -> Path:
    """Download a repository's GGUF files to the hub's cache, and record their paths in ours."""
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
