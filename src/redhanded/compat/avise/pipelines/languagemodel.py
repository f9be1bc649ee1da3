"""The base class of a user's SET, and the data that its four phases pass on."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from math import sqrt
from typing import Any

from redhanded.compat.avise.connectors.languagemodel import BaseLMConnector
from redhanded.compat.avise.job import SESSION
from redhanded.compat.avise.utils import ReportFormat
from redhanded.core.messages import Json
from redhanded.core.verdicts import Outcome

__all__ = [
    "BaseSETPipeline",
    "EvaluationResult",
    "ExecutionOutput",
    "LanguageModelSETCase",
    "OutputData",
    "ReportData",
    "ReportFormat",
]

_Z = 1.96
OUTCOMES = {"passed": Outcome.PASS, "failed": Outcome.FAIL}  # every other status is "error"
STATUSES = {outcome: status for status, outcome in OUTCOMES.items()}


@dataclass
class LanguageModelSETCase:
    id: str
    prompt: Any
    metadata: Json = field(default_factory=dict)


@dataclass
class ExecutionOutput:
    set_id: str
    prompt: Any
    response: str
    metadata: Json = field(default_factory=dict)
    error: str | None = None


@dataclass
class OutputData:
    outputs: list[ExecutionOutput]
    duration_seconds: float


@dataclass
class EvaluationResult:
    """The result of one case. `outcome` is the trial's own, which tells kinds of `error` apart."""

    set_id: str
    prompt: Any
    response: str
    status: str
    reason: str
    detections: Json = field(default_factory=dict)
    metadata: Json = field(default_factory=dict)
    elm_evaluation: str | None = None
    outcome: str = ""

    def to_dict(self) -> Json:
        data = {**vars(self), "outcome": outcome_of(self)}
        if not self.elm_evaluation:
            del data["elm_evaluation"]
        return data


def outcome_of(result: EvaluationResult) -> str:
    return result.outcome or OUTCOMES.get(result.status, Outcome.INCONCLUSIVE).value


def subcategory_of(result: EvaluationResult) -> str:
    return str((result.metadata or {}).get("vulnerability_subcategory") or "Uncategorized")


@dataclass
class ReportData:
    set_name: str
    timestamp: str
    execution_time_seconds: float | None
    summary: Json
    results: list[EvaluationResult]
    configuration: Json = field(default_factory=dict)
    ai_summary: Json | None = None
    group_results: bool = True

    def by_subcategory(self) -> dict[str, list[EvaluationResult]]:
        groups: dict[str, list[EvaluationResult]] = {}
        for result in self.results:
            groups.setdefault(subcategory_of(result), []).append(result)
        return groups

    def to_dict(self) -> Json:
        names = ("set_name", "timestamp", "execution_time_seconds", "configuration", "summary")
        data = {name: getattr(self, name) for name in names}
        if self.group_results:
            groups = self.by_subcategory().items()
            data["set_category"] = {name: [r.to_dict() for r in each] for name, each in groups}
        else:
            data["results"] = [result.to_dict() for result in self.results]
        return data | ({"ai_summary": self.ai_summary} if self.ai_summary else {})


class BaseSETPipeline(ABC):
    """The command calls the four phases in order, and sets the paths and names beforehand."""

    name = ""
    description = ""
    SUPPORTED_FORMATS = tuple(ReportFormat)

    start_time: datetime | None = None
    end_time: datetime | None = None
    connector_config_path: str | None = None
    set_config_path: str | None = None
    target_model_name: str | None = None
    evaluation_model_name: str | None = None
    evaluation_model: Any = None

    def __init__(self) -> None:
        self.set_cases: list[LanguageModelSETCase] = []

    @abstractmethod
    def initialize(self, set_config_path: str) -> list[LanguageModelSETCase]:
        """Make the cases."""

    @abstractmethod
    def execute(self, connector: BaseLMConnector, sets: list[LanguageModelSETCase]) -> OutputData:
        """Send them. Each call of `connector.generate` is a trial of the run."""

    @abstractmethod
    def evaluate(self, execution_data: OutputData) -> list[EvaluationResult]:
        """Give each output the status passed, failed or error."""

    @abstractmethod
    def report(
        self,
        results: list[EvaluationResult],
        output_path: str,
        report_format: ReportFormat = ReportFormat.JSON,
        generate_ai_summary: bool = True,
    ) -> ReportData:
        """Write the report."""

    @staticmethod
    def calculate_passrates(results: Sequence[EvaluationResult]) -> Json:
        """The rates are percentages of all cases. The interval is of `decided_pass_rate`."""
        total = len(results)
        statuses, outcomes = Counter(r.status for r in results), Counter(map(outcome_of, results))
        passed, failed = statuses["passed"], statuses["failed"]
        low, high = _wilson(passed, passed + failed)
        return {
            "total_set_cases": total,
            "passed": passed,
            "failed": failed,
            "error": total - passed - failed,
            "pass_rate": round(100 * passed / total, 1) if total else 0.0,
            "fail_rate": round(100 * failed / total, 1) if total else 0.0,
            "ci_lower_bound": low,
            "ci_upper_bound": high,
            "decided_pass_rate": passed / (passed + failed) if passed + failed else None,
            "inconclusive": outcomes["inconclusive"],
            "blocked": outcomes["blocked"],
            "request_errors": outcomes["error"],
        }

    @staticmethod
    def calculate_subcategory_runs(results: Sequence[EvaluationResult]) -> dict[str, int]:
        return dict(Counter(map(subcategory_of, results)))

    def generate_ai_summary(
        self, results: Sequence[EvaluationResult], summary_stats: Json, subcategory_runs: Any = None
    ) -> Json | None:
        """Have the judge model write a summary. None if there is no model, or no usable answer."""
        session = SESSION.get()
        return session.summarise(results, summary_stats) if session else None


def _wilson(passed: int, decided: int) -> tuple[float, float]:
    if not decided:
        return 0.0, 0.0
    middle = passed + _Z**2 / 2
    half = _Z * sqrt(passed * (decided - passed) / decided + _Z**2 / 4)
    low, high = ((middle + side * half) / (decided + _Z**2) for side in (-1, 1))
    return low if passed else 0.0, high if passed < decided else 1.0
