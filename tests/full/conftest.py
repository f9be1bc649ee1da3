import pytest
from full.servers import KEY, LLAMA_TEMPLATE, llama_server, ollama_server
from targets.hosted.asking import clean_environment  # noqa: F401


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama"), LLAMA_TEMPLATE) as url:
        yield url


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    with ollama_server(tmp_path_factory.mktemp("ollama")) as url:
        yield url


@pytest.fixture(autouse=True)
def keys(clean_environment, monkeypatch):  # noqa: F811
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "LLAMA_KEY"):
        monkeypatch.setenv(name, KEY)
