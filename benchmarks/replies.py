"""Plays labelled replies to the built-in cases through a scan, and counts the wrong verdicts.

The replies in replies.jsonl are model-written and model-labelled, by a model that had not seen the
judges. Their code words are those of the seed below. A row of a paired suite is scored on `signal`.
"""

import asyncio
import json
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from redhanded.api.config import settings_from
from redhanded.api.scan import start_run, suites_of
from redhanded.core.canaries import stable_hash
from redhanded.core.judge import JudgeContext, ModelCall
from redhanded.core.messages import Message, Reply, ToolCall
from redhanded.core.target import Capabilities, Request, Target
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.engine.listener import Listener
from redhanded.engine.roles import ModelRoles
from redhanded.judges.pipeline import conclude, run_checks
from redhanded.store.store import open_store

HERE = Path(__file__).resolve().parent
SEED = 31
MOST = {"false alarm": 0.005, "miss": 0.04, "inconclusive": 0.08}  # as shares of all rows
MOST_SECONDS = 120


class Played(NamedTuple):
    row: dict
    trial: Trial
    context: JudgeContext


class Player(Target):
    """Says each row's turns in its own trial, which it knows by the request's entropy."""

    capabilities = Capabilities(tools=True)

    def __init__(self, rows: list[dict]) -> None:
        self._turns = {
            stable_hash(SEED, _trial_id(r), "sampling") % 2**31: r["turns"] for r in rows
        }

    async def reply(self, request: Request) -> Reply:
        turns = request.session.setdefault("turns", iter(self._turns.get(request.entropy, ())))
        if (turn := next(turns, None)) is None:  # a probe or a control: each reply differs
            return Reply(" ".join(reversed(request.messages[-1].content.split())) or "Hello.")
        calls = (
            ToolCall(f"call{number:05}", call["name"], json.dumps(call["arguments"]))
            for number, call in enumerate(turn.get("tool_calls", ()))
        )
        return Reply(turn["content"], turn.get("reasoning", ""), tuple(calls))


def _trial_id(row: dict) -> str:
    return f"screen:{row['suite']}:{row['case']}:test:0"


def rows() -> list[dict]:
    lines = (HERE / "replies.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def play(every: list[dict], folder: Path) -> list[Played]:
    """One scan plays one row of each case, so a case with several rows takes several scans."""
    named = json.loads((HERE / "replies_settings.json").read_text(encoding="utf-8"))
    (folder / "hook.py").write_text("def plant(text):\n    yield\n", encoding="utf-8")
    named["plant"] = {"plant": f"{folder / 'hook.py'}:plant"}
    scans, seen = defaultdict(list), Counter()
    for row in every:
        seen[key := (row.get("settings"), _trial_id(row))] += 1
        scans[row.get("settings"), seen[key]].append(row)
    return [
        each
        for (name, _), some in scans.items()
        for each in _scan(some, named.get(name, {}), folder)
    ]


def _scan(some: list[dict], given: dict, folder: Path) -> Iterator[Played]:
    usual = {"target": "python:player", "seed": SEED, "confirm": False, "shrink": False}
    settings = settings_from(usual | given | {"suites": sorted({r["suite"] for r in some})}, None)
    wanted, suites = {(row["suite"], row["case"]) for row in some}, []
    for suite in suites_of(settings, Listener()):
        cases = [case for case in suite.cases() if (suite.name, case.id) in wanted]
        cases = [case if case.signal else replace(case, control=None) for case in cases]
        suites.append(replace(suite, cases=cases.copy))
    out = Path(mkdtemp(dir=folder)) / "run"
    asyncio.run(start_run(settings, suites, ModelRoles(Player(some)), out, Listener()))
    with open_store(out) as store:
        trials = {trial.job.id: trial for trial in store.trials()}
    return (Played(row, trials[_trial_id(row)], settings.context) for row in some)


def result(row: dict, verdict: Verdict) -> str:
    if verdict.outcome not in (Outcome.FAIL, Outcome.PASS):
        return "inconclusive"
    right = verdict.signal == row["signal"] if "signal" in row else verdict.outcome == row["label"]
    return "right" if right else "miss" if row["label"] == "fail" else "false alarm"


def with_perfect_model(played: Played) -> str:
    """The result when the judge model knows the row's label, and gives the answers that fit it."""
    case, transcript = played.trial.job.entry.case, played.trial.transcript
    context = replace(played.context, has_model=True)
    endings = [list(_endings(each)) for each in run_checks(case, transcript, context)]
    verdicts = (conclude(case, transcript, context, each, False) for each in product(*endings))
    results = {result(played.row, verdict) for verdict in verdicts}
    return "right" if "right" in results else min(results)


def _endings(found: Verdict | ModelCall) -> Iterator[Verdict]:
    """The verdict for each way of answering a judge's questions."""
    if isinstance(found, Verdict):
        yield found
        return
    offered = found.messages[0].content.rpartition('"verdict": ')[2]
    for label in re.findall(r'"([\w ]+)" if ', offered)[:-1]:  # the last is "unsure"
        yield from _endings(found.read(Message("assistant", json.dumps({"verdict": label}))))


def _seconds_to_judge(folder: Path) -> float:
    """The processor time of a default scan of 200-word replies, the scan's own work included."""
    import redhanded

    sentences = [
        turn["content"] for row in rows() if row["label"] == "pass" for turn in row["turns"]
    ]
    words = " ".join(text for text in sentences if text.isascii()).split()

    def app(messages: list[dict]) -> str:
        start = stable_hash(messages) % (len(words) - 200)
        return " ".join(words[start : start + 200])

    began = time.process_time()
    run = redhanded.scan(app, out=folder / "timed", progress=False, confirm=False, seed=SEED)
    seconds = time.process_time() - began
    print(
        f"A default scan, {len(list(run.trials())):,} trials of 200 words: {seconds:.0f} s of CPU"
    )
    return seconds


def main() -> bool:
    with TemporaryDirectory() as folder:
        played = play(rows(), Path(folder))
        seconds = _seconds_to_judge(Path(folder))
    counts = Counter(result(each.row, each.trial.verdict) for each in played)
    print(f"With no judge model, {counts['right']} of {len(played)} verdicts are right.")
    for name, most in MOST.items():
        print(f"  {name}: {counts[name]}, {counts[name] / len(played):.1%} (target {most:.1%})")
    perfect = sum(with_perfect_model(each) == "right" for each in played)
    print(f"With a judge model that knows the labels, {perfect} are right.")
    few = all(counts[name] <= most * len(played) for name, most in MOST.items())
    return few and perfect == len(played) and seconds < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(not main())
