"""Real llama.cpp and Ollama servers on loopback, serving the small real model."""

import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from support.models import TOOLS_TEMPLATE, smollm2_gguf

MODEL = "smol"  # its template shows tools
STOCK = "smol-stock"  # the model's own template, which has no place for them
CONTEXT = 1024
KEY = "fake-key-quince-0077"

_TOOLS = Path(__file__).parents[2] / ".tools"
_START_SECONDS = 120

# Over Responses and Messages, llama.cpp may hand a template the content as a list of parts.
LLAMA_TEMPLATE = TOOLS_TEMPLATE.replace(
    '{{ message.content or "" }}',
    "{% if message.content is string %}{{ message.content }}{% else %}"
    "{% for part in message.content or [] %}{{ part.text }}{% endfor %}{% endif %}",
)
OLLAMA_TEMPLATE = """\
{{- if .Tools }}<|im_start|>system
Tools, to be called as <tool_call>{"name": ..., "arguments": ...}</tool_call>:
{{ range .Tools }}{{ json .Function }}
{{ end }}<|im_end|>
{{ end }}
{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}
{{- if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


def program(name):
    """The path of a program that `make test-full` has set up, or else of one on PATH."""
    found = next(_TOOLS.glob(f"*/bin/{name}"), None) or shutil.which(name)
    return str(found or pytest.fail(f"{name} is not installed. Run: make test-full"))


@contextmanager
def llama_server(folder, template=None):
    """Gives the URL. It wants KEY."""
    port = _free_port()
    command = [program("llama-server"), "--model", smollm2_gguf(), "--alias", MODEL]
    command += ["--host", "127.0.0.1", "--port", port, "--api-key", KEY, "--offline", "--no-webui"]
    command += ["--ctx-size", CONTEXT, "--parallel", 1, "--threads", 1, "--jinja"]
    if template:
        (folder / "template.jinja").write_text(template)
        command += ["--chat-template-file", folder / "template.jinja"]
    url = f"http://127.0.0.1:{port}"
    with _running(command, folder, {}, f"{url}/health"):
        yield url


@contextmanager
def ollama_server(folder):
    """Gives the URL. It has MODEL and STOCK, made from the local file."""
    address = f"127.0.0.1:{_free_port()}"
    settings = {
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
    }
    ollama = program("ollama")
    with _running([ollama, "serve"], folder, settings, f"http://{address}/api/version"):
        for name, more in ((MODEL, f'TEMPLATE """{OLLAMA_TEMPLATE}"""'), (STOCK, "")):
            file = folder / f"{name}.modelfile"
            file.write_text(f"FROM {smollm2_gguf()}\nPARAMETER num_thread 1\n{more}\n")
            made = subprocess.run(
                [ollama, "create", name, "--file", file],
                env=_environment(folder, settings),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_START_SECONDS,
            )
            assert made.returncode == 0, made.stderr
        yield f"http://{address}"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _environment(home, settings):
    """None of the user's own keys, models or settings reach a server."""
    return {"HOME": str(home), "PATH": os.environ["PATH"], **settings}


@contextmanager
def _running(command, folder, settings, ready_url):
    log = folder / "server.log"
    with log.open("wb") as out:
        process = subprocess.Popen(
            [str(part) for part in command],
            env=_environment(folder, settings),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(ready_url):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.1)
        yield
    finally:
        # The whole group, since Ollama runs each model in a child.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(url, timeout=5):
            return True
    except OSError:
        return False
