"""A key is neither stored in a run nor sent unencrypted to a machine that it was not meant for."""

import pytest
from support.bots import careful, everything_in, scan, vault_cases
from support.server import failure, serve

import redhanded
from redhanded import UsageError
from redhanded.core.target import TargetSpec
from redhanded.registry import TARGETS

KEY = "sk-made-up-1234567890"


@pytest.mark.parametrize(
    ("url", "options", "sent"),
    [
        ("http://gpu.example/v1", {}, False),
        ("http://localhost.example/v1", {}, False),
        ("http://gpu.example/v1", {"api_key_env": "OPENAI_API_KEY"}, True),
        ("${MODEL_URL}", {}, False),
        ("http://localhost:8000/v1", {}, True),
    ],
)
def test_a_default_key_stays_off_plain_http(tmp_path, monkeypatch, url, options, sent):
    """The loopback server is the proxy, so it gets the request in place of the named host."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("MODEL_URL", "http://gpu.example/v1")
    with serve(lambda seen: failure(401, "no")) as proxy, pytest.raises(UsageError) as caught:
        redhanded.scan(
            "openai:m",
            base_url=url,
            options={"proxy": proxy.url, **options},
            suites=["injection"],
            out=tmp_path / "run",
        )
    assert ("authorization" in proxy.requests[0].headers) == sent
    assert ("api_key_env" in str(caught.value)) != sent


def test_a_key_in_extra_body_comes_from_a_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("UPSTREAM", KEY)

    def with_key(key):
        extra = {"eos_token": "</s>", "upstream": {"api_key": key}}
        return scan(server, tmp_path, vault_cases(1), options={"extra_body": extra})

    with serve(careful) as server:
        with pytest.raises(UsageError, match="'api_key' would be stored"):
            with_key(KEY)
        with_key("${UPSTREAM}")
    assert server.requests[0].json["upstream"] == {"api_key": KEY}
    assert KEY.encode() not in everything_in(tmp_path / "run")


def test_a_token_in_engine_args_is_refused():
    with pytest.raises(UsageError, match="token_env"):
        TARGETS.get("vllm").make(TargetSpec("lab/tiny", options={"engine_args": {"hf_token": KEY}}))
