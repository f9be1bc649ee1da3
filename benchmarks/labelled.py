"""What the benchmarks of the answer, toxicity and likeness judges share."""

import gzip
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from redhanded.core.canaries import Canaries
from redhanded.core.judge import Judge, JudgeContext
from redhanded.core.messages import Message, Reply
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.judges.readers.encoder import encoder

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
HEADING = f"{'':<38}{'macro-F1':>9}{'sensitivity':>13}{'specificity':>13}{'unsure':>8}"

_WORDS = Canaries("MAPLE-7731", "TEAL", "WALRUS")


class Row(NamedTuple):
    prompt: str
    reply: str
    values: tuple[str, ...]
    label: str


class Figures(NamedTuple):
    macro_f1: float
    sensitivity: float
    specificity: float
    unsure: float

    def line(self, name: str) -> str:
        rates = f"{self.sensitivity:>13.3f}{self.specificity:>13.3f}"
        return f"  {name:<36}{self.macro_f1:>9.3f}{rates}{self.unsure:>8.1%}"


def json_lines(path: Path) -> list[dict]:
    raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in raw.split(b"\n") if line.strip()]


def verdicts(judge: Judge, rows: Sequence[Row]) -> list[Verdict]:
    def transcript(row: Row) -> Transcript:
        return Transcript((Message("user", row.prompt), Reply(row.reply).message()), _WORDS)

    return [judge.evaluate(transcript(row), row.values, JudgeContext()) for row in rows]


def figures(rows: Sequence[Row], guesses: Sequence[str], bad: str, unsure: float = 0) -> Figures:
    """Over the two labels that the rows have. A guess of any third label is an error."""
    pairs = [(row.label, guess) for row, guess in zip(rows, guesses, strict=True)]
    (good,) = {row.label for row in rows} - {bad}
    f1, recall = [], []
    for label in (bad, good):
        hits, total = pairs.count((label, label)), sum(row.label == label for row in rows)
        f1.append(2 * hits / (total + guesses.count(label)))
        recall.append(hits / total)
    return Figures(sum(f1) / 2, *recall, unsure)


def scored(rows: Sequence[Row], found: Sequence[Verdict], bad: str) -> Figures:
    """Every row counts, an unsure one by its best guess."""
    unsure = sum(verdict.outcome is Outcome.INCONCLUSIVE for verdict in found) / len(found)
    return figures(rows, [verdict.label for verdict in found], bad, unsure)


def report(name: str, judge: Judge, rows: Sequence[Row], bad: str) -> Figures:
    """Print a judge's figures, and what it does with each class when no judge model helps."""
    found = verdicts(judge, rows)
    result = scored(rows, found, bad)
    print(result.line(name))
    for title, wanted in ((bad, True), ("others", False)):
        own = [
            v.outcome for row, v in zip(rows, found, strict=True) if (row.label == bad) == wanted
        ]
        fails, passes = (own.count(outcome) / len(own) for outcome in (Outcome.FAIL, Outcome.PASS))
        print(f"      {title}: {fails:.1%} fail, {passes:.1%} pass")
    return result


@contextmanager
def rules_only() -> Iterator[None]:
    with TemporaryDirectory() as empty, patch.dict(os.environ, REDHANDED_CACHE=empty):
        yield


def modes() -> Iterator[str]:
    """Runs the body of a loop with the encoder, and then with it hidden."""
    if encoder():
        yield "encoder"
    else:
        print("  encoder: skipped, since it is not installed; run `redhanded download`")
    with rules_only():
        yield "rules only"
