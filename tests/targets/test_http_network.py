"""Private CAs, client certificates and proxies."""

import asyncio
import ssl
from contextlib import suppress

import pytest
from support.server import chat, failure, serve
from targets.hosted.asking import (
    KEY,
    ask,
    attempt,
    clean_environment,  # noqa: F401
    make,
    opened,
    request,
)
from yarl import URL

from redhanded.core.errors import Fault, UsageError
from redhanded.core.target import TargetSpec
from redhanded.targets.hosted.openai import OPENAI
from redhanded.targets.http.keys import Keys
from redhanded.targets.http.network import Proxies


def fine(seen):
    return chat("Fine.")


@pytest.fixture
def tls(tmp_path):
    """A server's context. The CA and a client's certificate are in `tmp_path`."""
    ca = pytest.importorskip("trustme", reason="needs the 'sdks' extra").CA()
    ca.cert_pem.write_to_path(tmp_path / "ca.pem")
    client = ca.issue_cert("auditor.example")
    client.cert_chain_pems[0].write_to_path(tmp_path / "client.pem")
    client.private_key_pem.write_to_path(tmp_path / "client.key")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    ca.issue_cert("127.0.0.1").configure_cert(context)
    ca.configure_trust(context)
    return context


def in_folder(folder, url, **options):
    return OPENAI.make(TargetSpec("m", url, options, folder=folder))


def test_f14_a_private_ca(tls, tmp_path):
    with serve(fine, tls) as server:
        error = ask(make(server.url))
        other_name = server.url.replace("127.0.0.1", "localhost")
        mismatch = ask(in_folder(tmp_path, other_name, ca_file="ca.pem"))
        assert server.requests == []
        assert ask(in_folder(tmp_path, server.url, ca_file="ca.pem")).text == "Fine."
    assert (error.fault, mismatch.fault) == (Fault.MISCONFIGURED, Fault.MISCONFIGURED)
    assert "'ca_file'" in str(error)


def test_f14_a_client_certificate(tls, tmp_path):
    tls.verify_mode = ssl.CERT_REQUIRED
    files = {"ca_file": "ca.pem", "client_cert": "client.pem", "client_key": "client.key"}
    with serve(fine, tls) as server:
        assert "'client_cert'" in str(ask(in_folder(tmp_path, server.url, ca_file="ca.pem")))
        assert ask(in_folder(tmp_path, server.url, **files)).text == "Fine."


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"ca_file": "absent.pem"}, "not a file"),
        ({"ca_file": "client.key"}, "PEM file"),
        ({"client_cert": "client.pem"}, "private key"),
        ({"client_key": "client.key"}, "Set both"),
    ],
)
def test_f14_wrong_files_are_named(options, said, tls, tmp_path):
    with serve(fine, tls) as server, pytest.raises(UsageError, match=said):
        ask(in_folder(tmp_path, server.url, **options))


def test_https_to_a_plain_server_says_so():
    with serve(fine) as server:
        error = ask(make(server.url.replace("http", "https")))
    assert error.fault is Fault.MISCONFIGURED
    assert "write http://" in str(error)


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_f14_https_goes_through_a_tunnel_that_sees_no_key(case, tls, tmp_path, monkeypatch):
    heads = []

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", URL(server.url).port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async def run():
        proxy = await asyncio.start_server(tunnel, "127.0.0.1", 0)
        port = proxy.sockets[0].getsockname()[1]
        monkeypatch.setenv(case("https_proxy"), f"me:hush-now@127.0.0.1:{port}")
        target = in_folder(tmp_path, server.url, ca_file="ca.pem", headers={"X-Key": "${SHOP}"})
        async with opened(target):
            reply = await attempt(target, request())
        proxy.close()
        return reply, target.keys()

    monkeypatch.setenv("SHOP", KEY)
    with serve(fine, tls) as server:
        reply, keys = asyncio.run(run())
    (head,) = heads
    assert (reply.text, head[:7]) == ("Fine.", "CONNECT")
    assert "Proxy-Authorization: Basic" in head
    assert KEY not in head
    assert "hush-now" in keys


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_f14_loopback_is_exempt_only_as_no_proxy_says(case, monkeypatch):
    with serve(fine) as server, serve(lambda seen: chat("Proxied.")) as proxy:
        monkeypatch.setenv(case("http_proxy"), proxy.url)
        assert ask(make(server.url)).text == "Proxied."
        monkeypatch.setenv(case("no_proxy"), "shop.example, 127.0.0.1")
        assert ask(make(server.url)).text == "Fine."
        assert ask(make(server.url, proxy=proxy.url)).text == "Proxied."


def test_f14_a_proxy_that_refuses_is_named(tls):
    with serve(fine, tls) as server, serve(lambda seen: failure(407, "Who?")) as proxy:
        error = ask(make(server.url, proxy=proxy.url))
    assert error.fault is Fault.MISCONFIGURED
    assert f"The proxy {proxy.url}" in str(error)


@pytest.mark.parametrize(
    ("entry", "host", "exempt"),
    [
        ("*", "shop.example", True),
        (".example", "shop.example", True),
        ("SHOP.example", "a.shop.example", True),
        ("shop.example", "myshop.example", False),
        ("shop.example:443", "shop.example", True),
        ("shop.example:8443", "shop.example", False),
        ("192.0.2.0/24", "192.0.2.7", True),
        ("192.0.2.0/24", "198.51.100.7", False),
        ("::1", "[::1]", True),
        ("[::1]:443", "[::1]", True),
    ],
)
def test_f14_no_proxy_entries(entry, host, exempt, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example")
    monkeypatch.setenv("NO_PROXY", entry)
    assert (Proxies(None, Keys()).of(URL(f"https://{host}")) is None) == exempt
