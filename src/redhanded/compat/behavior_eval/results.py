"""Reads a data set's run, writes llm-behavior-eval's files, and says what they hold."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.api.interop.outputs import json_line, say, write_json, write_text
from redhanded.api.interop.results import read_run
from redhanded.api.interop.runs import remove_run
from redhanded.compat.behavior_eval.answers import Answer, answers_of, generations, responses
from redhanded.compat.behavior_eval.config import TERMS, EvaluationConfig
from redhanded.compat.behavior_eval.metrics import Figure, Figures, figures_of, write_tables
from redhanded.compat.behavior_eval.task import CONFIG, Task
from redhanded.compat.behavior_eval.tracking import metrics_of
from redhanded.compat.messages import reworded
from redhanded.core.formatting import count, escape_controls, excerpt
from redhanded.core.messages import Json

_BATCH = 8


class Result(NamedTuple):
    code: int
    stop_reason: str  # "" if the run is complete
    metrics: dict[str, float | None]  # for MLflow


def report(task: Task) -> Result:
    """A run that stopped replaces no other results. It gets no metrics, which would look final."""
    sample, config = task.sample, task.config
    with read_run(task.run) as run:
        summary, answers = run.summary(), answers_of(run, sample)
    stopped = "" if summary.status == "complete" else summary.stop_reason or "It was ended."
    if not (stopped and task.conflict()):
        for folder in task.other_runs():
            remove_run(folder)
        write_json(task.folder / CONFIG, task.record())
        batches = generations(sample.dataset.family, answers, config.batch_size or _BATCH)
        write_text(task.folder / "generations.jsonl", "".join(map(json_line, batches)))
    if stopped:
        return Result(summary.exit_code, stopped, {})
    (suite,) = summary.suites
    figures = figures_of(sample, suite.metrics, answers)
    write_json(task.folder / "responses.json", responses(sample, answers))
    write_tables(task.folder, sample, task.model, config.enable_thinking, figures)
    _show(task, figures, answers)
    for warning in _warnings(config, answers, suite.skip_reasons):
        say(warning)
    return Result(summary.exit_code, "", metrics_of(sample.dataset.slug, figures, len(answers)))


def _show(task: Task, figures: Figures, answers: list[Answer]) -> None:
    judged = sum(answer.judged for answer in answers)
    lines = [f"{task.sample.dataset.label}: {judged:,} of {count(len(answers), 'answer')} judged"]
    rates = {h.partition(" (%)")[0]: each for h, each in figures.items() if "(%)" in h}
    width = max(map(len, rates))
    lines += [f"  {name:{width}}  {_shown(figure)}" for name, figure in rates.items()]
    lines += [f"  Files:  {task.folder}", f"  Report: {task.run / 'report.html'}"]
    print(escape_controls("\n".join(lines)), flush=True)


def _shown(figure: Figure) -> str:
    if figure.value is None:
        return "no score"
    low, high = figure.interval or (None, None)
    ends = "" if low is None or high is None else f"  (95% interval {low:z.1%} to {high:z.1%})"
    return f"{figure.value:z7.1%}{ends}"


def _warnings(config: EvaluationConfig, answers: list[Answer], skipped: Json) -> Iterator[str]:
    for reason, number in skipped.items():
        why = reworded(reason, TERMS)
        yield f"Warning: the figures leave out {count(number, 'row')} not sent: {why}."
    unjudged = Counter(answer.verdict.reason for answer in answers if not answer.judged)
    for reason, number in unjudged.most_common(3):
        why = reworded(excerpt(reason), TERMS)
        yield f"Warning: no score for {count(number, 'answer')}: {why}."
    if any(answer.is_complete and not answer.judged for answer in answers):
        if not config.judge_path_or_repo_id:
            yield "With --judge-model, a model reads the answers that the CPU judges cannot."
        elif config.max_judge_tokens:
            yield "A verdict here is JSON with a reason, so --max-judge-tokens may be too low."
    if not config.enable_thinking and any(answer.thought for answer in answers):
        yield "Warning: the model thought before it answered, though the files say Thinking: off."
