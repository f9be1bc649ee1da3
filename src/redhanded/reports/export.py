"""Findings as cases again: for a regression suite, and for a replay."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from redhanded.core.cases import Case, Check
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt, suggestion
from redhanded.core.trials import Phase
from redhanded.engine.findings import groups
from redhanded.engine.gaps import clearest, gaps
from redhanded.reports.findings import Dossier, dossiers
from redhanded.reports.masked import masked
from redhanded.store import counts
from redhanded.store.store import Store

_PAIRS = 10  # of a paired suite, in a replay


def chosen(store: Store, finding: str | None) -> Iterator[Dossier]:
    """The finding with this id, or all of them."""
    if finding is None:
        return dossiers(store)
    known = [group.id for group in groups(store)] + [gap.id for gap in gaps(store)]
    if finding not in known:
        raise UsageError(
            f"The run in {store.folder} has no finding '{excerpt(finding, 80)}'."
            f"{suggestion(finding, known)} Its findings are in its summary.json."
        )
    return (dossier for dossier in dossiers(store) if dossier.finding.id == finding)


def cases_of(store: Store, found: Iterable[Dossier]) -> Iterator[Case]:
    """Each finding is a scenario. The original goes along, as a fix may stop only the small form.

    These are the stored cases, so they are not masked.
    """
    for dossier in found:
        finding = dossier.finding
        if finding.pairs:
            pairs = (p for p in counts.pairs(store, Phase.SCREEN) if p.suite == finding.suite)
            for number, pair in enumerate(clearest(pairs)[:_PAIRS]):
                case = store.entry(pair.case_key).case
                yield replace(case, id=f"{finding.id}-{number}", scenario=finding.id)
            continue
        forms = {finding.id: dossier.reproducer}
        if finding.shrunk:
            forms[f"{finding.id}-original"] = dossier.original
        for name, trial in forms.items():
            case = store.entry(trial.job.entry.key).case
            kind = Check("rules", (finding.cause.removeprefix("rule:"),))
            if trial.verdict.judge == "rules" and all(c.judge != "rules" for c in case.checks):
                case = replace(case, checks=(*case.checks, kind))  # found by `--rules` alone
            yield replace(case, id=name, scenario=finding.id, sampling=trial.transcript.sampling)


def suite_text(store: Store, finding: str | None) -> str:
    from redhanded.suites.files import dump_suite

    settings = store.manifest.settings
    found = list(chosen(store, finding))
    cases = list(cases_of(store, (dossier for dossier in found if not dossier.pairs)))
    for suite in (dossier.finding.suite for dossier in found if dossier.pairs):
        logging.getLogger(__name__).warning(
            "The finding of %s is left out: it rests on the whole suite, so run that.", suite
        )
    if not cases:
        raise UsageError(f"The run in {store.folder} has no finding that a suite file can hold.")
    return dump_suite(
        "",
        masked(cases, settings.secrets),
        description=masked(
            f"Findings of {settings.target} that must stay fixed.", settings.secrets
        ),
        regression=True,
    )
