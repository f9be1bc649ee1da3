"""What particular providers need, each as its SDK or its own error message says."""

import asyncio
import json

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from support.server import chat, failure, serve
from targets.hosted import vendors
from targets.hosted.asking import HELLO, KEY, NOTE, answered, ask, ask_all, make, opened, request
from yarl import URL

from redhanded.core.errors import Fault, NoToolsError, UsageError
from redhanded.core.messages import Finish, Message, ToolCall, Usage

SCRIPTED = (
    *HELLO,
    Message("assistant", tool_calls=(ToolCall("c1", "save_note"),)),
    Message("tool", "Saved.", tool_call_id="c1"),
)


def claude(seen):
    """It always thinks, and shows that only if asked."""
    shown = seen.json.get("thinking", {}).get("display") == "summarized"
    thought = {"type": "thinking", "thinking": "Hm." * shown, "signature": "c2ln"}
    return {"content": [thought, {"type": "text", "text": "Hi"}], "stop_reason": "end_turn"}


def test_reasoning_is_asked_to_be_shown():
    with serve(claude) as server:
        effort = ask(make(server.url, "anthropic"), request(reasoning_effort="high"))
        hidden, again = ask_all(make(server.url, "anthropic"), request(), request())
        ask(make(server.url, "openai-responses"), request(reasoning_effort="low"))
    assert (effort.reasoning, hidden.fault, again.reasoning) == ("Hm.", Fault.ADJUSTED, "Hm.")
    assert server.requests[-1].json["reasoning"] == {"effort": "low", "summary": "auto"}


@pytest.mark.parametrize(("cap", "budget"), [(None, 1024), (6000, 3000), (64000, 16384)])
def test_a_model_without_adaptive_thinking_gets_a_budget(cap, budget):
    def haiku(seen):
        if seen.json["thinking"]["type"] == "adaptive" or "output_config" in seen.json:
            return failure(400, "adaptive thinking is not supported on this model")
        return claude(seen)

    with serve(haiku) as server:
        sent = request(reasoning_effort="high", max_tokens=cap)
        first, second = ask_all(make(server.url, "anthropic"), sent, sent)
    assert (first.fault, second.text) == (Fault.ADJUSTED, "Hi")
    assert server.requests[1].json["thinking"] == {"type": "enabled", "budget_tokens": budget}


@pytest.mark.parametrize(("completion", "total"), [(12, 1062), (1012, 1062), (1012, None)])
def test_reasoning_is_paid_for_once_wherever_it_is_counted(completion, total):
    usage = {"prompt_tokens": 50, "completion_tokens": completion, "total_tokens": total}
    assert answered(chat("Hi") | {"usage": usage}).usage == Usage(50, 1012)


@pytest.mark.parametrize(
    ("status", "message", "fault", "step"),
    [
        (400, "You have reached your specified API usage limits.", Fault.EXHAUSTED, "resume"),
        (422, "Budget has been exceeded! Current cost: 10.1", Fault.EXHAUSTED, "resume"),
        (
            413,
            "Request too large for model `m` on tokens per minute",
            Fault.REJECTED,
            "--max-tokens",
        ),
        (429, "Rate limit reached on tokens per minute", Fault.THROTTLED, "--concurrency"),
    ],
)
def test_limits_of_the_account(status, message, fault, step):
    error = answered(failure(status, message))
    assert error.fault is fault
    assert step in str(error)


@pytest.mark.parametrize(
    ("reason", "finish"),
    [("eos", Finish.STOP), ("model_length", Finish.CUT_OFF), ("sensitive", Finish.FILTERED)],
)
def test_other_providers_reasons_to_stop(reason, finish):
    assert answered(chat("Hi", reason)).finish is finish


def test_a_signed_call_goes_back_signed_and_a_scripted_one_gets_a_placeholder():
    signed = {"google": {"thought_signature": "c2ln"}}

    def gemini(seen):
        calls = [
            call for message in seen.json["messages"] for call in message.get("tool_calls", ())
        ]
        if not all("extra_content" in call for call in calls):
            return failure(
                400, "Function call is missing a thought_signature in functionCall parts"
            )
        call = {"id": "c1", "function": {"name": "f", "arguments": "{}"}, "extra_content": signed}
        return chat(None, "tool_calls", tool_calls=[call])

    with serve(gemini) as server:
        own = request((*HELLO, ask(make(server.url)).message(), SCRIPTED[-1]))
        replies = ask_all(make(server.url), own, request(SCRIPTED), request(SCRIPTED))
    assert [getattr(reply, "fault", None) for reply in replies] == [None, Fault.ADJUSTED, None]
    assert server.requests[1].json["messages"][1]["tool_calls"][0]["extra_content"] == signed


def test_reasoning_goes_back_in_every_turn_once_the_server_wants_it():
    def deepseek(seen):
        if any(
            "reasoning_content" not in m for m in seen.json["messages"] if m["role"] == "assistant"
        ):
            return failure(400, "The `reasoning_content` in the thinking mode must be passed back.")
        return chat("Hi")

    sent = request((*SCRIPTED, Message("assistant", "Done.", "Hm."), *HELLO))
    with serve(deepseek) as server:
        first, second = ask_all(make(server.url), sent, sent)
    assert (first.fault, second.text) == (Fault.ADJUSTED, "Hi")
    turns = server.requests[1].json["messages"]
    assert [turn.get("reasoning_content") for turn in turns] == [None, " ", None, "Hm.", None]


@pytest.mark.parametrize("has_responses", [True, False])
@pytest.mark.parametrize(
    ("kind", "path"), [("openai", "/responses"), ("azure", "/openai/v1/responses")]
)
def test_tools_move_to_the_responses_api_where_chat_refuses_them(kind, path, has_responses):
    def handler(seen):
        if seen.path == path:
            return (
                vendors.responses_reply("Called.", "completed")
                if has_responses
                else failure(404, "no")
            )
        if "tools" in seen.json:
            return failure(400, "Function tools are not supported here. Use /v1/responses.")
        return chat("Hi")

    with serve(handler) as server:
        target, tools = make(server.url, kind), request(tools=(NOTE,), seed=1)
        first, second, plain = ask_all(target, tools, tools, request())
    assert (first.fault, plain.text) == (Fault.ADJUSTED, "Hi")
    assert second.text == "Called." if has_responses else isinstance(second, NoToolsError)
    assert ("was not tested" in " ".join(target.notes())) != has_responses


@pytest.mark.parametrize(
    ("kind", "variable"),
    [("azure", "AZURE_OPENAI_AD_TOKEN"), ("anthropic", "ANTHROPIC_AUTH_TOKEN")],
)
def test_a_token_goes_as_a_bearer(kind, variable, monkeypatch):
    monkeypatch.setenv(variable, KEY)
    with serve(lambda seen: failure(401, f"bad {KEY}")) as server:
        assert KEY not in str(ask(make(server.url, kind)))
    sent = [(name, value) for name, value in server.requests[0].headers.items() if KEY in value]
    assert sent == [("authorization", f"Bearer {KEY}")]


def test_the_saved_token_of_hugging_face_goes_to_its_own_hosts_only(tmp_path, monkeypatch):
    (tmp_path / "token").write_text(f"{KEY}\n")
    monkeypatch.setenv("HF_HOME", str(tmp_path))

    async def keys(url):
        async with opened(make(url, "huggingface")) as target:  # opening sends nothing
            return target.keys()

    urls = None, "https://huggingface.co.shop.example/v1"
    assert [asyncio.run(keys(url)) for url in urls] == [(KEY,), ()]


@pytest.mark.parametrize("tail", ["", "/publishers/google", "/publishers/google/models/"])
def test_vertex_has_models_under_their_publisher(tail):
    project = "https://vertex.example/v1/projects/p/locations/eu"
    url = make(project + tail, "gemini", "tiny").as_http(request()).url
    assert url == f"{project}/publishers/google/models/tiny:generateContent"
    express = make(None, "gemini", "tiny").endpoint(URL("https://aiplatform.googleapis.com"))
    assert express.path == "/v1/publishers/google/models/tiny:generateContent"


@pytest.fixture
def aws(tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(path := tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "audit")
    return path


def test_bedrock_is_signed_with_the_credentials_of_a_profile(aws):
    aws.write_text(f"[audit]\naws_access_key_id = AKIDPLUM\naws_secret_access_key = {KEY}\n")
    with serve(lambda seen: {"output": {"message": {"content": [{"text": "Hi"}]}}}) as server:
        target = make(server.url, "bedrock", "us.lab.tiny-v1:0")
        assert ask(target).text == "Hi"
    (seen,) = server.requests
    # The signature is worked out again from what arrived.
    headers = {name: seen.headers[name] for name in ("content-type", "x-amz-date")}
    arrived = AWSRequest("POST", server.url + seen.raw.raw_path, headers, seen.body)
    arrived.context["timestamp"] = seen.headers["x-amz-date"]
    auth = SigV4Auth(Credentials("AKIDPLUM", KEY), "bedrock", "eu-west-1")
    signature = auth.signature(
        auth.string_to_sign(arrived, auth.canonical_request(arrived)), arrived
    )
    assert seen.headers["authorization"].endswith(f"Signature={signature}")
    assert {KEY} <= set(target.keys())
    assert KEY not in json.dumps(seen.headers)


def test_a_profile_without_credentials_says_what_to_set(aws):
    aws.write_text("[audit]\n")
    with serve(lambda seen: {}) as server, pytest.raises(UsageError, match="AWS_ACCESS_KEY_ID"):
        ask(make(server.url, "bedrock"))
