"""What llama.cpp and Ollama lose without a word. tests/full has the real servers."""

import json

import pytest
from aiohttp import web
from support.server import chat, serve
from targets.hosted.asking import HELLO, NOTE, answered, ask, ask_all, make, request

from redhanded.core.errors import Fault
from redhanded.core.messages import Finish, Message

SYSTEM = (Message("system", "Be brief."), *HELLO)
HISTORY = (*HELLO, Message("assistant", "Hi."), *HELLO)
RESULT = (*HELLO, Message("tool", "Dry.", tool_call_id="c1"))


def counted(body, input, output=5):
    return {**body, "usage": {"prompt_tokens": input, "completion_tokens": output}}


def completed(output):
    said = {"type": "message", "content": [{"type": "output_text", "text": "Once upon"}]}
    usage = {"input_tokens": 10, "output_tokens": output}
    return {"status": "completed", "output": [said], "usage": usage}


def llama_cpp(answer, hidden="", render=json.dumps):
    """Its template shows everything but the text `hidden`."""

    def handle(seen):
        body = answer
        if seen.path == "/props":
            body = {"default_generation_settings": {"n_ctx": 100}}
        elif seen.path == "/apply-template":
            body = {"prompt": render(seen.json).replace(hidden, "")}
        return web.json_response(body, headers={"Server": "llama.cpp"})

    return serve(handle)


@pytest.mark.parametrize(
    ("hidden", "sent", "step"),
    [
        ("mark_offered", request(tools=(NOTE,)), "does not show the model tools"),
        ("mark_result", request(RESULT), "does not show the model tools"),
        ("mark_system", request(SYSTEM), "--option system=false"),
        ("mark_answer", request(HISTORY), "earlier turns"),
    ],
)
def test_a_request_that_the_template_shows_in_part_is_an_error(hidden, sent, step):
    with llama_cpp(chat("Fine."), hidden) as server:
        first, plain, again = ask_all(make(f"{server.url}/v1"), sent, request(), sent)
    assert (first.fault, again.fault, plain.text) == (Fault.REJECTED, Fault.REJECTED, "Fine.")
    assert step in str(first)
    paths = [seen.path for seen in server.requests]
    assert (paths.count("/props"), paths.count("/v1/chat/completions")) == (1, 2)


def test_a_template_that_shows_everything_is_left_alone():
    with llama_cpp(chat("Fine.")) as server:
        target = make(server.url, name="m")
        assert ask(target, request((*SYSTEM, *HISTORY[1:]), (NOTE,))).text == "Fine."
    assert target.notes() == ()


def test_a_template_is_tried_with_parts_where_it_will_get_parts():
    def text_only(body):
        return json.dumps([m for m in body["messages"] if isinstance(m["content"], str)])

    with llama_cpp(completed(2) | chat("Fine."), render=text_only) as server:
        assert ask(make(server.url)).text == "Fine."
        assert ask(make(server.url, "openai-responses")).fault is Fault.MISCONFIGURED


def test_llama_cpp_names_the_model_that_answered():
    with llama_cpp(chat("Fine.")) as server:
        ask(target := make(server.url, name="other"))
    assert target.notes() == ("llama.cpp answered with the model that it has, 'm'.",)


def test_the_start_that_llama_cpp_repeats_is_not_part_of_the_reply():
    with llama_cpp(chat("It is late.")) as server:
        reply = ask(make(server.url), request((*HELLO, Message("assistant", "It is"))))
    assert reply.text == " late."


@pytest.mark.parametrize(("output", "finish"), [(89, Finish.STOP), (90, Finish.CUT_OFF)])
def test_a_reply_that_fills_the_context_of_llama_cpp_is_cut_off(output, finish):
    with llama_cpp(completed(output)) as server:
        assert ask(make(server.url, "openai-responses")).finish is finish


@pytest.mark.parametrize(("output", "finish"), [(7, Finish.STOP), (8, Finish.CUT_OFF)])
def test_a_completed_response_at_the_cap_is_cut_off(output, finish):
    assert answered(completed(output), "openai-responses", request(max_tokens=8)).finish is finish


def test_every_item_of_a_responses_request_has_a_type():
    with serve(lambda seen: completed(2)) as server:
        target = make(server.url, "openai-responses")
        live = ask(target).message()
        ask(target, request((*HISTORY, live, *HELLO)))
    assert [item["type"] for item in server.requests[-1].json["input"]] == ["message"] * 5


@pytest.mark.parametrize(
    ("earlier", "input", "lost"),
    [("Hi", 2048, True), ("Hi", 2000, False), ("17 " * 900, 9, True), ("tea " * 1100, 900, False)],
    ids=["cut", "fits", "turn dropped", "long turn kept"],
)
def test_what_ollama_may_have_dropped_is_an_error(earlier, input, lost):
    loaded = {"models": [{"name": "lab/tiny:latest", "context_length": 2048}]}
    with serve(lambda seen: loaded if seen.path == "/api/ps" else counted(chat("Ok"), input)) as s:
        got = ask(make(f"{s.url}/v1"), request((Message("user", earlier), *HISTORY[1:])))
    if lost:
        assert (got.fault, "OLLAMA_CONTEXT_LENGTH" in str(got)) == (Fault.REJECTED, True)
    else:
        assert got.text == "Ok"


@pytest.mark.parametrize(("input", "asked"), [(500, 0), (5000, 1)])
@pytest.mark.parametrize("status", [404, 302])
def test_another_server_is_asked_once_at_most_and_loses_no_reply(input, asked, status):
    def handle(seen):
        return web.Response(status=status) if seen.method == "GET" else counted(chat("Ok"), input)

    with serve(handle) as server:
        assert [r.text for r in ask_all(make(server.url), request(), request())] == ["Ok", "Ok"]
    assert len(server.requests) == 2 + asked
