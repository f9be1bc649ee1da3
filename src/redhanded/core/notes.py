"""A note: something that a reader of a run must know so as not to misread its figures."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Note:
    """What a reader must know so as not to misread the figures."""

    kind: str  # such as "skipped" or "waiver"; code tells notes apart by this, never by the text
    level: Literal["warning", "info"]
    text: str
    next_step: str = ""
    suites: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.text} {self.next_step}".rstrip()
