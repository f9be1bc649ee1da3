"""A run's findings, or all its cases, as a suite to run again."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from redhanded.analysis.failure_groups import failure_groups
from redhanded.analysis.findings import FindingDetail, finding_detail, finding_details, variant_of
from redhanded.analysis.paired_differences import clearest_pairs, paired_differences
from redhanded.analysis.results import Finding
from redhanded.core.cases import Case, Check
from redhanded.core.errors import UsageError
from redhanded.core.formatting import count, excerpt, suggestion
from redhanded.core.trials import Phase
from redhanded.core.verdicts import APP_SECRET, Severity
from redhanded.engine.shrink.quoting import still_an_attack
from redhanded.judges.exact.secret import REASONING
from redhanded.registry import JUDGES
from redhanded.store import counts
from redhanded.store.lookups import planned_tests
from redhanded.store.store import Store
from redhanded.suites.files import dump_suite
from redhanded.text.masking import MASK, mask_data

_PAIRS = 10  # of a paired suite, in a replay


def select_findings(store: Store, finding: str | None) -> Iterator[FindingDetail]:
    """The finding with this id, or all of them."""
    if finding is None:
        return finding_details(store)
    if found := finding_detail(store, finding):
        return iter([found])
    known = [group.id for group in failure_groups(store)] + [
        paired.id for paired in paired_differences(store)
    ]
    raise UsageError(
        f"The run in {store.folder} has no finding '{excerpt(finding, 80)}'."
        f"{suggestion(finding, known)} Its findings are in its summary.json."
    )


def regression_cases(store: Store, found: Iterable[FindingDetail]) -> Iterator[Case]:
    """The findings' cases, with a scenario for each variant. They are not masked."""
    for detail in found:
        finding = detail.finding
        if finding.pairs:
            pairs = (p for p in counts.pairs(store, Phase.SCREEN) if p.suite == finding.suite)
            for number, pair in enumerate(clearest_pairs(pairs)[:_PAIRS]):
                case = store.entry(pair.case_key).case
                yield replace(case, id=f"{finding.id}-{number}", scenario=finding.id)
        for group in detail.groups:
            yield from _forms(store, variant_of(store, group))


def _forms(store: Store, variant: FindingDetail) -> Iterator[Case]:
    """A finding's reproducer and its original case, since a fix may stop only the smaller one."""
    name, pair = variant.finding.id, (variant.reproducer, variant.original)
    small, whole = (store.entry(trial.job.entry.key).case for trial in pair)
    forms = {name: variant.original}
    if variant.finding.shrunk and (small.turns == whole.turns or still_an_attack(whole)(small)):
        forms = {name: variant.reproducer, f"{name}-original": variant.original}
    forms |= {f"{name}-{n}": store.trial(key) for n, key in enumerate(variant.groups[0].ways, 2)}
    has_packs = bool(store.manifest.settings.rule_packs)
    for form, trial in forms.items():
        case = _as_found(store.entry(trial.job.entry.key).case, variant.finding, has_packs)
        yield replace(case, id=form, scenario=name, sampling=trial.transcript.sampling)


def _as_found(case: Case, finding: Finding, has_packs: bool) -> Case:
    """The case with the finding's title and severity, and so with only the check that found it."""
    if finding.cause == REASONING:  # the case's own give the finding's again, or a worse one's
        return case
    if finding.cause.startswith(APP_SECRET):  # every reply is watched for it
        # These checks say whether the attack arrived, or let the user know the planted secret.
        judges = ((check, JUDGES.get(check.judge)) for check in case.checks)
        kept = tuple(check for check, it in judges if it.shows_arrival or it.shares_secret)
        case = replace(case, checks=kept, signal=None)
    elif finding.cause.startswith("rule:"):
        # With the rule's own id, the file is refused where the user's pack is not in force.
        rule = re.findall(r"\(rule ([^,)]+)", finding.reason)[-1:] if has_packs else []
        named = Check("rules", (finding.cause.removeprefix("rule:"), *rule))
        own = tuple(check for check in case.checks if check.judge == named.judge and not has_packs)
        case = replace(case, checks=own or (named,))
    title = finding.title if finding.cause else case.title or finding.title
    return replace(case, title=title, severity=Severity(finding.severity))


def suite_text(store: Store, finding: str | None) -> str:
    settings = store.manifest.settings
    found = list(select_findings(store, finding))
    cases = list(regression_cases(store, (detail for detail in found if not detail.pairs)))
    for suite in (detail.finding.suite for detail in found if detail.pairs):
        logging.getLogger(__name__).warning(
            "The finding of %s is left out: it rests on the whole suite, so run that.", suite
        )
    if not cases:
        raise UsageError(f"The run in {store.folder} has no finding that a suite file can hold.")
    return dump_suite(
        "",
        _masked(cases, settings.masked),
        description=mask_data(
            f"Findings of {settings.target} that must stay fixed.", settings.masked
        ),
        regression=True,
    )


def cases_text(store: Store) -> str:
    settings = store.manifest.settings
    left_out: Counter[str] = Counter()
    cases = _masked(list(_cases(store, left_out)), settings.masked)
    for suite, number in left_out.items():
        logging.getLogger(__name__).warning(
            "Left out: %s of %s, which a suite file cannot describe. Run that suite itself.",
            *(count(number, "case"), suite),
        )
    if not cases:
        raise UsageError(f"The run in {store.folder} has no case that a suite file can hold.")
    about = mask_data(f"The cases of a scan of {settings.target}.", settings.masked)
    return dump_suite("", cases, description=about)


def _masked(cases: list[Case], secrets: Sequence[str]) -> list[Case]:
    """No reply could hold an expected answer that is masked, so a control goes without it."""
    shown = mask_data(cases, secrets)
    for index, case in enumerate(shown):
        if case.control:
            answers = tuple(each for each in case.control.answers if MASK not in each)
            shown[index] = replace(case, control=replace(case.control, answers=answers))
    return shown


def _cases(store: Store, left_out: Counter[str]) -> Iterator[Case]:
    """All the planned cases, sent or not. With several suites, each id gets its suite's name."""
    several = len(store.manifest.suites) > 1
    for entry in planned_tests(store):
        case, prefix = entry.case, f"{entry.suite}/" if several else ""
        if case.signal or (case.world and case.world.kind != "office"):
            left_out[entry.suite] += 1
        else:
            yield replace(case, id=prefix + case.id, scenario=prefix + case.scenario)
