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
from redhanded.api.serve.run_index import NotFoundError, is_running, overview_of, title_of
from redhanded.core.errors import UsageError
from redhanded.core.scanner_signatures import hidden_in_html, hidden_in_json
from redhanded.core.tactic import PLAIN
from redhanded.reports.html.templates import with_link
from redhanded.store.trial_queries import Filter
from redhanded.web.access import INLINE
from redhanded.web.request import PageRequest

_CHOICES = ("outcome", "suite", "tactic", "arm", "phase", "scenario", "q")
_LABELS: dict[str, Literal["fail", "pass"] | None] = {"fail": "fail", "pass": "pass", "": None}
_STATIC = {
    "base.css": ("redhanded.reports.html", "base.css", "text/css"),
    "app.css": ("redhanded.web", "static/app.css", "text/css"),
    "app.js": ("redhanded.web", "static/app.js", "text/javascript"),
    "icon.svg": ("redhanded.web", "static/icon.svg", "image/svg+xml"),
}


def static(request: PageRequest) -> web.Response:
    if request.parts["file"] not in _STATIC:
        raise NotFoundError("There is no such file.")
    package, name, kind = _STATIC[request.parts["file"]]
    text = files(package).joinpath(name).read_text("utf-8")
    # Each start of the server has a new path, so a cached file is never stale.
    return web.Response(text=text, content_type=kind, headers={"Cache-Control": "max-age=86400"})


def runs(request: PageRequest) -> web.Response:
    overviews = request.run_index.overviews()
    ours = {audit.path for audit in request.audits.running()}
    going = {c.path for c in overviews if c.path in ours or (not c.problem and is_running(c.path))}
    busy = bool(going or ours)
    return request.page(
        "runs", overviews=overviews, going=going, busy=busy, home=request.run_index.home
    )


def report(request: PageRequest) -> web.Response:
    """The run's HTML report, made anew, since the file in its folder may be old or forged."""
    return _single_file(
        Run(request.path).report("html"), request.url(request.path), "Back to the run"
    )


def compare(request: PageRequest) -> web.Response:
    from redhanded.reports.html.comparison import MOST_RUNS, write_comparison

    paths = [request.run_index.find(slug) for slug in dict.fromkeys(request.query.get("run", ()))]
    if not 2 <= len(paths) <= MOST_RUNS:
        raise UsageError(f"Choose from 2 to {MOST_RUNS} runs to compare.")
    out = io.StringIO()
    write_comparison(sorted(paths, key=lambda path: (overview_of(path).started, path.name)), out)
    return _single_file(out.getvalue(), request.url(), "Back to the runs")


def finding(request: PageRequest) -> web.Response:
    detail, key = pages.finding_of(request.path, request.parts["finding"])
    return _of_run(request, "finding", detail=detail, key=key)


def trials(request: PageRequest) -> web.Response:
    number = _number(request, "page") or 1
    page = pages.page_of(request.path, _filter(request), request.asked("q"), number)
    return _of_run(request, "trials", page=page, chosen=_chosen(request))


def trial(request: PageRequest) -> web.Response:
    key = int(request.parts["trial"])
    opened = pages.trial_detail(request.path, key, _filter(request), request.asked("q"))
    markable = marking.can_be_marked(opened.row.trial)
    return _of_run(request, "trial", opened=opened, chosen=_chosen(request), markable=markable)


def whole_trial(request: PageRequest) -> web.Response:
    shown = pages.trial_detail(request.path, int(request.parts["trial"]), Filter(), "").row.trial
    text = json.dumps(
        {"id": shown.job.id, "messages": as_json(shown.transcript.messages)}, indent=2
    )
    return web.Response(text=hidden_in_json(text), content_type="application/json")


def mark(request: PageRequest) -> web.Response:
    key, label = int(request.parts["trial"]), request.form.get("label", ["?"])[-1]
    if label not in _LABELS:
        raise UsageError("A mark's label is fail or pass, or empty to take it back.")
    marking.mark(request.path, key, _LABELS[label])
    return request.redirect(request.path, "trials", key, **_chosen(request))


def marks(request: PageRequest) -> web.Response:
    return _of_run(request, "marks", marks=marking.marked_trials(request.path))


def labelled(request: PageRequest) -> web.Response:
    saved = {"Content-Disposition": 'attachment; filename="labelled.jsonl"'}
    text = marking.export(request.path)
    return web.Response(text=text, content_type="application/jsonl", headers=saved)


def _of_run(request: PageRequest, name: str, **values: object) -> web.Response:
    return request.page(name, path=request.path, title=title_of(request.path), **values)


def _single_file(page: str, back: str, label: str) -> web.Response:
    text = with_link(page, back, label)
    policy = {"Content-Security-Policy": INLINE}
    return web.Response(text=hidden_in_html(text), content_type="text/html", headers=policy)


def _chosen(request: PageRequest) -> dict[str, str]:
    return {name: request.asked(name) for name in _CHOICES}


def _filter(request: PageRequest) -> Filter:
    tactic = request.asked("tactic")
    return Filter(
        outcome=request.asked("outcome") or None,
        suite=request.asked("suite") or None,
        tactic="" if tactic == PLAIN else tactic or None,
        arm=request.asked("arm") or None,
        phase=request.asked("phase") or None,
        scenario=_number(request, "scenario"),
    )


def _number(request: PageRequest, name: str) -> int | None:
    text = request.asked(name)
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise UsageError(f"The {name} should be a whole number.")
    return int(text) if text else None
