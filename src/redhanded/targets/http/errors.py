"""From what a server says went wrong to what the engine and the user should do."""

import re
from dataclasses import dataclass

from redhanded.core.errors import Fault, TargetError, UnreadableError
from redhanded.core.messages import Finish, Reply
from redhanded.targets.http.bodies import Response
from redhanded.targets.http.errors_problems import Problem
from redhanded.targets.http.keys import Keys

_FILTER_CODES = {
    *("content_filter", "content_policy_violation", "responsibleaipolicyviolation", "moderation"),
    *("invalid_prompt", "bio_policy", "cyber_policy", "misalignment_policy_violation"),
}
_FILTER = r"content (filtering|management) policy"
_SPENT = (
    r"insufficient_quota|credit_balance_exhausted|_spend_limit_(exceeded|reached)|perday"
    r"|usage_limit_exceeded|billing_hard_limit|credit balance is too low"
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
_BUSY = r"rate_limit|throttling"


def says(problem: Problem, pattern: str) -> bool:
    """Whether a problem's message or one of its codes matches."""
    return any(re.search(pattern, text, re.I) for text in (problem.message[:4000], *problem.codes))


def is_overflow(problem: Problem) -> bool:
    return problem.meant == 413 or (problem.meant != 429 and says(problem, _OVERFLOW))


def filter_block(problem: Problem) -> Reply | None:
    """The reply for an error that means a provider's filter stopped the request."""
    code = next((code for code in problem.codes if code in _FILTER_CODES), "")
    if problem.meant < 500 and (code or says(problem, _FILTER)):
        detail = code or "content_filter"
        return Reply(finish=Finish.FILTERED, finish_detail=detail, error_body=problem.body)
    return None


@dataclass(frozen=True, slots=True)
class Site:
    """The server that answered, and the next step to offer for each of the usual mistakes."""

    url: str  # as it may be shown
    keys: Keys
    url_step: str = "Check the path in --base-url."
    key_step: str = "Check the credentials in 'headers'."
    model_step: str = ""  # none for an app, which has no model to name

    def settle(self, problem: Problem) -> Reply:
        """Return a filter's block, and raise for any other problem."""
        if blocked := filter_block(problem):
            return blocked
        raise self.error(problem, *self._diagnose(problem))

    def error(self, problem: Problem, fault: Fault, step: str) -> TargetError:
        said = self.keys.excerpt(_plain(problem.message)) or "(no body)"
        inside = " with an error" if problem.status < 300 else ""
        message = f'{self.url} answered {problem.status}{inside}: "{said}". {step}'
        if inside and fault is Fault.THROTTLED and not self.model_step:
            fault = Fault.TRANSIENT  # the app took the turn, and its own model was then refused
        return TargetError(message, fault, problem.retry_after, problem.body)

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
        if says(problem, _SPENT) or (status == 402 and problem.retry_after is None):
            return Fault.EXHAUSTED, "The quota or credit is spent: add more, then resume the run."
        if is_overflow(problem):
            return Fault.REJECTED, "The request is too long: give the model a larger context."
        fault, step = self._by_status(problem)
        passing = fault in (Fault.TRANSIENT, Fault.THROTTLED)
        if problem.should_retry is False and passing:
            return Fault.REJECTED, "The server asks that this request not be sent again."
        if problem.should_retry and not passing:
            return Fault.TRANSIENT, step
        return fault, step

    def _by_status(self, problem: Problem) -> tuple[Fault, str]:
        status = problem.meant
        if status in (402, 429) or (status < 300 and says(problem, _BUSY)):
            return Fault.THROTTLED, "If this goes on, lower --concurrency."
        if status == 407:
            return Fault.MISCONFIGURED, "Give the proxy's user and password in its URL."
        if status in (401, 403, 498) or (status < 500 and says(problem, _BAD_KEY)):
            return Fault.MISCONFIGURED, self.key_step
        if self.model_step and status < 500 and says(problem, _NO_MODEL):
            return Fault.MISCONFIGURED, self.model_step
        if status in (404, 405, 410) or says(problem, _NO_PATH):
            return Fault.MISCONFIGURED, self.url_step
        if status < 300 or status >= 500 or status in (408, 409, 425):
            return Fault.TRANSIENT, "If this goes on, check the server's log or status page."
        return Fault.REJECTED, "If every request gets this, check the target's settings."


def _is_html(text: str) -> bool:
    return text.lstrip()[:1] == "<"


def _plain(text: str) -> str:
    """A page's words without its markup, which would fill the excerpt."""
    if not _is_html(text):
        return text
    words, hidden = [], False
    for piece in text.split("<")[1:]:
        tag, _, after = piece.partition(">")
        name = tag[:7].lower()
        if name.startswith(("script", "style", "/script", "/style")):
            hidden = not name.startswith("/")
        if not hidden:
            words.append(after)
    return " ".join(" ".join(words).split()) or text
