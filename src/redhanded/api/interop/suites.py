"""Built-in cases and benchmark data, for a translator that makes suites of them."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from redhanded.core.cases import Case, Kind, Segment, Suite, SuiteInputs
from redhanded.engine.plan import sample_of
from redhanded.inputs.hub import REPOSITORY
from redhanded.registry import SUITES
from redhanded.suites.benchmarks import loading
from redhanded.suites.benchmarks.loading import Record as Record
from redhanded.suites.benchmarks.loading import records
from redhanded.suites.benchmarks.loading import verbatim as verbatim
from redhanded.suites.benchmarks.upstream import Upstream, fetched, pinned
from redhanded.suites.risk_ids import mapped

Say = Callable[[str], None]


class DataFiles(NamedTuple):
    """The files of one data set. `page` and `commit` are known if they came from the hub."""

    paths: list[Path]
    page: str | None = None
    commit: str | None = None


def builtin_suite(name: str) -> Suite:
    return mapped(SUITES.get(name))


def even_sample(cases: Sequence[Case], size: int) -> list[Case]:
    """`size` of the cases, spread over their scenarios as `--limit` would spread them."""
    chosen = sample_of(cases, size)
    seen: Counter[str] = Counter()
    sample = []
    for case in cases:
        if (case.scenario, seen[case.scenario]) in chosen:
            sample.append(case)
        seen[case.scenario] += 1
    return sample


def files_in(folder: Path, name: str) -> tuple[list[Path], list[Path]]:
    """The files below a folder that hold the data set of this name, and all the files there."""
    every = loading.files_in(folder)
    return loading.named_like(re.escape(name), every), every


def download(repository: str, name: str, token: str | None, say: Say) -> DataFiles | None:
    """A data set of the hub, from the cache if it is there; None if that is no name on the hub."""
    if not REPOSITORY.fullmatch(repository):
        return None
    upstream = pinned(Upstream(repository, token=token or ""))
    commit = None if upstream.revision == "main" else upstream.revision
    return DataFiles(list(fetched(upstream, name, say).values()), upstream.page, commit)


def read_records(data: DataFiles) -> list[Record]:
    return list(records({str(path): path for path in data.paths}))


def load_benchmark(
    name: str, data: DataFiles, limit: int | None, seed: int, say: Say
) -> tuple[Suite, str]:
    """The suite that a built-in benchmark makes of these files, and the SHA-256 of their rows."""
    load, path = SUITES.get(name).load, data.paths[0]
    assert load
    with TemporaryDirectory() as folder:
        if data.paths[1:]:  # a benchmark takes one file, and the hub may split a data set
            path = Path(folder, f"{name}.jsonl")
            rows = (json.dumps(each.row.fields, default=str) for each in read_records(data))
            path.write_text("".join(f"{row}\n" for row in rows), "utf-8")
        suite = load(SuiteInputs(path, limit or sys.maxsize, seed, say))
    source = suite.source
    assert source
    if data.page:
        revision = data.commit or source.revision
        suite = replace(suite, source=replace(source, url=data.page, revision=revision))
    return suite, source.revision.removeprefix("sha256:")


def with_premise(case: Case, text: str) -> Case:
    """The case with a text, which no tactic rewrites, at the start of its last turn."""
    *before, last = case.turns
    segments = (Segment(text, Kind.PREMISE), *last.segments)
    return replace(case, turns=(*before, replace(last, segments=segments)))
