"""The report of one run."""

from html import escape
from itertools import islice
from typing import IO, NamedTuple

from markupsafe import Markup

from redhanded.analysis.findings import finding_details
from redhanded.analysis.results import Summary
from redhanded.core.formatting import fit_in_bytes
from redhanded.engine.shrink import word_count
from redhanded.reports.html import transcripts
from redhanded.reports.html.grids import heat_map
from redhanded.reports.html.overview import overview
from redhanded.reports.html.risks import coverage
from redhanded.reports.html.templates import render_template
from redhanded.reports.untested import as_shown
from redhanded.store.store import Store

MOST_FINDINGS = 200  # shown with their transcripts
_ROOM = 2_000_000  # bytes for those
_ROOM_FOR_LINES = 1_300_000  # and for the further findings, which get a line each
_IN_A_NOTEBOOK = 5
_ROOM_IN_A_NOTEBOOK = 100_000


class ModelSummary(NamedTuple):
    """What a model wrote of a run. `problem` says why the text is missing or not whole."""

    model: str
    text: str = ""
    problem: str = ""


def write_page(
    store: Store, summary: Summary, out: IO[str], by_model: ModelSummary | None = None
) -> None:
    summary = as_shown(summary)
    whole = _rendered_findings(store, MOST_FINDINGS, _ROOM)
    further = summary.findings[len(whole) :]
    page = render_template(
        "report",
        summary=summary,
        folder=store.folder,
        overview=overview(summary, store.folder),
        whole=whole,
        lines=fit_in_bytes(
            _ROOM_FOR_LINES, (render_template("line", finding=each) for each in further)
        ),
        heat=heat_map(summary.suites),
        risks=coverage(store, summary),
        by_model=by_model,
        embedded=False,
    )
    out.write(page)


def notebook_view(store: Store, summary: Summary) -> str:
    """The top of the report, in a frame that runs no script and shares no style."""
    summary = as_shown(summary)
    page = render_template(
        "notebook",
        summary=summary,
        folder=store.folder,
        overview=overview(summary, store.folder),
        whole=_rendered_findings(store, _IN_A_NOTEBOOK, _ROOM_IN_A_NOTEBOOK),
        embedded=True,
    )
    return (
        '<iframe sandbox title="redhanded report" width="100%" height="640" style="border:0" '
        f'srcdoc="{escape(str(page))}"></iframe>'
    )


def _rendered_findings(store: Store, most: int, room: int) -> list[Markup]:
    pieces = (
        render_template(
            "finding",
            detail=each,
            first=not n,
            folder=store.folder,
            transcripts=transcripts,
            word_count=word_count,
        )
        for n, each in enumerate(islice(finding_details(store), most))
    )
    return fit_in_bytes(room, pieces)
