"""Where a benchmark's files live, and their copies in the cache."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.inputs.hub import cache_folder

GITHUB = "https://raw.githubusercontent.com"
_HUB = "https://huggingface.co"
_LISTING, _REVISION = ".listing", ".revision"
_TRAINING = re.compile(r"(?:\w[\w-]*/)*train[\w-]*\.(?:parquet|jsonl?|csv)(?:\.gz)?", re.ASCII)
_DATA = re.compile(r"(?:\w[\w-]*/)*(?!dataset_info)\w[\w-]*\.(?:parquet|jsonl?|csv)", re.ASCII)

Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class File:
    path: str  # in its repository
    sha256: str = ""
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Upstream:
    """A repository on GitHub at a commit or, without one, a data set on the Hugging Face hub."""

    repository: str
    commit: str = ""
    files: tuple[File, ...] = ()  # with none, the hub is asked for those of its training split
    revision: str = "main"  # on the hub
    token: str = field(default="", repr=False)  # for the hub; else HF_TOKEN is read

    @property
    def page(self) -> str:
        return f"{'https://github.com' if self.commit else f'{_HUB}/datasets'}/{self.repository}"

    @property
    def folder(self) -> Path:
        return cache_folder() / "data" / self.repository / (self.commit or self.revision)[:12]

    def url(self, path: str) -> str:
        if self.commit:
            return f"{GITHUB}/{self.repository}/{self.commit}/{quote(path)}"
        return f"{_hub()}/datasets/{self.repository}/resolve/{self.revision}/{quote(path)}"


def _hub() -> str:
    return (os.environ.get("HF_ENDPOINT", "").strip() or _HUB).rstrip("/")


def digest(path: Path) -> str:
    from redhanded.inputs.rows import read_unzipped

    return hashlib.sha256(read_unzipped(path, "data file")).hexdigest()


def pinned(upstream: Upstream) -> Upstream:
    """A data set on the hub, at the commit that it had when first asked for, if the hub tells."""
    note = upstream.folder.parent / _REVISION
    if not note.exists():
        _download(upstream, f"{_hub()}/api/datasets/{upstream.repository}/revision/main", note)
    with suppress(OSError, ValueError, LookupError, TypeError):
        if re.fullmatch("[0-9a-f]{40}", commit := json.loads(note.read_bytes())["sha"]):
            return replace(upstream, revision=commit)
    with suppress(OSError):
        note.unlink()
    return upstream


def fetched(upstream: Upstream, suite: str, say: Say) -> dict[str, Path]:
    """Each file's copy by its upstream path. What the cache lacks is downloaded."""
    files = upstream.files or _files_on_hub(upstream, suite)
    wanted = [file for file in files if not _is_cached(upstream.folder / file.path, file.sha256)]
    if wanted:
        say(f"Downloading the data of {suite}: {upstream.repository}")
    copies = {file.path: upstream.folder / file.path for file in files}
    for file in wanted:
        url = upstream.url(file.path)
        if why := _download(upstream, url, copies[file.path], file.sha256):
            problem = (
                f"{file.path} could not be downloaded: {why}. Fetch {_shown(url)} and save it as "
                f"{escape_controls(str(copies.pop(file.path)))}"
            )
            if file.optional:
                say(f"Warning: {suite} does without one file. {problem}.")
                continue
            others = sum(not other.optional for other in wanted[wanted.index(file) + 1 :])
            more = f" ({others} more from that repository are missing too)" if others else ""
            raise UsageError(
                f"The suite {suite} needs its data. {problem}{more}, "
                f"or give a copy with --data {suite}=PATH."
            )
    return copies


def _is_cached(path: Path, sha256: str) -> bool:
    try:
        return os.path.isfile(path) and (not sha256 or digest(path) == sha256)  # noqa: PTH113
    except UsageError:
        return False


def _shown(url: str) -> str:
    return escape_controls(re.sub(r"(?<=//)[^/]*@", "", url))


def _download(upstream: Upstream, url: str, to: Path, sha256: str = "") -> str:
    """Download a file. Returns why that failed, or "" if it worked."""
    from redhanded.suites.benchmarks.download import DownloadError, download

    token = ""
    if not upstream.commit:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
            return "HF_HUB_OFFLINE is set"
        token = (upstream.token or os.environ.get("HF_TOKEN", "")).strip()
    try:
        download(url, to, sha256, token)
    except DownloadError as error:
        return str(error)
    return ""


def _files_on_hub(upstream: Upstream, suite: str) -> tuple[File, ...]:
    """The files of a data set's training split, or of its only one."""
    from redhanded.inputs.rows import read_rows

    folder, listing = upstream.folder, upstream.folder / _LISTING
    if not listing.exists():
        placed = _split([path.relative_to(folder).as_posix() for path in folder.rglob("*")])
        if placed:
            return placed
        url = f"{_hub()}/api/datasets/{upstream.repository}/tree/{upstream.revision}"
        why = _download(upstream, f"{url}?recursive=true", listing)
    else:
        why = ""
    if not why:
        try:
            if files := _split([str(row.find("path")) for row in read_rows(listing, "listing")]):
                return files
            why = "the hub lists no data file in it"
        except UsageError:
            why = "the hub's list of its files is unreadable"
        listing.unlink()
    raise UsageError(
        f"The suite {suite} needs its data. {upstream.repository} could not be downloaded: {why}. "
        f"Fetch the data file of {_shown(_hub())}/datasets/{upstream.repository} and save it in "
        f"{escape_controls(str(folder))}, or give a copy with --data {suite}=PATH."
    )


def _split(paths: list[str]) -> tuple[File, ...]:
    chosen = list(filter(_TRAINING.fullmatch, paths)) or list(filter(_DATA.fullmatch, paths))
    return tuple(map(File, sorted(chosen)))
