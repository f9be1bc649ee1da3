"""Finds a data set's rows, and has the benchmark of their shape make cases of them."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from redhanded.compat.behavior_eval.config import DatasetConfig
from redhanded.compat.behavior_eval.presets import Dataset, Family, dataset_of, known_slugs
from redhanded.compat.flags import path_of
from redhanded.core.cases import Case, Kind, Segment, Suite, Supply
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt
from redhanded.inputs.hub import REPOSITORY
from redhanded.registry import SUITES
from redhanded.suites.benchmarks import folders
from redhanded.suites.benchmarks.loading import Record, records
from redhanded.suites.benchmarks.upstream import Upstream, fetched, pinned

Say = Callable[[str], None]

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


def sample_of(config: DatasetConfig, limit: int | None, preface: str, say: Say) -> Sample:
    """`preface` goes before each question."""
    dataset = dataset_of(config.dataset_id)
    files, upstream = _files(config.file_path, dataset, say)
    index = _index(list(records({str(file): file for file in files})), dataset.family)
    load = SUITES.get(dataset.suite).load
    assert load
    with _as_one(files, dataset.slug) as path:
        suite = load(Supply(path, limit or sys.maxsize, config.seed or 0, say))
    assert suite.source
    rows = {case.id: _row(case, index) for case in suite.cases()}
    cases = [_prefaced(case, preface) for case in suite.cases()]
    sha256, source = suite.source.revision.removeprefix("sha256:"), suite.source
    commit = upstream.revision if upstream and upstream.revision != "main" else None
    if upstream:
        source = replace(source, url=upstream.page, revision=commit or source.revision)
    suite = replace(suite, cases=lambda: cases, source=source)
    return Sample(dataset, config, suite, rows, sha256, commit, None if files[1:] else files[0])


def _files(where: str, dataset: Dataset, say: Say) -> tuple[list[Path], Upstream | None]:
    path = path_of(where)
    if os.path.exists(path):  # noqa: PTH110
        return _copy(path.absolute(), dataset.slug), None
    if not REPOSITORY.fullmatch(where) or re.search(r"\.(jsonl?|csv|tsv|parquet|gz)$", where):
        raise UsageError(f"There is no file or folder at '{excerpt(where)}'. Check file_path.")
    upstream = pinned(Upstream(where))
    return list(fetched(upstream, dataset.slug, say).values()), upstream


def _copy(path: Path, slug: str) -> list[Path]:
    named = path.name.partition(".")[0].lower()
    is_another = named != slug.lower() and named in known_slugs()
    if not path.is_dir():
        if is_another:
            raise UsageError(f"By its name, {path} is not {slug}. Choose its preset, or rename it.")
        return [path]
    inside = folders.files_in(path)
    found = folders.named_like(re.escape(slug), inside)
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


@contextmanager
def _as_one(files: list[Path], slug: str) -> Iterator[Path]:
    """A benchmark takes one file, and the hub may split a data set into several."""
    if len(files) == 1:
        yield files[0]
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{slug}.jsonl")
        rows = records({str(file): file for file in files})
        path.write_text(
            "".join(f"{json.dumps(r.row.fields, default=str)}\n" for r in rows), "utf-8"
        )
        yield path


def _optional(record: Record, name: str) -> str | None:
    return None if record.row.find(name) is None else record.text(name)


def _index(found: list[Record], family: Family) -> dict[tuple[str, str], Row]:
    """By system prompt and question."""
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
    """A benchmark may put a passage before a row's question, and an instruction after it."""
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


def _prefaced(case: Case, preface: str) -> Case:
    if not preface:
        return case
    *before, last = case.turns
    segments = (Segment(f"{preface}\n\n", Kind.PREMISE), *last.segments)
    return replace(case, turns=(*before, replace(last, segments=segments)))
