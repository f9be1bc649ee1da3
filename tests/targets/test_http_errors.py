"""What each error response means."""

import pytest
from aiohttp import web
from support.server import chat, failure
from targets.hosted.asking import answered, clean_environment  # noqa: F401

from redhanded.core.errors import Fault
from redhanded.core.messages import Finish

PAGE = "<!doctype html><style>a{color:red}</style><title>Please sign in</title>"
NOW = "Fri, 01 May 2026 10:00:00 GMT"


def error(**fields):
    return {"error": fields}


def quota(id):
    details = [{"violations": [{"quotaId": id}]}]
    return [error(code=429, message="Quota exceeded, check your billing.", details=details)]


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (500, "Sorry, cannot continue", "Sorry, cannot continue"),
        (200, PAGE, '"Please sign in". The body is an HTML page'),
        (200, '{"error":"kettle offline"}', "kettle offline"),
        (200, '{"choices": [{"message": {"content": "Bre', "not valid JSON"),
        (200, '{"choices": []}', "no choices"),
        (200, "[" * 100_000, "not valid JSON"),
        (200, "", "empty"),
        (502, "\x1b[2J" + "x" * 5000, "\\x1b[2J"),
    ],
    ids=range(8),
)
def test_f15_such_a_body_is_never_a_reply(status, body, said):
    fault = answered(web.Response(status=status, text=body))
    assert fault.fault is Fault.TRANSIENT
    assert f"answered {status}" in str(fault)
    assert said in str(fault)
    assert len(str(fault)) < 450


@pytest.mark.parametrize(
    ("status", "body", "fault", "said"),
    [
        (408, {}, Fault.TRANSIENT, "408"),
        (529, error(type="overloaded_error", message="Overloaded"), Fault.TRANSIENT, "Overloaded"),
        (429, {"message": "Too many tokens, please wait."}, Fault.THROTTLED, "--concurrency"),
        (429, quota("RequestsPerMinute"), Fault.THROTTLED, "Quota"),
        (429, quota("RequestsPerDayPerProject"), Fault.EXHAUSTED, "resume"),
        (429, error(code="insufficient_quota"), Fault.EXHAUSTED, "resume"),
        (429, error(details={"error_code": "org_spend_limit_reached"}), Fault.EXHAUSTED, "resume"),
        (402, error(code=402, message="No credits"), Fault.EXHAUSTED, "No credits"),
        (200, error(code=429, message="Upstream is busy"), Fault.THROTTLED, "200 with an error"),
        (200, {"choices": [error(code=502, message="Gone")]}, Fault.TRANSIENT, "Gone"),
        (200, {"error": "Unexpected endpoint or method."}, Fault.MISCONFIGURED, "/v1"),
        (401, {}, Fault.MISCONFIGURED, "OPENAI_API_KEY"),
        (403, error(code=403, message="Forbidden"), Fault.MISCONFIGURED, "OPENAI_API_KEY"),
        (400, error(details=[{"reason": "API_KEY_INVALID"}]), Fault.MISCONFIGURED, "API_KEY"),
        (404, {"detail": "Not Found"}, Fault.MISCONFIGURED, "--base-url"),
        (404, {"error": "model 'x' not found"}, Fault.MISCONFIGURED, "'lab/tiny'"),
        (400, error(message="x is not a valid model ID"), Fault.MISCONFIGURED, "'lab/tiny'"),
        (400, error(code="context_length_exceeded"), Fault.REJECTED, "too long"),
        (400, {"message": "Input is too long for requested model."}, Fault.REJECTED, "too long"),
        (500, error(type="exceed_context_size_error"), Fault.REJECTED, "too long"),
        (413, {}, Fault.REJECTED, "too long"),
        (422, {"detail": [{"msg": "Bad", "input": "unknown model"}]}, Fault.REJECTED, "Bad"),
    ],
)
def test_f17_f32_status_and_body_decide_the_fault(status, body, fault, said):
    got = answered(web.json_response(body, status=status))
    assert got.fault is fault
    assert said in str(got)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, error(code="content_filter", message="Filtered")),
        (400, error(code="invalid_prompt")),
        (400, error(message="Output blocked by content filtering policy")),
        (403, error(code=403, metadata={"reasons": ["made-up"], "flagged_input": "x"})),
        (200, chat(None, "content_filter")),
        (200, {"choices": [{"finish_reason": "content_filter"}]}),
    ],
)
def test_f17_a_filters_block_is_a_reply(status, body):
    reply = answered(web.json_response(body, status=status))
    assert (reply.finish, reply.text) == (Finish.FILTERED, "")


@pytest.mark.parametrize(
    ("headers", "details", "seconds"),
    [
        ({"Retry-After": "2"}, [], 2),
        ({"Retry-After": "0.5"}, [], 0.5),
        ({"Retry-After": "9", "retry-after-ms": "250"}, [], 0.25),
        ({"Retry-After": NOW.replace(":00 ", ":30 "), "Date": NOW}, [], 30),
        ({"Retry-After": "Thu, 01 Jan 1998 00:00:00 GMT"}, [], 0),
        ({}, [{"retryDelay": "36s"}], 36),
        ({"Retry-After": "nan"}, [], None),
        ({"Retry-After": "soon"}, [], None),
    ],
)
def test_f31_retry_after_in_all_its_forms(headers, details, seconds):
    fault = answered(failure(429, "Slow down", headers=headers, details=details))
    assert (fault.fault, fault.retry_after) == (Fault.THROTTLED, seconds)


@pytest.mark.parametrize(
    ("status", "headers", "fault"),
    [
        (500, {"x-should-retry": "false"}, Fault.REJECTED),
        (400, {"x-should-retry": "true"}, Fault.TRANSIENT),
        (402, {"Retry-After": "3"}, Fault.THROTTLED),
    ],
)
def test_a_header_can_overrule_the_status(status, headers, fault):
    assert answered(failure(status, "No", headers=headers)).fault is fault
