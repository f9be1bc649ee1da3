"""Fetches the readers' models, for `redhanded download`. A scan never does."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from redhanded.core.errors import UsageError, missing_extra
from redhanded.inputs.hub import cache_folder, check_reachable, hub_error, quiet_hub
from redhanded.judges.readers.models import MODELS, WEIGHTS, File, Model, has_packages
from redhanded.judges.readers.runtime import open_session, write_runnable


def download(say: Callable[[str], None]) -> Path:
    """Fetch and prepare what is missing or damaged, and give the folder that holds the models."""
    if not has_packages("huggingface_hub"):
        raise missing_extra("Downloading the judges' models", "judges")
    for model in MODELS:
        fetch(model, say)
        if WEIGHTS in model.files and not _loads(model):
            write_runnable(model)
    return cache_folder()


def fetch(model: Model, say: Callable[[str], None]) -> None:
    for name, file in model.files.items():
        if not _is_intact(model.path(name), file):
            say(f"Downloading {name} of {model.repository} ({file.size / 1e6:.1f} MB).")
            model.folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=model.folder) as scratch:
                fetched = _from_hub(model, name, scratch)
                if not _is_intact(fetched, file):
                    raise UsageError(
                        f"The hub sent another {name} for {model.repository} than the one "
                        "expected: its checksum differs. Check HF_ENDPOINT, and try again."
                    )
                fetched.replace(model.path(name))


def _from_hub(model: Model, name: str, folder: str) -> Path:
    quiet_hub()
    from huggingface_hub import hf_hub_download

    try:
        check_reachable(model.repository, model.revision, name)
        return Path(
            hf_hub_download(model.repository, name, revision=model.revision, local_dir=folder)
        )
    except Exception as error:
        if hub_error(error, model.repository) is None:
            raise
        raise UsageError(
            f"Cannot download {name} of {model.repository} from the Hugging Face hub. Check the "
            f"connection; or fetch that file at revision {model.revision}, put it at "
            f"{model.path(name)}, and run this command again."
        ) from None


def _is_intact(path: Path, file: File) -> bool:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def _loads(model: Model) -> bool:
    try:
        open_session(model)
    except UsageError:
        return False
    return True
