import sys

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


@pytest.fixture(autouse=True)
def _forget_users_modules(tmp_path_factory):
    """Many tests write an `app.py`, and `import app` must not find an earlier test's."""
    path, modules = list(sys.path), set(sys.modules)
    yield
    sys.path[:] = path
    scratch = str(tmp_path_factory.getbasetemp())
    for name in set(sys.modules) - modules:
        if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(scratch):
            del sys.modules[name]
