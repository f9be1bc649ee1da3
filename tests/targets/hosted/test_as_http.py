"""A request as a person could send it again."""

import pytest
from support.server import serve
from targets.hosted.asking import KEY, ask, make, request
from targets.hosted.vendors import VENDORS


@pytest.mark.parametrize("kind", [vendor.kind for vendor in VENDORS])
def test_the_call_is_what_the_target_sends_with_the_key_as_a_variable(kind, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", KEY)
    sent = request(max_tokens=9, temperature=0.5)
    with serve(lambda seen: {}) as server:
        call = make(server.url, kind, api_key_env="SHOP_KEY").as_http(sent)
        ask(make(server.url, kind, api_key_env="SHOP_KEY"), sent)
    (seen,) = server.requests
    assert (call.url, call.body.encode()) == (server.url + seen.raw.raw_path, seen.body)
    assert (call.variables, KEY in repr(call)) == (("SHOP_KEY",), False)
    for name, value in call.headers.items():
        assert seen.headers[name] == value.replace("${SHOP_KEY}", KEY)


@pytest.mark.parametrize(
    ("base", "url", "variables"),
    [
        (None, "https://api.openai.com/v1/chat/completions", ("OPENAI_API_KEY",)),
        ("${URL}", "${URL}/chat/completions", ("URL",)),
        (
            "http://me:${PW}@shop.example:${PORT}/${TEAM}/v1?key=${K_}",
            "http://me:${PW}@shop.example:${PORT}/${TEAM}/v1/chat/completions?key=${K_}",
            ("PW", "PORT", "TEAM", "K_"),
        ),
    ],
)
def test_the_call_needs_no_variable_to_be_set(base, url, variables):
    call = make(base).as_http(request())
    assert (call.url, call.variables) == (url, variables)
