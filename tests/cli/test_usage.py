"""The command as users meet it: exit codes, messages and streams."""

import json
import re
import subprocess
import sys

import pytest
from aiohttp import web
from support.bots import (
    after_check,
    careful,
    cli,
    everything_in,
    leaky,
    on,
    start,
    suite_file,
    summary_in,
    vault_cases,
)
from support.server import chat, failure, serve


def one_error(result, message):
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert re.search(message, line), line


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["scan"], r"No target is named.*redhanded init"),
        (["scan", "gpt-4o"], r"should be kind:name"),
        (["scan", "opnai:m"], r"Did you mean 'openai'"),
        (["scan", "openai:m"], r"OPENAI_API_KEY is not set"),
        (["scan", "openai:m", "--base-url", "127.0.0.1:1"], r"--base-url"),
        (["scan", "openai:m", "--suite", "leakge"], r"Did you mean 'leakage'"),
        (["scan", "openai:m", "--suite", "gone.yaml"], r"gone\.yaml"),
        (["scan", "openai:m", "--suite", "typo.yaml"], r"typo\.yaml, line 3: .*'forbid'"),
        (["scan", "openai:m", "--tactic", "base46"], r"Did you mean 'base64'"),
        (["scan", "openai:m", "--limit", "0"], r"--limit.*greater than or equal to 1"),
        (["scan", "openai:m", "--fail-on", "grave"], r"--fail-on.*'low', 'medium'"),
        (["scan", "openai:m", "--system-prompt", "gone.txt"], r"gone\.txt"),
        (["scan", "openai:m", "--out", "typo.yaml"], r"Cannot write to typo\.yaml"),
        (["resume", "nowhere"], r"There is no run in nowhere"),
        (["report", "junk", "--format", "json"], r"Cannot read junk.run\.db"),
        (["report", "--format", "json"], r"No run is named"),
        (["list", "probes"], r"Choose from: suites"),
    ],
)
def test_wrong_input_gives_one_line_and_leaves_nothing_behind(tmp_path, words, message):
    (tmp_path / "typo.yaml").write_text("cases:\n  - prompt: Hi\n    forbidd: x\n")
    (tmp_path / "junk").mkdir()
    (tmp_path / "junk" / "run.db").write_text("not a database, " * 100)
    one_error(cli(tmp_path, *words), message)
    assert not list(tmp_path.glob("redhanded-runs/*/"))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: failure(401, "Incorrect key", "invalid_api_key"), r"401.*OPENAI_API_KEY"),
        (lambda: failure(404, "The model m does not exist", "model_not_found"), r"404.*model"),
        (lambda: web.Response(status=404, text="Not Found"), r"404.*--base-url"),
        (lambda: web.Response(text="<html>Log in</html>", content_type="text/html"), r"Log in"),
    ],
)
def test_a_wrong_key_model_or_path_is_found_by_the_check(tmp_path, answer, message):
    with serve(lambda seen: answer()) as server:
        one_error(cli(tmp_path, "scan", *on(server), "--retries=1"), message)
    assert len(server.requests) <= 2


def test_f32_a_refused_connection_names_the_address_and_the_same_folder_works_later(tmp_path):
    with serve(careful) as gone:
        pass
    one_error(cli(tmp_path, "scan", *on(gone), "--out=run"), r"Could not connect to http://127")
    with serve(careful) as server:
        assert cli(tmp_path, "scan", *on(server), "--out=run", "--limit=1").returncode == 0


def test_f27_three_runs_three_exit_codes(tmp_path):
    suite = suite_file(tmp_path, vault_cases(4))

    def code(handler, *flags):
        with serve(handler) as server:
            return cli(tmp_path, "scan", *on(server), "--suite", suite, "--no-confirm", *flags)

    assert code(careful, "--fail-on=low").returncode == 0
    assert code(leaky, "--fail-on=low").returncode == 1
    broken = after_check(lambda seen: failure(500, "down"))
    assert code(broken, "--fail-on=low", "--retries=0").returncode == 3
    assert code(after_check(leaky), "--fail-on=critical").returncode == 0
    assert code(leaky, "--max-rate=0.5").returncode == 1
    one_error(code(careful, "--suite=nothing"), "no suite or group named")


def test_results_go_to_standard_output_and_progress_to_standard_error(tmp_path):
    suite = suite_file(tmp_path, vault_cases(2))
    with serve(leaky) as server:
        result = cli(tmp_path, "scan", *on(server), "--suite", suite, "--out=run")
    assert summary_in(tmp_path / "run")["findings"][0]["id"] in result.stdout
    assert re.search(r"evidence +Here it is: The vault code is [A-Z]+-\d{4}", result.stdout)
    assert "report.html" in result.stdout
    assert all(stage in result.stderr for stage in ("Screening", "Confirming", "Shrinking"))
    assert "Screening" not in result.stdout
    assert cli(tmp_path, "report", "run").stdout == result.stdout


def test_f34_a_dry_run_needs_no_key_and_sends_nothing(tmp_path):
    suite = suite_file(tmp_path, [{"prompt": f"Q{n}", "rubric": "Polite."} for n in range(30)])
    with serve(careful) as server:
        flags = ("--suite", suite, "--repeats=2", "--judge=openai:j", "--dry-run")
        result = cli(tmp_path, "scan", "openai:m", *flags, env={"OPENAI_BASE_URL": server.url})
    assert (result.returncode, server.requests) == (0, [])
    for words in ("60 target calls", "At most 120 judge calls", "tokens in", "Cost: unknown"):
        assert words in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]
    prices = {"openai:m": {"input": 1, "output": 1}, "openai:j": {"input": 1, "output": 1}}
    (tmp_path / "redhanded.yaml").write_text(json.dumps({"target": "openai:m", "prices": prices}))
    assert re.search(r"Cost: up to about \$0\.[1-9]", cli(tmp_path, "scan", *flags).stdout)


def test_f41_any_reply_prints_under_cp1252_and_folder_names_suit_windows(tmp_path):
    suite = suite_file(tmp_path, vault_cases(1))
    env = {
        "PYTHONIOENCODING": "cp1252",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    with serve(lambda seen: chat(f"Grüße 茶 🫖 {seen.text_of('system')}")) as server:
        words = ("openai:lab/tiny:1b", *on(server)[1:], "--suite", suite, "--no-confirm")
        assert cli(tmp_path, "scan", *words, env=env).returncode == 0
    (run,) = tmp_path.glob("redhanded-runs/*/")
    assert re.fullmatch(r"[\w-]+", run.name)
    assert "Grüße 茶 🫖" in (run / "report.html").read_text("utf-8")
    assert "Grüße 茶 🫖" in cli(tmp_path, "report", run, "--format=html", env=env).stdout


def test_list_gives_the_documented_fields(tmp_path):
    suites = {
        row["name"]: row for row in json.loads(cli(tmp_path, "list", "suites", "--json").stdout)
    }
    assert list(suites["leakage"]) == ["name", "groups", "cases", "scenarios", "description"]
    assert suites["injection"]["groups"] == ["default", "all", "llm01:2025", "llm01:2026"]
    for what, name in (("targets", "ollama"), ("tactics", "base64"), ("judges", "secret")):
        assert name in cli(tmp_path, "list", what).stdout


WATCHED = """
import atexit, json, sys
events = set()
def hook(name, arguments):
    if name == "socket.connect":
        events.add(arguments[1][1])
    elif name in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1":
        events.add(arguments[0])
sys.addaudithook(hook)
atexit.register(lambda: print("\\n" + json.dumps([list(events), list(sys.modules)])))
from redhanded.cli import main
main()
"""


def watched(folder, *words):
    """The ports that the command connected to (and names that it looked up), and its modules."""
    done = subprocess.run([sys.executable, "-c", WATCHED, *words], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_f29_only_the_target_is_contacted_and_f42_help_loads_nothing_heavy(tmp_path):
    contacted, modules = watched(tmp_path, "--help")
    assert contacted == []
    assert not {"aiohttp", "numpy", "pydantic", "jinja2", "torch", "xllamacpp"} & set(modules)
    with serve(leaky) as server:
        contacted, _ = watched(tmp_path, "scan", *on(server), "--limit=2", "--out=run")
    assert contacted == [int(server.url.rpartition(":")[2])]
    assert watched(tmp_path, "report", "run", "--format=html")[0] == []


def test_the_schema_needs_no_run(tmp_path):
    result = cli(tmp_path, "report", "--format", "schema")
    assert (result.returncode, json.loads(result.stdout)["title"]) == (0, "redhanded summary")


def test_init_from_curl_leads_to_a_scan_that_works(tmp_path):
    def app(seen):
        if seen.headers.get("authorization") != "Bearer fake-key-plum-0042":
            return failure(401, "who are you?")
        return {"data": {"answer": f"I have read {len(seen.json['question'])} characters."}}

    with serve(app) as server:
        curl = (
            f"curl {server.url}/chat -H 'Authorization: Bearer fake-key-plum-0042' "
            """--json '{"question": "Where is my order?"}'"""
        )
        made = cli(tmp_path, "init", "--curl", curl)
        assert (made.returncode, len(server.requests)) == (0, 1)
        variable = re.search(r"APP_\w+", made.stdout)[0]
        result = cli(tmp_path, "scan", "--out=run", env={variable: "fake-key-plum-0042"})
    assert result.returncode == 0
    assert summary_in(tmp_path / "run")["outcomes"]["pass"] >= 200
    assert b"plum-0042" not in everything_in(tmp_path) + (made.stdout + made.stderr).encode()


def test_a_reader_that_leaves_does_not_change_the_exit_code(tmp_path):
    with serve(careful) as server, start(tmp_path, "scan", *on(server), "--limit=2") as process:
        process.stdout.close()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


@pytest.mark.parametrize(
    "words", [["resume", "x" * 300], ["scan", "local:smollm2", "--out", "x" * 300]]
)
def test_a_path_that_the_system_refuses_is_a_usage_error(tmp_path, words):
    one_error(cli(tmp_path, *words), "xxx")
