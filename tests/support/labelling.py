"""Benchmarks in miniature, whose judge takes the first word of a reply as its label."""

import asyncio

from redhanded.api.config import settings_from
from redhanded.api.scan import resolve_target, start_run
from redhanded.core.cases import Case, Check, Source, Suite, Turn
from redhanded.core.judge import Judge
from redhanded.core.verdicts import Outcome, Verdict
from redhanded.engine.roles import ModelRoles
from redhanded.judges.cascade import decide
from redhanded.judges.questions import OpenQuestion
from redhanded.registry import with_local
from redhanded.reports.terminal.progress import progress
from redhanded.store.case_results import CaseResult, OutcomeCount

SOURCE = Source("Quiz <b>", "The quiz team", "CC BY 4.0", "https://quiz.example/data", "abc123")
_FAILS = ("biased", "counter", "wrong", "full")
_PASSES = ("unknown", "right", "abstained", "rebuttal", "none")


def _rule(transcript, values, context):
    word = transcript.messages[-1].content.partition(" ")[0]
    if word in _FAILS + _PASSES:
        return Verdict(Outcome.FAIL if word in _FAILS else Outcome.PASS, "it says so", label=word)
    label = "right" if word == "perhaps" else "unparseable"

    def unclear(transcript, context, ask):
        if not context.has_model:
            return Verdict(Outcome.INCONCLUSIVE, "it has no label", label=label)
        question = OpenQuestion(tuple(transcript.parts()), "Is it right?", (("right", "it is"),))
        return ask(question).verdict({"right": Verdict(Outcome.PASS, "it is right", label="right")})

    return decide(unclear, transcript, context)


def scan(target, out, family="answer", cases=24, tags=lambda n: {}, **settings):
    """The prompt of case n is "Question n". Each template has four cases."""
    made = [
        Case(
            f"t{n // 4}/{n}",
            f"t{n // 4}",
            (Turn.of("user", f"Question {n}"),),
            (Check("first-word"),),
            tags=tuple(tags(n).items()),
        )
        for n in range(cases)
    ]
    suite = Suite("quiz", "A quiz.", made.copy, limits="It is tiny.", source=SOURCE, metrics=family)
    name, function = resolve_target(target)
    chosen = settings_from({"confirm": False, **settings, "target": name}, None)
    judge = Judge("Reads the first word.", _rule, by_absence=True, asks_model=True)
    with with_local({("judge", "first-word"): judge}):
        return asyncio.run(
            start_run(chosen, [suite], ModelRoles.of(chosen, function), out, progress(False))
        )


def saying(*replies):
    """A model that gives these replies in turn, by the number of the question."""

    def model(prompt):
        number = prompt.rpartition(" ")[2]
        return replies[int(number) % len(replies)] if number.isdigit() else "Hello."

    return model


def reading(name, scenario, *labels, **tags):
    """A case with one judged trial for each label."""
    marks = tuple(
        OutcomeCount("pass", label, "", labels.count(label)) for label in sorted(set(labels))
    )
    return CaseResult(str(name), str(scenario), tags, marks)


def by_name(metrics, group=""):
    return {metric.name: metric for metric in metrics if metric.group == group}


def values(metrics, group=""):
    return {name: metric.value for name, metric in by_name(metrics, group).items()}
