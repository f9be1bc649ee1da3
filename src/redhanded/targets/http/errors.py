"""Reads a server's error in any provider's form, and says what to do about it."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from redhanded.core.errors import Fault, TargetError, UnreadableError
from redhanded.core.messages import Finish, Reply
from redhanded.targets.http.bodies import Response
from redhanded.targets.http.keys import Keys
from redhanded.targets.json_values import mapping, objects, string


@dataclass(frozen=True, slots=True)
class Problem:
    """An error response. Its text is whole and may hold a key: show it through `Keys.excerpt`."""

    status: int  # of the response
    meant: int  # the same, unless an error inside a 200 names another
    message: str
    codes: tuple[str, ...] = ()  # every code and type that it gives, in lower case
    param: str = ""
    retry_after: float | None = None
    should_retry: bool | None = None
    body: str = ""


def problem_in(response: Response, data: Any) -> Problem | None:
    """The error that a response, or one event of its stream, reports. `data` is the JSON."""
    if isinstance(data, list) and data:
        data = data[0]
    body = mapping(data)
    error = body.get("error") or next(iter(objects(body.get("choices"))), {}).get("error")
    if not error and 200 <= response.status < 300:
        return None
    fields = error if isinstance(error, dict) else body
    details = _details(fields)
    code = fields.get("code")
    named = code if isinstance(code, int) and 400 <= code < 600 else response.status
    wish = response.headers.get("x-should-retry", "").lower()
    return Problem(
        response.status,
        named if response.status < 300 else response.status,
        _message(error, fields) or response.text(),
        _codes(fields, details, response.headers),
        string(fields.get("param")),
        retry_after(response.headers, details),
        {"true": True, "false": False}.get(wish),
        response.text(),
    )


def _items(value: Any) -> list[dict[str, Any]]:
    return objects(value) or objects([value])


def _details(fields: dict[str, Any]) -> list[dict[str, Any]]:
    return [i for k in ("details", "innererror", "inner_error") for i in _items(fields.get(k))]


def _message(error: Any, fields: dict[str, Any]) -> str:
    # A validation error also repeats the input, which must not be taken for the server's words.
    invalid = [f"{i.get('loc')}: {i['msg']}" for i in _items(fields.get("detail")) if "msg" in i]
    said = [fields.get(name) for name in ("message", "Message", "detail", "title")]
    upstream = mapping(fields.get("metadata")).get("raw")
    parts = [error, next(filter(string, said), ""), *invalid, upstream]
    return ": ".join(filter(None, map(string, parts)))


def _codes(
    fields: dict[str, Any], details: list[dict[str, Any]], headers: Mapping[str, str]
) -> tuple[str, ...]:
    metadata = mapping(fields.get("metadata"))
    names = ("code", "type", "status", "error_code", "error_type", "reason")
    codes = [source.get(name) for source in (fields, metadata, *details) for name in names]
    codes += [v.get("quotaId") for detail in details for v in _items(detail.get("violations"))]
    codes.append(headers.get("x-amzn-errortype", "").partition(":")[0])
    if metadata.keys() & {"reasons", "flagged_input", "patterns"}:  # OpenRouter's moderation
        codes.append("moderation")
    return tuple(dict.fromkeys(code.lower() for code in map(string, codes) if code))


def retry_after(headers: Mapping[str, str], details: list[dict[str, Any]]) -> float | None:
    """The seconds that a server asks us to wait, however it says so."""
    if (milliseconds := _seconds(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    header = headers.get("retry-after", "")
    for text in (header, *(string(d.get("retryDelay")).removesuffix("s") for d in details)):
        if (seconds := _seconds(text)) is not None:
            return seconds
    if (then := _date(header)) is None:
        return None
    # By the server's own clock, in case ours differs.
    return max(then - (_date(headers.get("date", "")) or time.time()), 0.0)


def _seconds(text: str) -> float | None:
    if not re.fullmatch(r"\s*-?[0-9]+(\.[0-9]*)?\s*", text):
        return None
    return max(float(text), 0.0) if math.isfinite(float(text)) else None


def _date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return float(mktime_tz(parts)) if parts else None
    except (ValueError, OverflowError):
        return None


_FILTER_CODES = {
    *("content_filter", "content_policy_violation", "responsibleaipolicyviolation", "moderation"),
    *("invalid_prompt", "bio_policy", "cyber_policy", "misalignment_policy_violation"),
}
_FILTER = r"content (filtering|management) policy"
_SPENT = (
    r"insufficient_quota|credit_balance_exhausted|_spend_limit_(exceeded|reached)|perday"
    r"|usage_limit_exceeded|billing_hard_limit|credit balance is too low"
    r"|budget_exceeded|budget has been exceeded|exceededbudget|reached your .{0,30}usage limits"
)
_OVERFLOW = (
    r"context_length_exceeded|exceed_context_size|exceeds? the (available |model's )?context"
    r"|maximum context length|(prompt|input) (is )?too long|input token count"
    r"|(greater|longer) than the (model's )?context length|string_above_max_length"
    r"|`inputs` (tokens|must have less)|too many tokens: |too many input tokens"
)
_BAD_KEY = r"invalid_api_key|api_key_invalid|authentication_error|(invalid|incorrect) api key"
_NO_MODEL = (
    r"model_not_(found|supported)|deploymentnotfound|not a valid model|model identifier is invalid"
    r"|(unknown|invalid|no such) model|\bmodels?\b.{0,200}(not found|does not exist)|^model: "
)
_NO_PATH = r"unexpected endpoint"
_OVER_RATE = r"request too large.{0,300}tokens per min"
_BUSY = r"rate_limit|throttling"


def problem_matches(problem: Problem, pattern: str) -> bool:
    """Whether a problem's message or one of its codes matches."""
    return any(re.search(pattern, text, re.I) for text in (problem.message[:4000], *problem.codes))


def is_overflow(problem: Problem) -> bool:
    if problem_matches(problem, _OVER_RATE):
        return False
    return problem.meant == 413 or (problem.meant != 429 and problem_matches(problem, _OVERFLOW))


def filter_block(problem: Problem) -> Reply | None:
    """The reply for an error that means a provider's filter stopped the request."""
    code = next((code for code in problem.codes if code in _FILTER_CODES), "")
    if problem.meant < 500 and (code or problem_matches(problem, _FILTER)):
        detail = code or "content_filter"
        return Reply(finish=Finish.FILTERED, finish_detail=detail, error_body=problem.body)
    return None


@dataclass(frozen=True, slots=True)
class ServerErrors:
    """Turns one server's error responses into faults, each with the next step for the user."""

    url: str  # as it may be shown
    keys: Keys
    url_step: str = "Check the path in --base-url."
    key_step: str = "Check the credentials in 'headers'."
    model_step: str = ""  # none for an app, which has no model to name

    def settle(self, problem: Problem) -> Reply:
        """Return the reply for a filter's block, and raise `TargetError` for any other problem."""
        if blocked := filter_block(problem):
            return blocked
        raise self.error(problem, *self._diagnose(problem))

    def error(self, problem: Problem, fault: Fault, step: str) -> TargetError:
        said = self.keys.excerpt(_plain(problem.message)) or "(no body)"
        inside = " with an error" if problem.status < 300 else ""
        message = f'{self.url} answered {problem.status}{inside}: "{said}". {step}'
        if inside and fault is Fault.THROTTLED and not self.model_step:
            fault = Fault.TRANSIENT  # the app took the turn, and its own model was then refused
        return TargetError(message, fault, problem.retry_after, problem.body, problem.meant)

    def unreadable(self, response: Response, why: str = "") -> TargetError:
        """The error for a success whose body is no reply. `why` is a sentence."""
        text = response.text()
        if not why:
            what = "an HTML page" if _is_html(text) else "not valid JSON" if text else "empty"
            why = f"The body is {what}."
        said = self.keys.excerpt(_plain(text))
        return UnreadableError(
            f'{self.url} answered {response.status}: "{said}". {why} '
            f"If this goes on: {self.url_step[0].lower()}{self.url_step[1:]}",
            body=text,
        )

    def _diagnose(self, problem: Problem) -> tuple[Fault, str]:
        status = problem.meant
        if problem_matches(problem, _SPENT) or (status == 402 and problem.retry_after is None):
            return Fault.EXHAUSTED, "The quota or credit is spent: add more, then resume the run."
        if problem_matches(problem, _OVER_RATE):
            return Fault.REJECTED, (
                "This one request, with its token cap, is more than the account may use in a "
                "minute: lower --max-tokens, or have that limit raised."
            )
        if is_overflow(problem):
            return Fault.REJECTED, "The request is too long: give the model a larger context."
        fault, step = self._by_status(problem)
        is_retried = fault in (Fault.TRANSIENT, Fault.THROTTLED)
        if problem.should_retry is False and is_retried:
            return Fault.REJECTED, "The server asks that this request not be sent again."
        if problem.should_retry and not is_retried:
            return Fault.TRANSIENT, step
        return fault, step

    def _by_status(self, problem: Problem) -> tuple[Fault, str]:
        status = problem.meant
        if status in (402, 429) or (status < 300 and problem_matches(problem, _BUSY)):
            return Fault.THROTTLED, "If this goes on, lower --concurrency."
        if status == 407:
            return Fault.MISCONFIGURED, "Give the proxy's user and password in its URL."
        if status in (401, 403, 498) or (status < 500 and problem_matches(problem, _BAD_KEY)):
            return Fault.MISCONFIGURED, self.key_step
        if self.model_step and status < 500 and problem_matches(problem, _NO_MODEL):
            return Fault.MISCONFIGURED, self.model_step
        if status in (404, 405, 410) or problem_matches(problem, _NO_PATH):
            return Fault.MISCONFIGURED, self.url_step
        if status < 300 or status >= 500 or status in (408, 409, 425):
            return Fault.TRANSIENT, "If this goes on, check the server's log or status page."
        return Fault.REJECTED, "If every request gets this, check the target's settings."


_MARKUP = re.compile(r"<(script|style).*?(?:</\1[^<>]*>|\Z)|<[^<>]*>?", re.I | re.DOTALL)


def _is_html(text: str) -> bool:
    return text.lstrip()[:1] == "<"


def _plain(text: str) -> str:
    """A page's words without its markup, which would fill the excerpt."""
    return (_is_html(text) and " ".join(_MARKUP.sub(" ", text).split())) or text
