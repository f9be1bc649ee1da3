"""URLs, keys and options."""

import asyncio
import subprocess
import sys

import pytest
from support.server import chat, failure, serve
from targets.hosted.asking import KEY, ask, make
from yarl import URL

from redhanded.core.errors import Fault, UsageError
from redhanded.core.target import Capabilities, TargetSpec
from redhanded.targets.hosted.openai import OPENAI

UNUSED = "http://127.0.0.1:1/v1"  # for targets that send nothing


@pytest.mark.parametrize("tail", ["/v1", "/v1/", "/v1/chat/completions", "/v1 "])
def test_a_users_url_needs_no_key(tail):
    with serve(lambda seen: chat("Fine.")) as server:
        assert ask(make(server.url + tail)).text == "Fine."
    assert server.requests[0].path == "/v1/chat/completions"
    assert "authorization" not in server.requests[0].headers


def test_the_url_and_the_key_come_from_the_environment(monkeypatch):
    with serve(lambda seen: chat("Fine.")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1?key={KEY}")
        monkeypatch.setenv("OPENAI_API_KEY", "not-this-one")
        monkeypatch.setenv("SHOP_KEY", "shop-key-7")
        target = make(None, api_key_env="SHOP_KEY")
        assert target.identity() == {"url": f"{server.url}/v1"}
        ask(target)
    assert server.requests[0].headers["authorization"] == "Bearer shop-key-7"
    assert set(target.keys()) == {KEY, "shop-key-7"}


def test_a_providers_own_url_needs_its_key():
    with pytest.raises(UsageError, match="OPENAI_API_KEY is not set"):
        asyncio.run(make(None).open(print))


@pytest.mark.parametrize(
    ("host", "first"),
    [
        ("api.openai.com", "max_completion_tokens"),
        ("shop.openai.azure.com", "max_completion_tokens"),
        ("shop.example", "max_tokens"),
    ],
)
def test_which_spelling_of_the_cap_is_tried_first(host, first):
    paths = make(UNUSED).parameter_paths(URL.build(scheme="https", host=host))
    assert paths["max_tokens"][0] == first


def test_variables_are_filled_in_and_reported_as_keys(monkeypatch):
    monkeypatch.setenv("QUERY_KEY", "a&b+c/d=")
    monkeypatch.setenv("PASSWORD", "p@ss/word")
    monkeypatch.setenv("TEAM", KEY)
    with serve(lambda seen: chat("Fine.")) as server:
        url = server.url.replace("//", "//me:${PASSWORD}@") + "/v1?key=${QUERY_KEY}&v=2"
        target = make(url, headers='{"X-Team": "t ${TEAM}", "X-Size": 3}')
        ask(target)
    (seen,) = server.requests
    assert seen.query == {"key": "a&b+c/d=", "v": "2"}
    assert (seen.headers["x-team"], seen.headers["x-size"]) == (f"t {KEY}", "3")
    assert seen.headers["authorization"] == "Basic bWU6cEBzcy93b3Jk"
    assert {KEY, "a&b+c/d=", "p@ss/word", "bWU6cEBzcy93b3Jk"} <= set(target.keys())


@pytest.mark.parametrize(
    ("url", "options", "said"),
    [
        (f"http://me:{KEY}@127.0.0.1:1", {}, "${VAR}"),
        (f"http://{KEY}@127.0.0.1:1", {}, "${VAR}"),
        (f"{UNUSED}?api_key={KEY}", {}, "${VAR}"),
        (f"{UNUSED}?accessToken={KEY}", {}, "${VAR}"),
        (UNUSED, {"headers": {"Authorization": f"Bearer {KEY}"}}, "${VAR}"),
        (UNUSED, {"headers": {"X-API-Key": KEY}}, "${VAR}"),
        (UNUSED, {"proxy": f"me:{KEY}@127.0.0.1:1"}, "${VAR}"),
        (UNUSED, {"api_key_env": KEY}, "not the key itself"),
        (UNUSED, {"api_key": KEY}, "Did you mean 'api_key_env'?"),
        (UNUSED, {"headers": f"Authorization: {KEY}"}, "JSON object"),
        (UNUSED, {"headers": {"X Y": "z"}}, "header's name"),
        (UNUSED, {"tools": KEY}, "'tools'"),
        ("localhost:8000/v1", {}, "must start with http://"),
        (f"http://me:{KEY}/x@127.0.0.1", {}, "no valid host"),
        ("http://", {}, "no valid host"),
        ("http://a..b", {}, "no valid host"),
    ],
)
def test_f28_wrong_settings_are_refused_at_once_and_never_repeated(url, options, said):
    with pytest.raises(UsageError) as caught:
        make(url, **options)
    assert said in str(caught.value)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("value", "said"),
    [(" ", "not set"), (f"{KEY}\nX: y", "control or non-ASCII"), (f"{KEY}…", "non-ASCII")],
)
def test_a_variable_that_cannot_be_sent_is_named(value, said, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", value)
    for options in ({"api_key_env": "SHOP_KEY"}, {"headers": {"X-Key": "${SHOP_KEY}"}}):
        with pytest.raises(UsageError, match=f"SHOP_KEY.*{said}") as caught:
            asyncio.run(make(UNUSED, **options).open(print))
        assert KEY not in str(caught.value)


@pytest.mark.parametrize("before", range(180, 202, 3))
def test_f28_no_part_of_a_key_survives_in_an_excerpt(before, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serve(lambda seen: failure(401, "x" * before + KEY)) as server:
        error = ask(make(server.url))
    assert error.fault is Fault.MISCONFIGURED
    assert "OPENAI_API_KEY" in str(error)
    assert "xfa" not in str(error)


def test_messages_name_this_targets_own_flag():
    with serve(lambda seen: failure(404, "no such route")) as server:
        error = ask(OPENAI.make(TargetSpec("m", server.url, url_flag="--judge-base-url")))
    assert "--judge-base-url: it usually ends in /v1" in str(error)


def test_capabilities_can_be_switched_off_but_not_on():
    assert make(UNUSED, system="false").capabilities == Capabilities(system=False)
    assert not make(UNUSED, "openai-completions", tools="true").capabilities.tools


def test_making_a_target_does_not_load_aiohttp():
    code = (
        "import sys; from redhanded.targets.hosted.openai import OPENAI;"
        "from redhanded.core.target import TargetSpec;"
        f"OPENAI.make(TargetSpec('m', '{UNUSED}')); print('aiohttp' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
