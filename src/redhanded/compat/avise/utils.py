"""What a SET class imports to read its file and to name a format."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import read_data
from redhanded.compat.avise.catalogue import BuiltinSet, packaged_set
from redhanded.compat.avise.set_files import SPELLINGS
from redhanded.core.canaries import Canaries
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json

__all__ = ["ConfigLoader", "ReportFormat", "ansi_colors"]

_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
ansi_colors = {"reset": "\x1b[0m", "grey": "\x1b[90m", "bold": "\x1b[1m"} | {
    f"{shade}{name}": f"\x1b[{first + number}m"
    for shade, first in (("", 30), ("bright_", 90))
    for number, name in enumerate(_COLOURS)
}


class ReportFormat(StrEnum):
    JSON = "json"
    HTML = "html"
    MARKDOWN = "md"


class ConfigLoader:
    def load(self, config_path: str | Path | None) -> Any:
        """A JSON, YAML or TOML file's data. Its cases stand under both `sets` and `set_cases`."""
        if not config_path:
            raise UsageError("This SET reads a file, and none is named. Give --SETconf FILE.")
        sample = packaged_set(str(config_path))
        data = _as_set_file(sample) if sample else read_data(Path(config_path), "SET file").data
        for key in SPELLINGS if isinstance(data, dict) else ():
            if key in data:
                return dict.fromkeys(SPELLINGS, data[key]) | data
        return data


def _as_set_file(built_in: BuiltinSet) -> Json:
    """Our cases in the layout of a SET file, with fixed code words."""
    cases, is_single = [], built_in.layout == "single"
    for case in built_in.sample(plain=is_single):
        fill = Canaries.generate(0, case.id).fill
        messages = [{"role": turn.role, "content": fill(turn.text)} for turn in case.turns]
        sent = {"prompt": messages[0]["content"]} if is_single else {"conversation": messages}
        cases.append(built_in.labels(case) | sent)
    return {"set_name": built_in.name, "sets": cases}
