"""A run's folder: making, opening and locking its database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.manifest import Manifest
from redhanded.store import codec
from redhanded.store.file_systems import is_on_network
from redhanded.store.schema import APPLICATION_ID, FORMAT, SCHEMA

DATABASE = "run.db"
BESIDE = ("summary.json", "report.html", "run.log")
_PRIVATE = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", f"{DATABASE}-journal")
_NO_LOCKS = "This network file system may have no locks. Choose a folder on a local disk."
_IGNORED = "# A run's database holds real secrets.\n" + "".join(
    f"/{name}\n" for name in (*_PRIVATE, f".{DATABASE}.new")
)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's write lock. SQLite's works on every system, and ends with its process."""
    path = folder / ".lock"
    require_no_links(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise UsageError(f"Cannot write to {folder} ({reason}). Choose another folder.") from None
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                step = _NO_LOCKS if is_on_network(folder) else "Delete that file."
                raise UsageError(f"Cannot lock {path} ({error}). {step}") from None
            raise UsageError(
                f"Another process is at work on the run in {folder}. Wait for it, or stop it."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()


def require_no_links(folder: Path) -> None:
    """Refuse symbolic links, with which someone else's folder could make us write anywhere."""
    for name in (*_PRIVATE, *BESIDE, ".lock", ".gitignore"):
        if os.path.islink(folder / name):  # noqa: PTH114 (pathlib's raises on a long name)
            raise UsageError(
                f"{folder / name} is a symbolic link, so writing the run would change another "
                "file. Remove the link, or choose another folder."
            )


def _hide_from_git(folder: Path) -> None:
    """Add the run's private files to the folder's .gitignore, keeping any lines of the user's."""
    path = folder / ".gitignore"
    lines = path.read_text("utf-8", "replace") if path.is_file() else ""
    if _IGNORED not in lines:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{_IGNORED}" if lines else _IGNORED)


def create(folder: Path, manifest: Manifest) -> None:
    """Create a run's database, in place of any that the folder has.

    It is written under another name and then renamed, so a kill never leaves half of one.
    """
    draft = folder / f".{DATABASE}.new"
    remove(folder)
    draft.unlink(missing_ok=True)
    _hide_from_git(folder)
    # It holds the app's real secrets, so it is for its owner alone.
    os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        create_tables(db, manifest)
    draft.replace(folder / DATABASE)


def create_tables(db: sqlite3.Connection, manifest: Manifest) -> None:
    db.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = MEMORY;" + SCHEMA)
    db.execute("INSERT INTO meta VALUES ('manifest', ?)", (codec.encode(manifest),))
    db.execute("COMMIT")


def remove(folder: Path) -> None:
    for name in reversed(_PRIVATE):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        if (folder / ".gitignore").read_text("utf-8", "replace") == _IGNORED:
            (folder / ".gitignore").unlink()


def find(path: Path) -> Path:
    """The folder of the run that a user means by this path."""
    folder = path.parent if path.name in (DATABASE, "summary.json", "report.html") else path
    if not os.path.isfile(folder / DATABASE):  # noqa: PTH113 (pathlib's raises on a long name)
        raise UsageError(
            f"There is no run in {path}: it holds no {DATABASE}. "
            "Give the folder that a scan wrote to, or start one with: redhanded scan"
        )
    return folder


def connect(folder: Path, *, write: bool) -> sqlite3.Connection:
    path = folder / DATABASE
    uri = path.resolve().as_uri() + ("?mode=rw" if os.access(folder, os.W_OK) else "?mode=ro")
    db = sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False)
    try:
        version = _format_of(db, path)
        if write and version < FORMAT:  # what is written from now on may be new to older releases
            db.execute(f"PRAGMA user_version = {FORMAT}")
        if write:
            _hide_from_git(folder)  # an older run, or a copy, may be about to get secrets
            with suppress(OSError):  # only its owner can
                path.chmod(0o600)
            # WAL needs memory that processes share through a file, which a network cannot give.
            journal = "TRUNCATE" if is_on_network(folder) else "WAL"
            # Each commit is in the system's hands at once, so a killed process loses none.
            db.executescript(
                f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = NORMAL;"
                "PRAGMA foreign_keys = ON;"
                "PRAGMA wal_autocheckpoint = 2000"  # pages
            )
    except BaseException:
        db.close()
        raise
    return db


def _format_of(db: sqlite3.Connection, path: Path) -> int:
    application, version = db.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID:
        raise UsageError(f"{path} is not a redhanded run. Give the folder that a scan wrote to.")
    if version > FORMAT:
        raise UsageError(
            f"{path} has format {version}, and this redhanded reads up to {FORMAT}. "
            "Upgrade redhanded."
        )
    return int(version)


def is_running(path: Path) -> bool:
    """Whether any process holds the run's lock. Its file alone may be left from a kill."""
    lock = path / ".lock"
    if lock.is_symlink() or not lock.is_file():
        return False
    try:
        uri = f"{lock.absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
