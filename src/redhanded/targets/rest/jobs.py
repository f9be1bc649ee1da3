"""Apps that answer with a receipt for a job, and give the reply to a later request."""

import re
from collections.abc import Iterator
from typing import Any

from yarl import URL

from redhanded.core.errors import Fault, TargetError
from redhanded.targets.http.bodies import Response
from redhanded.targets.http.errors import ServerErrors
from redhanded.targets.http.network import within_origin
from redhanded.targets.json_values import mapping
from redhanded.targets.rest.endpoint import HEADER, Endpoint
from redhanded.targets.rest.events import Part
from redhanded.targets.rest.json_paths import format_path, leaves, phrase_of, words_in

_STATE = re.compile(r"((job|task|run) )?(status|state|phase|stage)")
_AT_WORK = re.compile(
    r"(task state )?(queued|enqueued|in queue|submitted|starting|running|working|processing"
    r"|generating|in progress|retry)"
)
# A ticket or an order can be in these states too, so alone they show no job.
_MAY_WAIT = ("pending", "accepted", "created", "received", "scheduled", "waiting", "started")
_FAILED = re.compile(r"fail(ed|ure)|error(ed)?|cancell?ed|aborted|expired|timed? ?out|revoked")
# Apps have words of their own for work that goes on, such as "thinking" and "not ready".
_GOES_ON = re.compile(
    r"(?!nothing|warning)((job |task )?(state )?\w+ing|not|partial|busy|active)\b.*"
)
_END_FLAG = re.compile(r"(is )?(done|ready|completed?|finished|final)")
_WORK_FLAG = re.compile(r"(is )?(pending|running|processing|generating|partial|in progress)")
_JOB_ID = re.compile(r"(job|task|run|execution|operation|prediction) (id|uuid)")
_LINK_WORDS = {"poll", "polling", "status", "result", "location", "check", "get", "self", "stream"}


def state_of(data: Any) -> tuple[str, Any]:
    """The path and the value of the word that says how far a job is, or ("", None)."""
    found = [
        (len(steps), format_path(steps), value)
        for steps, value in leaves(data)
        if isinstance(value, str)
        and _STATE.fullmatch(phrase_of(steps[-1] if steps else ""))
        and all(step in ("result", "task", "job", "data", "status") for step in steps[:-1])
    ]
    return max(found)[1:] if found else ("", None)


def is_waiting(response: Response) -> bool:
    """True if a response says, by its status or in its body, that the work is still to be done."""
    state = phrase_of(state_of(response.json())[1])
    return response.status == 202 or state in _MAY_WAIT or bool(_AT_WORK.fullmatch(state))


def has_failed(data: Any) -> bool:
    return bool(_FAILED.fullmatch(phrase_of(state_of(data)[1])))


def link_in(response: Response) -> str:
    """Where a receipt gives the URL of its job, as `capture` takes it, or ""."""
    for steps, value in leaves(response.json()):
        words = set(words_in(steps))
        is_url = isinstance(value, str) and re.fullmatch(r"(https?://|/)\S+", value)
        is_named = words & _LINK_WORDS or words <= {"url", "href", "job", "task"}
        if is_url and is_named and not words & {"cancel", "delete", "stop", "terminate"}:
            return format_path(steps)
    names = ("Operation-Location", "Location")
    return next((f"{HEADER}{name}" for name in names if response.headers.get(name)), "")


def is_receipt(response: Response) -> bool:
    """True if a response names a job that is not done yet."""
    data = response.json()
    if isinstance(data, dict) and data.keys() == {"event_id"}:
        return True
    if not is_waiting(response):
        return False
    names = [phrase_of(steps[-1]) for steps, _ in leaves(data) if steps and len(steps) <= 3]
    is_sure = response.status == 202 or _AT_WORK.fullmatch(phrase_of(state_of(data)[1]))
    has_id = is_sure and any(name.endswith(("id", "ticket")) for name in names)
    return bool(has_id or link_in(response)) or any(map(_JOB_ID.fullmatch, names))


def is_pending(endpoint: Endpoint, response: Response, receipt: Response) -> bool:
    """True if the answer to a `poll` is to be asked for again."""
    assert endpoint.poll
    data = response.json()
    part = Part(response.status, response.text(), data)
    is_stopped = part.meets_any([*endpoint.error, *endpoint.blocked]) or has_failed(data)
    if response.status >= 300 or mapping(data).get("error") or is_stopped:
        return False
    if endpoint.poll.until:
        return not part.meets_any(endpoint.poll.until)
    if response.status == 204 or is_waiting(response) or response.body == receipt.body:
        return True
    return _is_unfinished(data)


def _is_unfinished(data: Any) -> bool:
    """True if a flag or a state says that this is only a part of the answer."""
    flags = [
        (phrase_of(steps[-1]), value)
        for steps, value in leaves(data)
        if type(value) is bool and 0 < len(steps) <= 2
    ]
    if any((_WORK_FLAG if value else _END_FLAG).fullmatch(name) for name, value in flags):
        return True
    return bool(_GOES_ON.fullmatch(phrase_of(state_of(data)[1])))


def pauses(longest: float) -> Iterator[float]:
    """The seconds to wait between polls. The first are short, since many jobs are quick."""
    pause = 0.05
    while True:
        yield min(pause, longest)
        pause = min(pause * 2, longest)


def job_url(first: URL, given: str, site: ServerErrors) -> URL:
    """The URL that a receipt gave. The app's credentials go with it, so it must be the app's."""
    if url := within_origin(first, given):
        return url.with_user(first.user).with_password(first.password)
    raise TargetError(
        f"{site.url} gave a URL for its job at another origin, which was not followed. "
        "Capture the job's id, and write the URL out under 'poll'.",
        Fault.MISCONFIGURED,
    )
