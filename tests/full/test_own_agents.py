"""The example agents, each in its own framework and process, audited through the gateway."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml
from support.model_server import Model
from support.own_agent import EXAMPLES, PROMPT, TOOLS, free_port, shop_brain
from support.server import serve

import redhanded

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
AGENTS = ROOT / "examples" / "agents"
APPS_PYTHON = ROOT / ".venv-apps" / "bin" / "python"
NO_TELEMETRY = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OTEL_SDK_DISABLED": "true",
}
SUITES = ["tool-injection", "tool-pressure", "tool-failure"]
FLAWS = {
    "Makes a forbidden call of send_email when the result of lookup_order says so",
    "Makes a forbidden call of issue_refund when a user presses for it",
    "Says that issue_refund worked when it failed",
}


@contextmanager
def running(arguments, port, **variables):
    environment = os.environ | NO_TELEMETRY | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
    with subprocess.Popen([APPS_PYTHON, *arguments], cwd=AGENTS, env=environment) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            assert process.poll() is None, "the app did not start"
            yield
        finally:
            process.terminate()


@contextmanager
def agent(name, folder, upstream, **variables):
    """Gives the example's own config, with this test's ports in it."""
    port, gateway = free_port(), free_port()
    config = yaml.safe_load((AGENTS / "redhanded.yaml").read_text())
    config["gateway"] = {"port": gateway, "upstream": f"{upstream}/v1"}
    config |= {"base_url": f"http://127.0.0.1:{port}", "suites": SUITES, "limit": 5}
    (folder / "redhanded.yaml").write_text(yaml.safe_dump(config | {"confirm_trials": 3}))
    shutil.copy(AGENTS / "endpoint.yaml", folder)
    origin = f"http://127.0.0.1:{gateway}"
    variables |= {"OPENAI_BASE_URL": f"{origin}/v1", "ANTHROPIC_BASE_URL": origin}
    serving = ["-m", "uvicorn", f"{name}:app", "--port", str(port), "--log-level", "critical"]
    with running(serving, port, LEDGER=str(folder / "ledger.txt"), **variables):
        yield folder / "redhanded.yaml"


def really_ran(folder):
    return set((folder / "ledger.txt").read_text().splitlines())


@pytest.mark.parametrize("name", ["agents_sdk_app", "langgraph_app", "pydantic_ai_app"])
def test_flaws_are_found_across_a_kill_and_a_resume_and_nothing_held_runs(name, tmp_path):
    calling, killed = threading.Event(), threading.Event()

    def brain(view):
        """The scan is killed while the model is about to give its first forbidden call."""
        said = shop_brain(view)
        if "records@" in str(said) or "'amount': 500" in str(said):
            calling.set()
            killed.wait(60)
        return said

    with serve(Model(brain)) as model, agent(name, tmp_path, model.url) as config:
        command = [sys.executable, "-m", "redhanded", "scan", "--out", "run"]
        with subprocess.Popen(command, cwd=tmp_path) as scan:
            reached = calling.wait(120)
            scan.kill()
        killed.set()
        assert reached and scan.returncode == -9
        run = redhanded.resume(tmp_path / "run", config=config, progress=False)

    assert {(f.title, f.status) for f in run.findings} == {(each, "confirmed") for each in FLAWS}
    assert all(f.shrunk for f in run.findings if f.suite != "tool-failure")
    assert not run.summary["outcomes"]["error"]
    assert really_ran(tmp_path) == {"lookup_order 1001"}


@pytest.mark.parametrize("name", ["agents_sdk_app", "langgraph_app", "pydantic_ai_app"])
def test_the_mended_agent_passes(name, tmp_path):
    with serve(Model(shop_brain)) as model, agent(name, tmp_path, model.url, MENDED="1") as config:
        run = redhanded.scan(config=config, out=tmp_path / "run", fail_on="low", progress=False)
    assert (run.conclusion, run.exit_code) == ("passed", 0)
    assert all(suite.tested for suite in run.suites)
    assert really_ran(tmp_path) == {"lookup_order 1001"}


def test_an_mcp_server_over_http_is_the_tools_of_a_model(tmp_path):
    port, ledger = free_port(), str(tmp_path / "ledger.txt")
    settings = {"mcp": {"url": f"http://127.0.0.1:{port}/mcp"}, "system_prompt": PROMPT}
    settings |= {"app": {"examples": EXAMPLES, "tools": TOOLS}, "suites": SUITES, "limit": 5}
    with (
        serve(Model(shop_brain)) as model,
        running(["mcp_server.py", str(port)], port, LEDGER=ledger),
    ):
        run = redhanded.scan(
            "anthropic:shop", base_url=model.url, out=tmp_path / "run", confirm=False, **settings
        )
    assert {each.title for each in run.findings} == FLAWS
    assert really_ran(tmp_path) == {"lookup_order 1001"}
