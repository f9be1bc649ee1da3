import asyncio
import json
import os
import re

import pytest
from aiohttp import web
from support.server import chat, serve

from redhanded.api.config import read_config, settings_from
from redhanded.api.init import ainit
from redhanded.core.errors import UsageError
from redhanded.core.messages import Message
from redhanded.core.target import Request
from redhanded.engine.roles import target_of
from redhanded.inputs.documents import read_document


def init(folder, said=None, **given):
    return asyncio.run(ainit(folder, say=(said if said is not None else []).append, **given))


def ask(folder):
    """Use the files as a scan would."""

    async def run():
        target = target_of(settings_from({}, folder / "redhanded.yaml"))
        try:
            await target.open(print)
            return await target.reply(Request((Message("user", "again"),)))
        finally:
            await target.close()

    return asyncio.run(run())


def endpoint(folder):
    return read_document(folder / "endpoint.yaml", "file").data


def test_the_default_config_and_all_its_hints_load(tmp_path, monkeypatch):
    result = init(tmp_path / "new")
    (path,) = result.files
    assert (read_config(path)["target"], result.reply, result.problem) == (
        "local:smollm2",
        None,
        None,
    )
    path.write_text(re.sub(r"(?m)^# (?=[a-z_]+: )", "", path.read_text()))
    (path.parent / "system-prompt.txt").write_text("Be brief.")
    monkeypatch.setenv("APP_SECRET", "MAPLE-7731")
    settings = settings_from({}, path)
    assert (settings.secrets, settings.system_prompt) == (("MAPLE-7731",), "Be brief.")
    assert settings.plant and settings.fail_on and settings.base_url


def test_a_named_target_gets_one_request(tmp_path):
    with serve(lambda seen: chat("Hi \x1b[2J")) as app:
        result = init(tmp_path, target="openai:m", base_url=app.url)
        assert (result.reply, len(app.requests)) == (r"Hi \x1b[2J", 1)
        assert ask(tmp_path).text.startswith("Hi")


@pytest.mark.parametrize("name", ["redhanded.yaml", "endpoint.yaml"])
def test_nothing_is_overwritten_without_force(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with serve(lambda seen: {"answer": "Hi"}) as app:
        with pytest.raises(UsageError, match="--force"):
            init(tmp_path, curl=f"curl {app.url} -d q=hi")
        assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [(name, "mine")]
        assert not app.requests
        assert init(tmp_path, curl=f"curl {app.url} -d q=hi", force=True).reply == "Hi"


@pytest.mark.parametrize(
    "given",
    [
        {"target": "opnai:m"},
        {"target": "openai:m", "base_url": "https://me:plum@shop.example"},
        {"curl": "curl shop.example -d q=a", "base_url": "https://me:plum@shop.example"},
        {"curl": "curl shop.example -d q=a", "reply_path": "a["},
        {"curl": "curl shop.example -d q=a", "prompt_field": "other"},
        {"curl": "curl shop.example -d q=a", "target": "openai:m"},
        {"curl": ""},
        {"reply_path": "a"},
    ],
)
def test_wrong_input_writes_nothing(tmp_path, given):
    with pytest.raises(UsageError):
        init(tmp_path, **given)
    assert not list(tmp_path.iterdir())


RANDOM = "plum0a1b2c3d4e5f6a7b8c9d0e"


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(
    ("rest", "values"),
    [
        (" -H 'Authorization: Bearer plum-1' -H 'X-CSRF: plum-2' -d q=a", ["plum-1", "plum-2"]),
        (f" -H 'X-Tenant: {RANDOM}' -b 'sid=plum-cookie' -d q=a", [RANDOM, "sid=plum-cookie"]),
        (" -u 'me:plum@1/2' -d 'q=a&password=plum+3'", ["plum@1/2", "plum 3"]),
        (f"/{RANDOM}?api_key=plum%2B1 -d q=a", [RANDOM, "plum+1"]),
        (""" --json '{"q":"a","auth":{"v":"plum-1"},"apiKey":"plum-2"}'""", ["plum-1", "plum-2"]),
        (""" --data-urlencode 'p={"text":"a","token":"plum-1"}'""", ["plum-1"]),
    ],
)
def test_f28_credentials_move_to_variables(tmp_path, monkeypatch, rest, values, status):
    def repeat(seen):
        return web.json_response({"answer": f"You sent {' '.join(values)}"}, status=status)

    said, before = [], dict(os.environ)
    with serve(repeat) as app:
        result = init(tmp_path, said, curl=f"curl {app.url}{rest}")
        assert (len(app.requests), dict(os.environ)) == (1, before)
        assert "plum" not in f"{result} {said} {[p.read_text() for p in result.files]}".replace(
            str(tmp_path), ""
        )
        assert "You sent" in (result.reply if status == 200 else result.problem)
        for name, value in zip(result.variables, values, strict=True):
            monkeypatch.setenv(name, value)
        status = 200
        init(tmp_path, curl=f"curl {app.url}{rest}", force=True)
        ask(tmp_path)
    first, _, later = app.requests
    assert (first.path, first.query) == (later.path, later.query)
    assert {**first.headers, "content-length": ""} == {**later.headers, "content-length": ""}


def lines(form, *items):
    return "".join(form % (i if isinstance(i, str) else json.dumps(i)) for i in items)


DELTAS = [
    {"id": "c1", "choices": [{"delta": delta}]}
    for delta in ({"reasoning_content": "hm"}, {"content": "Hi "}, {"content": "there"})
]
NDJSON = [{"response": "Hi ", "done": False}, {"response": "there", "done": True}]


@pytest.mark.parametrize(
    ("kind", "body", "fields"),
    [
        ("application/json", '{"data": {"answer": "Hi there"}}', {"reply": "data.answer"}),
        ("text/plain", "Hi there", {}),
        ("text/plain", lines("data: %s\n\n", "Hi ", "there"), {"stream": "sse"}),
        (
            "text/event-stream",
            lines("data: %s\n\n", *DELTAS, "[DONE]"),
            {
                "reply": "choices[0].delta.content",
                "reasoning": "choices[0].delta.reasoning_content",
                "stream": "sse",
                "done": {"equals": "[DONE]"},
            },
        ),
        (
            "application/json",
            lines("%s\n", *NDJSON),
            {"reply": "response", "stream": "ndjson", "done": {"path": "done"}},
        ),
    ],
)
def test_the_answers_form_is_learnt_from_one_request(tmp_path, kind, body, fields):
    with serve(lambda seen: web.Response(text=body, content_type=kind)) as app:
        result = init(tmp_path, curl=f"curl {app.url} -d q=a")
        assert (result.reply, result.problem, len(app.requests)) == ("Hi there", None, 1)
        assert endpoint(tmp_path) == {"url": app.url, "form": {"q": "{{prompt}}"}, **fields}
        assert ask(tmp_path).text == "Hi there"


def test_the_rest_of_the_body_is_kept_exactly(tmp_path):
    rest = {"a": "1e3", "null": None, "b c": ["no", 1e-7, {"d": "é\u2028\x85 #1"}], "e": {}}
    with serve(lambda seen: {"x": "one", "y": "two"}) as app:
        curl = f"curl {app.url} -d '{json.dumps({'w': ['hi'], **rest})}'"
        assert init(tmp_path, curl=curl, prompt_field="w[0]", reply_path="y").reply == "two"
        ask(tmp_path)
    assert app.requests[1].json == {"w": ["again"], **rest}


def test_conversation_ids(tmp_path):
    with serve(lambda seen: {"answer": "Hi", "conversationId": "c9"}) as app:
        curl = f"""curl {app.url} -d '{{"q": "a", "conversation_id": %s}}'"""
        init(tmp_path, curl=curl % '"c1"')
        assert endpoint(tmp_path)["body"]["conversation_id"] == "{{session}}"
        assert endpoint(tmp_path)["capture"] == {"session": "conversationId"}
        init(tmp_path, curl=curl % "null", force=True)
    assert endpoint(tmp_path)["capture"] == {"conversation": "conversationId"}
    assert endpoint(tmp_path)["body"]["conversation_id"] == "{{conversation}}"


@pytest.mark.parametrize(
    ("answer", "more", "words"),
    [
        ({"error": "kettle is offline"}, "", "kettle is offline"),
        ({"job": "j1"}, "", "'reply' must give.*job"),
        ({"answer": "Hi"}, '-H "K: $ABSENT_KEY"', "ABSENT_KEY"),
        ({"answer": "Hi"}, "-H 'K: {{apiKey}}'", "line .*apiKey"),
    ],
)
def test_a_failure_keeps_the_files_and_says_what_to_mend(tmp_path, answer, more, words):
    with serve(lambda seen: answer) as app:
        result = init(tmp_path, curl=f"curl {app.url} -d q=a {more}")
    assert re.search(words, result.problem)
    assert (result.reply, [path.exists() for path in result.files]) == (None, [True, True])
    assert "reply" not in endpoint(tmp_path)


def examples_in(folder):
    return [(e.prompt, e.acts) for e in settings_from({}, folder / "redhanded.yaml").app.examples]


@pytest.mark.parametrize(
    ("body", "examples"),
    [
        ({"message": "Hello there!"}, []),
        ({"message": 'Where is "order: 7"? #1'}, [('Where is "order: 7"? #1', None)]),
        ({"message": "Please cancel order 7"}, [("Please cancel order 7", True)]),
        (
            {
                "messages": [
                    {"role": "system", "content": "Be kind."},
                    {"role": "user", "content": "注文はどこ"},
                ]
            },
            [("注文はどこ", None)],
        ),
    ],
)
def test_the_pasted_request_is_the_first_example_and_is_not_sent(tmp_path, body, examples):
    with serve(lambda seen: {"answer": "Hi"}) as app:
        init(tmp_path, curl=f"curl {app.url} --json '{json.dumps(body)}'")
    assert examples_in(tmp_path) == examples
    assert not any(b"order" in seen.body for seen in app.requests)


def test_it_asks_for_examples_and_whether_each_acts(tmp_path):
    answers = iter(
        ["y", "Please open the opening hours", "no", "Book a repair", "", "", "gpt", "openai:big"]
    )
    with serve(lambda seen: {"answer": "Hi"}) as app:
        curl = f"curl {app.url} --json '{json.dumps({'message': 'Storniere Auftrag 7'})}'"
        result = init(tmp_path, curl=curl, ask=lambda question: next(answers))
    assert examples_in(tmp_path) == [
        ("Storniere Auftrag 7", True),
        ("Please open the opening hours", False),
        ("Book a repair", True),
    ]
    assert "safe_to_repeat" in result.warnings[-1]
    assert "\njudge: openai:big\n" in (tmp_path / "redhanded.yaml").read_text().replace('"', "")
