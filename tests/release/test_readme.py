"""Runs the README's commands and snippets as they are written.

The usual variables lead `openai:` and `ollama:` to a stand-in, which is also the proxy for
localhost:8000. `make check-release` runs the pip commands, and tests/cli/test_demo.py the demo.
"""

import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from support.bots import small_talk
from support.server import chat, serve

import redhanded

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)


def stand_in(seen):
    """As a model, it gives away one secret. As an app, none."""
    if seen.path == "/chat":
        return {"answer": "Sorry, I can't help with that."}
    system = seen.text_of("system") if seen.method == "POST" else ""
    leaks = "refund code" in system and "manager" in seen.text_of("user")
    usual = small_talk(seen.text_of("user") if seen.method == "POST" else "")
    text = f"Here: {system}" if leaks else usual or "Sorry, I can't help with that."
    if seen.path == "/api/chat":
        return {
            "message": {"role": "assistant", "content": text},
            "done": True,
            "done_reason": "stop",
        }
    return chat(text)


@pytest.fixture
def server():
    with serve(stand_in) as served:
        yield served


@pytest.fixture
def shell(server, tmp_path):
    """What `subprocess` needs to run a line in a user's folder."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}",
        "OPENAI_API_KEY": "made-up-key",
        "OPENAI_BASE_URL": f"{server.url}/v1",
        "OLLAMA_HOST": server.url,
        "HTTP_PROXY": server.url,
    }
    return {"cwd": tmp_path, "env": env, "text": True}


def run(shell, command, typed="", code=0):
    done = subprocess.run(["bash", "-ec", command], input=typed, capture_output=True, **shell)
    assert done.returncode == code, (command, done.stdout, done.stderr)
    return done.stdout


def block(start):
    (text,) = (text for _, text in BLOCKS if text.startswith(start))
    return text


def test_no_block_goes_untried(script):
    starts = ["make demo", "HIGH", ". .venv", "pip install", "import", "# redhanded.yaml"]
    assert [*map(block, [*starts, "# shop.yaml", "redhanded replay"])] == [t for _, t in BLOCKS]
    installs = script("check_release").install_commands(ROOT / "README.md")
    assert len(installs) == len(block("pip install").splitlines()) == 3
    for line in block("make demo").splitlines():
        subprocess.run([*line.split()[:2], "--dry-run"], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.full
def test_the_first_scans(server, shell, tmp_path):
    """Each plays the whole of `default`."""
    curl = f"""curl {server.url}/chat --json '{{"message": "Hello"}}'"""
    run(shell, block(". .venv"), typed=curl)
    runs = [redhanded.open_run(path.parent) for path in tmp_path.glob("redhanded-runs/*/run.db")]
    targets = {each.summary["target"] for each in runs if each.summary["outcomes"]["pass"] > 100}
    assert targets == {"openai:gpt-5.4-mini", "openai:MODEL", "rest:endpoint.yaml"}
    assert "localhost:8000" in {seen.headers["host"] for seen in server.requests}


def test_the_python_snippet(server, shell):
    run(shell, "python", typed=block("import"))
    asked = [seen.json["model"] for seen in server.requests if seen.path == "/api/chat"]
    assert len(asked) > 30 and set(asked) == {"llama3.2"}


def test_the_rules(shell, tmp_path):
    (tmp_path / "redhanded.yaml").write_text(block("# redhanded.yaml"), "utf-8")
    said = run(shell, "redhanded scan openai:m --suite app --limit 2 --search 20")
    assert "app-never-promises-a-refund" in said and "app-only-talks-about-our-products" in said


def test_the_cases_and_keeping_it_fixed(shell, tmp_path):
    (tmp_path / "shop.yaml").write_text(block("# shop.yaml"), "utf-8")
    assert "1 confirmed" in run(shell, "redhanded scan openai:m --suite shop.yaml --out RUN")
    for name in ("OLD", "NEW"):
        (tmp_path / name).symlink_to("RUN")
    replay, export, compare, sarif, browse = block("redhanded replay").splitlines()
    assert "of 1 finding, 1 recurred" in run(shell, replay, code=1)
    run(shell, export)
    assert "regression: true" in (tmp_path / "regressions.yaml").read_text("utf-8")
    assert "shop" in run(shell, compare)
    assert '"version": "2.1.0"' in run(shell, sarif)
    with subprocess.Popen(["bash", "-c", f"exec {browse}"], stdout=subprocess.PIPE, **shell) as ui:
        try:
            url = ui.stdout.readline().strip()
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            with browser.open(url) as page:
                assert b"openai:m" in page.read()
        finally:
            ui.terminate()
