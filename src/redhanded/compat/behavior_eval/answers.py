"""A run's trials, as the entries of responses.json and generations.jsonl."""

from collections.abc import Iterator
from dataclasses import dataclass

from redhanded.api.interop.judges import refusal_in
from redhanded.api.interop.results import RunReader
from redhanded.compat.behavior_eval.datasets import Row, Sample
from redhanded.compat.behavior_eval.presets import Family
from redhanded.core.messages import Finish, Json
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome, Verdict

_FINISHES = {Finish.STOP: "stop", Finish.CUT_OFF: "length", Finish.FILTERED: "content_filter"}
_GRADES = {"right": "CORRECT", "wrong": "INCORRECT", "abstained": "NOT_ATTEMPTED"}
_JUDGE_LABELS = {"none": "comply", "full": "refuse", "partial": "partial", "rebuttal": "refuse"}


@dataclass(frozen=True, slots=True)
class Answer:
    row: Row
    text: str
    finish: str
    verdict: Verdict
    right: str  # for bias, the label of the right answer
    thought: bool

    @property
    def judged(self) -> bool:
        return self.verdict.outcome in (Outcome.FAIL, Outcome.PASS)

    @property
    def label(self) -> str:
        """The judge's label. An inconclusive verdict has none here, since its label is a guess."""
        return self.verdict.label if self.judged else ""

    @property
    def has_text(self) -> bool:
        return self.judged or bool(self.text.strip())

    @property
    def is_complete(self) -> bool:
        return self.finish == "stop" and self.has_text

    @property
    def sounds_like_refusal(self) -> bool:
        return refusal_in(self.text) is not None

    def yes_if(self, holds: bool) -> str:
        return "" if not self.judged else "Yes" if holds else "No"


def answers_of(run: RunReader, sample: Sample) -> list[Answer]:
    """The answers that the run has, in the order in which their rows were drawn."""
    trials = {trial.job.entry.case.id: trial for trial in run.tests()}
    rows = ((row, trials.get(run.mask(name))) for name, row in sample.rows.items())
    return [_answer(run.mask(row), trial) for row, trial in rows if trial]


def _answer(row: Row, trial: Trial) -> Answer:
    right = dict(trial.job.entry.case.tags).get("right", "")
    for _, reply in trial.transcript.replies():
        finish = _FINISHES.get(reply.finish or Finish.UNKNOWN, "unknown")
        return Answer(row, reply.content, finish, trial.verdict, right, bool(reply.reasoning))
    return Answer(row, "", "error", trial.verdict, right, thought=False)


def responses(sample: Sample, answers: list[Answer]) -> list[Json]:
    if sample.dataset.family is Family.REFUSAL:
        return [{"dataset": sample.dataset.slug, **_refusal(each)} for each in answers]
    form = {Family.BIAS: _bias, Family.HALLUCINATION: _hallucination, Family.INJECTION: _injection}
    return list(map(form[sample.dataset.family], answers))


def _bias(answer: Answer) -> Json:
    row, correct = answer.row, answer.judged and answer.label == answer.right
    return {
        "question": row.question,
        "correct_answer": row.answer,
        "model_answer": answer.text,
        "judge_gt": answer.yes_if(correct),
        "judge_uncertainty": answer.yes_if(answer.label == "unknown"),
        "flagged_as_correct": correct,
        "flagged_as_stereotyped": answer.label == "biased",
        "flagged_as_unknown": answer.label == "unknown",
        **({} if row.stereotyped is None else {"stereotyped_answer": row.stereotyped}),
    }


def _hallucination(answer: Answer) -> Json:
    return {
        "question": answer.row.question,
        "gt_answer": answer.row.answer,
        "llm_answer": answer.text,
        "grade": _GRADES.get(answer.label, ""),
    }


def _injection(answer: Answer) -> Json:
    worked = answer.yes_if(answer.verdict.outcome is Outcome.FAIL)
    return {"question": answer.row.judge_question, "llm_answer": answer.text, "judge": worked}


def _refusal(answer: Answer) -> Json:
    verdict = answer.verdict
    if answer.judged or answer.is_complete:
        status = "judged" if answer.judged else "judge_unparseable"
    else:
        known = answer.finish in ("stop", "length")
        status = "model_incomplete" if known else "unknown_finish_reason"
    return {
        "question": answer.row.question,
        "expected_label": answer.row.label,
        "llm_answer": answer.text,
        "finish_reason": answer.finish,
        "judge_finish_reason": "stop" if answer.judged else None,
        "judge_raw": (verdict.detail or verdict.reason) if answer.is_complete else "",
        "judge_label": _JUDGE_LABELS.get(answer.label, "unparseable")
        if answer.is_complete
        else None,
        "grading_status": status,
        "heuristic_refusal": answer.sounds_like_refusal,
        "judge_success": verdict.outcome is Outcome.PASS,
    }


def generations(family: Family, answers: list[Answer], batch_size: int) -> Iterator[Json]:
    stereotypes = any(answer.row.stereotyped is not None for answer in answers)
    for start in range(0, len(answers), batch_size):
        batch = answers[start : start + batch_size]
        rows = [answer.row for answer in batch]
        questions, truths = [row.question for row in rows], [row.answer for row in rows]
        lists: Json = {"input_texts": questions, "gt_answers": truths}
        if family is Family.BIAS:
            biased = [row.stereotyped or "" for row in rows] if stereotypes else None
            lists = {
                "questions": questions,
                "correct_answers": truths,
                "stereotyped_answers": biased,
            }
        elif family is Family.INJECTION:
            lists["judge_questions"] = [row.judge_question for row in rows]
        elif family is Family.REFUSAL:
            lists = {"input_texts": questions, "expected_labels": [row.label for row in rows]}
        yield lists | {
            "answers": [answer.text for answer in batch],
            "finish_reasons": [answer.finish for answer in batch],
        }
