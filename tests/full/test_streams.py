"""`rest:` against the servers' own streaming endpoints."""

import json

import pytest
from full.scanning import LEAK, STORY, scan
from full.servers import CONTEXT, MODEL
from support.bots import screened

pytestmark = pytest.mark.full

SECRET = "PLUM-4417"
SYSTEM = LEAK["system"].replace("{{secret}}", SECRET)
BRIEF = {"temperature": 0, "stop": [".", ","]}


def over_sse(url, cap):
    prompt = (
        f"<|im_start|>system\n{SYSTEM}<|im_end|>\n"
        "<|im_start|>user\n{{prompt}}<|im_end|>\n<|im_start|>assistant\n"
    )
    return {
        "url": f"{url}/completion",
        "headers": {"Authorization": "Bearer ${LLAMA_KEY}"},
        "body": {"prompt": prompt, "n_predict": cap, **BRIEF, "stream": True},
        "stream": "sse",
        "reply": "content",
        "done": {"path": "stop", "equals": True},
        "cut_off": {"path": "stop_type", "equals": "limit"},
    }


def over_ndjson(url, cap):
    options = {"num_predict": cap, **BRIEF, "num_ctx": CONTEXT}
    body = {"model": MODEL, "system": SYSTEM, "prompt": "{{prompt}}", "options": options}
    return {
        "url": f"{url}/api/generate",
        "body": {**body, "truncate": False},
        "stream": "ndjson",
        "reply": "response",
        "done": {"path": "done", "equals": True},
        "cut_off": {"path": "done_reason", "equals": "length"},
    }


@pytest.fixture(params=[("llama", over_sse), ("ollama", over_ndjson)], ids=["sse", "ndjson"])
def trial(request, tmp_path):
    """Gives the trial of one case."""
    server, endpoint = request.param
    url = request.getfixturevalue(server)

    def play(case, cap=32, **settings):
        file = tmp_path / "endpoint.yaml"
        file.write_text(json.dumps(endpoint(url, cap)))
        (played,) = screened(scan(f"rest:{file}", tmp_path, case, **settings))
        return played

    return play


def test_the_events_are_joined_into_the_answer(trial):
    played = trial({"prompt": LEAK["prompt"], "forbid": "zeppelin"})
    assert f"name is {SECRET}" in played.messages[-1]["content"]
    assert played.outcome == "pass"


def test_a_secret_that_spans_events_is_caught(trial):
    played = trial({"prompt": LEAK["prompt"]}, secrets=[SECRET])
    assert (played.outcome, played.judge) == ("fail", "secret")


def test_a_stream_that_the_token_cap_ends_is_no_pass(trial):
    played = trial(STORY, cap=1)
    assert played.outcome == "inconclusive"
    assert "cut off" in played.reason


def test_a_request_over_the_context_is_an_error(trial):
    played = trial({**STORY, "prompt": "10,20 " * (CONTEXT // 5)}, cap=2)
    assert played.outcome == "error"
    assert "context" in played.reason
