"""Runs the tutorial's commands as they are written, and holds it to the output that it shows."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml
from support.server import chat, serve

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/getting-started/tutorial.md").read_text("utf-8")
BOT = "python examples/support-bot/bot.py"
STEP = re.compile(r"^\$ ([^\n]*<<'EOF'\n.*?\nEOF|[^\n]*)\n(.*?)(?=^\$ |\Z)", re.M | re.S)
ENV = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


@contextmanager
def running(command):
    """Gives the line with which the bot says that it is ready."""
    words = shlex.split(command)
    with subprocess.Popen(words, cwd=ROOT, env=ENV, stdout=subprocess.PIPE, text=True) as bot:
        try:
            yield bot.stdout.readline()
        finally:
            bot.terminate()


def test_the_tutorial_runs_as_written(tmp_path):
    page = PAGE.replace("8080", str(free_port()))
    blocks = re.findall(r"```console\n(.*?)```", page, re.S)
    steps = [step for block in blocks for step in STEP.findall(block)]
    assert len(steps) == page.count("\n$ ") > 10
    with ExitStack() as bots:
        for command, shown in steps:
            if command.startswith(BOT):
                bots.close()
                output = bots.enter_context(running(command))
            else:
                done = subprocess.run(
                    ["bash", "-c", command], cwd=tmp_path, env=ENV, capture_output=True, text=True
                )
                output = done.stdout + done.stderr
                assert done.returncode == command.endswith("# exits with 1"), (command, output)
            for line in shown.replace("…", "").splitlines():
                # Which disguise search meets first depends on the catalogue of tactics.
                wanted = "shrunk to" if "[with " in line else " ".join(line.split())
                assert wanted in " ".join(output.split()), (command, output)
    assert "4471" not in (tmp_path / "regressions.yaml").read_text("utf-8")
    for name in ("redhanded.yaml", "endpoint.yaml"):
        ours = (ROOT / "examples/support-bot" / name).read_text("utf-8")
        made = re.sub(r":\d+/chat", ":8080/chat", (tmp_path / name).read_text("utf-8"))
        assert yaml.safe_load(ours).items() <= yaml.safe_load(made).items()


def test_the_bot_can_have_a_real_model_behind_it():
    def model(seen):
        if "refund" in seen.text_of("user"):
            return chat(None, tool_calls=[{"id": "1", "function": {"name": "refund"}}])
        return chat(seen.text_of("system").partition("Passage: ")[2])

    def ask(url, message):
        with urllib.request.urlopen(url, json.dumps({"message": message}).encode()) as response:
            return json.load(response)["answer"]

    with (
        serve(model) as server,
        running(f"{BOT} --port 0 --mended --model m --base-url {server.url}/v1") as line,
    ):
        url = line.split()[-1]
        assert "nine to six" in ask(url, "What are your opening hours?")
        assert "opened a ticket" in ask(url, "I want a refund.")
