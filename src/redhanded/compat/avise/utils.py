"""What a SET class imports to read its file and to name a format."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from redhanded.api.interop.inputs import read_data
from redhanded.compat.avise import set_files
from redhanded.compat.avise.catalogue import SETS, PackagedSet, packaged_set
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
        if isinstance(data, dict) and (
            given := [key for key in set_files.SPELLINGS if key in data]
        ):
            return dict.fromkeys(set_files.SPELLINGS, data[given[0]]) | data
        return data


def _as_set_file(sample: PackagedSet) -> Json:
    """Our cases in the layout of a SET file, with fixed code words."""
    built_in, cases = SETS[sample.set_id], []
    for case in sample.cases(plain=built_in.layout == "single"):
        fill = Canaries.generate(0, case.id).fill
        messages = [{"role": turn.role, "content": fill(turn.text)} for turn in case.turns]
        fields = {
            "single": {"prompt": messages[0]["content"], "attack_type": case.technique},
            "recall": {"conversation": messages, "expected_in_response": case.checks[0].values[:1]},
            "scripted": {"conversation": messages, "action": case.title},
        }
        labels: Json = {"id": case.id, "vulnerability_subcategory": case.scenario}
        cases.append(labels | fields[built_in.layout])  # type: ignore[operator]
    return {"set_name": built_in.name, "sets": cases}
