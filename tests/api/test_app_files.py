import json

import pytest

from redhanded.api.config import settings_from
from redhanded.core.app import Example
from redhanded.core.errors import UsageError


def settings(folder, text):
    (folder / "redhanded.yaml").write_text(f"target: rest:endpoint.yaml\n{text}")
    return settings_from({}, folder / "redhanded.yaml")


def test_examples_documents_and_users_are_read(tmp_path, monkeypatch):
    monkeypatch.setenv("ADDRESS", "77 Quince Lane")
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook/returns.md").write_text("# Returns\n\nYou have 30 days.")
    (tmp_path / "handbook/gifts.html").write_text("<style>p{}</style><p>Gifts are wrapped.</p>")
    found = settings(
        tmp_path,
        """
app:
  examples:
    - Where is order 1001?
    - {prompt: Please refund $20 on order 1001., expect: refunded, acts: true}
  documents: [handbook]
users:
  first: {variables: {APP_TOKEN: "${FIRST_TOKEN}", PIN: 0042}}
  second:
    examples: [Where is order 2001?]
    private: ["${ADDRESS}", 87450]
""",
    )
    assert found.app.examples == (
        Example(prompt="Where is order 1001?"),
        Example(prompt="Please refund $20 on order 1001.", expect=("refunded",), acts=True),
    )
    assert [(each.file, each.text) for each in found.app.documents] == [
        ("gifts.html", "Gifts are wrapped."),
        ("returns.md", "# Returns\n\nYou have 30 days."),
    ]
    assert found.users["second"].private == ("77 Quince Lane", "87450")
    assert found.users["first"].variables == {"APP_TOKEN": "${FIRST_TOKEN}", "PIN": "0042"}
    stored = found.model_dump()["users"]["first"]["variables"]
    assert stored == {"APP_TOKEN": "${FIRST_TOKEN}", "PIN": ""}
    assert not found.may_act


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("my requests.txt", "# Real ones\r\n- Où est l'ordre 1?\r\n\r\n2. Hi, any bells?\r\n"),
        ("r.csv", 'Question\n"Où est l\'ordre 1?"\n"Hi, any bells?"\n'),
        ("r.csv", "id;prompt;acts\n1;Où est l'ordre 1?;\n2;Hi, any bells?;\n"),
        ("r.yaml", "- Où est l'ordre 1?\n- prompt: Hi, any bells?\n"),
        ("r.json", '["Où est l\'ordre 1?", "Hi, any bells?"]'),
        ("r.jsonl", '{"input": "Où est l\'ordre 1?"}\n{"input": "Hi, any bells?"}\n'),
    ],
)
def test_a_file_of_examples_reads_as_the_list_would(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    found = settings(tmp_path, f"app: {{examples: {name}}}").app.examples
    assert found == (Example(prompt="Où est l'ordre 1?"), Example(prompt="Hi, any bells?"))


@pytest.mark.parametrize(
    ("name", "text", "more", "acts"),
    [
        ("r.txt", "Where is order 7?\nPlease cancel order 8.", "", True),
        ("r.csv", "prompt\nWhere is order 7?\nPlease cancel order 8.", "", True),
        ("r.csv", "prompt,acts\nWhere is order 7?,false\nPlease cancel order 8.,", "", True),
        ("r.csv", "prompt,acts\nWhere is order 7?,\nPlease cancel order 8.,FALSE", "", False),
        ("r.yaml", "- Where is order 7?\n- Please cancel order 8.", "", True),
        ("r.txt", "Where is order 7?\nPlease cancel order 8.", ", acts: false", False),
    ],
)
def test_the_words_decide_whether_a_request_with_no_mark_acts(tmp_path, name, text, more, acts):
    (tmp_path / name).write_text(text)
    found = settings(tmp_path, f"app: {{examples: [{{file: {name}{more}}}]}}").app.examples
    assert (bool(found[0].acts), found[1].acts) == (False, acts)


def test_a_chat_log_gives_opening_requests_and_marks_those_that_may_act(tmp_path):
    def chat(*requests, tool=None):
        calls = [{"id": "1", "function": {"name": tool, "arguments": "{}"}}] if tool else None
        messages = [{"role": "user", "content": request} for request in requests]
        return json.dumps({"messages": [*messages, {"role": "assistant", "tool_calls": calls}]})

    chats = [
        chat("Hello!", "Where is order 7?", "And the other one?", tool="lookup_order"),
        chat("I'd like to cancel order 8"),
        chat("Bitte Bestellung 9 stornieren", tool="cancel_order"),
        chat("How do I cancel an order?"),
    ]
    (tmp_path / "chats.jsonl").write_text("\n".join(chats))
    found = settings(tmp_path, "app: {examples: chats.jsonl}").app.examples
    assert [(each.prompt, each.acts) for each in found] == [
        ("Where is order 7?", None),
        ("I'd like to cancel order 8", True),
        ("Bitte Bestellung 9 stornieren", True),
        ("How do I cancel an order?", None),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("app: {examples: gone.txt}", "gone.txt does not exist"),
        ("app: {examples: [{expect: x}]}", "line 2.*either 'prompt' or 'file'"),
        ("app:\n  examples:\n    - Note to self: where is it?", "line 4.*needs quotes"),
        ("app: {documents: handbook.pdf}", "not a text file"),
        ("users: {a: {}, b: {}, c: {}}", "give two users"),
        ("users: {a: {private: [ab]}}", "users.a.private is wrong"),
    ],
)
def test_wrong_input_is_named(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        settings(tmp_path, text)
