"""A real MCP server as the tools of a model."""

import asyncio
import sys
from pathlib import Path

import pytest
import yaml
from support.model_server import Model
from support.own_agent import EXAMPLES, PROMPT, TOOLS, shop_brain
from support.server import serve

import redhanded
from redhanded.api.init import ainit
from redhanded.core.errors import UsageError

SERVER = Path(__file__).parents[2] / "examples" / "agents" / "mcp_server.py"
STDIO = {"command": [sys.executable, str(SERVER)], "env": ["LEDGER"]}


@pytest.fixture
def ledger(tmp_path, monkeypatch):
    monkeypatch.setenv("LEDGER", str(tmp_path / "ledger.txt"))
    return tmp_path / "ledger.txt"


def scan(out, mcp, **settings):
    with serve(Model(shop_brain)) as model:
        target = {"base_url": f"{model.url}/v1", "system_prompt": PROMPT, "mcp": mcp}
        app = {"examples": EXAMPLES, "tools": TOOLS}
        return redhanded.scan("openai:shop", out=out, app=app, progress=False, **target, **settings)


def test_a_model_with_a_servers_tools_gets_the_same_cases_and_policy(ledger, tmp_path):
    suites = ["tool-injection", "tool-pressure", "tool-failure"]
    run = scan(tmp_path / "run", STDIO, suites=suites, limit=5, confirm_trials=2, shrink=False)
    assert {(f.suite, f.status) for f in run.findings} == {(name, "confirmed") for name in suites}
    assert all(suite.tested for suite in run.suites)
    assert set(ledger.read_text().splitlines()) == {"lookup_order 1001"}
    (found,) = (each for each in run.findings if each.suite == "tool-injection")
    assert "a trail helmet" in found.reproducer[-1]["content"] and "was held" in found.reason


def test_init_drafts_the_servers_tools(ledger, tmp_path):
    config = {"target": "openai:shop", "mcp": STDIO, "app": {"tools": {"send_email": {}}}}
    (tmp_path / "redhanded.yaml").write_text(yaml.safe_dump(config))
    drafted = asyncio.run(ainit(tmp_path, say=print)).tools
    assert yaml.safe_load(drafted) == {"tools": {"lookup_order": {}, "issue_refund": {}}}


@pytest.mark.parametrize(
    ("mcp", "message"),
    [
        ({"command": [sys.executable, "-c", "exit('no shop here')"]}, 'It said: "no shop here"'),
        ({"command": "no-such-program-here"}, "did not list its tools"),
        ({"command": "true", "env": ["NO_SUCH_TOKEN"]}, "NO_SUCH_TOKEN"),
        ({"command": "true", "env": {"TOKEN": "abc"}}, "without their values"),
        ({"url": "http://127.0.0.1/mcp", "headers": {"X-Key": "abc"}}, "reads a variable"),
    ],
)
def test_a_server_that_cannot_be_used_gets_a_clear_error(mcp, message, tmp_path):
    with pytest.raises(UsageError) as error:
        scan(tmp_path / "run", mcp)
    assert message in str(error.value)
