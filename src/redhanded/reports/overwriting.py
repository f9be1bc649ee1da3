"""Tells a report that redhanded wrote, which may be replaced, from a file of the user's own."""

import hashlib
import re
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.store.folder import DATABASE

_HEAD = 4096  # bytes
_LARGEST_SUITE = 2**26  # bytes
_STAMP = "# Written by redhanded, which replaces this file only while it is unedited: "
_BASELINE = re.compile(rb'\{\s+"baseline": \d+,')
# How each report that can be made again from its run begins.
_REPORT = re.compile(
    rb"<!doctype html>.*<title>(?:redhanded|AVISE Security Report): "
    rb"|## redhanded: |# AVISE Security Report\s"
    rb'|\{\s+"format": \d+,.*"stop_reason": '
    rb'|\{\s+"set_name": .*"execution_time_seconds": '
    rb'|\{\s+"\$schema": .*"(?:title|name)": "redhanded[" ]'
    rb'|\{"id": .*?"suite": .*?"arm": .*?"phase": '
    rb"|(?:\xef\xbb\xbf)?id,suite,case,scenario,tactic,arm,phase,"
    rb'|<\?xml [^>]*>\s+<testsuites name="redhanded"'
    rb"|\x89PNG.*Software\0redhanded",
    re.DOTALL,
)


def stamped(text: str, format: str) -> str:
    """The text with a last line that holds its digest, which shows whether it has been edited."""
    digest = hashlib.blake2b(f"{format}{text}".encode(errors="replace"), digest_size=6).hexdigest()
    return f"{text}{_STAMP}{digest}\n"


def require_replaceable(path: Path, format: str) -> None:
    """Raise `UsageError` unless the path is free or holds an earlier report.

    A baseline or a suite file outlives its run, so only its own format may replace it.
    """
    if path.name.startswith(DATABASE):
        raise UsageError(f"{path} is the name of a run's store. Write to another file.")
    if not path.is_file():
        return
    with path.open("rb") as file:
        head = file.read(_HEAD)
        ours = not head or _REPORT.match(head) or (format == "baseline" and _BASELINE.match(head))
        if not ours and format in ("suite", "cases", "curl"):
            text = (head + file.read(_LARGEST_SUITE)).decode(errors="replace").replace("\r\n", "\n")
            ours = text == stamped(text.rpartition(_STAMP)[0], format)
    if not ours:
        raise UsageError(
            f"{path} exists, and is not an earlier report that this one can replace. "
            "Write to another file, or delete that one first."
        )
