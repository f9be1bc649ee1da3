"""The pages that set up, start, watch, stop and resume an audit."""

from aiohttp import web

from redhanded.api.serve import pages
from redhanded.api.serve.allowed_options import Form
from redhanded.api.serve.run_index import MissingError, card_of, is_at_work, title_of
from redhanded.core.errors import UsageError
from redhanded.reports.untested import as_shown
from redhanded.web.request import Visit


def new(visit: Visit) -> web.Response:
    if handle := visit.asked("like"):
        form, unlike = visit.audits.like(visit.shelf.find(handle))
        return _set_up(visit, form, unlike=unlike)
    return _set_up(visit, {})


def size(visit: Visit) -> web.Response:
    try:
        return _set_up(visit, visit.form, estimate=visit.audits.dry_run(visit.form))
    except UsageError as error:
        return _set_up(visit, visit.form, problem=str(error))


def start(visit: Visit) -> web.Response:
    try:
        return visit.go_to("runs", visit.audits.start(visit.form))
    except UsageError as error:
        return _set_up(visit, visit.form, problem=str(error))


def _set_up(visit: Visit, form: Form, problem: str = "", **more: object) -> web.Response:
    menu = visit.offer.menu()
    values = {"menu": menu, "form": form or (menu.usual if menu else {}), "problem": problem}
    return visit.page("new", 400 if problem else 200, **values, **more)


def run(visit: Visit) -> web.Response:
    audit = visit.audits.of(visit.parts["run"])
    ours = bool(audit and audit.running)
    try:
        path = visit.path
    except MissingError:
        if audit is None or not (ours or audit.error):
            raise
        return visit.page("starting", audit=audit, running=ours)
    card = card_of(path)
    if card.problem:
        raise UsageError(card.problem)
    shared = {"path": path, "title": title_of(path), "card": card}
    if ours or is_at_work(path):
        failures = pages.latest_failures(path)
        return visit.page("live", audit=audit if ours else None, failures=failures, **shared)
    summary = as_shown(pages.summary_of(path))
    resumable = summary.status != "complete" or bool(summary.outcomes["error"])
    return visit.page(
        "run",
        summary=summary,
        error=audit.error if audit else "",
        resumable=resumable,
        objection=visit.audits.objection(path) if resumable else "",
        **shared,
    )


def stop(visit: Visit) -> web.Response:
    if (audit := visit.audits.of(visit.parts["run"])) is None:
        raise UsageError("This server did not start that audit. Stop it where it runs.")
    audit.stop()
    return visit.go_to("runs", visit.parts["run"])


def resume(visit: Visit) -> web.Response:
    visit.audits.resume(visit.path, visit.form)
    return visit.go_to(visit.path)
