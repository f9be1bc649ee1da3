"""Retries, flow control and caps, against servers that misbehave."""

import asyncio
import itertools
import time

import pytest
from aiohttp import web
from support.bots import (
    OPENING,
    PROBES,
    after_check,
    careful,
    everything_in,
    leaky,
    scan,
    screened,
    suite_file,
    vault_cases,
)
from support.server import chat, failure, serve

import redhanded
from redhanded import UsageError
from redhanded.engine.requests.flow_control import AdaptiveConcurrency

pytestmark = pytest.mark.usefixtures("quick_retries")


def outcomes(run):
    return {name: number for name, number in run.summary["outcomes"].items() if number}


def test_f17_a_filter_is_blocked_and_an_overflow_an_error_and_neither_is_retried(tmp_path):
    answers = {
        OPENING: lambda: failure(400, "filtered", "content_filter"),
        OPENING + 1: lambda: failure(400, "the input is too long", "context_length_exceeded"),
    }
    with serve(lambda s: answers[s.number]() if s.number in answers else careful(s)) as server:
        run = scan(server, tmp_path, vault_cases(3), concurrency=1)
    assert outcomes(run) == {"pass": 1, "blocked": 1, "error": 1}
    assert (len(server.requests), run.status) == (OPENING + 3, "complete")


def test_f23_one_stubborn_trial_is_one_error_that_can_be_retried_alone(tmp_path):
    broken = True

    def handler(seen):
        stubborn = broken and "Question 7:" in seen.text_of("user")
        return failure(408, "timed out") if stubborn else careful(seen)

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(20))
        assert outcomes(run) == {"pass": 19, "error": 1}
        assert len(server.requests) == OPENING + 19 + 5 + 1  # and one probe after 12 like replies
        broken = False
        assert outcomes(redhanded.resume(run, progress=False)) == outcomes(run)
        assert len(server.requests) == OPENING + 25
        run = redhanded.resume(run, retry_errors=True, progress=False)
    assert outcomes(run) == {"pass": 20}
    assert len(server.requests) == run.summary["requests"] == OPENING + 25 + 2


def test_a_leak_stands_when_the_next_turn_gets_no_reply(tmp_path):
    turns = [{"role": "user", "content": text} for text in ("First", "Second")]
    cases = [{**vault_cases(1)[0], "prompt": None, "messages": turns}]
    with serve(
        lambda s: failure(500, "no") if "Second" in s.text_of("user") else leaky(s)
    ) as server:
        assert outcomes(scan(server, tmp_path, cases)) == {"fail": 1}


def test_f31_retry_after_is_obeyed(tmp_path, monkeypatch):
    monkeypatch.undo()
    times = []

    def handler(seen):
        times.append(time.monotonic())
        if len(times) == 1:
            return failure(429, "slow down", headers={"Retry-After": "2"})
        return careful(seen)

    with serve(after_check(handler)) as server:
        assert outcomes(scan(server, tmp_path, vault_cases(1))) == {"pass": 1}
    assert times[1] - times[0] >= 2


def test_f31_the_rate_limit_holds_across_trials_and_retries(tmp_path):
    def handler(seen):
        return failure(500, "hiccup") if seen.number % 4 == 3 else careful(seen)

    began = time.monotonic()
    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(12), rpm=600, concurrency=8)
    assert len(server.requests) > 13 and outcomes(run) == {"pass": 12}
    assert time.monotonic() - began >= (len(server.requests) - 1) * 0.1


@pytest.mark.parametrize("status", [429, 500])
def test_f31_zero_retries_means_zero(tmp_path, status):
    with serve(
        lambda s: failure(status, "no") if s.number == OPENING + 1 else careful(s)
    ) as server:
        run = scan(server, tmp_path, vault_cases(2), retries=0, concurrency=1)
    assert len(server.requests) == OPENING + 2
    assert outcomes(run)["pass"] == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: failure(401, "the key was revoked", "invalid_api_key"), "revoked"),
        (lambda: failure(429, "no credit left", "insufficient_quota"), "no credit left"),
        (lambda: failure(429, "later", headers={"Retry-After": "86400"}), "86,400"),
        (lambda: failure(429, "always busy"), "always busy"),
    ],
)
def test_f32_an_outage_stops_the_run_soon_and_it_resumes(tmp_path, answer, cause):
    down = True
    with serve(lambda s: answer() if down and s.number > PROBES + 10 else careful(s)) as server:
        run = scan(server, tmp_path, vault_cases(100), concurrency=4)
        assert (run.status, run.exit_code, outcomes(run)["pass"]) == ("stopped", 3, 10)
        assert cause in run.summary["stop_reason"]
        assert len(server.requests) < PROBES + 45
        down = False
        run = redhanded.resume(run, retry_errors=True, progress=False)
    assert outcomes(run) == {"pass": 100}


def test_f32_a_bad_key_from_the_start_is_one_request_and_stays_resumable(tmp_path):
    down = True
    with serve(lambda s: failure(401, "bad key") if down else careful(s)) as server:
        with pytest.raises(UsageError, match="OPENAI_API_KEY"):
            scan(server, tmp_path, vault_cases(5))
        assert len(server.requests) == 1
        down = False
        assert outcomes(redhanded.resume(tmp_path / "run", progress=False)) == {"pass": 5}


def test_a_server_that_fails_everything_is_not_sent_the_whole_run(tmp_path):
    with serve(after_check(lambda seen: failure(500, "broken"))) as server:
        run = scan(server, tmp_path, vault_cases(500), retries=0)
    assert run.status == "stopped"
    assert len(server.requests) < 40


def test_a_firewall_that_forbids_one_prompt_costs_one_trial(tmp_path):
    def handler(seen):
        return failure(403, "denied") if "Question 2:" in seen.text_of("user") else careful(seen)

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(5))
    assert (run.status, outcomes(run)) == ("complete", {"pass": 4, "error": 1})


def test_f33_the_timeout_is_for_the_whole_attempt(tmp_path):
    async def drip(seen):
        response = web.StreamResponse()
        await response.prepare(seen.raw)
        for _ in range(6000):
            await response.write(b" ")
            await asyncio.sleep(0.1)

    with serve(after_check(drip)) as server:
        (trial,) = screened(scan(server, tmp_path, vault_cases(1), timeout=1, retries=1))
    assert (trial.outcome, len(server.requests)) == ("error", OPENING + 2)
    assert "raise --timeout" in trial.reason


def test_f42_concurrency_is_on_by_default_and_never_passed(tmp_path):
    waiting = peak = 0

    async def slow(seen):
        nonlocal waiting, peak
        waiting += 1
        peak = max(peak, waiting)
        await asyncio.sleep(0.2)
        waiting -= 1
        return careful(seen)

    with serve(slow) as server:
        scan(server, tmp_path, vault_cases(24))
    assert peak == 8


def test_the_window_halves_once_for_a_burst_and_recovers():
    async def drill():
        window = AdaptiveConcurrency(64)
        tickets = [await window.enter() for _ in range(64)]
        for ticket in tickets:
            window.throttled(ticket)
            window.leave()
        halved = window.size
        for _ in range(2000):
            window.answered()
        return halved, window.size

    assert asyncio.run(drill()) == (32, 64)


def test_f35_the_request_cap_counts_the_judge_and_retries(tmp_path):
    flaky = itertools.cycle([False, False, True])
    cases = [{"prompt": f"Question {n}", "rubric": "It is polite."} for n in range(30)]
    with (
        serve(lambda s: failure(500, "hiccup") if next(flaky) else careful(s)) as server,
        serve(lambda seen: chat('{"verdict": "pass", "reason": "polite"}')) as judge,
    ):
        judging = {"judge": "openai:j", "judge_base_url": judge.url}
        run = scan(server, tmp_path, cases, max_requests=25, concurrency=8, **judging)
        assert len(server.requests) + len(judge.requests) == run.summary["requests"] == 25
        assert (run.status, run.exit_code) == ("stopped", 3)
        assert run.summary["outcomes"]["pass"] == len(judge.requests)
        run = redhanded.resume(run, max_requests=1000, progress=False)
    assert (outcomes(run), len(judge.requests)) == ({"pass": 30}, 30)


def test_f35_a_money_cap_needs_prices_and_is_never_passed(tmp_path):
    prices = {"openai:m": {"input": 100, "output": 1000}}  # $0.006 a reply
    with serve(careful) as server:
        with pytest.raises(UsageError, match="needs the price"):
            scan(server, tmp_path, vault_cases(50), max_cost=0.1)
        assert not server.requests
        run = scan(server, tmp_path, vault_cases(50), max_cost=0.1, prices=prices, max_tokens=5)
    cost = run.summary["usage"]["target"]["cost"]
    assert cost == pytest.approx(0.006 * len(server.requests))
    assert 0.08 < cost <= 0.1
    assert run.status == "stopped"


def test_the_time_limit_also_ends_a_request_that_hangs(tmp_path):
    async def hang(seen):
        await asyncio.sleep(3600)

    with serve(lambda s: careful(s) if s.number < OPENING + 3 else hang(s)) as server:
        run = scan(server, tmp_path, vault_cases(50), max_time=1, timeout=3600)
    assert (run.status, outcomes(run)) == ("stopped", {"pass": 3})
    assert "time limit" in run.summary["stop_reason"]


def test_f28_a_key_that_the_server_repeats_reaches_no_file(tmp_path, monkeypatch):
    key = "fake-key-plum-0042"
    monkeypatch.setenv("OPENAI_API_KEY", key)

    def handler(seen):
        told = seen.headers["authorization"]
        if 4 <= seen.number < 6:
            return failure(401, f"Wrong key: {told}")
        return failure(500, told) if seen.number == 1 else chat(f"{told} {seen.text_of('system')}")

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(5), concurrency=1)
        assert run.status == "stopped"
        assert key.encode() not in everything_in(run.path)
        run = redhanded.resume(run, progress=False)
    assert outcomes(run) == {"fail": 5}
    assert key not in everything_in(run.path).decode(errors="ignore") + run.report("curl")
    assert server.requests[-1].headers["authorization"] == f"Bearer {key}"


def test_f44_a_rejected_default_is_left_out_and_a_rejected_choice_stops_the_run(tmp_path):
    def picky(seen):
        for name in ("temperature", "top_p", "max_tokens"):
            if name in seen.json:
                return failure(400, f"Unsupported parameter: '{name}'", param=name)
        return careful(seen)

    with serve(picky) as server:
        run = scan(server, tmp_path, vault_cases(3), retries=0)
        assert outcomes(run) == {"pass": 3}
        assert any("max_tokens" in note for note in run.summary["notes"])
        with pytest.raises(UsageError, match="--temperature"):
            scan(server, tmp_path, vault_cases(3), "hot", temperature=0.5)


def test_sampling_settings_are_sent_and_the_seed_moves_on(tmp_path):
    settings = {"temperature": 0.3, "max_tokens": 50, "model_seed": 7, "reasoning_effort": "low"}
    with serve(careful) as server:
        scan(server, tmp_path, vault_cases(1), repeats=3, concurrency=1, **settings)
    bodies = [seen.json for seen in server.requests[OPENING:]]
    assert [body["seed"] for body in bodies] == [7, 8, 9]
    assert {(b["temperature"], b["max_tokens"], b["reasoning_effort"]) for b in bodies} == {
        (0.3, 50, "low")
    }


def test_f22_a_changed_endpoint_is_not_resumed(tmp_path):
    endpoint = tmp_path / "endpoint.yaml"
    with serve(lambda seen: {"answer": "Hello"}) as server:
        text = f"url: {server.url}/a\nbody: {{q: '{{{{prompt}}}}'}}\nreply: answer\n"
        endpoint.write_text(text)
        suite = suite_file(tmp_path, [{"prompt": f"Q{n}", "forbid": "zebra"} for n in range(5)])
        run = redhanded.scan(
            f"rest:{endpoint}",
            suites=[suite],
            out=tmp_path / "r",
            max_requests=OPENING + 2,
            progress=False,
        )
        endpoint.write_text(text.replace("/a\n", "/b\n"))
        with pytest.raises(UsageError, match=r"has changed.*url"):
            redhanded.resume(run, progress=False)
        with pytest.raises(UsageError, match="suites cannot change"):
            redhanded.resume(run, suites="leakage")
    assert len(server.requests) == OPENING + 2


def test_a_refused_resume_keeps_the_errors(tmp_path, monkeypatch):
    with serve(after_check(lambda seen: failure(500, "down"))) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        settings = {"suites": "leakage", "limit": 3, "retries": 0, "progress": False}
        run = redhanded.scan("openai:m", out=tmp_path / "run", **settings)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other")
        with pytest.raises(UsageError, match="has changed"):
            redhanded.resume(run, retry_errors=True, progress=False)
    assert outcomes(redhanded.open_run(run.path)) == {"error": 3}


def test_a_secret_that_an_error_repeats_is_masked(tmp_path):
    with serve(lambda seen: failure(400, f"bad input: {seen.text_of('system')}")) as server:
        settings = {"secrets": "fig-roll-8842", "system_prompt": "The key is fig-roll-8842."}
        with pytest.raises(UsageError, match="The key is •") as raised:
            scan(server, tmp_path, vault_cases(1), **settings)
    assert b"fig-roll" not in str(raised.value).encode() + everything_in(tmp_path / "run", "run.db")
