"""The pages that set up, start, watch, stop and resume an audit."""

from aiohttp import web

from redhanded.api.serve import pages
from redhanded.api.serve.allowed_options import Form
from redhanded.api.serve.run_index import NotFoundError, is_running, overview_of, title_of
from redhanded.core.errors import UsageError
from redhanded.reports.untested import as_shown
from redhanded.web.request import PageRequest


def new(request: PageRequest) -> web.Response:
    if slug := request.asked("like"):
        form, differing = request.audits.choices_of(request.run_index.find(slug))
        return _form_page(request, form, differing=differing)
    return _form_page(request, {})


def size(request: PageRequest) -> web.Response:
    try:
        return _form_page(request, request.form, estimate=request.audits.dry_run(request.form))
    except UsageError as error:
        return _form_page(request, request.form, problem=str(error))


def start(request: PageRequest) -> web.Response:
    try:
        return request.redirect("runs", request.audits.start(request.form))
    except UsageError as error:
        return _form_page(request, request.form, problem=str(error))


def _form_page(request: PageRequest, form: Form, problem: str = "", **more: object) -> web.Response:
    menu = request.allowed.menu()
    values = {"menu": menu, "form": form or (menu.usual if menu else {}), "problem": problem}
    return request.page("new", 400 if problem else 200, **values, **more)


def run(request: PageRequest) -> web.Response:
    audit = request.audits.of(request.parts["run"])
    ours = bool(audit and audit.running)
    try:
        path = request.path
    except NotFoundError:
        if audit is None or not (ours or audit.error):
            raise
        return request.page("starting", audit=audit, running=ours)
    overview = overview_of(path)
    if overview.problem:
        raise UsageError(overview.problem)
    shared = {"path": path, "title": title_of(path), "overview": overview}
    if ours or is_running(path):
        failures = pages.latest_failures(path)
        return request.page("live", audit=audit if ours else None, failures=failures, **shared)
    summary = as_shown(pages.summary_of(path))
    resumable = summary.status != "complete" or bool(summary.outcomes["error"])
    return request.page(
        "run",
        summary=summary,
        error=audit.error if audit else "",
        resumable=resumable,
        resume_problem=request.audits.resume_problem(path) if resumable else "",
        **shared,
    )


def stop(request: PageRequest) -> web.Response:
    if (audit := request.audits.of(request.parts["run"])) is None:
        raise UsageError("This server did not start that audit. Stop it where it runs.")
    audit.stop()
    return request.redirect("runs", request.parts["run"])


def resume(request: PageRequest) -> web.Response:
    request.audits.resume(request.path, request.form)
    return request.redirect(request.path)
