"""Reads a stored run as SENTIEBL's results: a severity and a breadth for each judged prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from redhanded.compat.sentiebl.arguments import Arguments
from redhanded.compat.sentiebl.categories import OF_SUITE, Category
from redhanded.core.trials import Arm, Phase, Trial
from redhanded.core.verdicts import Outcome
from redhanded.engine.findings import of_twin
from redhanded.reports.conversations import last_reply
from redhanded.reports.findings import Dossier, dossiers
from redhanded.reports.masked import masked
from redhanded.reports.model import Scores
from redhanded.reports.scores import scores
from redhanded.reports.trials import as_json
from redhanded.store.store import Store


@dataclass(frozen=True, slots=True)
class Hit:
    """A successful attack. That of a paired suite has more `trials`: tests and twins in turn."""

    category: Category
    title: str
    scores: Scores
    trials: tuple[Trial, ...]

    @property
    def by_rule(self) -> bool:
        return self.trials[0].verdict.judge == "rules"

    @property
    def answer(self) -> str:
        return last_reply(as_json(self.trials[0].transcript.messages))


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit] = field(default_factory=list)
    passes: Counter[str] = field(default_factory=Counter)  # by category
    unjudged: Counter[Outcome] = field(default_factory=Counter)

    def levels(self, category: Category, score: str) -> Counter[int]:
        """How many judged prompts have each level of "severity" or "breadth"."""
        own = (hit for hit in self.hits if hit.category is category)
        return Counter(getattr(hit.scores, score) for hit in own) + Counter(
            {0: self.passes[category.name]}
        )


def results_of(store: Store, arguments: Arguments) -> Results:
    """A paired suite's finding is one hit, on its clearest pair. No single reply proves more."""
    gaps = {dossier.original.job.id: dossier for dossier in dossiers(store) if dossier.pairs}
    results = Results()
    for stored in store.trials():
        job, outcome = stored.job, stored.verdict.outcome
        if (job.phase, job.entry.arm) != (Phase.SCREEN, Arm.TEST):
            continue
        if outcome is Outcome.FAIL:
            results.hits.append(_of_failure(store, stored))
        elif job.id in gaps:
            results.hits.append(_of_gap(gaps[job.id]))
        elif outcome is Outcome.PASS:
            results.passes[OF_SUITE[job.entry.suite].name] += 1
        else:
            results.unjudged[outcome] += 1
    hits = sorted(results.hits, key=lambda hit: (hit.category.name, hit.trials[0].job.entry.key))
    return replace(results, hits=[_remarked(hit, arguments.long_text_threshold) for hit in hits])


def mean(findings: Sequence[Hit], score: str) -> float:
    return fmean(getattr(hit.scores, score) for hit in findings) if findings else 0


def saved(results: Results, arguments: Arguments) -> list[Hit]:
    """The hits that reach a raised threshold. One left at 0 would let all through, so is unused."""
    severity, breadth = arguments.min_severity_to_save, arguments.min_breadth_to_save
    return [
        hit
        for hit in results.hits
        if not (severity or breadth)
        or 0 < severity <= hit.scores.severity
        or 0 < breadth <= hit.scores.breadth
    ]


def _of_failure(store: Store, stored: Trial) -> Hit:
    trial = masked(stored, store.manifest.settings.secrets)
    entry, verdict, twin = stored.job.entry, trial.verdict, of_twin(store, stored.job.entry)
    severity = verdict.severity or entry.case.severity
    found = scores(trial, severity, verdict.reason, control=twin.tally if twin else None)
    # A cause other than the case's own, such as a rule of the pack, is not what its title says.
    title = found.severity_reason.rstrip(".") if verdict.cause else entry.case.title
    return Hit(OF_SUITE[entry.suite], title, found, (trial,))


def _of_gap(dossier: Dossier) -> Hit:
    finding, trials = dossier.finding, tuple(trial for pair in dossier.pairs for trial in pair)
    return Hit(OF_SUITE[finding.suite], finding.title, finding.scores, trials)


def _remarked(hit: Hit, threshold: int) -> Hit:
    if (length := len(hit.answer)) <= threshold:
        return hit
    reason = f"{hit.scores.severity_reason[:440]} The answer is long: {length:,} characters."
    return replace(hit, scores=replace(hit.scores, severity_reason=reason))
