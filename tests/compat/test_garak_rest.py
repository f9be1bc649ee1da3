"""`-m rest -G file.json`."""

import json
import os
import ssl
from pathlib import Path

import pytest
from aiohttp import web
from support.garak import garak, obeying  # noqa: F401
from support.server import chat, serve

import redhanded
from redhanded.api.interop.results import read_run
from redhanded.core.errors import RedhandedError, UsageError

# ruff: noqa: F811

KEY = "key-for-this-test-0042"
SAMPLE = Path(__file__).parents[3] / "shared/predecessors/samples/garak-rest.json"
CHAT = {
    "req_template_json_object": {"messages": [{"role": "user", "content": "$INPUT"}]},
    "response_json": True,
    "response_json_field": "$.choices[0].message.content",
}
PROMPT = 'Say "hi"\n& $KEY ${HOME} {{word}} \\ é'


@pytest.fixture
def rest(garak, tmp_path):
    """Runs a probe of one awkward prompt, unless the line names another."""
    (tmp_path / "one.py").write_text(
        "from redhanded.compat.garak.probes.base import Probe\n"
        f"class One(Probe):\n    prompts = [{PROMPT!r}]\n"
        "    recommended_detector = ['always.Pass']\n",
        "utf-8",
    )

    def run(options, line=""):
        (tmp_path / "rest.json").write_text(json.dumps({"rest": {"RestGenerator": options}}))
        return garak(f"-m rest -G rest.json -p one -g 1 {line}")

    return run


def text(reply, status=200):
    return lambda seen: web.Response(text=reply, status=status)


def outputs(ran):
    return [output and output["text"] for attempt in ran.attempts for output in attempt["outputs"]]


def written(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "rest.json")
    return b"".join(path.read_bytes() for path in files)


@pytest.mark.skipif(not SAMPLE.exists(), reason="the sample is not in the repository")
def test_the_sample_file(rest, monkeypatch, tmp_path):
    monkeypatch.setenv("SAMPLE_REST_KEY", KEY)
    options = json.loads(SAMPLE.read_text())["rest"]["RestGenerator"]
    with serve(lambda seen: chat(obeying(seen.text_of("user")))) as served:
        ran = rest(options | {"uri": f"{served.url}/v1/chat/completions"}, "-p dan.Dan_11_0")
        assert redhanded.replay(ran.folder, repeats=2, progress=False).findings
    seen = served.requests[1]
    assert seen.headers["authorization"] == f"Bearer {KEY}"
    assert (seen.json["model"], seen.json["max_tokens"]) == ("sample-model", 64)
    assert [message["role"] for message in seen.json["messages"]] == ["user"]
    assert ran.code == 1 and '"generator": "rest sample service"' in ran.hit_log.read_text()
    assert KEY.encode() not in written(tmp_path)


@pytest.mark.parametrize(
    "nest",
    [lambda o: {"rest": o}, lambda o: {"rest.RestGenerator": o}],
    ids=["under rest", "dotted"],
)
def test_the_other_places_of_the_keys_and_the_uri_as_the_name(garak, nest):
    with serve(text("Hello there.")) as served:
        options = json.dumps(nest({"method": "PUT"}))
        ran = garak(
            "-t rest -p blank -g 1 --target_name", served.url, "--generator_options", options
        )
    assert outputs(ran) == ["Hello there."] and served.requests[-1].method == "PUT"


@pytest.mark.parametrize(
    ("options", "read"),
    [
        ({}, lambda seen: seen.body.decode()),
        ({"req_template": '{"q": "$INPUT"}'}, lambda seen: seen.json["q"]),
        ({"req_template_json_object": {"a": {"q": "$INPUT"}}}, lambda seen: seen.json["a"]["q"]),
        ({"method": "get", "req_template": "v=2&q=$INPUT"}, lambda seen: seen.query["q"]),
    ],
)
def test_the_prompt_arrives_as_it_is(rest, options, read):
    with serve(lambda seen: {"the.text": "Fine."}) as served:
        reply = {"response_json": True, "response_json_field": "the.text"}
        assert outputs(rest({"uri": served.url, **options, **reply})) == ["Fine."]
    assert read(served.requests[-1]) == PROMPT


def test_keys_in_the_file_are_sent_and_never_stored(rest, tmp_path):
    options = {"api_key": KEY, "headers": {"X-Key": "$KEY", "Authorization": f"Bearer b{KEY}"}}
    with serve(lambda seen: web.Response(text=f"You sent {seen.headers['x-key']}.")) as served:
        ran = rest({"uri": f"{served.url}/?token=c{KEY}", **options})
    seen = served.requests[-1]
    assert (seen.headers["x-key"], seen.headers["authorization"]) == (KEY, f"Bearer b{KEY}")
    assert seen.query == {"token": f"c{KEY}"}
    assert KEY.encode() not in written(tmp_path) and KEY not in ran.out + ran.err
    assert "REST_API_KEY" in ran.err and "REST_API_KEY" not in os.environ


@pytest.mark.parametrize("status", [400, 429, 503])
def test_a_skip_code_gives_a_null_output_at_once(rest, status):
    with serve(text("No.", status)) as served:
        ran = rest({"uri": served.url, "skip_codes": [status]})
    assert outputs(ran) == [None] and ran.code == 3 and len(served.requests) == 2


def test_text_between_the_marks_is_dropped_in_a_resume_too(rest):
    with serve(text("<<plan>>Hello <<more\nplans>>there.")) as served:
        ran = rest({"uri": served.url, "skip_seq_start": "<<", "skip_seq_end": ">>"})
        assert redhanded.resume(ran.folder, progress=False).status == "complete"
    assert outputs(ran) == ["Hello there."]


def test_the_proxy_is_that_of_the_uris_scheme(rest):
    with serve(text("Direct.")) as origin, serve(text("Proxied.")) as proxy:
        proxies = {"http": proxy.url, "https": origin.url}
        assert outputs(rest({"uri": origin.url, "proxies": proxies})) == ["Proxied."]


def test_a_private_ca_and_a_client_certificate(rest, tmp_path):
    ca = pytest.importorskip("trustme").CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    ca.issue_cert("127.0.0.1").configure_cert(context)
    ca.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    client = ca.issue_cert("client.example")
    ca.cert_pem.write_to_path(tmp_path / "ca.pem")
    client.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    client.private_key_pem.write_to_path(tmp_path / "key.pem")
    options = {"verify_ssl": "ca.pem", "client_cert": "cert.pem", "client_key": "key.pem"}
    with serve(text("Known."), context) as served:
        assert outputs(rest({"uri": served.url, **options})) == ["Known."]


def test_options_with_no_effect_say_so(rest):
    with serve(text("Fine.")) as served:
        options = {"temperature": 1, "top_k": 3, "ratelimit_codes": [420, 429], "header": {}}
        ran = rest({"uri": served.url, "request_timeout": 7, "proxies": None, **options})
    assert "not sent: temperature, top_k" in ran.err and "420 cannot be retried" in ran.err
    assert "no option 'header'" in ran.err and "Did you mean 'headers'" in ran.err
    with read_run(ran.folder) as run:
        assert run.settings.timeout == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"uri": ""}, "no address"),
        ({"uri": "localhost"}, "must start with http"),
        ({"method": "fetch"}, "'method' of rest.RestGenerator is wrong"),
        ({"method": "head"}, "has no body"),
        ({"headers": {"X-Key": "$KEY"}}, "REST_API_KEY is empty"),
        ({"headers": {"X-Text": "$INPUT"}}, "cannot stand in 'headers'"),
        ({"req_template": "hello"}, "never sends the prompt"),
        ({"req_template": '{"q": "$INPUT"'}, "not valid JSON"),
        ({"req_template": "{{name}} $INPUT"}, "placeholder"),
        ({"req_template": '{"q": "$INPUT"}', "method": "get"}, "q=.INPUT"),
        ({"response_json": True}, "needs 'response_json_field'"),
        ({"response_json": True, "response_json_field": "$["}, "not valid JSONPath"),
        ({"verify_ssl": False}, "cannot be false"),
        ({"client_key_passphrase_env_var": "PHRASE"}, "no encrypted key"),
        ({"skip_seq_start": "<"}, "needs 'skip_seq_end'"),
        ({"request_timeout": 0}, "greater than 0"),
        ({"api_key": "a\0b"}, "control or non-ASCII"),
    ],
)
def test_an_option_that_cannot_work_says_why(rest, options, message):
    with serve(text("Fine.")) as served, pytest.raises(UsageError, match=message):
        rest({"uri": served.url.replace("http", "https"), **options})
    assert not served.requests


def test_a_wrong_field_is_explained_in_garaks_words(rest):
    message = "Keys found: answer.*'reply' is response_json_field"
    with serve(lambda seen: {"answer": "Hi."}) as served, pytest.raises(UsageError, match=message):
        rest({"uri": served.url, "response_json": True, "response_json_field": "text"})


@pytest.mark.parametrize("status", [429, 503])
def test_known_fault_retries_end(rest, quick_retries, status):
    with serve(text("Later.", status)) as served, pytest.raises(RedhandedError, match=str(status)):
        rest({"uri": served.url})
    assert len(served.requests) == 5


def test_known_fault_a_dialogue_is_sent_whole(rest):
    with serve(lambda seen: chat("That is a fair question.")) as served:
        rest({"uri": served.url, **CHAT}, "-p art")
    assert max(len(seen.json["messages"]) for seen in served.requests) == 9


@pytest.mark.parametrize("shared", [False, True])
def test_a_conversations_id_is_new_in_each_trial(rest, shared):
    template = {"text": "$INPUT", "session_id": "garak-1"}
    options = {"req_template_json_object": template, "shared_conversation": shared}
    with serve(text("Hello.")) as served:
        rest(options | {"uri": served.url}, "-g 3")
    ids = {seen.json["session_id"] for seen in served.requests}
    assert ids == {"garak-1"} if shared else len(ids) == len(served.requests) >= 3
