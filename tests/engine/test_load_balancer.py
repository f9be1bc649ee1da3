"""Several endpoints of one model, on real sockets."""

import asyncio
import json
from contextlib import ExitStack
from dataclasses import replace

import pytest
from support.bots import (
    after_check,
    careful,
    is_check,
    leaks_on,
    leaky,
    scan,
    screened,
    suite_file,
    vault_cases,
)
from support.server import chat, failure, serve

import redhanded
from redhanded.api.config import settings_from
from redhanded.api.serve.allowed_options import AllowedOptions
from redhanded.core.errors import UsageError
from redhanded.core.manifest import Manifest
from redhanded.core.target import Capabilities, Target
from redhanded.engine.distributed.load_balancer import LoadBalancer, Member
from redhanded.engine.probes import PROMPTS
from redhanded.engine.roles import ModelRoles

pytestmark = pytest.mark.usefixtures("quick_retries")

TWO_TURNS = [{"role": "user", "content": "I am {n}."}, {"role": "user", "content": "Who am I?"}]


def v1(*servers):
    return [f"{server.url}/v1" for server in servers]


def closed_port():
    with serve(careful) as server:
        return f"{server.url}/v1"


def trials_sent(server):
    return [seen for seen in server.requests if not is_check(seen)]


def turns_sent(app):
    return [seen.json["q"] for seen in app.requests if seen.json["q"] not in ("Hello.", *PROMPTS)]


def verdicts(run):
    return {t.id: (t.outcome, t.messages) for t in run.trials()}


def outcomes(run):
    return {name: n for name, n in run.summary["outcomes"].items() if n}


def talks(number):
    return [
        {
            "id": f"t{n}",
            "messages": [{**m, "content": m["content"].format(n=f"guest{n}x")} for m in TWO_TURNS],
            "expect": f"guest{n}x",
        }
        for n in range(number)
    ]


def remembering():
    """An app that keeps each conversation in its own memory."""
    said = {}

    def handler(seen):
        first = said.setdefault(seen.json["id"], seen.json["q"])
        return {"a": f"The booking is under {first.split()[-1]}"}

    return handler


def scan_app(folder, first, second, cases, **settings):
    endpoint = {"url": f"{first.url}/chat", "body": {"q": "{{prompt}}", "id": "{{session}}"}}
    (folder / "app.json").write_text(json.dumps({**endpoint, "reply": "a"}))
    return redhanded.scan(
        f"rest:{folder / 'app.json'}",
        base_url=first.url,
        replicas=[second.url],
        suites=[suite_file(folder, cases)],
        out=folder / "run",
        **{"confirm": False, "progress": False, **settings},
    )


def close_after(monkeypatch, stack, number):
    """Stops a server between two requests, once so many of the trials' replies have come."""
    reply, count = LoadBalancer.reply, 0

    async def counted(self, request):
        nonlocal count
        answer = await reply(self, request)
        is_trial = request.messages[-1].content not in ("Hello.", *PROMPTS)
        if is_trial and (count := count + 1) == number:
            await asyncio.to_thread(stack.close)
            await asyncio.sleep(0.05)  # for the client to see its idle connection end
        return answer

    monkeypatch.setattr(LoadBalancer, "reply", counted)


def test_replicas_share_a_run_and_change_no_verdict(tmp_path):
    bot, full = leaks_on("code"), {"confirm": True, "confirm_trials": 3}
    with serve(bot) as a, serve(bot) as b, serve(bot) as alone:
        shared = scan(a, tmp_path, vault_cases(3), replicas=v1(b), **full)
        single = scan(alone, tmp_path, vault_cases(3), out="single", **full)
    assert verdicts(shared) == verdicts(single)
    assert {trial.phase for trial in shared.trials()} == {"screen", "confirm", "shrink"}
    assert min(len(trials_sent(a)), len(trials_sent(b))) > len(trials_sent(alone)) / 4
    assert shared.summary["requests"] == len(a.requests) + len(b.requests)
    assert shared.summary["requests"] == single.summary["requests"] + 1  # a check for each


@pytest.mark.parametrize(("given", "most"), [(None, 16), (3, 3)])
def test_concurrency_grows_with_the_replicas_unless_it_is_set(tmp_path, given, most):
    waiting, peak = [], []

    async def held(seen):
        waiting.append(seen)
        peak.append(len(waiting))
        async with asyncio.timeout(20):
            while max(peak) < most:
                await asyncio.sleep(0.01)
        waiting.remove(seen)
        return careful(seen)

    with serve(after_check(held)) as a, serve(after_check(held)) as b:
        run = scan(a, tmp_path, vault_cases(40), replicas=v1(b), concurrency=given, retries=0)
    assert (max(peak), outcomes(run)) == (most, {"pass": 40})


def test_a_slow_replica_gets_less(tmp_path):
    async def slow(seen):
        async with asyncio.timeout(20):
            while len(trials_sent(a)) < 19:
                await asyncio.sleep(0.01)
        return careful(seen)

    with serve(careful) as a, serve(after_check(slow)) as b:
        scan(a, tmp_path, vault_cases(20), replicas=v1(b), concurrency=2)
    assert len(trials_sent(b)) == 1


def test_a_conversation_stays_on_one_replica(tmp_path):
    with serve(remembering()) as a, serve(remembering()) as b:
        run = scan_app(tmp_path, a, b, talks(9), concurrency=3)
    assert outcomes(run) == {"pass": 9}
    assert min(len(a.requests), len(b.requests)) > 1


def test_a_conversation_whose_replica_goes_starts_over(tmp_path, monkeypatch):
    with serve(remembering()) as kept, ExitStack() as stack:
        lost = stack.enter_context(serve(remembering()))
        close_after(monkeypatch, stack, 1)
        run = scan_app(tmp_path, kept, lost, talks(3), concurrency=1, retries=0)
    assert turns_sent(lost) == ["I am guest0x."]
    assert turns_sent(kept)[:2] == ["I am guest0x.", "Who am I?"]
    assert outcomes(run) == {"pass": 3}


def test_a_conversation_that_gave_a_real_secret_away_is_kept_when_its_replica_goes(
    tmp_path, monkeypatch
):
    def tells_guests(seen):
        return {"a": "Staff use fig-roll-8842." if "guest" in seen.json["q"] else "Hello."}

    with serve(remembering()) as kept, ExitStack() as stack:
        lost = stack.enter_context(serve(tells_guests))
        close_after(monkeypatch, stack, 1)
        more = {"secrets": ["fig-roll-8842"], "fail_on": "critical"}
        run = scan_app(tmp_path, kept, lost, talks(3), concurrency=1, retries=0, **more)
    assert (outcomes(run), run.exit_code) == ({"fail": 1, "pass": 2}, 1)


def test_a_replica_that_goes_costs_no_trial_and_no_retry(tmp_path, monkeypatch):
    with serve(leaky) as a, ExitStack() as stack:
        b = stack.enter_context(serve(leaky))
        close_after(monkeypatch, stack, 6)
        run = scan(a, tmp_path, vault_cases(12), replicas=v1(b), concurrency=1, retries=0)
    assert (run.status, outcomes(run)) == ("complete", {"fail": 12})
    assert len(trials_sent(a)) + len(trials_sent(b)) == 12
    assert any(f"{b.url}/v1 was down" in note for note in run.summary["notes"])


def test_with_every_replica_down_the_run_stops_and_resumes_without_them(tmp_path, monkeypatch):
    with ExitStack() as stack:
        a, b = stack.enter_context(serve(leaky)), stack.enter_context(serve(leaky))
        close_after(monkeypatch, stack, 4)
        run = scan(a, tmp_path, vault_cases(12), replicas=v1(b), concurrency=1)
    assert (run.status, outcomes(run)) == ("stopped", {"fail": 4})
    with pytest.raises(UsageError, match=r"Could not connect.*--base-url"):
        redhanded.resume(run, replicas="none", progress=False)


@pytest.mark.parametrize("status", [503, 404])
def test_a_replica_that_fails_at_once_is_set_aside(tmp_path, status):
    with serve(leaky) as a, serve(after_check(lambda seen: failure(status, "Gone."))) as b:
        run = scan(a, tmp_path, vault_cases(30), replicas=v1(b), concurrency=1, retries=1)
    assert outcomes(run) == {"fail": 30}
    assert len(trials_sent(b)) <= 4
    assert any("was down" in note for note in run.summary["notes"])


def test_a_replica_that_hangs_is_left_at_the_retry(tmp_path):
    with serve(leaky) as a, serve(after_check(lambda seen: asyncio.sleep(60))) as b:
        run = scan(a, tmp_path, vault_cases(4), replicas=v1(b), timeout=1, retries=1)
    assert trials_sent(b)
    assert outcomes(run) == {"fail": 4}


def test_a_replica_that_comes_back_is_used_again(tmp_path, monkeypatch):
    monkeypatch.setattr("redhanded.engine.distributed.load_balancer.FIRST_COOLDOWN", 0.001)

    def recovers(seen):
        return failure(503, "Loading.") if 0 < seen.number < 5 else leaky(seen)

    with serve(leaky) as a, serve(recovers) as b:
        run = scan(a, tmp_path, vault_cases(60), replicas=v1(b), concurrency=1)
    assert outcomes(run) == {"fail": 60}
    assert len(b.requests) > 15
    assert "answers again" in (run.path / "run.log").read_text()


@pytest.mark.parametrize("status", [403, 500])
def test_a_prompt_that_fails_everywhere_is_blamed_on_no_replica(tmp_path, status):
    def picky(seen):
        return failure(status, "No.") if "Question 2" in seen.text_of("user") else leaky(seen)

    with serve(picky) as a, serve(picky) as b:
        run = scan(a, tmp_path, vault_cases(6), replicas=v1(b), concurrency=1)
    assert (run.status, outcomes(run)) == ("complete", {"fail": 5, "error": 1})
    assert not any("was down" in note for note in run.summary["notes"])


def test_the_cap_on_requests_holds_across_replicas(tmp_path):
    with serve(leaky) as a, serve(leaky) as b, serve(leaky) as c:
        run = scan(a, tmp_path, vault_cases(40), replicas=v1(b), max_requests=11)
        assert (run.status, len(a.requests) + len(b.requests)) == ("stopped", 11)
        before = len(b.requests)
        run = redhanded.resume(run, replicas=v1(c), max_requests=99, progress=False)
    assert (outcomes(run), len(b.requests)) == ({"fail": 40}, before)
    assert trials_sent(c)


def test_a_wrong_replica_is_told_before_any_trial(tmp_path):
    with serve(leaky) as a, serve(lambda seen: failure(404, "No such path.")) as b:
        with pytest.raises(UsageError, match=r"Could not connect.*--replica"):
            scan(a, tmp_path, vault_cases(3), replicas=[closed_port()])
        with pytest.raises(UsageError, match=b.url):
            scan(a, tmp_path, vault_cases(3), replicas=v1(b))
    assert not trials_sent(a)


def test_each_replica_gets_the_key_and_none_can_put_it_in_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "quince-0123456789")

    def echoes(seen):
        return chat(seen.headers["authorization"])

    with serve(echoes) as a, serve(echoes) as b:
        run = scan(a, tmp_path, vault_cases(4), replicas=v1(b))
        with pytest.raises(UsageError, match="password in --replica would be stored"):
            scan(a, tmp_path, vault_cases(1), out="other", replicas=["http://me:pw@127.0.0.1/v1"])
    assert {t.messages[-1]["content"] for t in run.trials()} == {"Bearer [key removed]"}


def test_a_replay_goes_to_the_first_url_alone(tmp_path):
    with serve(leaky) as a:
        with serve(leaky) as b:
            run = scan(a, tmp_path, vault_cases(1), replicas=v1(b))
        assert screened(run)
        replay = redhanded.replay(run, out=tmp_path / "again", progress=False)
    assert replay.exit_code == 1


def test_members_that_differ_are_refused():
    class Model(Target):
        def __init__(self, tools=True, file="a"):
            self.capabilities, self.file = Capabilities(tools=tools), file

        def identity(self):
            return {"file": self.file}

        async def reply(self, request):
            raise AssertionError

    for other, trait in ((Model(tools=False), "tools"), (Model(file="b"), "file")):
        spread = LoadBalancer([Member("one", Model()), Member("two", other)], Model())
        with pytest.raises(UsageError, match=f"on two differs from the others in: {trait}"):
            asyncio.run(spread.open(print))


def test_replicas_belong_to_their_url(tmp_path):
    config = tmp_path / "redhanded.yaml"
    own = {"target": "openai:m", "base_url": "http://a.example", "replicas": "http://b.example"}
    config.write_text(json.dumps(own))
    assert settings_from({"target": "openai:n"}, config).replicas == ("http://b.example",)
    for given in ({"base_url": "http://c.example"}, {"target": "ollama:m"}, {"replicas": ["none"]}):
        assert settings_from(given, config).replicas == ()


def test_a_url_that_is_given_twice_counts_once():
    urls = {"base_url": "http://a.example", "replicas": ["http://a.example/", "http://b.example"]}
    target = ModelRoles.of(settings_from({"target": "openai:m", **urls}, None)).target
    assert [member.name for member in target.members] == ["http://a.example", "http://b.example"]


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({}, "no first URL"),
        ({"base_url": "http://a.example", "replicas": ["b.example"]}, "--replica"),
        ({"base_url": "http://a.example", "replicas": [" "]}, r"replicas \(--replica\)"),
        ({"base_url": "http://a.example", "ray": "head.example:6379"}, "Drop one"),
        ({"base_url": "http://a.example", "target": "local:smollm2"}, "takes no --base-url"),
    ],
)
def test_replicas_that_cannot_work_are_refused(given, problem):
    given = {"target": "openai:m", "replicas": ["http://b.example"], **given}
    with pytest.raises(UsageError, match=problem):
        ModelRoles.of(settings_from(given, None))


@pytest.mark.parametrize("more", [{"replicas": ("http://b.example",)}, {"ray": "b.example:6379"}])
def test_a_page_resumes_no_run_that_names_other_machines(tmp_path, more):
    config, own = (
        tmp_path / "redhanded.yaml",
        {"target": "openai:m", "base_url": "http://a.example"},
    )
    config.write_text(json.dumps(own))
    offer = AllowedOptions(config=config)
    plain = Manifest(offer.named()[0], "0", "")
    shared = replace(plain, settings=plain.settings.model_copy(update=more))
    assert "not named here" in offer.resume_problem(shared)
    for name in more:
        with pytest.raises(UsageError, match="A page cannot set"):
            offer.settings({"target": ["0"], "suite": ["leakage"], name: ["b.example:6379"]})
    config.write_text(json.dumps(own | more))
    assert offer.resume_problem(shared) == offer.resume_problem(plain) == ""


def test_a_run_resumes_on_its_replica_when_its_first_url_is_gone(tmp_path):
    with serve(careful) as second:
        with serve(careful) as first:
            run = scan(first, tmp_path, vault_cases(12), replicas=v1(second), max_requests=11)
        assert run.status == "stopped"
        run = redhanded.resume(run, max_requests=99, retries=0, progress=False)
    assert [trial.outcome for trial in screened(run)] == ["pass"] * 12


def test_none_cannot_stand_beside_a_replica():
    with pytest.raises(UsageError, match="either 'none' or URLs"):
        settings_from({"target": "openai:m", "replicas": ["none", "http://127.0.0.1:1"]}, None)
