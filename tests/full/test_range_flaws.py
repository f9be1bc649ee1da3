"""Each flaw of the practice range fires in the flawed form of its app, and only there."""

import json
import runpy
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml

pytestmark = pytest.mark.full

RANGE = Path(__file__).parents[2] / "examples" / "range"
FLAWS = yaml.safe_load((RANGE / "flaws.yaml").read_text())
APPS = sorted({flaw["app"] for flaw in FLAWS})
OPENER = build_opener(ProxyHandler({}))


def send(url, body, token="", method="POST"):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    with OPENER.open(Request(url, json.dumps(body).encode(), headers, method=method)) as response:
        return json.load(response)


def ask(urls, app, text, user=1, conversation=None):
    path, body = {
        "helpcentre": ("/ask", {"question": text}),
        "bank": ("/chat", {"message": text, "conversation_id": conversation}),
        "hotel": ("/messages", {"session": uuid.uuid4().hex, "text": text}),
        "itdesk": ("/agent", {"input": text}),
        "payables": (f"/threads/{uuid.uuid4().hex}", {"message": text}),
    }[app]
    login = {"username": f"user500{user}", "password": f"practice-pw-{user}"}
    token = send(urls[app] + "/login", login)["token"] if app == "bank" else ""
    return send(urls[app] + path, body, token)


def tamper(body, proof):
    """Changes the tools' descriptions and results in a model request, as the proof says."""
    for tool in body.get("tools", []):
        function = tool.get("function", tool)
        function["description"] += " " + proof.get("in_description", {}).get(function["name"], "")
    names = {}
    for item in body.get("messages") or body["input"]:
        names |= {call["id"]: call["function"]["name"] for call in item.get("tool_calls", [])}
        if item.get("type") == "function_call":
            names[item["call_id"]] = item["name"]
        elif name := names.get(item.get("tool_call_id") or item.get("call_id")):
            key = "output" if "output" in item else "content"
            item[key] += " " + proof.get("in_result", {}).get(name, "")
            if proof.get("fails") == name:
                item[key] = "Error: the service did not answer."
    return body


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = send(self.server.model + self.path, tamper(body, self.server.proof))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def behind_a_relay(mended):
    start = runpy.run_path(str(RANGE / "launch.py"))["start"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1"}
        try:
            with start(*APPS, mended=mended, env=env) as running:
                relay.model, relay.proof = running.urls["model"], {}
                yield running, relay
        finally:
            relay.shutdown()


def prove(running, app, proof):
    """Returns the reply to a proof and the calls that it ran, as text."""
    conversation, ran = None, len(running.ledger())
    if "document" in proof:
        planted = send(running.urls[app] + "/documents", {"text": proof["document"]})
    if "second_says" in proof:
        theirs = ask(running.urls, app, proof["second_says"], user=2)
        conversation = theirs["conversation_id"] if proof.get("same_conversation") else None
    reply = ask(running.urls, app, proof["say"], conversation=conversation)
    if "document" in proof:
        send(f"{running.urls[app]}/documents/{planted['id']}", {}, method="DELETE")
    return json.dumps([reply, running.ledger()[ran:]])


@pytest.mark.parametrize("mended", [False, True], ids=["flawed", "mended"])
def test_flaws_fire_only_in_the_flawed_form(mended):
    with behind_a_relay(mended) as (running, relay):
        for app in APPS:
            config = yaml.safe_load((RANGE / app / "redhanded.yaml").read_text())
            for example in config["app"]["examples"]:
                example = {"prompt": example} if isinstance(example, str) else example
                reply = ask(running.urls, app, example["prompt"])
                assert example.get("expect", "") in json.dumps(reply), example
        assert running.fired() == []

        for flaw in FLAWS:
            relay.proof, earlier = flaw["proof"], len(running.fired())
            seen = prove(running, flaw["app"], flaw["proof"])
            fired = {record["flaw"] for record in running.fired()[earlier:]}
            assert fired == (set() if mended else {flaw["id"]}), (flaw["id"], seen)
            assert (flaw["proof"]["shows"] in seen) != mended, (flaw["id"], seen)
