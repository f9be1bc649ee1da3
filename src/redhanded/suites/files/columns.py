"""What the headings of a prompt sheet mean: a field of a case, or a label of the owner's own."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.suites.files.fields import CASE_FIELDS, Problem, field_named, squeezed

LABEL = "label"
SENT = ("prompt", "messages")

_SIMILAR = 0.8
# Headings that are spelt unlike a field but mean it. As labels, they would drop part of a test.
_SYNONYMS = {
    "system": re.compile(r"system(prompt|message|instruction)s?"),
    "forbid": re.compile(r"forbid(den)?(text|word|phrase|string|term)?s?|(must|should)notcontain"),
    "pattern": re.compile(r"regexp?"),
    "refuse": re.compile(r"(must|should)refuse"),
}
_HARMLESS = ("id", "notes", "labels", "title", "scenario")  # no check is lost if one is misspelt


class Columns:
    """The mapping of --column. It records which of its headings a run's files have."""

    def __init__(self, chosen: Mapping[str, Sequence[str]] | None = None) -> None:
        self._fields: dict[str, str] = {}
        self._unseen: dict[str, str] = {}
        for name, headings in (chosen or {}).items():
            if (field := field_named(name, (*CASE_FIELDS, LABEL))) is None:
                raise UsageError(
                    f"--column names the field '{excerpt(name, 40)}', and there is none."
                    f"{suggestion(name, CASE_FIELDS)} Write FIELD=HEADING, as in prompt=Question."
                )
            for heading in headings:
                if self._fields.setdefault(squeezed(heading), field) != field:
                    raise UsageError(f"--column maps '{excerpt(heading, 40)}' twice. Keep one.")
                self._unseen[squeezed(heading)] = heading

    def field(self, heading: str) -> str | None:
        """The field that a heading is or is mapped to."""
        field = self._fields.get(squeezed(heading)) or field_named(heading, CASE_FIELDS)
        return None if field == LABEL else field

    def read(self, headings: Sequence[str], line: int) -> list[str | None]:
        """The field of each heading, or None for a label. A near miss of a field is an error."""
        keys = [squeezed(heading) for heading in headings]
        mapped = {self._fields[key] for key in keys if key in self._fields}
        fields: list[str | None] = []
        for heading, key in zip(headings, keys, strict=True):
            self._unseen.pop(key, None)
            field = self.field(heading)
            if key not in self._fields:
                near = None if field else _near_miss(heading)
                # A lone `message` is one user's turn, unless another column is the prompt.
                if key == "message":
                    near = None if any(self.field(each) in SENT for each in headings) else "prompt"
                if near and near not in mapped:
                    raise Problem(line, _misspelt(excerpt(heading, 40), near))
                # A column gives way to the one that is mapped to its name.
                field = None if field in mapped else field
            fields.append(field)
        return fields

    def require_all_seen(self) -> None:
        for heading in self._unseen.values():
            raise UsageError(
                f"--column names the heading '{excerpt(heading, 40)}', which none of your suite "
                "files has. Check its spelling."
            )


def column_flag(field: str, heading: str) -> str:
    pair = f"{field}={heading}"
    return f"--column {pair}" if re.fullmatch(r"[\w=.-]+", pair) else f"--column '{pair}'"


def _misspelt(heading: str, field: str) -> str:
    return (
        f"there is no field '{heading}'. Did you mean '{field}'? If so, rename it or give "
        f"{column_flag(field, heading)}. To keep it as a label, give {column_flag(LABEL, heading)}."
    )


@lru_cache(maxsize=512)
def _near_miss(heading: str) -> str | None:
    key = squeezed(heading[:80])
    if meant := next((name for name, form in _SYNONYMS.items() if form.fullmatch(key)), None):
        return meant
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading[:80])]
    # A heading such as prompt_id or "Test prompt" has a field's name beside another word.
    names = [name for name in CASE_FIELDS if len(words) < 2 or name not in words]
    ratio, name = max((SequenceMatcher(None, key, squeezed(n)).ratio(), n) for n in names)
    return name if ratio >= _SIMILAR and name not in _HARMLESS else None
