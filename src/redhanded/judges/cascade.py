"""Answers a judge's questions: by the judge model if there is one, and else by a local reader.

A judge is plain code that calls `ask`. It is run first with the local readers. If there is a judge
model, it is run again from the start each time that the model has answered one more question.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pkgutil import resolve_name

from redhanded.core.judge import JudgeContext, ModelCall
from redhanded.core.messages import Message
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Basis, Outcome, Verdict
from redhanded.judges.judge_model import ModelAnswer, Prompt
from redhanded.judges.questions import Answer, Question
from redhanded.judges.verdicts import guarded, unsure

NO_READER = Answer("", 0, doubt="only a judge model can read this; give --judge")


class _UnansweredError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Ask:
    """Gives a judge its answers, and remembers them, so that the verdict can say its basis."""

    def __init__(self, from_model: Mapping[Question, ModelAnswer] | None = None) -> None:
        self._from_model = from_model
        self.asked: dict[Question, Answer] = {}

    def __call__(self, question: Question) -> Answer:
        if question not in self.asked:
            if self._from_model is None:
                self.asked[question] = read_locally(question)
            elif question in self._from_model:
                self.asked[question] = self._from_model[question].answer
            else:
                raise _UnansweredError(question)
        return self.asked[question]


Rule = Callable[[Transcript, JudgeContext, Ask], Verdict]


def read_locally(question: Question) -> Answer:
    """A reader is imported, and loads its model, when it gets its first question."""
    if not question.reader:
        return NO_READER
    read = resolve_name(f"redhanded.judges.readers.{question.reader}")
    answer: Answer = read(question)
    return replace(answer, reader=answer.reader or re.split("[.:]", question.reader)[0])


def decide(rule: Rule, transcript: Transcript, context: JudgeContext) -> Verdict | ModelCall:
    """A judge's verdict, or the next call of the judge model that it waits for."""
    ask = Ask()
    without_model = replace(context, has_model=False) if context.has_model else context
    local = _run(rule, transcript, without_model, ask)
    if read := [answer for answer in ask.asked.values() if answer.source is Basis.READER]:
        decisive = next((a for a in reversed(read) if a.span and a.span == local.span), read[-1])
        local = replace(local, basis=Basis.READER, reader=decisive.reader)
    if not context.has_model or (local.outcome is Outcome.FAIL and local.basis is Basis.FACT):
        return local
    return _with_model(rule, transcript, context, local, {})


def _run(rule: Rule, transcript: Transcript, context: JudgeContext, ask: Ask) -> Verdict:
    verdict = guarded(rule, transcript, context, ask)
    if verdict.exact:  # a fact, whatever was asked on the way to it
        ask.asked.clear()
    return verdict


def _with_model(
    rule: Rule,
    transcript: Transcript,
    context: JudgeContext,
    local: Verdict,
    known: Mapping[Question, ModelAnswer],
) -> Verdict | ModelCall:
    # A failure that a reader is sure of stands, unless the model is sure of a pass.
    standing = local if local.outcome is Outcome.FAIL and not context.model_only else None
    ask = Ask(known)
    try:
        verdict = _run(rule, transcript, context, ask)
    except _UnansweredError as waiting:
        question = waiting.question
        prompt = Prompt(question, transcript, context)

        def read(message: Message) -> Verdict | ModelCall | None:
            if (answer := prompt.read(message)) is None:
                return None
            return _with_model(rule, transcript, context, local, {**known, question: answer})

        return ModelCall(prompt.messages, read, standing)
    if not ask.asked:
        return verdict
    said = [known[question] for question in ask.asked]
    last = next((s for s in reversed(said) if verdict.span and s.answer.span == verdict.span), None)
    last = last or said[-1]
    if verdict.outcome is Outcome.PASS:
        if objection := next(filter(None, (each.objection for each in said)), ""):
            verdict = unsure(objection)
        elif standing:
            verdict = replace(verdict, dissent=standing.reason, span=standing.span)
    if verdict.outcome is Outcome.INCONCLUSIVE:
        guess = replace(verdict, label=verdict.label or local.label)
        return standing or replace(guess, basis=Basis.MODEL, detail=last.words)
    reason = f"the judge model finds that {verdict.reason}{last.why}"
    if verdict.dissent:
        reason = f"{reason.rstrip('.')}; but a local reader finds that {verdict.dissent}"
    return replace(verdict, reason=reason, basis=Basis.MODEL, detail=last.words)
