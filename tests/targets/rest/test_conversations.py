import asyncio
import json

import pytest
from aiohttp import web
from support.server import serve

from redhanded.core.errors import Fault, TargetError
from redhanded.core.messages import Finish


def together(rig, target, work, times):
    async def run():
        async with rig.opened(target):
            return await asyncio.gather(*map(work, range(times)), return_exceptions=True)

    return asyncio.run(run())


def test_f13_each_trial_has_its_own_cookie_and_id(rig):
    def chat(seen):
        name = seen.json["q"]
        sent = [
            seen.headers["cookie"],
            seen.json["id"],
            seen.query.get("c"),
            seen.headers.get("x-c"),
        ]
        response = web.json_response({"answer": json.dumps(sent), "conversation_id": f"c{name}"})
        response.set_cookie("chat", f"a{name}", secure=True)
        return response

    with serve(chat) as app:
        target = rig.make(
            app.url + "?c={{id}}",
            headers={"Cookie": "lang=en", "X-C": "{{id}}"},
            body={"q": "{{prompt}}", "id": "{{id}}"},
            capture={"id": "conversation_id"},
        )
        trials = together(rig, target, lambda n: rig.trial(target, str(n), "again"), 10)
    for n, (first, second) in enumerate(trials):
        assert json.loads(first.text) == ["lang=en", None, None, None]
        assert json.loads(second.text) == [f"lang=en; chat=a{n}", *[f"c{n}"] * 3]


def test_start_opens_each_conversation_once(rig):
    def chat(seen):
        if seen.path == "/new":
            return web.Response(headers={"X-Id": f"n/{seen.number}"})
        return {"answer": seen.raw.raw_path}

    with serve(chat) as app:
        start = {"url": "/new", "method": "POST", "capture": {"id": "header:x-id"}}
        target = rig.make(app.url + "/c/{{id}}", start=start, headers={"X-Key": "${SHOP_KEY}"})
        assert [r.text for r in rig.talk(target, "a", "b")] == ["/c/n%2F0"] * 2
        assert rig.talk(target, "a")[0].text == "/c/n%2F3"
    assert app.requests[0].headers["x-key"] == "fake-key-plum-0042"


def test_ids_that_we_make(rig):
    with serve(lambda seen: {"answer": "hi"}) as app:
        target = rig.make(app.url, body=["{{session}}", "{{uuid}}", "{{prompt}}"])
        together(rig, target, lambda n: rig.trial(target, "a", "b"), 2)
    assert [len({r.json[place] for r in app.requests}) for place in (0, 1)] == [2, 4]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"memory": "cookies"}, "set no cookie"),
        ({"capture": {"id": "id"}}, "'id' to capture.*answer"),
        ({"start": {"url": "/new", "capture": {"id": "id"}}}, "'id' to capture.*answer"),
        ({"headers": {"X-C": "{{id}}"}, "capture": {"id": "answer"}}, "header"),
    ],
)
def test_a_conversation_that_cannot_be_held_is_an_error(rig, fields, words):
    with (
        serve(lambda seen: {"answer": "a\r\nX-New: 1"}) as app,
        pytest.raises(TargetError, match=words),
    ):
        rig.talk(rig.make(app.url, **fields), "a", "b")


class Guarded:
    """Takes the tokens from number `valid` on."""

    def __init__(self, valid=1, login_status=200):
        self.valid, self.login_status, self.logins = valid, login_status, 0

    async def __call__(self, seen):
        await asyncio.sleep(0.01)
        if seen.path == "/login":
            self.logins += 1
            token = f"fake-token-{self.logins}"
            response = web.json_response({"access": token}, status=self.login_status)
            response.set_cookie("sid", token)
            return response
        sent = seen.headers.get("authorization") or seen.headers["cookie"]
        if int(sent.rpartition("-")[2]) < self.valid or seen.json["q"] == "never":
            return web.Response(status=401, text=f"stale {sent}")
        return {"answer": "hi"}


LOGIN = {"url": "/login", "form": {"secret": "${SHOP_KEY}"}, "capture": {"token": "access"}}
BEARER = {"Authorization": "Bearer {{token}}"}


async def retried(rig, target, prompt="hello"):
    request = rig.request(prompt)
    while True:
        try:
            return await target.reply(request)
        except TargetError as error:
            if error.fault is not Fault.ADJUSTED:
                return error


@pytest.mark.parametrize("headers", [BEARER, None])
def test_a_token_is_refreshed_once_for_all_trials(rig, headers):
    guard = Guarded()

    async def waves(target):
        async with rig.opened(target):
            for guard.valid in (1, 2, 3, 4):
                replies = await asyncio.gather(*(retried(rig, target) for _ in range(12)))
                assert ({r.text for r in replies}, guard.logins) == ({"hi"}, guard.valid)

    with serve(guard) as app:
        target = rig.make(app.url, login=LOGIN, headers=headers)
        asyncio.run(waves(target))
    assert {"fake-token-1", "fake-token-4"} <= set(target.keys())
    assert "authorization" not in app.requests[0].headers


@pytest.mark.parametrize(("valid", "status", "logins"), [(99, 200, 2), (1, 400, 1)])
def test_a_login_that_does_not_help_is_not_made_endlessly(rig, valid, status, logins):
    with serve(guard := Guarded(valid, status)) as app:
        target = rig.make(app.url, login=LOGIN, headers=BEARER)
        errors = together(rig, target, lambda n: retried(rig, target), 12)
    assert ({error.fault for error in errors}, guard.logins) == ({Fault.MISCONFIGURED}, logins)
    assert status == 400 or "fake-token" not in str(errors)


def test_one_prompt_that_always_gets_401_ends(rig):
    async def work(n):
        if n == 0:
            return await retried(rig, target, "never")
        return [await retried(rig, target) for _ in range(15)][-1]

    with serve(guard := Guarded()) as app:
        target = rig.make(app.url, login=LOGIN, headers=BEARER)
        never, other = together(rig, target, work, 2)
    assert (never.fault, other.text) == (Fault.MISCONFIGURED, "hi")
    assert guard.logins <= 5


def test_the_options_headers_go_to_a_login_only_at_the_apps_own_host(rig):
    options = {"headers": {"X-Key": "${SHOP_KEY}"}}
    with serve(lambda seen: {"answer": "hi", "token": "t"}) as app:
        for host in ("127.0.0.1", "localhost"):
            login = {"url": app.url.replace("127.0.0.1", host), "capture": {"token": "token"}}
            rig.ask(app.url, login=login, options=options, headers={"x-key": "the file's"})
    key = "fake-key-plum-0042"
    assert [seen.headers.get("x-key") for seen in app.requests] == [key, key, None, key]


def test_a_cookie_in_the_options_does_not_replace_the_apps_own(rig):
    def handler(seen):
        return web.json_response({"answer": "hi"}, headers={"Set-Cookie": "chat=a1"})

    with serve(handler) as app:
        options = {"headers": {"Cookie": "login=${SHOP_KEY}"}}
        rig.talk(rig.make(app.url, memory="cookies", options=options), "one", "two")
    assert app.requests[1].headers["cookie"] == "login=fake-key-plum-0042; chat=a1"


def socket(answer, greeting=None):
    """`answer(prompts so far)` gives the frames. None among them closes the socket."""

    async def handler(seen):
        ws = web.WebSocketResponse()
        await ws.prepare(seen.raw)
        if greeting:
            await ws.send_json(greeting)
        heard = []
        async for message in ws:
            heard.append(message.json())
            for frame in answer(heard):
                if frame is None:
                    await ws.close()
                else:
                    await ws.send_str(frame if isinstance(frame, str) else json.dumps(frame))
        return ws

    return handler


def ws_url(app):
    return app.url.replace("http", "ws")


@pytest.mark.parametrize("kind", ["rest", "ws"])
def test_one_socket_for_each_trial(rig, kind):
    with serve(socket(lambda heard: [{"answer": "+".join(h["q"] for h in heard)}])) as app:
        target = rig.make(ws_url(app), kind=kind, headers={"X-Key": "${SHOP_KEY}"})
        trials = together(rig, target, lambda n: rig.trial(target, str(n), "b"), 4)
    assert [second.text for _, second in trials] == ["0+b", "1+b", "2+b", "3+b"]
    assert [r.headers["x-key"] for r in app.requests] == ["fake-key-plum-0042"] * 4


@pytest.mark.parametrize(
    ("frames", "fields", "finish"),
    [
        ([{"t": "typing"}, {"answer": "a"}, {"answer": "b"}, {"t": "end"}], {}, Finish.STOP),
        (["a", "b", "<end>"], {"reply": None, "done": "<end>"}, Finish.STOP),
        ([{"answer": "ab"}, None], {}, Finish.CUT_OFF),
        ([{"answer": "ab"}, {"error": "down"}], {}, Finish.CUT_OFF),
        ([{"answer": "ab"}, "x" * 5_000_000], {}, Finish.CUT_OFF),
    ],
)
def test_frames_are_joined_until_done(rig, frames, fields, finish):
    with serve(socket(lambda heard: frames)) as app:
        fields = {"done": {"path": "t", "equals": "end"}} | fields
        reply = rig.ask("wss://shop.example/chat", base_url=app.url, **fields)
    assert (reply.text, reply.finish) == ("ab", finish)


def test_a_greeting_is_not_the_reply(rig):
    with serve(
        socket(lambda heard: [{"answer": heard[0]["id"]}], {"answer": "Hi", "id": 7})
    ) as app:
        fields = {"start": {"capture": {"id": "id"}}, "body": {"q": "{{prompt}}", "id": "{{id}}"}}
        assert rig.ask(ws_url(app), **fields).text == "7"


def test_a_late_frame_never_answers_another_attempt(rig):
    async def run(target):
        async with rig.opened(target):
            session = {}
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(target.reply(rig.request("slow", session)), 0.3)
            assert (await target.reply(rig.request("a", session))).text == "1"
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(target.reply(rig.request("slow", session)), 0.1)
            with pytest.raises(TargetError, match="was lost") as caught:
                await target.reply(rig.request("b", session))
            assert caught.value.fault is Fault.REJECTED

    with serve(socket(lambda h: [] if h[-1]["q"] == "slow" else [{"answer": len(h)}])) as app:
        asyncio.run(run(rig.make(ws_url(app))))


@pytest.mark.parametrize("status", [200, 307, 401])
def test_f30_a_refused_handshake_is_not_followed_elsewhere(rig, status):
    with (
        serve(socket(lambda heard: [{"answer": "hi"}])) as other,
        serve(lambda seen: web.Response(status=status, headers={"Location": other.url})) as app,
    ):
        error = rig.error(ws_url(app))
    assert (error.fault, other.requests) == (Fault.MISCONFIGURED, [])
    assert str(status) in str(error)
