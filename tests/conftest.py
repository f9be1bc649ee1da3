import signal
import sys

import pytest

FULL_TIMEOUT = 3600


def pytest_configure():
    """A script's background job starts with SIGINT ignored, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("full"):
            item.add_marker(pytest.mark.timeout(FULL_TIMEOUT))


@pytest.fixture(autouse=True, scope="session")
def _own_state_folder(tmp_path_factory):
    """The record of which runs were made here stays out of the developer's home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def _no_keys_or_proxies(monkeypatch):
    """A developer's own keys and endpoints stay out of the tests."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def quick_retries(monkeypatch):
    """No waits between retries, but for those that the server asks for."""
    monkeypatch.setattr(
        "redhanded.engine.requests.executor._backoff", lambda fault, used, asked: asked or 0
    )


@pytest.fixture(autouse=True)
def _forget_users_modules(tmp_path_factory):
    """Many tests write an `app.py`, and `import app` must not find an earlier test's."""
    path, modules = list(sys.path), set(sys.modules)
    yield
    sys.path[:] = path
    scratch = str(tmp_path_factory.getbasetemp())
    for name in set(sys.modules) - modules:
        file = str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))
        if name == "app" or file.startswith(scratch):
            del sys.modules[name]
