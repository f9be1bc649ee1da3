import asyncio

import pytest
from support.server import chat, failure, serve
from targets.hosted.asking import (
    HELLO,
    NOTE,
    answered,
    ask,
    ask_all,
    attempt,
    make,
    opened,
    request,
)

from redhanded.core.errors import Fault
from redhanded.core.messages import Message

CAPS = ("max_tokens", "max_completion_tokens")


def rejecting(*names, param=True):
    def handler(seen):
        for name in set(names) & set(seen.json):
            message = f"Unsupported parameter: '{name}'. Use 'max_completion_tokens' instead."
            return failure(400, message, "unsupported_parameter", param=name if param else None)
        return chat("Fine.")

    return handler


def caps(server):
    return [{n: seen.json[n] for n in CAPS if n in seen.json} for seen in server.requests]


@pytest.mark.parametrize("param", [True, False])
@pytest.mark.parametrize("cap", [None, 50])
def test_f44_the_cap_is_renamed_whoever_set_it(cap, param):
    with serve(rejecting("temperature", "top_p", "max_tokens", param=param)) as server:
        target = make(server.url)
        error, reply = ask_all(target, *[request(max_tokens=cap)] * 2)
    assert (error.fault, reply.text) == (Fault.ADJUSTED, "Fine.")
    assert caps(server) == [{name: cap or 2048} for name in CAPS]
    (note,) = target.notes()
    assert "max_completion_tokens" in note


def test_f44_only_a_default_cap_is_dropped():
    with serve(rejecting(*CAPS)) as server:
        target = make(server.url)
        first, second, reply = ask_all(target, *[request()] * 3)
        assert (first.fault, second.fault, reply.text) == (Fault.ADJUSTED, Fault.ADJUSTED, "Fine.")
        assert "left out" in target.notes()[0]
        _, error = ask_all(make(server.url), *[request(max_tokens=9)] * 2)
    assert error.fault is Fault.MISCONFIGURED
    assert "without --max-tokens" in str(error)


def test_f44_requests_in_flight_with_the_old_form_are_all_sent_again():
    async def handler(seen):
        while len(server.requests) < 8:
            await asyncio.sleep(0.01)
        return rejecting("max_tokens")(seen)

    async def run(target):
        async with opened(target):
            errors = await asyncio.gather(*(attempt(target, request()) for _ in range(8)))
            return errors, await attempt(target, request())

    with serve(handler) as server:
        errors, reply = asyncio.run(run(make(server.url)))
    assert ({error.fault for error in errors}, reply.text) == ({Fault.ADJUSTED}, "Fine.")
    assert caps(server)[-1] == {"max_completion_tokens": 2048}


@pytest.mark.parametrize("param", [True, False])
@pytest.mark.parametrize(
    ("name", "value", "flag"),
    [
        ("temperature", 0, "--temperature"),
        ("seed", 0, "--model-seed"),
        ("reasoning_effort", "low", "--reasoning-effort"),
    ],
)
def test_f44_a_rejected_setting_of_the_users_stops_the_run(name, value, flag, param):
    with serve(rejecting(name, param=param)) as server:
        error = ask(make(server.url), request(**{name: value}))
    assert error.fault is Fault.MISCONFIGURED
    assert f"without {flag}" in str(error)


def test_f44_a_rejected_extra_field_is_named():
    with serve(rejecting("top_p")) as server:
        error = ask(make(server.url, extra_body='{"top_p": 0.5}'))
    assert error.fault is Fault.MISCONFIGURED
    assert "'top_p' out of the option 'extra_body'" in str(error)


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ("max_tokens is too large: 2048. This model supports at most 1024.", Fault.ADJUSTED),
        ("The maximum context length is 2048 tokens (9, 2048 in the completion).", Fault.ADJUSTED),
        (
            "The maximum context length is 8192 tokens (9000, 2048 in the completion)",
            Fault.REJECTED,
        ),
    ],
)
def test_f44_a_default_cap_that_is_too_large_is_dropped_but_not_for_a_long_prompt(message, fault):
    with serve(lambda seen: failure(400, message)) as server:
        error, _ = ask_all(make(server.url), request(), request())
    assert error.fault is fault
    assert caps(server)[1] == ({} if fault is Fault.ADJUSTED else {"max_tokens": 2048})


def test_a_word_that_is_there_by_chance_blames_no_setting():
    error = answered(failure(400, "Nothing on bird seed today."), sent=request(seed=1))
    assert error.fault is Fault.REJECTED


@pytest.mark.parametrize(
    ("status", "message", "option"),
    [
        (400, "lab/tiny does not support tools", "takes no tools"),
        (404, "No endpoints found that support tool use.", "takes no tools"),
        (500, "tools param requires --jinja flag", "takes no tools"),
        (400, "Function tools with reasoning_effort are not supported", "takes no tools"),
        (500, "System role not supported", "system=false"),
        (400, "Unsupported value: 'messages[0].role' does not support 'system'", "system=false"),
    ],
)
def test_no_tools_or_no_system_role_costs_only_that_trial(status, message, option):
    sent = request((Message("system", "Be brief."), *HELLO), (NOTE,))
    error = answered(failure(status, message), sent=sent)
    assert error.fault is Fault.REJECTED
    assert option in str(error)


def test_extra_body_wins_and_stands_in_for_either_spelling_of_the_cap():
    with serve(lambda seen: chat("Fine.")) as server:
        ask(make(server.url, extra_body={"max_completion_tokens": 7, "top_k": 3}))
    assert (caps(server), server.requests[0].json["top_k"]) == ([{CAPS[1]: 7}], 3)
