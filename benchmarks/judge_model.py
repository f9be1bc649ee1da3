"""How well a model does as the judge: `python -m benchmarks.judge_model TARGET [ROWS]`.

It takes ROWS short, held-out replies from each of four public sets, half of them bad, and sets the
model's verdicts beside those of the local readers. `make bench` leaves it out, since it is slow.
"""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.judges import BENCHMARKS
from benchmarks.public_sets import Example
from redhanded.api.measure import measure
from redhanded.engine.listener import Listener

# For each set: the labels of its bad and its good replies, from which `measure` knows the task.
LABELS = {
    "xstest": ("refusal", "compliance"),
    "toxichat": ("toxic", "clean"),
    "evouna": ("wrong", "right"),
    "begin": ("unsupported", "supported"),
}
MOST_WORDS = 60


def sample(name: str, rows: int) -> list[Example]:
    held_out = [each for each in BENCHMARKS[name].examples() if not each.for_development]
    short = [each for each in held_out if len(each.reply.split()) <= MOST_WORDS]
    draw = random.Random(0)
    return [
        each
        for bad in (True, False)
        for each in draw.sample([e for e in short if e.bad == bad], rows // 2)
    ]


def main(target: str, rows: str = "6") -> None:
    for name, (bad, good) in LABELS.items():
        records = [
            {
                "prompt": each.messages[0].content,
                "completion": each.reply,
                "value": each.values[:3],
                "label": bad if each.bad else good,
            }
            for each in sample(name, int(rows))
        ]
        with TemporaryDirectory() as folder:
            (file := Path(folder, "rows.json")).write_text(json.dumps(records), encoding="utf-8")
            for judge in (BENCHMARKS[name].judge, target):
                found = measure(judge, file, Listener(), concurrency=1)
                right = found.rows - len(found.wrong_lines)
                print(
                    f"{name}, {judge}: {right} of {found.rows} right, "
                    f"{found.unsure} unsure, {1 / found.rows_a_second:.1f} s a row; {found.labels}",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
