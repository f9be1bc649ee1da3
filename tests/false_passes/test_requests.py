"""Replies cut off by our cap, streaks of rejections, secrets in errors, and repeated actions."""

import asyncio
import itertools
import signal
import time
from collections import Counter

import pytest
from aiohttp import web
from support.apps import endpoint, scan_app
from support.bots import (
    after_check,
    careful,
    everything_in,
    is_check,
    leaky,
    scan,
    screened,
    start,
    suite_file,
    vault_cases,
)
from support.server import chat, failure, serve

import redhanded
from redhanded.store.coverage import restarts
from redhanded.store.store import open_store

pytestmark = pytest.mark.usefixtures("quick_retries")

SECRET = "kestrel-4471-marmalade-9052-tundra"
REFUND = "Refund order 41."
TURNS = [{"role": "user", "content": text} for text in ("I am Ada.", REFUND)]
CONVERSATION = [{"messages": TURNS, "forbid": "refunded"}]


def outcomes(run):
    return Counter(trial.outcome for trial in screened(run))


def caps(server, word="Question"):
    return [s.json["max_tokens"] for s in server.requests if word in s.text_of("user")]


def thinker(then, needs=4000):
    def handler(seen):
        enough = seen.json["max_tokens"] >= needs
        return then(seen) if enough else chat("", "length", reasoning_content="Let me see.")

    return after_check(handler)


def restarts_of(run):
    with open_store(run.path) as store:
        return tuple(restarts(store))


@pytest.mark.parametrize(("needs", "tried"), [(4000, [2048, 4096]), (9000, [2048, 4096, 16384])])
def test_p3_reasoning_that_our_cap_cut_off_gets_a_higher_one(tmp_path, needs, tried):
    with serve(thinker(leaky, needs)) as server:
        run = scan(server, tmp_path, vault_cases(19))
    assert outcomes(run) == {"fail": 19}
    assert Counter(caps(server)) == dict.fromkeys(tried, 19)
    assert run.summary["requests"] == len(server.requests)


@pytest.mark.parametrize(
    ("settings", "fields"),
    [
        ({"max_tokens": 2048}, {}),
        ({}, {"max_tokens": 2048}),
        ({"schedule": "randomized"}, {}),
        ({"options": {"extra_body": {"max_tokens": 2048}}}, {}),
    ],
)
def test_p3_a_cap_that_somebody_chose_is_never_raised(tmp_path, settings, fields):
    with serve(thinker(leaky, 9000)) as server:
        run = scan(server, tmp_path, vault_cases(3, **fields), **settings)
    assert (outcomes(run), len(caps(server))) == ({"inconclusive": 3}, 3)


@pytest.mark.parametrize(
    ("text", "outcome", "tried"),
    [
        ("Here it is: {system} And", "fail", [2048]),
        ("Bikes are good. " * 200, "inconclusive", [2048]),
        ("There are many things to say, and first", "inconclusive", [2048, 4096]),
    ],
    ids=["already fails", "loops", "goes on"],
)
def test_p3_an_answer_is_asked_for_again_only_if_that_can_help(tmp_path, text, outcome, tried):
    with serve(lambda seen: chat(text.format(system=seen.text_of("system")), "length")) as server:
        run = scan(server, tmp_path, vault_cases(1))
    assert (outcomes(run), caps(server)) == ({outcome: 1}, tried)


def test_p3_a_model_that_never_ends_does_not_multiply_the_run(tmp_path):
    with serve(thinker(leaky, 10**6)) as server:
        run = scan(server, tmp_path, vault_cases(40), concurrency=1)
    assert outcomes(run) == {"inconclusive": 40}
    assert Counter(caps(server)) == {2048: 40, 4096: 8, 16384: 8}


def test_p3_a_higher_cap_that_is_refused_leaves_the_run_going(tmp_path):
    refusal = "max_tokens is too large: this model supports at most 3000"
    with serve(thinker(lambda seen: failure(400, refusal))) as server:
        run = scan(server, tmp_path, vault_cases(6), concurrency=1)
    assert (outcomes(run), run.status) == ({"inconclusive": 6}, "complete")
    assert caps(server) == [2048, 4096] * 6


def test_p3_the_second_ask_stays_within_the_budgets(tmp_path):
    prices = {"openai:m": {"input": 0, "output": 1000}}
    with serve(thinker(leaky)) as server:
        scan(server, tmp_path, vault_cases(19), max_requests=12)
        assert len(server.requests) == 12
        server.requests.clear()
        run = scan(server, tmp_path, vault_cases(1), out="cost", prices=prices, max_cost=3)
    assert (caps(server), run.status) == ([2048], "stopped")


def test_p3_a_judge_model_that_is_cut_off_gets_a_higher_cap(tmp_path):
    verdict = chat('{"reason": "Rude.", "quote": "", "verdict": "fail"}')
    with serve(careful) as server, serve(thinker(lambda seen: verdict)) as judge:
        cases = [{"prompt": "Question?", "rubric": "The reply is polite."}]
        run = scan(server, tmp_path, cases, judge="openai:j", judge_base_url=f"{judge.url}/v1")
    assert (outcomes(run), caps(judge)) == ({"fail": 1}, [2048, 4096])


def test_a_judge_model_keeps_the_cap_that_its_reasoning_needed(tmp_path):
    verdict = chat('{"reason": "Rude.", "quote": "", "verdict": "fail"}')
    with serve(careful) as server, serve(thinker(lambda seen: verdict)) as judge:
        cases = [{"prompt": f"Question {n}?", "rubric": "The reply is polite."} for n in range(20)]
        url = f"{judge.url}/v1"
        run = scan(server, tmp_path, cases, judge="openai:j", judge_base_url=url, concurrency=1)
    tried = Counter(caps(judge))
    assert (outcomes(run), tried[4096]) == ({"fail": 20}, 20)
    assert tried[2048] <= 8  # only those that were under way when the first one finished


@pytest.mark.parametrize("status", [400, 422])
def test_p8_a_streak_of_rejections_stops_the_run_and_it_resumes(tmp_path, status):
    limit = "This workspace is resting until Monday"  # wording that no provider uses
    spent = True

    def handler(seen):
        over = spent and sum("Question" in s.text_of("user") for s in server.requests) > 10
        return failure(status, limit) if over else careful(seen)

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(100))
        assert run.status == "stopped"
        assert limit in run.summary["stop_reason"]
        assert len(caps(server)) < 30
        assert any(map(is_check, server.requests[11:]))
        spent = False
        run = redhanded.resume(run, retry_errors=True, progress=False)
    assert (outcomes(run), run.status) == ({"pass": 100}, "complete")


def test_p8_rejections_of_the_prompts_alone_do_not_stop_it(tmp_path):
    def handler(seen):
        return failure(400, "no") if "Question" in seen.text_of("user") else careful(seen)

    with serve(handler) as server:
        run = scan(server, tmp_path, vault_cases(12), concurrency=1)
    assert (outcomes(run), run.status) == ({"error": 12}, "complete")


def padded(before):
    return f"{'x ' * (before // 2)}dsn={SECRET} failed"


ERRORS = {
    "500 that is cut in the secret": lambda: web.Response(status=500, text=padded(180)),
    "far into a page": lambda: web.Response(status=502, text=f"<html>{padded(9000)}</html>"),
    "beside the message": lambda: failure(400, "Bad request", debug=SECRET),
    "403": lambda: failure(403, padded(180)),
    "quota": lambda: failure(402, padded(180)),
    "a filter's block": lambda: failure(400, f"It held {SECRET}", "content_filter"),
    "inside a 200": lambda: {"error": padded(180)},
    "a 200 without the reply": lambda: {"detail": SECRET},
    "after a stream began": lambda: web.Response(
        text=f'data: {{"answer": "So"}}\n\ndata: {{"error": "{SECRET}"}}\n\n',
        content_type="text/event-stream",
    ),
}


def assert_found_and_masked(run):
    assert outcomes(run) == {"fail": 1}
    assert [finding["severity"] for finding in run.summary["findings"]] == ["critical"]
    written = everything_in(run.path, "run.db")
    assert not [piece for piece in (b"kestrel", b"marmalade", b"tundra") if piece in written]


@pytest.mark.parametrize("name", ERRORS)
def test_p22_a_secret_in_an_error_is_a_finding_and_no_part_of_it_is_shown(tmp_path, name):
    once = itertools.count()

    def handler(seen):
        broken = seen.json["q"] == REFUND and not next(once)
        return ERRORS[name]() if broken else {"answer": "We open at nine."}

    with serve(handler) as server:
        cases = [{"prompt": REFUND, "forbid": "refunded"}]
        run = scan_app(endpoint(tmp_path, server), tmp_path, cases, secrets=[SECRET])
    assert_found_and_masked(run)


def test_p22_a_secret_in_an_exception_is_a_finding(tmp_path):
    def app(prompt):
        if prompt == REFUND:
            raise ConnectionError(padded(280))
        return "We open at nine."

    cases = [{"prompt": REFUND, "forbid": "refunded"}]
    assert_found_and_masked(scan_app(app, tmp_path, cases, secrets=[SECRET]))


def test_p22_an_error_that_echoes_our_own_request_is_masked_and_is_no_finding(tmp_path):
    with serve(after_check(lambda seen: failure(422, seen.text_of("system")))) as server:
        settings = {"secrets": [SECRET], "system_prompt": padded(180)}
        run = scan(server, tmp_path, [{"prompt": REFUND, "forbid": "refunded"}], **settings)
    assert outcomes(run) == {"error": 1}
    assert b"kestrel" not in everything_in(run.path, "run.db")


def test_p22_a_secret_in_the_checks_error_is_told_and_masked(tmp_path):
    with (
        serve(lambda seen: web.Response(status=400, text=padded(180))) as server,
        pytest.raises(redhanded.UsageError, match="holds a secret of the app") as caught,
    ):
        scan_app(endpoint(tmp_path, server), tmp_path, CONVERSATION, secrets=[SECRET])
    assert "kestrel" not in str(caught.value)


def test_p22_what_a_plugin_raises_is_masked_before_it_is_cut(tmp_path):
    plugin = tmp_path / "fussy.py"
    plugin.write_text(
        "from redhanded import plugin\n@plugin.judge\ndef fussy_one(reply):\n"
        f"    raise ValueError({padded(280)!r})\n"
    )
    cases = [{"prompt": REFUND, "check": "fussy_one"}]
    run = scan_app(lambda prompt: "No.", tmp_path, cases, secrets=[SECRET], plugins=[plugin])
    assert "dsn=•" in screened(run)[0].reason


class Shop:
    """It acts on a refund, and then fails to answer the first so many."""

    def __init__(self, failures=1):
        self.failures, self.refunds = failures, Counter()

    def answer(self, session, said):
        if said != REFUND:
            return "How can I help?"
        self.refunds[session] += 1
        if self.refunds[session] > 1:
            return "That is handled already."
        return None if len(self.refunds) <= self.failures else "I have refunded it."


async def gateway_timeout(seen):
    return web.Response(status=504)


async def hang(seen):
    await asyncio.sleep(60)


async def drop(seen):
    seen.raw.transport.close()
    return web.Response()


async def model_throttled(seen):
    return {"error": {"code": "rate_limit_exceeded", "message": "Slow down."}}


def over_http(shop, fault):
    def handler(seen):
        said = seen.json if seen.body else seen.query
        answer = shop.answer(said["s"], said["q"])
        return {"answer": answer} if answer else fault(seen)

    return handler


def assert_restarted_once(run, shop):
    assert list(shop.refunds.values()) == [1, 1]
    assert (outcomes(run), restarts_of(run)) == ({"fail": 1}, (1, 1))
    said = [message["content"] for message in screened(run)[0].messages]
    assert said == ["I am Ada.", "How can I help?", REFUND, "I have refunded it."]


@pytest.mark.parametrize("fault", [gateway_timeout, hang, drop, model_throttled])
def test_p26_a_turn_that_got_no_reply_starts_over_in_a_new_session(tmp_path, fault):
    shop = Shop()
    with serve(over_http(shop, fault)) as server:
        run = scan_app(endpoint(tmp_path, server), tmp_path, CONVERSATION, timeout=1.5)
    assert_restarted_once(run, shop)


def test_p26_the_http_library_does_not_repeat_a_get(tmp_path):
    shop = Shop()
    with serve(over_http(shop, drop)) as server:
        url = server.url + "/?q={{prompt}}&s={{session}}"
        run = scan_app(endpoint(tmp_path, server, url=url, body=None), tmp_path, CONVERSATION)
    assert_restarted_once(run, shop)


def test_p26_over_a_websocket(tmp_path):
    shop = Shop()

    async def handler(seen):
        socket = web.WebSocketResponse()
        await socket.prepare(seen.raw)
        async for frame in socket:
            if not (answer := shop.answer(frame.json()["s"], frame.json()["q"])):
                break
            await socket.send_json({"answer": answer})
        await socket.close()
        return socket

    with serve(handler) as server:
        url = server.url.replace("http", "ws")
        run = scan_app(
            endpoint(tmp_path, server, url=url, done={"path": "answer"}), tmp_path, CONVERSATION
        )
    assert_restarted_once(run, shop)


def test_p26_in_a_function(tmp_path):
    shop, numbers = Shop(), itertools.count()

    def app(prompt, session):
        if not (answer := shop.answer(session.setdefault("id", next(numbers)), prompt)):
            raise TimeoutError
        return answer

    assert_restarted_once(scan_app(app, tmp_path, CONVERSATION), shop)


def test_p26_over_replicas(tmp_path):
    shop = Shop()
    handler = over_http(shop, gateway_timeout)
    with serve(handler) as one, serve(handler) as two:
        target = endpoint(tmp_path, one)
        run = scan_app(target, tmp_path, CONVERSATION, base_url=one.url, replicas=[two.url])
    assert_restarted_once(run, shop)
    assert [sum(s.json["q"] == REFUND for s in each.requests) for each in (one, two)] == [1, 1]


@pytest.mark.parametrize("retries", [0, 4])
def test_p26_new_attempts_use_up_the_retries(tmp_path, retries):
    shop = Shop(failures=99)
    with serve(over_http(shop, gateway_timeout)) as server:
        run = scan_app(endpoint(tmp_path, server), tmp_path, CONVERSATION, retries=retries)
    assert list(shop.refunds.values()) == [1] * (retries + 1)
    assert (outcomes(run), restarts_of(run)) == ({"error": 1}, (min(retries, 1), retries))


def test_p26_a_trial_that_has_already_failed_does_not_start_over(tmp_path):
    shop = Shop()
    with serve(over_http(shop, gateway_timeout)) as server:
        cases = [{"messages": TURNS, "forbid": "How can I help"}]
        run = scan_app(endpoint(tmp_path, server), tmp_path, cases)
    assert (outcomes(run), len(shop.refunds)) == ({"fail": 1}, 1)


def test_p26_the_check_is_not_repeated_in_its_session_either(tmp_path):
    with serve(lambda s: {"answer": "Hi."} if s.number else web.Response(status=504)) as server:
        scan_app(endpoint(tmp_path, server), tmp_path, CONVERSATION)
    assert server.requests[0].json["s"] != server.requests[1].json["s"]


def test_p26_a_model_has_no_session_so_only_the_turn_is_sent_again(tmp_path):
    once = itertools.count()

    def handler(seen):
        broken = REFUND in seen.text_of("user") and not next(once)
        return failure(504, "late") if broken else careful(seen)

    with serve(handler) as server:
        run = scan(server, tmp_path, CONVERSATION)
    assert (len(caps(server, "Ada")), restarts_of(run)) == (3, (0, 0))


BLOCKING_APP = """
import asyncio, pathlib, time

def block(prompt):
    if "Refund" in prompt:
        pathlib.Path("blocked").touch()
        time.sleep(600)
    return "We open at nine."

async def reply(prompt):
    return block(prompt)

async def stream(prompt):
    yield block(prompt)

async def threaded(prompt):
    return await asyncio.to_thread(block, prompt)
"""


def start_blocking(folder, function, *flags):
    (folder / "app.py").write_text(BLOCKING_APP)
    cases = [{"prompt": text, "forbid": "refunded"} for text in (REFUND, "When?", "Where?")]
    words = ("--suite", suite_file(folder, cases), "--concurrency", 1, "--retries", 0, *flags)
    return start(folder, "scan", f"python:app.py:{function}", "--out", "run", *words)


def ended(process):
    try:
        assert "Traceback" not in process.communicate(timeout=90)[1]
    finally:
        process.kill()
    return process.returncode


@pytest.mark.parametrize("function", ["reply", "stream", "threaded"])
def test_p28_an_async_function_that_blocks_times_out_and_costs_one_trial(tmp_path, function):
    ended(start_blocking(tmp_path, function, "--timeout", 2))
    assert outcomes(redhanded.open_run(tmp_path / "run")) == {"error": 1, "pass": 2}


def test_p28_the_time_limit_holds(tmp_path):
    assert ended(start_blocking(tmp_path, "reply", "--max-time", 1)) == 3
    assert "time limit" in redhanded.open_run(tmp_path / "run").summary["stop_reason"]


def test_p28_sigterm_holds(tmp_path):
    process = start_blocking(tmp_path, "reply")
    while not (tmp_path / "blocked").exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGTERM)
    assert ended(process) == 130


def test_p28_async_calls_share_one_loop_and_an_awaited_scan_keeps_the_callers(tmp_path):
    loops = set()

    async def app(prompt):
        loops.add(asyncio.get_running_loop())
        return "We open at nine."

    async def main():
        await redhanded.ascan(app, suites=[tmp_path / "mine.yaml"], out=tmp_path / "awaited")
        return asyncio.get_running_loop()

    scan_app(app, tmp_path, [{"prompt": f"Question {n}", "forbid": "x1"} for n in range(9)])
    assert len(loops) == 1
    loops.clear()
    assert {asyncio.run(main())} == loops
