"""Findings as cases again: for a regression suite, and for a replay."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from redhanded.core.cases import Case
from redhanded.core.errors import UsageError
from redhanded.core.text import excerpt, suggestion
from redhanded.engine.findings import groups
from redhanded.reports.findings import Dossier, dossiers
from redhanded.reports.masked import masked
from redhanded.store.store import Store


def chosen(store: Store, finding: str | None) -> Iterator[Dossier]:
    """The finding with this id, or all of them."""
    if finding is None:
        return dossiers(store)
    known = [group.id for group in groups(store)]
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
        forms = {finding.id: dossier.reproducer}
        if finding.shrunk:
            forms[f"{finding.id}-original"] = dossier.original
        for name, trial in forms.items():
            case = store.entry(trial.job.entry.key).case
            yield replace(case, id=name, scenario=finding.id)


def suite_text(store: Store, finding: str | None) -> str:
    from redhanded.suites.files import dump_suite

    settings = store.manifest.settings
    cases = list(cases_of(store, chosen(store, finding)))
    if not cases:
        raise UsageError(
            f"The run in {store.folder} has no findings, so there is no suite to make."
        )
    return dump_suite(
        "",
        masked(cases, settings.secrets),
        description=masked(
            f"Findings of {settings.target} that must stay fixed.", settings.secrets
        ),
        regression=True,
    )
