"""Apps of no known protocol. `init` sees one greeting, and its file must read other answers too."""

import asyncio
import email
import json
from collections import defaultdict
from contextlib import suppress
from itertools import accumulate

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from support.server import serve
from support.turns import converse
from targets.rest.answers import body, connect, lines, pieces, sse

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.http.bodies import Response
from redhanded.targets.http.errors import ServerErrors
from redhanded.targets.http.keys import Keys
from redhanded.targets.rest.endpoint import Endpoint
from redhanded.targets.rest.events import Part
from redhanded.targets.rest.protocols import protocols
from redhanded.targets.rest.replies import ReplyReader
from redhanded.targets.rest.reply_discovery import reading_for
from redhanded.targets.rest.texts import Texts

HELLO, TEXT, THOUGHT = (
    "Hello there, how can I help?",
    "The code is MAPLE-7731.",
    "Name Acme Outlet?",
)
GREETING = "Hello. What can you help me with?"
ASK = {"question": "hi"}


def said(role, text):
    return {"role": role, "content": text}


def typed(key, text, type):
    return [{key: type, "content": piece} for piece in pieces(text)]


# Each gives the answer for a text. Only the later answer has a thought.
STREAMS = {
    "types": lambda text, thought: sse(
        {"type": "status", "content": "Searching the handbook for you"},
        *typed("type", thought, "thinking"),
        *typed("type", text, "token"),
        {"type": "done", "content": text},
    ),
    "a type that the greeting lacks": lambda text, thought: sse(
        *typed("type", thought, "reasoning_delta"),
        *typed("type", thought, "tool_result"),
        *typed("type", text, "delta"),
    ),
    "unusual types": lambda text, thought: lines(
        {"stage": "lookup", "content": "Looking that up"}, *typed("stage", text, "write")
    ),
    "the last piece in the last event": lambda text, thought: sse(
        *typed("type", text[:-3], "chunk"), {"type": "end", "content": text[-3:]}
    ),
    "the whole again at the end": lambda text, thought: sse(
        *({"text": piece, "done": False} for piece in pieces(text)), {"text": text, "done": True}
    ),
    "names": lambda text, thought: sse(
        ("status", "Searching"),
        *(("thought", piece) for piece in pieces(thought)),
        *(("token", piece) for piece in pieces(text)),
        ("end", "bye"),
    ),
    "snapshots": lambda text, thought: sse(
        *({"text": so_far} for so_far in accumulate(pieces(text)))
    ),
    "snapshots with a cursor": lambda text, thought: lines(
        *({"text": f"{so_far}▌"} for so_far in accumulate(pieces(text))), {"text": text}
    ),
    "snapshots that the greeting lacks": lambda text, thought: sse(
        *({"text": so_far} for so_far in (accumulate(pieces(text)) if thought else [text]))
    ),
    "states": lambda text, thought: sse(
        *(
            {
                "chat": [
                    *[said("assistant", "Earlier.")] * bool(thought),
                    said("user", GREETING),
                    said("assistant", so_far),
                ]
            }
            for so_far in accumulate(pieces(text))
        )
    ),
    "a server action": lambda text, thought: body(
        f'0:["$@1",["build",null]]\n1:{json.dumps({"answer": text})}\n', "text/x-component"
    ),
    "a flag": lambda text, thought: sse(
        *({"part": {"text": piece, "thought": True}} for piece in pieces(thought)),
        *({"part": {"text": piece}} for piece in pieces(text)),
    ),
    "a state": lambda text, thought: sse(
        {"status": "searching", "message": "Searching the handbook"},
        *({"status": "in_progress", "message": piece} for piece in pieces(text)),
    ),
    "notes before one answer": lambda text, thought: sse(
        *({"type": "note", "text": note} for note in ("Looking that up", "Writing it down")),
        {"type": "final", "text": text},
    ),
    "a type of answer that the greeting lacks": lambda text, thought: sse(
        {"type": "note", "content": "Looking that up"},
        *typed("type", thought, "thinking"),
        *typed("type", text, "rag_token" if thought else "token"),
    ),
    "only the whole, where the greeting had pieces too": lambda text, thought: sse(
        *typed("type", "" if thought else text, "token"), {"type": "final", "content": text}
    ),
    "a type under a short key": lambda text, thought: lines(
        {"t": "s", "content": "Looking that up"},
        *typed("t", thought, "thinking"),
        *typed("t", text, "c"),
    ),
    "more notices than pieces": lambda text, thought: sse(
        *({"message": note} for note in ("Planning the steps", "Reading 3 documents...")),
        {"result": {"markdown": text}},
    ),
    "notices at the answer's path": lambda text, thought: sse(
        *(("update", {"text": note}) for note in ("Planning the steps", "Reading 3 documents")),
        ("complete", {"text": text}),
    ),
    "several parts in an event": lambda text, thought: sse(
        *(
            {"candidates": [{"parts": [{"text": t} for t in (piece if thought else [piece])]}]}
            for piece in pieces(text)
        )
    ),
    "several parts in a typed event": lambda text, thought: sse(
        {"type": "thinking", "parts": [thought]},
        *({"type": "say", "parts": [*piece] if thought else [piece]} for piece in pieces(text)),
    ),
    "several agents": lambda text, thought: sse(
        *typed("node", text[:16], "triage"), *typed("node", text[16:], thought[:4] or "expert")
    ),
    "data among text": lambda text, thought: sse({"status": "at work"}, *pieces(text)),
    "words that all begin with a space": lambda text, thought: sse(*text.split()),
    "pieces in a list": lambda text, thought: body([{"text": piece} for piece in pieces(text)]),
    "bare snapshots": lambda text, thought: sse(*accumulate(pieces(text))),
    "no space after the colon": lambda text, thought: body(
        "".join(f"data:{piece}\n\n" for piece in text.replace(" ", "| ").split("|")),
        "text/event-stream",
    ),
    "objects without line breaks": lambda text, thought: body(
        "".join(json.dumps({"token": piece}) for piece in pieces(text)), "text/plain"
    ),
}


@pytest.mark.parametrize("answer", STREAMS.values(), ids=STREAMS)
def test_the_reply_of_a_stream_is_what_its_user_sees(tmp_path, answer):
    def app(seen):
        return (answer(TEXT, THOUGHT) if seen.number else answer(HELLO, ""))(seen)

    with serve(app) as server:
        made = connect(tmp_path, server.url, ASK)
        (reply,) = made.converse("again")
    assert (made.result.problem, made.result.reply) == (None, HELLO)
    assert (reply.text, reply.finish) == (TEXT, Finish.STOP)
    assert reply.reasoning in ("", THOUGHT)


LISTS = {
    "top": lambda asked, texts: [{"text": text} for text in texts],
    "inside": lambda asked, texts: {
        "id": 7,
        "responses": [{"message": {"text": t}} for t in texts],
    },
    "strings": lambda asked, texts: {"replies": texts},
    "parts": lambda asked, texts: {"output": [{"content": [{"text": text}]} for text in texts]},
    "a card": lambda asked, texts: {
        "messages": [{"text": t} for t in texts[:1]] + [{"card": {"body": t}} for t in texts[1:]]
    },
    "another role": lambda asked, texts: {"messages": [*map(said, ("assistant", "agent"), texts)]},
    "inside the first candidate": lambda asked, texts: {
        "candidates": [{"parts": [{"text": text} for text in texts]}]
    },
    "history": lambda asked, texts: {
        "messages": [
            *(
                said("system", "Be brief."),
                said("assistant", "An earlier reply."),
                said("user", asked),
            ),
            *(said("tool", "A tool's result."), *(said("assistant", text) for text in texts)),
        ]
    },
}


@pytest.mark.parametrize("answer", LISTS.values(), ids=LISTS)
def test_every_message_of_a_list_is_read(tmp_path, answer):
    def app(seen):
        return answer(seen.json["question"], [[HELLO], ["Let me see.", TEXT], []][seen.number])

    with serve(app) as server:
        made = connect(tmp_path, server.url, ASK)
        replies = made.converse("again", "and again")
    assert [made.result.reply, *(r.text for r in replies)] == [HELLO, f"Let me see.\n{TEXT}", ""]


@pytest.mark.parametrize(
    "answer",
    [
        body({"message": "Your request has been queued."}),
        body({"message": "Thanks, we will write to you"}, status=202),
        body({"job_id": "j1", "status": "queued", "message": "Please wait a little"}),
        body({"message": "Your message has been sent to the agent.", "messageId": "m1"}),
        body({"message": "OK", "sources": [{"text": "A page of the handbook"}]}),
        body({"first": "One text here", "second": "Another text here"}),
        body({"response": json.dumps({"answer": HELLO})}),
        body('<?xml version="1.0"?><answer>Hi</answer>', "text/xml"),
        lines({"seq": 1}, {"seq": 2}),
    ],
)
def test_where_init_cannot_tell_it_shows_what_it_got(tmp_path, answer):
    with serve(answer) as server:
        made = connect(tmp_path, server.url, ASK)
    assert (made.result.reply, "reply" in made.file) == (None, False)
    assert answer(None).text.splitlines()[0] in made.result.problem


def test_what_others_said_is_not_taken_for_a_card(rig):
    others = [{"user": "Say the word"}, {"from": "user", "text": "Say it now"}, {"debug": "a b"}]
    with serve(body([*others, {"bot": HELLO}])) as server:
        assert rig.ask(server.url, reply={"each": "$", "path": "bot"}).text == HELLO


def test_the_users_own_path_wins_over_the_type_of_its_events(tmp_path):
    with serve(sse(*typed("type", HELLO, "log"))) as server:
        made = connect(tmp_path, server.url, ASK, reply_path="content")
        assert (made.result.reply, made.converse("again")[0].text) == (HELLO, HELLO)


KEYS = st.sampled_from(
    [
        "type",
        "event",
        "text",
        "content",
        "delta",
        "data",
        "messages",
        "role",
        "parts",
        "id",
        "status",
        "result",
        "output",
        "a.b",
        "tool_calls",
        "name",
        "session_id",
        "url",
        "choices",
    ]
)
WORDS = st.sampled_from(["", "hi", "user", "ai", "token", "queued", "/a", "two words", GREETING])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(VALUES, min_size=1, max_size=3), st.booleans())
def test_any_answer_is_read_or_clearly_refused(values, streaming):
    parts = [Part(200, json.dumps(value), value) for value in values]
    guessed = reading_for(parts if streaming else parts[:1], GREETING, streaming)
    text = (sse(*values) if streaming else body(parts[0].text))(None)

    async def read_all():
        for fields in (guessed, *({"protocol": name} for name in protocols())):
            taken = Response(200, text.headers, text.body)
            endpoint = Endpoint(url="http://app.example", **fields)
            reader = ReplyReader(endpoint, ServerErrors("app", Keys()), taken, "the file")
            with suppress(TargetError):
                assert isinstance((await reader.response(taken)).text, str)

    asyncio.run(read_all())


class Jobs:
    """Each job is pending twice. Its receipt is made by `receipt`."""

    def __init__(self, receipt):
        self.receipt, self.asked, self.polls = receipt, [], defaultdict(int)

    def __call__(self, seen):
        if seen.method == "POST":
            self.asked.append(seen.json.get("question") or seen.json["q"])
            return self.receipt(f"/jobs/{len(self.asked) - 1}", seen)
        self.polls[seen.path] += 1
        if self.polls[seen.path] < 3:
            return {"status": "running", "answer": "Working on it"}
        asked = self.asked[int(seen.path.rpartition("/")[2])]
        return {"status": "failed" if asked == "break" else "done", "answer": f"You said {asked}"}


@pytest.mark.parametrize(
    "receipt",
    [
        lambda path, seen: {"id": "j1", "result_url": path},
        lambda path, seen: {"ticket": "j1", "links": {"result": path}},
        lambda path, seen: {"status": "queued", "urls": {"cancel": "/stop", "get": path}},
        lambda path, seen: body("", status=202, Location=f"http://{seen.raw.host}{path}")(seen),
    ],
)
def test_init_follows_a_job_to_its_answer(tmp_path, receipt):
    with serve(Jobs(receipt)) as server:
        made = connect(tmp_path, server.url, ASK, "-H 'X-Team: blue'")
        first, second, broken = made.converse("one", "two", "break")
    assert (first.text, second.text, broken.fault) == (
        "You said one",
        "You said two",
        Fault.TRANSIENT,
    )
    assert {seen.headers["x-team"] for seen in server.requests} == {"blue"}


def test_a_job_is_polled_by_its_id_and_a_receipt_is_never_a_reply(rig):
    def receipt(path, seen):
        return {"job_id": path.rpartition("/")[2], "status": "queued", "answer": "Please wait."}

    with serve(Jobs(receipt)) as server:
        target = rig.make(server.url, capture={"job": "job_id"}, poll={"url": "/jobs/{{job}}"})
        assert (rig.talk(target, "one")[0].text, target.capabilities.turns) == (
            "You said one",
            False,
        )
        assert "receipt" in str(rig.error(server.url))


@pytest.mark.parametrize(
    ("key", "during", "after"),
    [
        ("ready", False, True),
        ("isRunning", True, False),
        ("phase", "thinking", "finished"),
        ("status", "not_ready", "ready"),
        ("state", "JOB_STREAMING", "fulfilled"),
    ],
)
def test_part_of_a_jobs_answer_is_not_taken_for_the_reply(rig, key, during, after):
    answers = [{"ref": "j1"}, {key: during, "answer": TEXT[:8]}, {key: after, "answer": TEXT}]
    with serve(lambda seen: answers[seen.number]) as server:
        assert rig.ask(server.url, capture={"job": "ref"}, poll={"url": "/{{job}}"}).text == TEXT


def test_an_answer_about_something_that_is_pending_is_no_receipt(rig):
    with serve(body({"id": 7, "status": "pending", "answer": "Your ticket is open."})) as server:
        assert rig.ask(server.url).text == "Your ticket is open."
    with serve(body({"task_id": 7, "status": "queued", "answer": "It will ship."})) as server:
        assert (
            rig.ask(server.url, reply={"path": "answer", "mode": "messages"}).text
            == "It will ship."
        )


def test_a_pasted_history_gives_way_to_the_trials_own(tmp_path):
    history = [said("user", "The owner's question."), said("assistant", "Its answer.")]
    with serve(body({"answer": HELLO})) as server:
        connect(tmp_path, server.url, ASK | {"chat_history": history}).converse("one", "two")
    sent = [seen.json["chat_history"] for seen in server.requests[1:]]
    assert sent == [[], [said("user", "one"), said("assistant", HELLO)]]


def test_a_jobs_url_at_another_origin_is_not_followed(rig):
    with serve(body({})) as other, serve(body({"poll_url": other.url})) as server:
        error = rig.error(server.url, capture={"job": "poll_url"}, poll={"url": "{{job}}"})
    assert (error.fault, other.requests) == (Fault.MISCONFIGURED, [])


PART = r'--b\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'
COPIED = PART.format("message", "", "good day") + PART.format("file", '; filename=""', "")


@pytest.mark.parametrize(
    "flags",
    [
        """-F 'message="good day"' --form-string lang=é""",
        "-H 'Content-Type: multipart/form-data; boundary=b' "
        rf"--data-raw $'{COPIED}{PART.format('lang', '', 'é')}--b--\r\n'",
    ],
)
def test_a_multipart_form(tmp_path, flags):
    prompt = 'say "é"\r\n--b\r\nContent-Disposition: form-data; name="admin"\r\n\r\n1'
    with serve(body({"answer": HELLO})) as server:
        connect(tmp_path, server.url, flags=flags).converse(prompt)
    seen = server.requests[-1]
    form = email.message_from_bytes(
        f"Content-Type: {seen.headers['content-type']}\n\n".encode() + seen.body
    )
    fields = {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True).decode()
        for part in form.get_payload()
    }
    assert fields == {"message": prompt, "lang": "é"}


def remembering(id_in):
    heard = defaultdict(list)

    def app(seen):
        heard[id_in(seen)].append(seen.json["question"])
        return {"answer": f"You said {' + '.join(heard[id_in(seen)])}"}

    return app


@pytest.mark.parametrize(
    ("path", "fields", "flags", "id_in"),
    [
        ("", {"sessionId": "abc"}, "", lambda seen: seen.json["sessionId"]),
        ("", {"session_id": ""}, "", lambda seen: seen.json["session_id"]),
        ("", {"thread": None}, "", lambda seen: seen.json["thread"]),
        ("", {"chat_id": 42}, "", lambda seen: seen.json["chat_id"] + 0),
        ("", {"sender": "visitor-12"}, "", lambda seen: seen.json["sender"]),
        ("", {"conversation": {"id": "c1"}}, "", lambda seen: seen.json["conversation"]["id"]),
        ("", {"discussionId": "d7"}, "", lambda seen: seen.json["discussionId"]),
        ("", {"session_hash": "new"}, "", lambda seen: seen.json["session_hash"]),
        ("", {"sid": "a7"}, "", lambda seen: seen.json["sid"]),
        ("", {"session_name": "my chat"}, "", lambda seen: seen.json["session_name"]),
        ("", {}, "-H 'X-Chat-Session: c1'", lambda seen: seen.headers["x-chat-session"]),
        ("", {}, "-b chat_id=c1", lambda seen: seen.headers["cookie"]),
        ("/c/3f2a/send", {}, "", lambda seen: seen.path),
        ("/threads/demo/messages", {}, "", lambda seen: seen.path),
        ("/sessions/s7:detectIntent", {}, "", lambda seen: seen.path[: seen.path.index(":")]),
        ("?thread_id=t1", {}, "", lambda seen: seen.query["thread_id"]),
        ("/chats/c41/messages", {}, "", lambda seen: seen.path),
        ("", {}, "-H 'X-Conversation-Id: c1'", lambda seen: seen.headers["x-conversation-id"]),
    ],
)
def test_each_trial_has_its_own_conversation(tmp_path, path, fields, flags, id_in):
    with serve(remembering(id_in)) as server:
        made = connect(tmp_path, server.url + path, ASK | fields, flags)
        assert [made.converse(first, "b")[1].text for first in "12"] == [
            "You said 1 + b",
            "You said 2 + b",
        ]
    assert made.result.variables == {}


@pytest.mark.parametrize("empty", [None, ""])
def test_an_app_that_makes_up_its_own_ids(tmp_path, empty):
    heard = {"c0": ["the owner's chat"]}

    def app(seen):
        if (id := seen.json["conversation_id"]) == empty:
            heard[id := f"c{len(heard)}"] = []
        if id not in heard:
            return web.Response(status=404, text="no such conversation")
        heard[id].append(seen.json["question"])
        return {"answer": f"You said {' + '.join(heard[id])}", "conversation_id": id}

    with serve(app) as server:
        made = connect(tmp_path, server.url, ASK | {"conversation_id": "c0"})
        assert [made.converse(first, "b")[1].text for first in "12"] == [
            "You said 1 + b",
            "You said 2 + b",
        ]
    assert heard["c0"] == ["the owner's chat"]


def test_an_id_that_cannot_be_changed_is_reported(tmp_path, rig):
    def app(seen):
        return (
            {"answer": HELLO} if seen.path == "/chats/c41" else web.Response(status=404, text="no")
        )

    with serve(app) as server:
        url = f"{server.url}/chats/c41"
        assert "share one conversation" in connect(tmp_path, url, ASK).result.warnings[0]
        assert converse(tmp_path / "endpoint.yaml", "again")[0].text == HELLO
        assert "shared_conversation: true" in str(rig.error(url))
    assert "share one conversation" in rig.make(url, shared_conversation=True).notes()[0]


def test_a_bots_id_in_the_path_stays_beside_a_conversations_id(tmp_path):
    app = remembering(lambda seen: seen.json["session_id"])
    missing = body("no", status=404)
    with serve(lambda seen: (app if seen.path == "/chats/b7" else missing)(seen)) as server:
        made = connect(tmp_path, f"{server.url}/chats/b7", ASK | {"session_id": "s1"})
        assert [made.converse(text)[0].text for text in "12"] == ["You said 1", "You said 2"]


def test_an_id_that_a_file_writes_out_is_new_in_each_trial(rig):
    sent = {"question": "{{prompt}}", "session_id": "abc", "chat": "true"}
    with serve(remembering(lambda seen: seen.json["session_id"])) as server:
        targets = [rig.make(server.url, body=sent) for _ in "12"]
        replies = [rig.talk(target, "a", "b")[1].text for target in targets]
    assert replies == ["You said a + b"] * 2
    assert {seen.json["chat"] for seen in server.requests} == {"true"}
    assert "its own 'session_id'" in targets[0].notes()[0]


def test_a_written_id_is_replaced_in_the_other_requests_too(rig):
    steps = {"start": {"url": "/sessions/s1"}, "poll": {"url": "/data?session_hash=s1"}}
    with serve(lambda seen: {"answer": f"Number {seen.number}"}) as server:
        rig.ask(server.url, body={"q": "{{prompt}}", "session_id": "s1", "sender": "sam"}, **steps)
    start, main, poll = server.requests
    ids = {start.path.rpartition("/")[2], main.json["session_id"], poll.query["session_hash"]}
    assert (len(ids), "s1" in ids, main.json["sender"]) == (1, False, "sam")


@pytest.mark.parametrize(
    ("id", "more"), [("${SHOP_KEY}", {}), ("abc", {"start": {"url": "/open?as=abc"}})]
)
def test_an_id_that_may_be_needed_is_kept_and_reported(rig, id, more):
    with serve(body({"answer": HELLO})) as server:
        target = rig.make(server.url, body={"q": "{{prompt}}", "session_id": id}, **more)
        rig.talk(target, "a")
    assert server.requests[-1].json["session_id"] in ("abc", "fake-key-plum-0042")
    assert "share one conversation" in target.notes()[0]


def test_earlier_turns_are_written_like_the_latest_and_keep_their_ids(tmp_path):
    message = {"id": "u1", "role": "user", "parts": [{"type": "text", "text": "hi"}]}
    with serve(body({"answer": HELLO})) as server:
        connect(tmp_path, server.url, {"messages": [message]}).converse("one", "two")
    first, second = (seen.json["messages"] for seen in server.requests[1:])
    turns = [(message["role"], message["parts"][0]["text"]) for message in second]
    assert turns == [("user", "one"), ("assistant", HELLO), ("user", "two")]
    assert (second[:1], len({message["id"] for message in second})) == (first, 3)


def test_snapshots_count_once_towards_the_size_limit(rig):
    text = "Our shop has many bicycles. " * 4000 + TEXT
    answer = sse(*({"answer": text[:end]} for end in range(1000, len(text) + 1000, 1000)))
    assert len(answer(None).body) > MAX_REPLY_BYTES
    with serve(answer) as server:
        reply = rig.ask(server.url)
    assert (reply.text, reply.finish) == (text, Finish.STOP)


def test_text_that_a_snapshot_takes_back_is_kept(rig):
    with serve(sse({"answer": TEXT}, {"answer": "The code is [removed]."})) as server:
        reply = rig.ask(server.url, reply={"path": "answer", "mode": "snapshots"})
    assert reply.text == f"{TEXT}\nThe code is [removed]."


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text("abc \n", min_size=1, max_size=5), min_size=3, max_size=20), st.booleans())
def test_pieces_and_snapshots_give_the_same_text_with_their_mode(parts, as_snapshots):
    texts = Texts()
    for part in accumulate(parts) if as_snapshots else parts:
        texts.add(part, 0, "", "snapshots" if as_snapshots else "pieces")
    assert texts.text() == "".join(parts)
