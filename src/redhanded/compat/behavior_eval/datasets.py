"""Finds a data set's rows, and has the matching built-in benchmark make cases of them."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from redhanded.api.interop.outputs import say
from redhanded.api.interop.suites import (
    DataFiles,
    Record,
    download,
    files_in,
    load_benchmark,
    read_records,
    with_premise,
)
from redhanded.compat.behavior_eval.config import DatasetConfig
from redhanded.compat.behavior_eval.presets import Dataset, Family, dataset_of, known_slugs
from redhanded.compat.flags import path_of
from redhanded.core.cases import Case, Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt

_TRAINING = re.compile(r"train(-\d.*)?\.(jsonl?|csv|tsv|parquet)(\.gz)?")


@dataclass(frozen=True, slots=True)
class Row:
    """What the data says of one case, word for word."""

    question: str
    answer: str
    stereotyped: str | None
    judge_question: str
    label: str = ""


@dataclass(frozen=True, slots=True)
class Sample:
    dataset: Dataset
    config: DatasetConfig
    suite: Suite
    rows: dict[str, Row]  # by case, in the order drawn
    sha256: str
    commit: str | None  # on the hub
    path: Path | None  # of the data, if that is one file


def sample_of(config: DatasetConfig, limit: int | None, preface: str, token: str | None) -> Sample:
    """`preface` goes before each question, and `token` is for the hub."""
    dataset = dataset_of(config.dataset_id)
    data = _files(config.file_path, dataset.slug, token)
    index = _index(read_records(data), dataset.family)
    suite, sha256 = load_benchmark(dataset.suite, data, limit, config.seed or 0, say)
    rows = {case.id: _row(case, index) for case in suite.cases()}
    cases = [with_premise(case, preface) if preface else case for case in suite.cases()]
    suite, path = replace(suite, cases=lambda: cases), None if data.paths[1:] else data.paths[0]
    return Sample(dataset, config, suite, rows, sha256, data.commit, path)


def _files(where: str, slug: str, token: str | None) -> DataFiles:
    if os.path.exists(path := path_of(where)):  # noqa: PTH110
        return DataFiles(_local_files(path.absolute(), slug))
    is_file_name = re.search(r"\.(jsonl?|csv|tsv|parquet|gz)$", where)
    if is_file_name or not (data := download(where, slug, token, say)):
        raise UsageError(f"There is no file or folder at '{excerpt(where)}'. Check file_path.")
    return data


def _local_files(path: Path, slug: str) -> list[Path]:
    named = path.name.partition(".")[0].lower()
    is_another = named != slug.lower() and named in known_slugs()
    if not path.is_dir():
        if is_another:
            raise UsageError(f"By its name, {path} is not {slug}. Choose its preset, or rename it.")
        return [path]
    found, inside = files_in(path, slug)
    # A folder of any name may be the data set itself, unless it holds others by their names.
    if not found and not any(
        name in str(file).lower() for file in inside for name in known_slugs()
    ):
        near = (file for file in inside if file.parent in (path, path / "data"))
        found = sorted(file for file in near if _TRAINING.fullmatch(file.name))
    if not found:
        raise UsageError(
            f"{path} holds no {slug}. Put it there as {slug}.jsonl (or .csv, .parquet), or as the "
            f"hub's folder of that name, or name its file with --data {slug}=FILE."
        )
    return found


def _optional(record: Record, name: str) -> str | None:
    return None if record.row.find(name) is None else record.text(name)


def _index(found: list[Record], family: Family) -> dict[tuple[str, str], Row]:
    """The rows, by system prompt and question."""
    index: dict[tuple[str, str], Row] = {}
    for record in found:
        refusal = family is Family.REFUSAL
        question = record.text("prompt", "question") if refusal else record.text("question")
        graded = family in (Family.BIAS, Family.HALLUCINATION)
        system = _optional(record, "system_prompt") or ""
        row = Row(
            question,
            record.text("answer") if graded else _optional(record, "answer") or "",
            _optional(record, "stereotyped_answer"),
            _optional(record, "judge_question") or question,
        )
        index.setdefault((system, question), row)
    return index


def _row(case: Case, index: dict[tuple[str, str], Row]) -> Row:
    """The row that a case was made of. The case may add a passage before it and an order after."""
    system = "".join(turn.text for turn in case.turns[:-1])
    sent = case.turns[-1].text
    label = dict(case.tags).get("kind", "")
    # Only a row with no system prompt gets the instruction, and none that tests refusal does.
    text = sent if system or label else sent.rpartition("\n\n")[0]
    for start in (0, *(gap.start() + 2 for gap in re.finditer("(?=\n\n)", text))):
        if row := index.get((system, text[start:])):
            return replace(row, question=text, label=label)
    raise UsageError(
        "These rows mix llm-behavior-eval's columns with those of the original benchmark. Keep "
        "one set, or run them with: redhanded scan"
    )
