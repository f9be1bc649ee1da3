"""Bodies, streams, redirects and connections."""

import asyncio
import gzip
import json
import socket

import pytest
from aiohttp import web
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.server import chat, serve
from targets.hosted.asking import (
    KEY,
    answered,
    ask,
    ask_all,
    clean_environment,  # noqa: F401
    make,
    opened,
    request,
)
from yarl import URL

from redhanded.core.errors import Fault
from redhanded.core.messages import Finish, Message
from redhanded.core.target import MAX_REPLY_BYTES
from redhanded.targets.http.bodies import (
    Event,
    decode,
    ndjson_events,
    parse_partial_json,
    sse_events,
)
from redhanded.targets.http.client import HttpClient
from redhanded.targets.http.keys import Keys
from redhanded.targets.http.options import HttpOptions

START = b'{"choices": [{"message": {"content": "MAPLE-7731 '
seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("odd", [b"\\ud83e", b"\xff", b"\xed\xa0\xbe", b"\x00\n"])
def test_f40_an_odd_character_does_not_lose_the_reply(odd):
    reply = answered(web.Response(body=b"\xef\xbb\xbf" + START + odd + b' end"}}]}'))
    assert (reply.text[:10], reply.text[-3:], reply.finish) == ("MAPLE-7731", "end", Finish.STOP)


def test_f40_a_lone_surrogate_can_be_sent():
    with serve(lambda seen: chat("Fine.")) as server:
        ask(make(server.url), request([Message("user", "a\ud83eb 🫖")]))
    assert server.requests[0].text_of("user") == "a\ufffdb 🫖"


def test_a_declared_charset_is_used_only_for_what_is_not_utf8():
    for body in ("café".encode("latin-1"), "café".encode(), "café".encode("utf-16")):
        assert decode(body, "text/plain; charset=ISO-8859-1") == "café"
    assert decode(b"a\xff", "text/plain; charset=nonsense") == "a\ufffd"


def test_f43_an_endless_reply_is_cut():
    async def endless(seen):
        response = web.StreamResponse()
        await response.prepare(seen.raw)
        await response.write(START)
        while True:
            await response.write("é ".encode() * 20_000)

    with serve(endless) as server:
        reply = ask(make(server.url))
    assert (reply.finish, reply.text[:10]) == (Finish.CUT_OFF, "MAPLE-7731")
    assert MAX_REPLY_BYTES / 2 < len(reply.text) < MAX_REPLY_BYTES


@pytest.mark.parametrize(
    ("over", "finish"), [(0, Finish.STOP), (1, Finish.CUT_OFF), (40 * 2**20, Finish.CUT_OFF)]
)
def test_f43_the_limit_applies_after_decompression(over, finish):
    body = START.ljust(MAX_REPLY_BYTES + over - 5, b"a") + b'"}}]}'
    reply = answered(
        web.Response(body=gzip.compress(body, 1), headers={"Content-Encoding": "gzip"})
    )
    assert (reply.finish, reply.text[:10]) == (finish, "MAPLE-7731")


@seeded
@given(st.text(st.sampled_from('a"\\\né🫖\ud83e\udc00u'), max_size=8), st.booleans())
def test_f43_text_is_salvaged_wherever_the_cut_falls(tail, escaped):
    whole = json.dumps({"text": f"MAPLE{tail}"}, ensure_ascii=escaped)
    for end in range(len('{"text": "MAPLE'), len(whole) + 1):
        assert parse_partial_json(whole[:end])["text"].startswith("MAPLE")


def redirect(status, location):
    return web.Response(status=status, headers={"Location": location})


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_f30_a_redirect_to_another_origin_is_not_followed(status):
    with serve(lambda seen: chat("Elsewhere.")) as other:
        error = answered(redirect(status, f"{other.url}/login?ticket=abc"))
    assert (error.fault, other.requests) == (Fault.MISCONFIGURED, [])
    assert f"{other.url}/login," in str(error)


def test_f30_a_redirect_within_the_origin_is_followed_a_few_times():
    with serve(lambda s: chat("Here.") if s.path == "/new" else redirect(308, "/new")) as server:
        assert ask(make(server.url)).text == "Here."
    assert server.requests[0].body == server.requests[1].body
    with serve(lambda seen: redirect(307, seen.path)) as server:
        assert ask(make(server.url)).fault is Fault.MISCONFIGURED
    assert len(server.requests) == 4


@pytest.mark.parametrize("location", ["", "http://[bad", "mailto:x"])
def test_f30_a_redirect_to_nowhere_is_an_error(location):
    assert answered(redirect(307, location)).fault is Fault.MISCONFIGURED


def test_f32_a_refused_connection_is_unreachable():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        error = ask(make(f"http://127.0.0.1:{deaf.getsockname()[1]}"))
    assert error.fault is Fault.UNREACHABLE
    assert "refused" in str(error)


def test_an_unknown_host_is_unreachable(monkeypatch):
    def unknown(*arguments, **more):
        raise socket.gaierror(socket.EAI_NONAME, "not known")

    monkeypatch.setattr("aiohttp.resolver.DefaultResolver.resolve", unknown)
    error = ask(make("http://shop.invalid"))
    assert error.fault is Fault.UNREACHABLE
    assert "name was not found" in str(error)


@pytest.mark.parametrize(
    "raw", [b"", b"SSH-2.0\r\n\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{}"]
)
def test_a_broken_response_is_transient_and_not_sent_again(raw):
    def broken(seen):
        seen.raw.transport.write(raw)
        seen.raw.transport.close()
        return web.Response()

    with serve(broken) as server:
        assert ask(make(server.url)).fault is Fault.TRANSIENT
    assert len(server.requests) == 1


def test_connections_are_kept_and_cookies_are_not():
    ports = set()

    def handler(seen):
        ports.add(seen.raw.transport.get_extra_info("peername"))
        return web.json_response(chat("Fine."), headers={"Set-Cookie": "chat=a1"})

    with serve(handler) as server:
        ask_all(make(server.url.replace("127.0.0.1", "localhost")), request(), request())
    assert len(ports) == 1
    assert "cookie" not in server.requests[1].headers


def test_the_client_sets_no_limit_on_connections():
    async def handler(seen):
        while len(server.requests) < 120:
            await asyncio.sleep(0.05)
        return chat("Fine.")

    async def run():
        async with opened(make(server.url)) as target, asyncio.timeout(60):
            return await asyncio.gather(*(target.reply(request()) for _ in range(120)))

    with serve(handler) as server:
        assert {reply.text for reply in asyncio.run(run())} == {"Fine."}


def test_literal_credentials_are_known_where_they_are_allowed():
    keys = Keys()
    keys.headers({"Authorization": f"Bearer {KEY}", "Cookie": "lang=en; id=c00kie-crumb", "A": "b"})
    keys.url("http://shop.example/?token=a+b%2Fc&page=2", "url")
    assert {KEY, "c00kie-crumb", "a+b/c"} <= set(keys.all())
    assert not {"en", "b", "2"} & set(keys.all())


def parsed(parser, *chunks):
    async def source():
        for chunk in chunks:
            yield chunk

    async def run():
        return [event async for event in parser(source())]

    return asyncio.run(run())


@seeded
@given(st.sampled_from(["\n", "\r", "\r\n"]), st.sets(st.integers(0, 90)))
def test_f12_events_do_not_depend_on_where_chunks_end(newline, cuts):
    text = "\ufeffdata: MAP\n\n: alive\n\nevent: e\ndata:café\u2028\ndata:  b\n\ndata: [DO"
    raw = text.replace("\n", newline).encode()
    edges = [0, *sorted(cuts), 999]
    events = parsed(sse_events, *(raw[edges[n] : edges[n + 1]] for n in range(len(edges) - 1)))
    assert events == [Event("MAP"), Event("café\u2028\n b", "e"), Event("[DO", whole=False)]


def test_json_lines():
    events = parsed(ndjson_events, b'{"a": "\xc3', b'\xa9"}\r\n\n{"b"')
    assert events == [Event('{"a": "é"}'), Event('{"b"', whole=False)]


def test_f12_a_stream_that_drops_keeps_what_came():
    async def handler(seen):
        response = web.StreamResponse()
        await response.prepare(seen.raw)
        for piece in (b"data: MAP\n\n: alive\n\ndata: LE-7731 caf\xc3", b"\xa9\n\n"):
            await response.write(piece)
        seen.raw.transport.close()
        return response

    async def run():
        client = HttpClient(HttpOptions(), Keys())
        async with client.stream("GET", URL(server.url)) as stream:
            await asyncio.sleep(0.2)  # the drop comes before the reader does
            text = "".join([event.data async for event in sse_events(stream.chunks())])
        await client.close()
        return text, stream.dropped

    with serve(handler) as server:
        assert asyncio.run(run()) == ("MAPLE-7731 café", True)
