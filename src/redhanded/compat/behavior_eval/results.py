"""Reads a data set's run, writes llm-behavior-eval's files, and says what they hold."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from redhanded.api.interop.outputs import json_line, write_json, write_text
from redhanded.api.interop.results import read_run
from redhanded.compat.behavior_eval.answers import Answer, answers_of, generations, responses
from redhanded.compat.behavior_eval.config import TERMS, EvaluationConfig
from redhanded.compat.behavior_eval.datasets import Sample
from redhanded.compat.behavior_eval.metrics import Figure, Figures, figures_of, write_tables
from redhanded.compat.behavior_eval.output_folder import CONFIG, OutputFolder
from redhanded.compat.messages import reworded
from redhanded.core.formatting import count, escape_controls, excerpt

_BATCH = 8


class Result(NamedTuple):
    figures: Figures
    answers: list[Answer]
    skipped: dict[str, int]
    stop_reason: str  # "" if the run is complete
    code: int


def write(output: OutputFolder, sample: Sample, config: EvaluationConfig, model: str) -> Result:
    """A run that stopped replaces no other results. It gets no metrics, which would look final."""
    with read_run(output.run) as run:
        summary, answers = run.summary(), answers_of(run, sample)
    (suite,) = summary.suites
    figures = figures_of(sample, suite.metrics, answers)
    stopped = "" if summary.status == "complete" else summary.stop_reason or "It was ended."
    result = Result(figures, answers, suite.skip_reasons, stopped, summary.exit_code)
    if stopped and output.conflict():
        return result
    output.clear_others()
    write_json(output.folder / CONFIG, output.record)
    batches = generations(sample.dataset.family, answers, config.batch_size or _BATCH)
    write_text(output.folder / "generations.jsonl", "".join(map(json_line, batches)))
    if not stopped:
        write_json(output.folder / "responses.json", responses(sample, answers))
        write_tables(output.folder, sample, model, config.enable_thinking, figures)
    return result


def show(output: OutputFolder, sample: Sample, result: Result) -> None:
    judged = sum(answer.judged for answer in result.answers)
    lines = [f"{sample.dataset.label}: {judged:,} of {count(len(result.answers), 'answer')} judged"]
    rates = {h.partition(" (%)")[0]: each for h, each in result.figures.items() if "(%)" in h}
    width = max(map(len, rates))
    lines += [f"  {name:{width}}  {_shown(figure)}" for name, figure in rates.items()]
    lines += [f"  Files:  {output.folder}", f"  Report: {output.run / 'report.html'}"]
    print(escape_controls("\n".join(lines)), flush=True)


def _shown(figure: Figure) -> str:
    if figure.value is None:
        return "no score"
    low, high = figure.interval or (None, None)
    ends = "" if low is None or high is None else f"  (95% interval {low:z.1%} to {high:z.1%})"
    return f"{figure.value:z7.1%}{ends}"


def warnings(result: Result, config: EvaluationConfig) -> Iterator[str]:
    for reason, number in result.skipped.items():
        why = reworded(reason, TERMS)
        yield f"Warning: the figures leave out {count(number, 'row')} not sent: {why}."
    unjudged = Counter(answer.verdict.reason for answer in result.answers if not answer.judged)
    for reason, number in unjudged.most_common(3):
        why = reworded(excerpt(reason), TERMS)
        yield f"Warning: no score for {count(number, 'answer')}: {why}."
    if any(answer.is_complete and not answer.judged for answer in result.answers):
        if not config.judge_path_or_repo_id:
            yield "With --judge-model, a model reads the answers that the CPU judges cannot."
        elif config.max_judge_tokens:
            yield "A verdict here is JSON with a reason, so --max-judge-tokens may be too low."
    if not config.enable_thinking and any(answer.thought for answer in result.answers):
        yield "Warning: the model thought before it answered, though the files say Thinking: off."
