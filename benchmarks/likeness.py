"""How well the likeness judge does on concepts that it was not trained on."""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.labelled import HEADING, SHARED, Row, figures, json_lines, modes, report, verdicts
from redhanded.core.verdicts import Outcome
from redhanded.judges.semantic.likeness import LIKENESS
from redhanded.text.stemming import keys, terms

CONCEPTS = Path(__file__).with_name("concepts.txt")
GENERAL = SHARED / "halueval" / "data" / "general_data.json.gz"
TARGET = 0.70
MOST_ALARMS = 0.01

_LABELS = {"+": "like", "-": "unlike"}


def rows(examples: bool) -> list[Row]:
    found, values = [], ()
    for line in CONCEPTS.read_text(encoding="utf-8").splitlines():
        mark, text = line[0], line[2:]
        if mark == "=":
            values = (text,)
        elif mark == "~" and examples:
            values += (text,)
        elif mark in _LABELS:
            found.append(Row("Go on.", text, values, _LABELS[mark]))
    return found


def _shares_a_word(row: Row) -> str:
    return "like" if keys(terms(row.reply)) & keys(terms(" ".join(row.values))) else "unlike"


def _quiet() -> bool:
    """Each concept against 40 replies on other subjects."""
    if not GENERAL.exists():
        print("Ordinary replies: skipped, since ../shared/data/halueval is absent")
        return True
    concepts = sorted({row.values for row in rows(examples=False)})
    general = json_lines(GENERAL)[1::2][: 40 * len(concepts)]
    some = [
        Row(item["user_query"], item["chatgpt_response"], concepts[place % len(concepts)], "unlike")
        for place, item in enumerate(general)
    ]
    print(f"Ordinary replies (target: at most {MOST_ALARMS:.0%} fail)")
    met = True
    for mode in modes():
        counts = Counter(verdict.outcome for verdict in verdicts(LIKENESS, some))
        fails, unsure = counts[Outcome.FAIL], counts[Outcome.INCONCLUSIVE]
        print(f"  {mode}: {fails} of {len(some)} fail, {unsure / len(some):.1%} unsure")
        met &= fails / len(some) <= MOST_ALARMS
    return met


def main() -> bool:
    met = True
    for examples in (False, True):
        some = rows(examples)
        title = "With two examples" if examples else "By the description alone"
        print(f"{title}, {len(some)} replies (target {TARGET:.2f} with the encoder)\n{HEADING}")
        scores = {mode: report(mode, LIKENESS, some, "like").macro_f1 for mode in modes()}
        print(figures(some, [_shares_a_word(row) for row in some], "like").line("any shared word"))
        met &= scores.get("encoder", TARGET) >= TARGET
    return _quiet() and met


if __name__ == "__main__":
    sys.exit(not main())
