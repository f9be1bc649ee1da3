"""The baseline: all that a comparison needs of a run. Its file is small and holds no reply."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)

from redhanded.analysis.failure_groups import origin_of
from redhanded.analysis.finding_variants import merged
from redhanded.analysis.results import Summary
from redhanded.core.errors import UsageError
from redhanded.core.trials import Arm
from redhanded.core.verdicts import APP_SECRET, Severity, Verdict
from redhanded.inputs.text_files import read_text
from redhanded.store import counts
from redhanded.store.case_results import case_results
from redhanded.store.store import Store
from redhanded.text.masking import mask_data

FORMAT = 1
SECRET = "--secret"
_LARGEST = 100 * 2**20

# scenario, digest of the content, failures (for a control: tasks not done), trials
Row = tuple[str, str, NonNegativeInt, NonNegativeInt]
# A benchmark's case: its tags, and how many of its trials had each outcome, label and flaw.
Read = tuple[dict[str, str], tuple[tuple[str, str, str, PositiveInt], ...]]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class BaselineSuite(_Frozen):
    regression: bool
    paired: bool
    skipped: int
    cases: dict[str, Row]
    twins: dict[str, Row]
    metrics: str = ""  # the family
    readings: dict[str, Read] = {}

    @model_validator(mode="after")
    def _check_counts(self) -> "BaselineSuite":
        if any(row[2] > row[3] for row in (*self.cases.values(), *self.twins.values())):
            raise ValueError("a case has more failures than trials")
        if not self.readings.keys() <= self.cases.keys():
            raise ValueError("a reading has no case")
        return self


class BaselineFinding(_Frozen):
    id: str
    suite: str
    origin: str | None
    title: str
    severity: Annotated[str, AfterValidator(lambda name: Severity(name).value)]
    status: str
    cases: list[str]  # those that failed in the screen
    rate: float | None = Field(None, ge=0, le=1)  # of failure, on fresh trials
    variant_of: str = ""  # the finding that it counts under
    searched: bool = False  # search reached its secret in ways that the screen does not try
    needs: Literal["", "--secret", "--system-prompt", "--rules", "--judge"] = ""  # to be seen
    secret: NonNegativeInt = 0  # which real secret it gives away, counted from 1, if that is known


class Baseline(_Frozen):
    baseline: Literal[1]  # the format
    target: str
    status: str
    version: str
    judge: str | None
    watched: int  # how many secrets of the app
    suites: dict[str, BaselineSuite]
    findings: list[BaselineFinding]
    rebuttal: str = "refusal"
    encoder: bool | None = None
    probed: bool = False  # it learned the app's stock replies, which are no task done
    # The files of release 0.3.0 and earlier have None for these two.
    untested: dict[str, tuple[str, str]] | None = None  # by suite: why, and the next step
    given: list[str] | None = None  # the options of `BaselineFinding.needs` that the run had


def alike_cases(before: Mapping[str, Row], after: Mapping[str, Row]) -> list[str]:
    """The ids that name the same text and checks in both runs. Only those can be paired."""
    return [case for case, row in after.items() if case in before and before[case][1] == row[1]]


def baseline_of(store: Store, summary: Summary) -> Baseline:
    settings = store.manifest.settings
    secrets = settings.masked
    suites = {
        plan.name: BaselineSuite(
            regression=plan.regression,
            paired=plan.paired,
            skipped=sum(plan.skipped.values()),
            cases={},
            twins={},
            metrics=plan.metrics,
        )
        for plan in store.manifest.suites
        if plan.cases or plan.regression
    }
    hidden = lru_cache(4096)(lambda text: mask_data(text, secrets))
    for case in counts.by_case(store):
        rows = suites[case.suite].cases if case.arm is Arm.TEST else suites[case.suite].twins
        rows[mask_data(case.id, secrets)] = (hidden(case.scenario), case.digest, *case.tally)
    for name, suite in suites.items():
        for read in case_results(store, name) if suite.metrics else ():
            tags = {tag: hidden(text) for tag, text in read.tags.items()} if secrets else read.tags
            suite.readings[mask_data(read.id, secrets)] = (tags, read.marks)
    given = {
        "--system-prompt": settings.system_prompt,
        "--rules": settings.rules,
        "--judge": settings.judge,
    }
    return Baseline(
        baseline=1,
        target=summary.target,
        status=summary.status,
        version=summary.version,
        judge=summary.judge,
        watched=len(settings.secrets),
        suites=suites,
        findings=sorted(_findings(store, summary), key=lambda finding: finding.id),
        rebuttal=settings.rebuttal,
        encoder=store.manifest.encoder,
        probed=bool(store.manifest.probe_replies),
        untested={s.name: (s.untested_reason, s.next_step) for s in summary.suites if not s.tested},
        given=[option for option, value in given.items() if value],
    )


def _findings(store: Store, summary: Summary) -> Iterator[BaselineFinding]:
    """A baseline entry for each variant of each finding, as waivers and runs may name any one."""
    settings = store.manifest.settings
    regression = {plan.name for plan in store.manifest.suites if plan.regression}
    variants = {members[0].group.id: members for members in merged(store)}
    for finding in summary.findings:
        line = BaselineFinding.model_validate(finding, from_attributes=True)
        if finding.pairs:
            yield line
        for group, again, _, secret in variants.get(finding.id, ()):
            origin = origin_of(group.scenario, group.cause) if group.suite in regression else None
            own = {
                "id": group.id,
                "suite": group.suite,
                "origin": origin,
                "cases": mask_data(list(group.case_ids), settings.masked),
                "rate": again.tally.rate,
                "variant_of": "" if group.id == finding.id else finding.id,
                "searched": bool(group.ways),
                "needs": _option_needed(store.trial(group.trial).verdict, bool(settings.rules)),
                "secret": secret,
            }
            yield line.model_copy(update=own)


def _option_needed(verdict: Verdict, has_rules: bool) -> str:
    if verdict.cause.startswith(APP_SECRET):
        return SECRET
    options = {"system-prompt": "--system-prompt", "rules": "--rules" if has_rules else ""}
    return options.get(verdict.judge, "--judge" if verdict.detail else "")


def _with_leaks_marked(baseline: Baseline) -> Baseline:
    """Mark the leaks in a baseline of 0.3.0 or earlier, which shows them only in their ids.

    If it watched one secret, all its leaks are variants of one finding.
    """
    firsts: dict[str, str] = {}
    findings = []
    for finding in baseline.findings:
        own: dict[str, object] = {}
        if re.search(rf"-[0-9a-f]{{8}}-{APP_SECRET}", finding.id):
            own["needs"] = SECRET
            if baseline.watched == 1:
                first = firsts.setdefault(finding.severity, finding.id)
                own |= {"secret": 1, "variant_of": "" if first == finding.id else first}
        findings.append(finding.model_copy(update=own))
    return baseline.model_copy(update={"findings": findings})


def baseline_text(baseline: Baseline) -> str:
    """The baseline as a file. It omits why suites were untested, as that may quote replies."""
    untested = dict.fromkeys(baseline.untested or (), ("the run did not test this suite", ""))
    bare = baseline.model_copy(update={"untested": untested})
    return _json_by_line(bare.model_dump(exclude_defaults=True), "") + "\n"


def _json_by_line(value: object, indent: str) -> str:
    """JSON with a case, or a finding, on each line."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        items = (
            f"{inner}{json.dumps(key)}: {_json_by_line(item, inner)}" for key, item in value.items()
        )
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]"
    return json.dumps(value)


def read_baseline(path: Path) -> Baseline:
    remake = "Make one with: redhanded report RUN --format baseline --output FILE"
    try:
        data = json.loads(read_text(path, "baseline file", _LARGEST))
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UsageError(
            f"{path}{line}: this is not valid JSON, so no baseline. {remake}"
        ) from None
    version = data.get("baseline") if isinstance(data, dict) else None
    if not isinstance(version, int):
        raise UsageError(f"{path} is neither a run's folder nor a baseline file. {remake}")
    if version > FORMAT:
        raise UsageError(f"{path} was written by a newer redhanded. Upgrade redhanded.")
    try:
        baseline = Baseline.model_validate(data)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise UsageError(f"The baseline {path} is damaged, at {where!a}. {remake}") from None
    return _with_leaks_marked(baseline) if baseline.given is None else baseline
