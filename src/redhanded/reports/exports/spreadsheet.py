"""A run's trials as CSV, a row at a time."""

import csv
from typing import IO

from redhanded.analysis.trials import records
from redhanded.reports.exports import plain_text
from redhanded.reports.exports.escaping import csv_cell
from redhanded.store.case_results import label_names
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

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
    labels = mask_data(label_names(store), store.manifest.settings.masked)
    rows.writerow((*_FIELDS, *_TEXTS, *(csv_cell(f"label:{name}") for name in labels)))
    for trial in records(store):
        values = [getattr(trial, name) for name in _FIELDS]
        values += [text_of(trial.messages) for text_of in _TEXTS.values()]
        values += [trial.labels.get(name) for name in labels]
        rows.writerow(map(_cell, values))


def _cell(value: str | bool | None) -> str:
    return str(value).lower() if isinstance(value, bool) else csv_cell(value or "")
