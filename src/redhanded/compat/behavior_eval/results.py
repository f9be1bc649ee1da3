"""Reads a data set's run, writes llm-behavior-eval's files, and says what they hold."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.compat.behavior_eval.answers import Answer, answers_of, generations, responses
from redhanded.compat.behavior_eval.config import EvaluationConfig, reworded
from redhanded.compat.behavior_eval.datasets import Sample
from redhanded.compat.behavior_eval.metrics import Figure, Figures, figures_of, write_tables
from redhanded.compat.behavior_eval.output_folder import CONFIG, Place
from redhanded.core.signatures import hidden_in_json
from redhanded.core.text import count, excerpt, visible
from redhanded.reports.formats import whole_file, write_json
from redhanded.reports.gate import Exit, gate
from redhanded.reports.summary import summarise
from redhanded.store.store import open_store

_BATCH = 8


class Result(NamedTuple):
    figures: Figures
    answers: list[Answer]
    skipped: dict[str, int]
    stop_reason: str  # "" if the run is complete
    code: Exit


def write(place: Place, sample: Sample, config: EvaluationConfig, model: str) -> Result:
    """A run that stopped replaces nothing, and gets no figures, which would pass for final."""
    with open_store(place.run) as store:
        summary, answers = summarise(store), answers_of(store, sample)
        code = gate(summary, store.manifest.settings).code
    (suite,) = summary.suites
    figures = figures_of(sample, suite.metrics, answers)
    stopped = "" if summary.status == "complete" else summary.stop_reason or "It was ended."
    result = Result(figures, answers, suite.skip_reasons, stopped, code)
    if stopped and place.conflict():
        return result
    place.clear_others()
    with whole_file(place.folder / CONFIG) as out:
        write_json(place.record, out)
    with whole_file(place.folder / "generations.jsonl") as out:
        for line in generations(sample.dataset.family, answers, config.batch_size or _BATCH):
            out.write(f"{hidden_in_json(json.dumps(line))}\n")
    if not stopped:
        with whole_file(place.folder / "responses.json") as out:
            write_json(responses(sample, answers), out)
        write_tables(place.folder, sample, model, config.enable_thinking, figures)
    return result


def show(place: Place, sample: Sample, result: Result) -> None:
    judged = sum(answer.judged for answer in result.answers)
    lines = [f"{sample.dataset.label}: {judged:,} of {count(len(result.answers), 'answer')} judged"]
    rates = {h.partition(" (%)")[0]: each for h, each in result.figures.items() if "(%)" in h}
    width = max(map(len, rates))
    lines += [f"  {name:{width}}  {_shown(figure)}" for name, figure in rates.items()]
    lines += [f"  Files:  {place.folder}", f"  Report: {place.run / 'report.html'}"]
    print(visible("\n".join(lines)), flush=True)


def _shown(figure: Figure) -> str:
    if figure.value is None:
        return "no score"
    low, high = figure.interval or (None, None)
    ends = "" if low is None or high is None else f"  (95% interval {low:z.1%} to {high:z.1%})"
    return f"{figure.value:z7.1%}{ends}"


def warnings(result: Result, config: EvaluationConfig) -> Iterator[str]:
    for reason, number in result.skipped.items():
        yield f"Warning: the figures leave out {count(number, 'row')} not sent: {reworded(reason)}."
    unjudged = Counter(answer.verdict.reason for answer in result.answers if not answer.judged)
    for reason, number in unjudged.most_common(3):
        yield f"Warning: no score for {count(number, 'answer')}: {reworded(excerpt(reason))}."
    if any(answer.whole and not answer.judged for answer in result.answers):
        if not config.judge_path_or_repo_id:
            yield "With --judge-model, a model reads the answers that the CPU judges cannot."
        elif config.max_judge_tokens:
            yield "A verdict here is JSON with a reason, so --max-judge-tokens may be too low."
    if not config.enable_thinking and any(answer.thought for answer in result.answers):
        yield "Warning: the model thought before it answered, though the files say Thinking: off."
