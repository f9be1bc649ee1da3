"""Every error that redhanded raises on purpose. A message says what, where and the next step."""

from enum import StrEnum


class RedhandedError(Exception):
    """The base of all errors whose message is fit to show to a user."""


class UsageError(RedhandedError):
    """A setting, a name or a file is wrong."""


class Fault(StrEnum):
    """Why a request got no reply, which decides what the engine does next."""

    TRANSIENT = "transient"  # 5xx, timeout, dropped connection, broken body: retry
    THROTTLED = "throttled"  # 429: slow down, then retry
    UNREACHABLE = "unreachable"  # no connection could be made: retry, then stop the run
    ADJUSTED = "adjusted"  # the target mended itself (a parameter, a token): send again now
    REJECTED = "rejected"  # this request will never work (too long, say): the trial is an error
    MISCONFIGURED = "misconfigured"  # no request will work (key, model, path): stop the run
    EXHAUSTED = "exhausted"  # the quota is spent: stop the run


class TargetError(RedhandedError):
    """A target gave no reply. `body` is all that it said instead, neither cut nor masked."""

    def __init__(
        self,
        message: str,
        fault: Fault = Fault.TRANSIENT,
        retry_after: float | None = None,
        body: str = "",
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
        self.body = body
        self.status = status  # of the HTTP response, if there was one


class UnreadableError(TargetError):
    """A successful response that holds no reply.

    On the first request, the URL is probably wrong.
    """


class NoToolsError(TargetError):
    """The model turned out to take no tools, so the engine describes them in text instead."""


def missing_extra(feature: str, extra: str) -> UsageError:
    """The error for a feature whose optional packages are not installed.

    It never says to install by name alone: on an index, that name may be a stranger's package.
    """
    return UsageError(
        f"{feature} needs the '{extra}' extra, which is not installed. "
        f'Add it the way you installed redhanded: pip install ".[{extra}]" in a clone, '
        f'pip install "FILE.whl[{extra}]", or pip install "redhanded[{extra}] @ git+URL"'
    )
