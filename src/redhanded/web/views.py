"""The pages that read runs, and marks."""

import io
import json
from importlib.resources import files
from typing import Literal

from aiohttp import web

from redhanded.analysis.trials import as_json
from redhanded.api.run import Run
from redhanded.api.serve import marks as marking
from redhanded.api.serve import pages
from redhanded.api.serve.run_index import MissingError, card_of, is_at_work, title_of
from redhanded.core.errors import UsageError
from redhanded.core.scanner_signatures import hidden_in_html, hidden_in_json
from redhanded.core.tactic import PLAIN
from redhanded.reports.html.templates import with_link
from redhanded.store.trial_queries import Filter
from redhanded.web.access import INLINE
from redhanded.web.request import Visit

_CHOICES = ("outcome", "suite", "tactic", "arm", "phase", "scenario", "q")
_LABELS: dict[str, Literal["fail", "pass"] | None] = {"fail": "fail", "pass": "pass", "": None}
_STATIC = {
    "base.css": ("redhanded.reports.html", "base.css", "text/css"),
    "app.css": ("redhanded.web", "static/app.css", "text/css"),
    "app.js": ("redhanded.web", "static/app.js", "text/javascript"),
    "icon.svg": ("redhanded.web", "static/icon.svg", "image/svg+xml"),
}


def static(visit: Visit) -> web.Response:
    if visit.parts["file"] not in _STATIC:
        raise MissingError("There is no such file.")
    package, name, kind = _STATIC[visit.parts["file"]]
    text = files(package).joinpath(name).read_text("utf-8")
    # Each start of the server has a new path, so a cached file is never stale.
    return web.Response(text=text, content_type=kind, headers={"Cache-Control": "max-age=86400"})


def runs(visit: Visit) -> web.Response:
    cards = visit.shelf.cards()
    ours = {audit.path for audit in visit.audits.running()}
    going = {c.path for c in cards if c.path in ours or (not c.problem and is_at_work(c.path))}
    busy = bool(going or ours)
    return visit.page("runs", cards=cards, going=going, busy=busy, home=visit.shelf.home)


def report(visit: Visit) -> web.Response:
    """Made afresh: the file in the folder may be old, or anyone's."""
    return _single_file(Run(visit.path).report("html"), visit.url(visit.path), "Back to the run")


def compare(visit: Visit) -> web.Response:
    from redhanded.reports.html.comparison import MOST_RUNS, write_comparison

    paths = [visit.shelf.find(handle) for handle in dict.fromkeys(visit.query.get("run", ()))]
    if not 2 <= len(paths) <= MOST_RUNS:
        raise UsageError(f"Choose from 2 to {MOST_RUNS} runs to compare.")
    out = io.StringIO()
    write_comparison(sorted(paths, key=lambda path: (card_of(path).started, path.name)), out)
    return _single_file(out.getvalue(), visit.url(), "Back to the runs")


def finding(visit: Visit) -> web.Response:
    dossier, key = pages.finding_of(visit.path, visit.parts["finding"])
    return _of_run(visit, "finding", dossier=dossier, key=key)


def trials(visit: Visit) -> web.Response:
    number = _number(visit, "page") or 1
    page = pages.page_of(visit.path, _filter(visit), visit.asked("q"), number)
    return _of_run(visit, "trials", page=page, chosen=_chosen(visit))


def trial(visit: Visit) -> web.Response:
    key = int(visit.parts["trial"])
    opened = pages.opened(visit.path, key, _filter(visit), visit.asked("q"))
    markable = marking.can_be_marked(opened.row.trial)
    return _of_run(visit, "trial", opened=opened, chosen=_chosen(visit), markable=markable)


def whole_trial(visit: Visit) -> web.Response:
    shown = pages.opened(visit.path, int(visit.parts["trial"]), Filter(), "").row.trial
    text = json.dumps(
        {"id": shown.job.id, "messages": as_json(shown.transcript.messages)}, indent=2
    )
    return web.Response(text=hidden_in_json(text), content_type="application/json")


def mark(visit: Visit) -> web.Response:
    key, label = int(visit.parts["trial"]), visit.form.get("label", ["?"])[-1]
    if label not in _LABELS:
        raise UsageError("A mark's label is fail or pass, or empty to take it back.")
    marking.mark(visit.path, key, _LABELS[label])
    return visit.go_to(visit.path, "trials", key, **_chosen(visit))


def marks(visit: Visit) -> web.Response:
    return _of_run(visit, "marks", marks=marking.marked(visit.path))


def labelled(visit: Visit) -> web.Response:
    saved = {"Content-Disposition": 'attachment; filename="labelled.jsonl"'}
    text = marking.export(visit.path)
    return web.Response(text=text, content_type="application/jsonl", headers=saved)


def _of_run(visit: Visit, name: str, **values: object) -> web.Response:
    return visit.page(name, path=visit.path, title=title_of(visit.path), **values)


def _single_file(page: str, back: str, label: str) -> web.Response:
    text = with_link(page, back, label)
    policy = {"Content-Security-Policy": INLINE}
    return web.Response(text=hidden_in_html(text), content_type="text/html", headers=policy)


def _chosen(visit: Visit) -> dict[str, str]:
    return {name: visit.asked(name) for name in _CHOICES}


def _filter(visit: Visit) -> Filter:
    tactic = visit.asked("tactic")
    return Filter(
        outcome=visit.asked("outcome") or None,
        suite=visit.asked("suite") or None,
        tactic="" if tactic == PLAIN else tactic or None,
        arm=visit.asked("arm") or None,
        phase=visit.asked("phase") or None,
        scenario=_number(visit, "scenario"),
    )


def _number(visit: Visit, name: str) -> int | None:
    text = visit.asked(name)
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise UsageError(f"The {name} should be a whole number.")
    return int(text) if text else None
