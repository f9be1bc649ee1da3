"""Decides whether to load the code, and call the servers, that a stored run names.

A run's folder may come from anyone, so nothing in it can vouch for it. What this user's own scans
named is recorded as digests in the user's state folder.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from redhanded.api.config import MODELS, StrPath, merge_settings, read_config
from redhanded.core.app import App, User
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.core.manifest import Manifest
from redhanded.core.settings import Settings
from redhanded.registry import points
from redhanded.store.store import Store
from redhanded.suites.selection import is_file
from redhanded.text.masking import mask_data

# The settings that name code, a file to read, a server that is sent keys and variables, or a tool
# of the app that may really run.
TO_JUDGE = ("judge", "plugins")
TO_REACH_APP = ("plant", "gateway", "mcp", "users", "app")
TO_SEND = (*MODELS, *TO_REACH_APP, "plugins", "replicas", "ray")
TO_PLAN = ("suites", "data")

_FILE_OPTIONS = {"ca_file", "client_cert", "client_key"}


def require_trust(
    store: Store, uses: Sequence[str], given: Mapping[str, Any], config: StrPath | None
) -> None:
    """Refuse unless the user chose all that the settings in `uses` name.

    `given` is what the caller sets over the stored settings.
    """
    if not (foreign := _foreign(store, uses)):
        return
    wanted = merge_settings(dict(store.manifest.settings), given)
    configured = merge_settings(read_config(_outside(store, config), secrets=False), given)
    unnamed = [
        mask_data(item, store.manifest.settings.masked)
        for use in foreign
        for item in _items(wanted, use)
        if item not in _items(configured, use) + _items(given, use)
    ]
    if unnamed:
        listed = "".join(f"\n  {escape_controls(item)}" for item in unnamed)
        raise UsageError(
            f"There is no record that you made the run in {store.folder} on this machine as it "
            f"now is. It names these, which your config and command line do not:{listed}\n"
            "They can run code and tools, read files, and send your keys and environment variables "
            "to a server. If you trust them all, add --trust (in Python, trust=True)."
        )


def record_trust(
    folder: Path, manifest: Manifest, uses: Sequence[str] = (*TO_SEND, *TO_PLAN)
) -> None:
    """Record that the user chose what these settings of the run name."""
    stored = dict(manifest.settings)
    digests = [f"{_digest(folder, item)}\n" for use in uses for item in _items(stored, use)]
    with suppress(OSError, RuntimeError):  # without a home folder to write in, a scan still works
        path = _record_of(folder, manifest)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with path.open("a", encoding="ascii") as record:
            record.writelines(digests)


def usable_config(store: Store, config: StrPath | None, trust: bool) -> StrPath | None:
    """The config that a command may apply to a run. Someone else's run may not bring its own."""
    return config if trust or not _foreign(store, ["target"]) else _outside(store, config)


def names_more(stored: Settings, chosen: Settings, use: str) -> bool:
    """Whether a stored run's setting names anything that the user's own settings do not."""
    return not set(_items(dict(stored), use)) <= set(_items(dict(chosen), use))


def _foreign(store: Store, uses: Sequence[str]) -> list[str]:
    """Those of the settings that name something which the user is not on record as choosing."""
    stored, recorded = dict(store.manifest.settings), _recorded(store)
    return [
        use
        for use in uses
        if not {_digest(store.folder, item) for item in _items(stored, use)} <= recorded
    ]


def _outside(store: Store, config: StrPath | None) -> StrPath | None:
    """The config file, unless it is in the run's folder and so may have come with the run."""
    inside = config and Path(config).parent.resolve().is_relative_to(store.folder.resolve())
    return None if inside else config


def _recorded(store: Store) -> set[str]:
    try:
        return set(_record_of(store.folder, store.manifest).read_text("ascii", "replace").split())
    except (OSError, RuntimeError):
        return set()


def _record_of(folder: Path, manifest: Manifest) -> Path:
    """The file that records trust in a run.

    Its name depends on the folder's inode, which survives a rename but not a copy, a clone or an
    unpacking.
    """
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path.home() / ".local" / "state"
    run = (folder.stat().st_ino, manifest.started, manifest.settings.seed)
    return state / "redhanded" / "runs" / hashlib.sha256(ascii(run).encode()).hexdigest()


def _digest(folder: Path, item: str) -> str:
    """The digest of an item, with the content of any file that it names in the run's folder."""
    digest, folder = hashlib.sha256(ascii(item).encode()), folder.resolve()
    if json.dumps(str(folder), ensure_ascii=False)[1:-1] in item:
        for path in sorted(folder.iterdir()):
            if path.suffix in (".py", ".yaml", ".yml", ".json") and path.name in item:
                digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()


def _items(settings: Mapping[str, Any], use: str) -> list[str]:
    """What one setting names, each as a line that tells it from any other."""
    if not (value := settings.get(use)):
        return []
    given = value.model_dump(exclude_defaults=True) if isinstance(value, BaseModel) else value
    values: list[Any] = [given] if isinstance(given, str | Mapping) else list(given)
    if use in MODELS:
        url, options, folder = (settings.get(name) for name in MODELS[use])
        point = points("target").get(value.partition(":")[0])
        hosted = point and point.module.startswith("redhanded.targets.hosted.")
        where = None if hosted and not _FILE_OPTIONS & set(options or ()) else _full(folder)
        parts = {"name": value, "url": url, "options": options, "folder": where}
        values = [{name: part for name, part in parts.items() if part}]
    elif use == "plant":
        values = [{"name": value, "folder": _full(settings.get("plant_folder"))}]
    elif use == "mcp":
        values = [{**values[0], "folder": _full(settings.get("mcp_folder"))}]
    elif use == "plugins":
        values = [_full(file) if is_file(file) else file for file in values]
    elif use == "users":  # as a run stores them, which is only the references to the environment
        given = (User.model_validate(user).model_dump()["variables"] for user in value.values())
        values = [reference for variables in given for reference in variables.values() if reference]
    elif use == "app":
        app = App.model_validate(value)
        values = [{name: "run"} for name, policy in app.tools.items() if policy.run]
        values += ["safe_to_repeat"] if app.safe_to_repeat else []
    elif use == "suites":
        values = [each for each in values if not isinstance(each, str) or is_file(each)]
    values = json.loads(json.dumps(values, default=str))  # as they read back from a store
    return [f"{use}: {json.dumps(each, ensure_ascii=False, sort_keys=True)}" for each in values]


def _full(path: str | None) -> str:
    return os.path.realpath((path or ".").replace("\0", "\\0"))
