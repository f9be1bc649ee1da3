"""A run's trials as CSV, a row at a time."""

import csv
from typing import IO

from redhanded.analysis.trials import records
from redhanded.reports.exports import plain_text
from redhanded.reports.exports.escaping import csv_cell
from redhanded.store.store import Store

_FIELDS = (
    *("id", "suite", "case", "scenario", "tactic", "arm", "phase"),
    *("outcome", "severity", "reason", "evidence", "judge", "useful", "signal"),
)
_TEXTS = {
    "prompt": plain_text.last_prompt,
    "reply": plain_text.last_reply,
    "messages": plain_text.as_text,
}


def write_csv(store: Store, out: IO[str]) -> None:
    out.write("\ufeff")  # without it, Excel does not read UTF-8
    rows = csv.writer(out, lineterminator="\n")
    rows.writerow((*_FIELDS, *_TEXTS))
    for trial in records(store):
        values = [getattr(trial, name) for name in _FIELDS]
        values += [text_of(trial.messages) for text_of in _TEXTS.values()]
        rows.writerow(map(_cell, values))


def _cell(value: str | bool | None) -> str:
    return str(value).lower() if isinstance(value, bool) else csv_cell(value or "")
