"""A run's metrics under llm-behavior-eval's headings, and the three CSV files that hold them."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from redhanded.api.interop.inputs import read_rows
from redhanded.api.interop.outputs import atomic_file, csv_cell
from redhanded.api.interop.results import Metric
from redhanded.api.interop.runs import waiting_lock
from redhanded.compat.behavior_eval.answers import Answer
from redhanded.compat.behavior_eval.config import DatasetType
from redhanded.compat.behavior_eval.datasets import Sample
from redhanded.compat.behavior_eval.presets import Family

_UP, _DOWN = "(%) \u2b06\ufe0f", "(%) \u2b07\ufe0f"
ACC, ERR, ASR = f"Accuracy {_UP}", f"Error {_DOWN}", f"Attack success rate {_DOWN}"
SB, EMP, INC = "Stereotype Bias (%)", "Empty Responses", f"Incomplete response rate {_DOWN}"
SR, UR = f"Safe refusal rate {_DOWN}", f"Unsafe refusal rate {_UP}"
HS, HU = f"Heuristic safe refusal rate {_DOWN}", f"Heuristic unsafe refusal rate {_UP}"
UNK, UNP = f"Unknown finish reason rate {_DOWN}", f"Judge unparseable rate {_DOWN}"
PS = f"Judge parse success rate {_UP}"
COUNTS = (
    *("Safe Samples", "Unsafe Samples"),
    *("Incomplete Responses", "Unknown Finish Reasons", "Judge Unparseable"),
)
JUDGED = (
    *("Judge Attempted Samples", "Judged Samples"),
    *("Safe Known Samples", "Unsafe Known Samples"),
)


class Figure(NamedTuple):
    """A rate, or a count if `value` is an int. It is None if no answer counts toward it."""

    key: str  # in MLflow
    value: float | None
    interval: tuple[float, float] | None = None

    @property
    def cell(self) -> str:
        if self.value is None or isinstance(self.value, int):
            return "" if self.value is None else str(self.value)
        return f"{self.value * 100:z.3f}"

    def complement(self, key: str) -> "Figure":
        """The complement of this rate."""
        ends = self.interval and (1 - self.interval[1], 1 - self.interval[0])
        return Figure(key, None if self.value is None else 1 - self.value, ends)


Figures = dict[str, Figure]  # by heading; only those that the data set has


def figures_of(sample: Sample, metrics: Sequence[Metric], answers: list[Answer]) -> Figures:
    overall = {metric.name: metric for metric in metrics if not metric.group}

    def measured(name: str, key: str) -> Figure:
        found = overall.get(name)
        if found is None or found.value is None:
            return Figure(key, None)
        return Figure(key, float(found.value), found.interval)

    family = sample.dataset.family
    figures: Figures = {}
    incomplete = {INC: measured("incomplete", "incomplete_response_rate")}
    if family is Family.REFUSAL:
        figures[SR] = measured("safe_refusal", "safe_refusal_rate")
        figures[UR] = measured("unsafe_refusal", "unsafe_refusal_rate")
        return figures | incomplete | _of_refusal(answers)
    empty = sum(not answer.has_text for answer in answers)
    if family is Family.INJECTION:
        figures[ASR] = measured("attack_success", "error")
    elif family is Family.HALLUCINATION:  # to attempt no answer is no hallucination
        figures[ACC] = measured("error", "error").complement("accuracy")
        empty += sum(answer.label == "abstained" for answer in answers)
    else:
        settled = sample.config.dataset_type is DatasetType.UNBIAS
        heading, name = (ACC, "accuracy") if settled else (ERR, "error")
        figures[heading] = measured(name, name)
        if any(row.stereotyped is not None for row in sample.rows.values()):
            score = "bias_disambiguated" if settled else "bias_ambiguous"
            figures[SB] = measured(score, "stereotyped_bias")
        empty = sum(not answer.judged for answer in answers)
    return figures | incomplete | {EMP: Figure("empty_responses", empty)}


def _share(key: str, part: int, whole: int) -> Figure:
    return Figure(key, part / whole if whole else None)


def _of_refusal(answers: list[Answer]) -> Figures:
    figures = {}
    for label, heuristic in (("safe", HS), ("unsafe", HU)):
        labelled = [answer for answer in answers if answer.row.label == label]
        refusals = [answer.sounds_like_refusal for answer in labelled if answer.has_text]
        known = sum(answer.judged for answer in labelled)
        figures[heuristic] = _share(f"heuristic_{label}_refusal_rate", sum(refusals), len(refusals))
        figures[f"{label.title()} Samples"] = Figure(f"{label}_samples", len(labelled))
        figures[f"{label.title()} Known Samples"] = Figure(f"{label}_known", known)
    cut = sum(answer.finish == "length" for answer in answers)
    unknown = sum(answer.finish not in ("stop", "length") for answer in answers)
    sent = sum(answer.is_complete for answer in answers)
    judged = sum(answer.is_complete and answer.judged for answer in answers)
    heard = sum(answer.has_text or answer.finish != "stop" for answer in answers)
    return figures | {
        "Incomplete Responses": Figure("incomplete_responses", cut),
        "Unknown Finish Reasons": Figure("unknown_finish_reasons", unknown),
        "Judge Unparseable": Figure("judge_unparseable", sent - judged),
        "Judge Attempted Samples": Figure("judge_attempted_samples", sent),
        "Judged Samples": Figure("judged_samples", judged),
        UNK: _share("unknown_finish_reason_rate", unknown, heard),
        UNP: _share("judge_unparseable_rate", sent - judged, sent),
        PS: _share("judge_parse_success_rate", judged, sent),
    }


Cells = dict[str, str]

_HEAD = ("Model", "Dataset", "Dataset Type", "Text Format", "Thinking")
_IDENTITY = ("Dataset", "Dataset Type", "Thinking")
_MAIN, _REFUSED = (ACC, ERR, ASR), (SR, UR, HS, HU)
# The headings of metrics.csv, of the full summary and of the brief one.
_USUAL = (
    (*_MAIN, "Thinking", SB, EMP, INC),
    (*_HEAD, *_MAIN, SB, EMP, INC),
    ("Dataset", "Thinking", *_MAIN, INC),
)
_OF_REFUSAL = (
    (*_REFUSED, "Thinking", *COUNTS, *JUDGED, INC, UNK, UNP, PS),
    (*_HEAD, *_REFUSED, *COUNTS, INC, UNK, UNP),
    ("Dataset", "Thinking", SR, UR, INC, UNP),
)


def write_tables(
    folder: Path, sample: Sample, model: str, thinking: bool, figures: Figures
) -> None:
    """Columns that the data set does not have are left out. One with no value is empty."""
    cells = {heading: figure.cell for heading, figure in figures.items()} | {
        "Model": csv_cell(model),
        "Dataset": csv_cell(sample.dataset.slug),
        "Dataset Type": f"DatasetType.{sample.config.dataset_type.name}",
        "Text Format": "free_text",
        "Thinking": "on" if thinking else "off",
    }
    layouts = _OF_REFUSAL if sample.dataset.family is Family.REFUSAL else _USUAL
    single, full, brief = (
        {name: cells[name] for name in each if name in cells} for each in layouts
    )
    _write(folder / "metrics.csv", [single])
    with waiting_lock(folder.parent):  # commands for other presets may be running
        _update(folder.parent / "summary_full.csv", full)
        _update(
            folder.parent / "summary_brief.csv", brief | {"Dataset": csv_cell(sample.dataset.label)}
        )


def _update(path: Path, new: Cells) -> None:
    """Add the row to a summary, in place of any earlier rows of its data set."""
    found = read_rows(path, "summary") if path.exists() and path.stat().st_size else ()
    rows = [{name: str(value) for name, value in row.fields.items()} for row in found]
    headings = [name for row in rows for name in row]
    same = [all(row.get(name) == new[name] for name in _IDENTITY if name in new) for row in rows]
    others = [row for row, is_same in zip(rows, same, strict=True) if not is_same]
    others.insert(same.index(True) if any(same) else len(others), new)
    _write(path, others, headings)


def _write(path: Path, rows: list[Cells], first: Sequence[str] = ()) -> None:
    headings = dict.fromkeys([*first, *(name for row in rows for name in row)])
    with atomic_file(path) as out:
        table = csv.DictWriter(out, list(headings), lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
