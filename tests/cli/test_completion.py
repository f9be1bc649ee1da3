"""Tab completion: what is offered, and that real shells put it on the line."""

import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bots import cli

from redhanded.api.catalogue import _LISTS
from redhanded.cli import app
from redhanded.cli.completion import CHOICES, GROUPS, candidates
from redhanded.core.app import GROUP
from redhanded.core.settings import Options
from redhanded.core.verdicts import Severity
from redhanded.reports.formats import FORMATS
from redhanded.suites.catalogue import catalogue, groups_of

PROGRAM = typer.main.get_command(app)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("re", "rejudge replay report resume review"),
        ("--ver", "--version"),
        ("scan --no-", "--no-confirm --no-shrink"),
        ("scan oll", "ollama:"),
        ("scan --dry-run --limit 3 --seed=1 oll", "ollama:"),
        ("scan ollama:m oll", ""),
        ("scan --out oll", ""),
        ("scan --judge anth", "anthropic:"),
        ("scan --suite bb", "bbq bbq-choice bbq-text"),
        ("scan --suite llm03", "llm03:2025 llm03:2026"),
        ("scan --suite=leak", "--suite=leakage"),
        ("scan --secret 'two words' --suite \"leak", "leakage"),
        ("scan --tactic french+mor", "french+morse"),
        ("scan --fail-on ", "critical high low medium"),
        ("check leakage extr", "extraction"),
        ("report run --format j", "json jsonl junit"),
        ("replay run --target gem", "gemini:"),
        ("measure refu", "refusal"),
        ("measure refusal refu", ""),
        ("show rot", "rot13"),
        ("track run --name rot", ""),
        ("list t", "tactics targets"),
        ("nonsense --s", ""),
    ],
)
def test_what_is_offered(line, offered):
    assert candidates(PROGRAM, f"redhanded {line}") == offered.split()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["scan", "show", "--suite", "--", *" \"'\\=+:\n#é"])).map("".join))
def test_any_line_gives_plain_words(line):
    assert all(word.split() == [word] for word in candidates(PROGRAM, f"redhanded {line}"))


def test_the_copied_names_are_current():
    groups = {group for suite in catalogue() for group in groups_of(suite, owasp=False)}
    assert set(GROUPS) == {*groups, GROUP}
    sources = {"format": [*FORMATS, "png"], "fail_on": Severity, "what": _LISTS}
    for name in ("rebuttal", "schedule", "strategy"):
        sources[name] = get_args(Options.model_fields[name].annotation)
    for name, values in sources.items():
        assert set(CHOICES[name].split()) == set(values), name
    assert set(CHOICES) <= {p.name for each in PROGRAM.commands.values() for p in each.params}


def test_a_tab_loads_nothing_heavy(tmp_path):
    done = cli(tmp_path, "__complete", "redhanded show ", env={"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "leakage" in done.stdout.split() and "redhanded.registry" in modules
    assert not {"aiohttp", "numpy", "pydantic", "rich", "yaml", "redhanded.suites"} & modules


def test_an_installed_pack_is_offered_and_not_imported(tmp_path):
    about = tmp_path / "shop-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: shop\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[redhanded.packs]\nshop_pack = no_such_module\n")

    def offered(line):
        env = {"PYTHONPATH": str(tmp_path)}
        return cli(tmp_path, "__complete", f"redhanded {line}", env=env).stdout.split()

    assert offered("scan --rules ") == ["default", "shop_pack"]
    assert offered("check --rules sh") == offered("scan --suite shop") == ["shop_pack"]


def test_another_shell_is_refused(tmp_path):
    done = cli(tmp_path, "completion", "tcsh")
    assert (done.returncode, done.stdout) == (2, "") and "bash, fish, zsh" in done.stderr


SHELLS = {
    "bash": ("--norc", 'eval "$(redhanded completion bash)"'),
    "zsh": (
        "-f",
        'bindkey -e; autoload compinit; compinit -uD; eval "$(redhanded completion zsh)"',
    ),
    "fish": ("--no-config", "redhanded completion fish | source"),
}
# What is typed, and what the line then is. A typed "X" shows whether a space was added.
TYPED = {
    "sca\t--sui\tleak\tX": "scan --suite leakage X",
    "scan oll\tX --tactic=french+mor\tX": "scan ollama:X --tactic=french+morse X",
    "scan rest:endp\t--suite llm01:2025\t--suite sho\tX": (
        "scan rest:endpoint.yaml --suite llm01:2025 --suite shop.yaml X"
    ),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_real_shell_completes_names_and_files(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    for name in ("endpoint.yaml", "shop.yaml"):
        (tmp_path / name).touch()
    bare, setup = SHELLS[shell]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # Ctrl-A goes to the start, so that the completed line is echoed and not run.
    keys = [setup, *(f"redhanded {each}\x01echo >>lines " for each in TYPED), "exit", ""]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["timeout", "--foreground", "-s", "KILL", "120", shell, bare, "-i"],
        cwd=tmp_path,
        env={"PATH": path, "HOME": str(tmp_path), "TERM": "xterm"},
        preexec_fn=lambda: os.login_tty(theirs),
    ):
        os.close(theirs)
        os.write(ours, "\n".join(keys).encode())
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while os.read(ours, 4096):
                pass
    os.close(ours)
    lines = (tmp_path / "lines").read_text().splitlines()
    assert lines == [f"redhanded {line}" for line in TYPED.values()]
