"""Listens on loopback, and hands each request to its view in a thread."""

import asyncio
import logging
import os
import socket
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from redhanded.api.serve.allowed_options import AllowedOptions
from redhanded.api.serve.audits import Audits
from redhanded.api.serve.run_index import NotFoundError, RunIndex
from redhanded.core.errors import RedhandedError, UsageError
from redhanded.core.formatting import count
from redhanded.web import audit_views, views
from redhanded.web.access import AccessGuard, Handler, add_headers
from redhanded.web.request import PageRequest

View = Callable[[PageRequest], web.Response]

_THREADS = 12  # a dry run holds one while it waits
_LONGEST_FORM = 2**16
_ROUTES: tuple[tuple[str, str, View], ...] = (
    ("GET", "", views.runs),
    ("GET", "static/{file}", views.static),
    ("GET", "compare", views.compare),
    ("GET", "new", audit_views.new),
    ("POST", "new", audit_views.size),
    ("POST", "start", audit_views.start),
    ("GET", "runs/{run}", audit_views.run),
    ("POST", "runs/{run}/stop", audit_views.stop),
    ("POST", "runs/{run}/resume", audit_views.resume),
    ("GET", "runs/{run}/report", views.report),
    ("GET", "runs/{run}/findings/{finding}", views.finding),
    ("GET", "runs/{run}/trials", views.trials),
    ("GET", "runs/{run}/trials/{trial:[0-9]{1,15}}", views.trial),
    ("GET", "runs/{run}/trials/{trial:[0-9]{1,15}}/json", views.whole_trial),
    ("POST", "runs/{run}/trials/{trial:[0-9]{1,15}}/mark", views.mark),
    ("GET", "runs/{run}/marks", views.marks),
    ("GET", "runs/{run}/labelled.jsonl", views.labelled),
)


def serve(home: Path, allowed: AllowedOptions, port: int, say: Callable[[str], None]) -> None:
    """Print the URL, and serve until interrupted."""

    async def main() -> None:
        async with serving(home, allowed, port, say) as url:
            print(url, flush=True)
            say(f"Serving the runs in {home}. Open the URL above; Ctrl-C stops the server.")
            await asyncio.Event().wait()

    asyncio.run(main())


@asynccontextmanager
async def serving(
    home: Path,
    allowed: AllowedOptions,
    port: int = 0,
    say: Callable[[str], None] = lambda text: None,
) -> AsyncIterator[str]:
    """Serve within this block, and give the URL with its token."""
    run_index = RunIndex(home)
    allowed.check()
    audits, threads = Audits(run_index, allowed), ThreadPoolExecutor(_THREADS)
    listening = _listen(port)
    guard = AccessGuard(listening.getsockname()[1])

    def handler_of(view: View) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            page_request = await PageRequest.of(request, guard.base, run_index, allowed, audits)
            return await asyncio.get_running_loop().run_in_executor(
                threads, _answer, view, page_request
            )

        return handle

    app = web.Application(middlewares=[guard.check], client_max_size=_LONGEST_FORM)
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/", handler_of(views.runs))
    for method, path, view in _ROUTES:
        app.router.add_route(method, guard.base + path, handler_of(view))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)  # a log would hold the token
    await runner.setup()
    try:
        await web.SockSite(runner, listening).start()
        threading.Thread(target=_warm_up, args=(allowed,), daemon=True).start()
        yield guard.url
    finally:
        if going := audits.running():
            say(f"Stopping {count(len(going), 'audit')}. The finished trials are kept.")
        audits.close()
        await runner.cleanup()
        threads.shutdown(wait=False, cancel_futures=True)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise UsageError(f"Cannot listen on port {port} ({reason}). Leave out --port.") from None


def _warm_up(allowed: AllowedOptions) -> None:
    """Load the catalogue while the user opens the browser. The page will tell of any error."""
    with suppress(RedhandedError):
        allowed.menu()


def _answer(view: View, page_request: PageRequest) -> web.Response:
    try:
        return view(page_request)
    except RedhandedError as error:
        status = 404 if isinstance(error, NotFoundError) else 400
        return page_request.page("problem", status, problem=str(error))
    except Exception:
        logging.getLogger(__name__).exception("A page could not be made.")
        problem = "The run may be damaged, or this is a fault in redhanded: see its terminal."
        return page_request.page("problem", 500, problem=problem)
