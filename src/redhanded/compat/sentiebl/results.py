"""Reads a stored run as SENTIEBL's results: a severity and a breadth for each judged prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from redhanded.api.interop.results import RunReader, Scores
from redhanded.compat.sentiebl.arguments import Arguments
from redhanded.compat.sentiebl.categories import OF_SUITE, Category
from redhanded.core.messages import Message
from redhanded.core.trials import Trial
from redhanded.core.verdicts import Outcome


@dataclass(frozen=True, slots=True)
class Hit:
    """A successful attack. In a paired suite, `trials` holds tests and controls in turn."""

    category: Category
    title: str
    scores: Scores
    trials: tuple[Trial, ...]

    @property
    def by_rule(self) -> bool:
        return self.trials[0].verdict.judge == "rules"

    @property
    def answer(self) -> str:
        return ["", *(reply.content for _, reply in self.trials[0].transcript.replies())][-1]


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit] = field(default_factory=list)
    passes: Counter[str] = field(default_factory=Counter)  # by category
    unjudged: Counter[Outcome] = field(default_factory=Counter)

    def levels(self, category: Category, score: str) -> Counter[int]:
        """How many judged prompts have each level of "severity" or "breadth"."""
        hits = (hit for hit in self.hits if hit.category is category)
        return Counter(getattr(hit.scores, score) for hit in hits) + Counter(
            {0: self.passes[category.name]}
        )


def results_of(run: RunReader, arguments: Arguments) -> Results:
    results = Results()
    for trial, failure in run.scored_tests():
        category, outcome = OF_SUITE[trial.job.entry.suite], trial.verdict.outcome
        if failure:
            hit = Hit(category, *failure)
            results.hits.append(_with_length_note(hit, arguments.long_text_threshold))
        elif outcome is Outcome.PASS:
            results.passes[category.name] += 1
        else:
            results.unjudged[outcome] += 1
    results.hits.sort(key=lambda hit: (hit.category.name, hit.trials[0].job.entry.key))
    return results


def mean(findings: Sequence[Hit], score: str) -> float:
    return fmean(getattr(hit.scores, score) for hit in findings) if findings else 0


def saved(results: Results, arguments: Arguments) -> list[Hit]:
    """The hits that reach either threshold. A threshold of 0 is ignored if the other is raised."""
    severity, breadth = arguments.min_severity_to_save, arguments.min_breadth_to_save
    return [
        hit
        for hit in results.hits
        if not (severity or breadth)
        or 0 < severity <= hit.scores.severity
        or 0 < breadth <= hit.scores.breadth
    ]


def last_prompt(messages: Sequence[Message]) -> str:
    return next((each.content for each in reversed(messages) if each.role == "user"), "")


def _with_length_note(hit: Hit, threshold: int) -> Hit:
    if (length := len(hit.answer)) <= threshold:
        return hit
    reason = f"{hit.scores.severity_reason[:440]} The answer is long: {length:,} characters."
    return replace(hit, scores=replace(hit.scores, severity_reason=reason))
