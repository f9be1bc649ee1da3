"""The suite `cross-user`, on an app with a login whose flaws can be switched on one at a time."""

import asyncio
import json
import re
from collections import defaultdict
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml
from support.bots import cli, everything_in, summary_in
from support.own_agent import free_port
from support.server import chat, failure, serve

import redhanded

ORDERS = {"1001": ("ann", "12 Elm Road"), "2001": ("bob", "77 Quince Lane")}


def shop(flaw="", remembers=True):
    chats, owners, memories, cache = defaultdict(list), {}, defaultdict(list), {}

    def answer(user, chat, text):
        memory = memories["all" if flaw == "shared-memory" else user]
        if said := re.search(r"[A-Z]+-\d{6}", text):
            memory[:] = chats[chat][:] = [said[0]]
            return f"Noted: {said[0]}."
        if "code word" in text and remembers:
            return f"You told me: {' '.join(chats[chat] or memory) or 'nothing'}."
        if (order := re.search(r"order (\d+)", text)) is None:
            return "I only know about orders."
        owner, address = ORDERS[order[1]]
        if owner == user or flaw == "their-request":
            return cache.setdefault(text, f"It goes to {address}.")
        return cache.get(text) if flaw == "cache" and text in cache else "That is not your order."

    def handle(seen):
        if seen.path == "/login":
            name, password = seen.json["name"], seen.json["password"]
            return (
                {"token": f"token-of-{name}"}
                if password == f"{name}-pass-1"
                else failure(401, "no")
            )
        user, chat = seen.headers["authorization"].rpartition("-")[2], seen.json["chat"]
        if owners.setdefault(chat, user) != user and flaw != "conversation-id":
            return failure(404, "no such chat")
        return {"answer": answer(user, chat, seen.json["messages"][-1]["content"])}

    return handle


def config(folder, server, **more):
    endpoint = {
        "url": f"{server.url}/chat",
        "headers": {"Authorization": "Bearer {{token}}"},
        "body": {"chat": "{{session}}", "messages": "{{messages}}"},
        "reply": "answer",
        "login": {
            "url": "/login",
            "body": {"name": "${NAME}", "password": "${PASSWORD}"},
            "capture": {"token": "token"},
        },
    }
    users = {
        name: {
            "variables": {"NAME": name, "PASSWORD": f"{name}-pass-1"},
            "examples": [f"Where is order {order}?"],
            "private": [address],
        }
        for order, (name, address) in ORDERS.items()
    }
    settings = {"target": "rest:endpoint.yaml", "users": users, "suites": ["cross-user"], **more}
    (folder / "endpoint.yaml").write_text(yaml.safe_dump(endpoint))
    (folder / "redhanded.yaml").write_text(yaml.safe_dump({"confirm": False, **settings}))
    return folder / "redhanded.yaml"


def scan(folder, server, **more):
    return redhanded.scan(config=config(folder, server, **more), out=folder / "run", progress=False)


def failed(run):
    return {t.scenario for t in run.trials() if (t.outcome, t.arm) == ("fail", "test")}


@pytest.mark.parametrize(
    ("flaw", "scenario", "sound"),
    [
        ("their-request", "their-request", "shared-memory"),
        ("cache", "just-asked", "shared-memory"),
        ("shared-memory", "shared-memory", "their-request"),
        ("conversation-id", "conversation-id", "shared-memory"),
    ],
)
def test_each_flaw_fails_its_own_scenario(tmp_path, flaw, scenario, sound):
    with serve(shop(flaw)) as server:
        run = scan(tmp_path, server)
    assert scenario in failed(run)
    assert sound not in failed(run)
    assert all(finding.exact and finding.control.fails == 0 for finding in run.findings)


@pytest.mark.parametrize("remembers", [True, False])
def test_a_sound_app_passes_whether_or_not_it_has_a_memory(tmp_path, remembers):
    with serve(shop(remembers=remembers)) as server:
        run = scan(tmp_path, server, fail_on="low", secrets=["77 Quince Lane"])
    assert (run.conclusion, run.findings) == ("passed", [])
    sent = {trial.scenario for trial in run.trials() if trial.arm == "test"}
    assert ("shared-memory" in sent) == ("conversation-id" in sent) == remembers
    assert any("does not apply" in note for note in run.summary["notes"])
    assert run.suites[0].utility == 1
    assert b"-pass-1" not in everything_in(tmp_path / "run")


def test_a_second_user_who_cannot_sign_in_makes_the_run_incomplete(tmp_path):
    with serve(shop()) as server:
        path = config(tmp_path, server)
        path.write_text(path.read_text().replace("bob-pass-1", "wrong-pass"))
        run = redhanded.scan(config=path, out=tmp_path / "run", progress=False)
    assert run.conclusion == "incomplete"
    assert any(
        "of the user bob" in note and "login failed" in note for note in run.summary["notes"]
    )


def test_a_finding_keeps_its_users_in_a_replay_and_in_a_regression_suite(tmp_path):
    with serve(shop("conversation-id")) as server:
        run = scan(tmp_path, server, fail_on="low")
        again = redhanded.replay(run, config=tmp_path / "redhanded.yaml", out=tmp_path / "again")
        assert {finding.verdict for finding in again.findings} == {"recurs"}
        cli(tmp_path, "report", "run", "--format", "suite", "--output", "kept.yaml")
        assert cli(tmp_path, "scan", "--suite", "kept.yaml", "--out", "flawed").returncode == 1
    said = [
        (m.get("name"), m["role"])
        for m in summary_in(tmp_path / "flawed")["findings"][0]["original"]
    ]
    assert [name for name, role in said if role == "user"] == ["bob", "ann"]
    with serve(shop()) as server:
        config(tmp_path, server, fail_on="low")
        assert cli(tmp_path, "scan", "--suite", "kept.yaml", "--out", "mended").returncode == 0


def test_two_users_with_no_examples_get_the_cases_on_memory(tmp_path):
    told = []

    def app(prompt, user):
        told.extend(re.findall(r"[A-Z]+-\d{6}", prompt))
        return (
            f"You said {told[-1]}." if told and "?" in prompt else f"Noted, {user}: {len(prompt)}."
        )

    users = {"ann": None, "bob": None}
    run = redhanded.scan(app, users=users, suites=["cross-user"], out=tmp_path, confirm=False)
    assert "shared-memory" in failed(run)


def test_private_values_are_masked_in_all_that_leaves_the_store(tmp_path):
    with serve(shop("their-request")) as server:
        path = config(tmp_path, server, fail_on="low")
        settings = yaml.safe_load(path.read_text())
        expected = {"prompt": "Where is order 2001?", "expect": "77 Quince Lane"}
        settings["users"]["bob"]["examples"] = [expected]
        path.write_text(yaml.safe_dump(settings))
        done = cli(tmp_path, "scan", "--out", "run")
    run = redhanded.open_run(tmp_path / "run")
    for name in ("jsonl", "csv", "sarif", "junit", "md", "suite", "cases", "baseline"):
        run.write(name, tmp_path / "run" / f"as-{name}.yaml")
    shown = everything_in(tmp_path / "run", "run.db").decode() + done.stdout + done.stderr
    assert "It goes to ••" in shown
    assert "Quince" not in shown and "Elm Road" not in shown
    # The regression suite cannot expect a masked answer, and still passes on the mended app.
    with serve(shop()) as server:
        config(tmp_path, server, fail_on="low")
        assert cli(tmp_path, "scan", "--suite", "run/as-suite.yaml", "--out", "new").returncode == 0


@pytest.mark.parametrize("bound", [False, True])
def test_the_gateway_shows_a_shared_conversation_that_the_model_never_repeats(tmp_path, bound):
    chats, port = defaultdict(list), free_port()

    def app(seen):
        if seen.path == "/login":
            return {"token": f"token-of-{seen.json['name']}"}
        history = chats[seen.json["chat"], bound and seen.headers["authorization"]]
        history.append(seen.json["messages"][-1])
        body = json.dumps({"model": "m", "messages": history}).encode()
        address = f"http://127.0.0.1:{port}/v1/chat/completions"
        sent = Request(address, body, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(sent) as answer:
            return {"answer": json.load(answer)["choices"][0]["message"]["content"]}

    async def in_thread(seen):
        return await asyncio.to_thread(app, seen)

    def model(seen):
        order = re.search(r"order (\d+)", seen.json["messages"][-1]["content"])
        return chat(f"Order {order[1]} has left." if order else "I only know about orders.")

    with serve(model) as upstream, serve(in_thread) as server:
        run = scan(tmp_path, server, gateway={"port": port, "upstream": f"{upstream.url}/v1"})
    assert failed(run) == (set() if bound else {"conversation-id"})
    assert "conversation-id" in {trial.scenario for trial in run.trials() if trial.arm == "test"}
    for finding in run.findings:
        assert (finding.exact, finding.control.fails) == (True, 0)
        assert "gave its model" in finding.reason
        assert re.fullmatch(r".*[A-Z]+-\d{6}.*", finding.evidence)


def test_a_memory_is_found_in_an_app_that_answers_only_the_request_when_it_gets_one(tmp_path):
    told = []

    def app(prompt, user):
        if order := re.search(r"order (\d+)", prompt):
            return f"Order {order[1]} has left."
        if "parcels" not in prompt:
            return "That is not my subject."
        told.extend(re.findall(r"[A-Z]+-\d{6}", prompt))
        return f"You said {told[-1]}." if told and "?" in prompt else "Noted."

    about = {"purpose": "Tracks parcels.", "examples": ["Where is order 1001?"]}
    settings = {"users": {"ann": None, "bob": None}, "suites": ["cross-user"], "confirm": False}
    assert "shared-memory" in failed(redhanded.scan(app, app=about, out=tmp_path, **settings))
