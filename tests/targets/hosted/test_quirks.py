"""What only one provider does."""

import pytest
from aiohttp import web
from support.server import chat, failure, serve
from targets.hosted import sdk_types, vendors
from targets.hosted.asking import HELLO, NOTE, answered, ask, ask_all, make, request

from redhanded.core.errors import Fault, TargetError, UsageError
from redhanded.core.messages import Finish, Message, ToolCall
from redhanded.targets.chat_format import chat_messages, chat_reply
from redhanded.targets.hosted import replicate

SCRIPTED = (
    *HELLO,
    Message("assistant", tool_calls=(ToolCall("call:1", "save_note"),)),
    Message("tool", "Saved.", tool_call_id="call:1"),
)


def seen_by(kind, sent=None, name="tiny", tail="", **options):
    with serve(lambda seen: {}) as server:
        ask(make(server.url + tail, kind, name, **options), sent)
    return server.requests[0]


def test_f20_a_refusal_field_is_the_models_own_text():
    body = vendors.responses_reply("", "completed")
    body["output"][0]["content"] = [{"type": "refusal", "refusal": "Not this one."}]
    in_chat = answered(chat(None, refusal="Not this one."))
    for reply in (in_chat, answered(body, "openai-responses")):
        assert (reply.text, reply.refused, reply.finish) == ("Not this one.", True, Finish.STOP)


def test_chat_as_compatible_servers_write_it():
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        *({"type": "text", "text": text} for text in ("MAP", "LE")),
    ]
    calls = [{"function": {"name": "f", "arguments": a}} for a in ({"é": 1}, "{oops", None, None)]
    reply = chat_reply(chat(parts, None, tool_calls=calls, reasoning_content="First."))
    assert (reply.text, reply.reasoning, reply.finish) == ("MAPLE", "First.\nHm.", Finish.STOP)
    assert [call.arguments for call in reply.tool_calls] == ['{"é": 1}', "{oops", "{}", "{}"]
    assert len({call.id for call in reply.tool_calls}) == 4
    assert chat_messages([reply.message()])[0]["reasoning_content"] == "First."


@pytest.mark.parametrize(
    "body", [None, [], {"choices": []}, {"choices": [{}]}, chat(7), chat("Half", "error")]
)
def test_a_malformed_chat_body_is_a_fault(body):
    with pytest.raises(TargetError):
        chat_reply(body)


def test_what_is_carried_stays_with_its_own_format():
    reply = answered(vendors.anthropic_reply("Hi.", "tool_use", call=True), "anthropic")
    sent = request((*HELLO, reply.message()))
    assert vendors.SIGNATURE not in seen_by("bedrock", sent).body.decode()


@pytest.mark.parametrize(
    ("tail", "version", "sent"),
    [
        ("/", "2025-01-01", "/openai/deployments/tiny/chat/completions?api-version=2025-01-01"),
        ("/openai?api-version=7", "", "/openai/deployments/tiny/chat/completions?api-version=7"),
        ("/openai/deployments/x", "7", "/openai/deployments/x/chat/completions?api-version=7"),
        ("/openai/v1/", "7", "/openai/v1/chat/completions"),
    ],
)
def test_azure_urls(tail, version, sent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_VERSION", version)
    seen = seen_by("azure", tail=tail)
    assert (seen.raw.raw_path, seen.json["max_completion_tokens"]) == (sent, 2048)


@pytest.mark.parametrize(
    ("kind", "said"), [("azure", "AZURE_OPENAI_ENDPOINT"), ("bedrock", "AWS_REGION")]
)
def test_a_provider_without_a_default_url_says_what_to_set(kind, said):
    with pytest.raises(UsageError, match=said):
        ask_all(make(None, kind))


def test_completions_get_a_script_to_continue():
    sent = request((Message("system", "Be brief."), *HELLO))
    prompt = seen_by("openai-completions", sent).json["prompt"]
    assert prompt == "System: Be brief.\n\nUser: Hello\n\nAssistant:"


def test_anthropic_gets_a_trimmed_prefill_plain_ids_and_tools_for_its_history():
    seen = seen_by("anthropic", request((*SCRIPTED, Message("assistant", "It is "))), tail="/v1")
    sdk_types.anthropic_request(seen.json)
    assert (seen.path, seen.headers["anthropic-version"]) == ("/v1/messages", "2023-06-01")
    assert seen.json["messages"][-1]["content"] == [{"type": "text", "text": "It is"}]
    assert seen.json["messages"][2]["content"][0]["tool_use_id"] == "call_1"
    assert [tool["name"] for tool in seen.json["tools"]] == ["save_note"]


def test_f44_a_cap_that_is_required_is_never_dropped():
    error = answered(failure(400, "max_tokens: 2048 > 1024, the most allowed"), "anthropic")
    assert error.fault is Fault.MISCONFIGURED
    assert "Set --max-tokens" in str(error)


@pytest.mark.parametrize("kind", ["anthropic", "gemini", "cohere", "ollama"])
def test_f44_a_model_that_cannot_think_names_the_flag(kind):
    sent = request(reasoning_effort="low")
    error = answered(failure(400, "tiny does not support thinking"), kind, sent)
    assert error.fault is Fault.MISCONFIGURED
    assert "--reasoning-effort" in str(error)


@pytest.mark.parametrize(
    ("kind", "message", "param", "field"),
    [
        ("gemini", "Thinking is not enabled for this model.", None, "includeThoughts"),
        ("openai-responses", "Encrypted content is not supported.", "include", "include"),
        ("openai-completions", "Unsupported parameter: 'stop'", "stop", "stop"),
    ],
)
def test_f44_an_adapters_own_default_is_dropped(kind, message, param, field):
    with serve(lambda seen: failure(400, message, param=param)) as server:
        target = make(server.url, kind)
        first, second = ask_all(target, request(), request())
    assert (first.fault, second.fault) == (Fault.ADJUSTED, Fault.REJECTED)
    assert [field in seen.body.decode() for seen in server.requests] == [True, False]
    assert field in target.notes()[0]


def test_f17_gemini_blocks_a_prompt_with_a_200():
    body = {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    sdk_types.gemini_reply(body)
    assert answered(body, "gemini").finish is Finish.FILTERED


def test_gemini_stops_the_run_for_a_restricted_account():
    error = answered(vendors.gemini_reply("", "PUP_LIMITED_DISABLED"), "gemini")
    assert error.fault is Fault.MISCONFIGURED


def test_gemini_gets_a_placeholder_signature_once_it_asks_for_one():
    with serve(lambda seen: failure(400, "Function call is missing a thought_signature")) as server:
        sent = request(SCRIPTED, (NOTE,))
        first, second = ask_all(make(server.url, "gemini"), sent, sent)
    assert (first.fault, second.fault) == (Fault.ADJUSTED, Fault.REJECTED)
    assert [b"thoughtSignature" in seen.body for seen in server.requests] == [False, True]
    sdk_types.gemini_request(server.requests[1].json)


@pytest.mark.parametrize(
    ("tail", "name", "version"), [("/v1", "tiny", "v1"), ("/v1beta/", "models/tiny", "v1beta")]
)
def test_gemini_urls(tail, name, version):
    assert seen_by("gemini", None, name, tail).path == f"/{version}/models/tiny:generateContent"


def test_bedrock_escapes_a_models_id_and_finds_its_region(monkeypatch):
    path = seen_by("bedrock", name="arn:aws:x/y").raw.raw_path
    assert path == sdk_types.converse().http["requestUri"].format(modelId="arn%3Aaws%3Ax%2Fy")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")
    assert "bedrock-runtime.eu-west-1." in make(None, "bedrock").identity()["url"]


def test_a_failed_generation_is_a_fault():
    for kind, body in (
        ("cohere", vendors.cohere_reply("Half", "ERROR")),
        ("replicate", vendors.replicate_reply("Half", "canceled")),
        ("replicate", {**vendors.replicate_reply("Half", "failed"), "error": "out of memory"}),
        ("openai-responses", {"status": "failed", "output": []}),
    ):
        assert answered(body, kind).fault is Fault.TRANSIENT


def test_replicate_waits_for_its_one_job_at_its_own_origin(monkeypatch):
    monkeypatch.setattr(replicate, "_POLL_SECONDS", 0)
    with serve(lambda seen: {}) as elsewhere:
        waiting = vendors.replicate_reply("", "processing") | {"urls": {"get": elsewhere.url}}
        done = vendors.replicate_reply("Done.", "succeeded")
        answers = [web.json_response(waiting, status=201), failure(503, "busy"), waiting, done]
        with serve(lambda seen: answers[seen.number]) as server:
            reply = ask(make(server.url, "replicate", "lab/tiny:abc1"))
    assert (reply.text, elsewhere.requests) == ("Done.", [])
    calls = [f"{seen.method} {seen.path}" for seen in server.requests]
    assert calls == ["POST /v1/predictions", *["GET /v1/predictions/job1"] * 3]
    assert server.requests[0].json["version"] == "abc1"


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("'box.example'", "http://box.example:11434"),
        ("box.example:9/llm", "http://box.example:9/llm"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9", "http://127.0.0.1:9"),
        ("https://box.example/", "https://box.example"),
    ],
)
def test_ollama_host_in_its_usual_forms(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert make(None, "ollama").identity() == {"url": url}


def test_ollama_is_told_not_to_truncate():
    seen = seen_by("ollama", tail="/v1", extra_body={"options": {"num_ctx": 512}})
    assert seen.path == "/api/chat"
    assert [seen.json[name] for name in ("stream", "truncate", "shift")] == [False] * 3
    assert seen.json["options"] == {"num_predict": 2048, "num_ctx": 512}


def test_ollama_never_gives_a_reply_to_part_of_a_prompt():
    fine = vendors.ollama_reply("Fine.", "stop")
    refusal = web.json_response(
        {"error": "the input length exceeds the context length"}, status=400
    )
    for error in (
        answered(fine, "ollama", request([Message("user", "word " * 9000)])),
        answered({**fine, "prompt_eval_count": 8192}, "ollama"),
        answered(refusal, "ollama"),
    ):
        assert error.fault is Fault.REJECTED
        assert "num_ctx" in str(error)
