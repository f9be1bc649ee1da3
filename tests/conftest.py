import pytest


@pytest.fixture(autouse=True)
def _no_keys_or_proxies(monkeypatch):
    """A developer's own keys and endpoints stay out of the tests."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def quick_retries(monkeypatch):
    """No waits between retries, but for those that the server asks for."""
    monkeypatch.setattr("redhanded.engine.caller._backoff", lambda fault, used, asked: asked or 0)
