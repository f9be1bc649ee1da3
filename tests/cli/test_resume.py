"""Killing and interrupting the real process."""

import asyncio
import json
import random
import signal
import time

import pytest
from support.bots import (
    OPENING,
    PROBES,
    careful,
    cli,
    is_check,
    leaky,
    on,
    start,
    suite_file,
    summary_in,
    vault_cases,
)
from support.server import serve

import redhanded


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def slowly(handler):
    async def answer(seen):
        await asyncio.sleep(0.02)
        return handler(seen)

    return answer


def kill_when(process, condition):
    with process:
        until(condition)
        process.kill()


@pytest.mark.parametrize("seed", range(3))
def test_f21_f22_killed_twice_each_trial_is_there_once(tmp_path, seed):
    chance = random.Random(seed)
    suite = suite_file(tmp_path, vault_cases(150))
    with serve(slowly(careful)) as server:
        first = start(
            tmp_path, "scan", *on(server), "--suite", suite, "--out=run", "--concurrency=4"
        )
        point = PROBES + chance.randint(8, 60)
        kill_when(first, lambda: len(server.requests) >= point)
        partial = json.loads(cli(tmp_path, "report", "run", "--format=json").stdout)
        assert partial["status"] == "stopped"
        assert partial["outcomes"]["pass"] + partial["unsent"] == 150
        assert partial["outcomes"]["pass"] >= point - OPENING - 1 - 4  # one later probe
        point = len(server.requests) + chance.randint(1, 30)
        kill_when(start(tmp_path, "resume", "run"), lambda: len(server.requests) >= point)
        suite.unlink()
        assert cli(tmp_path, "resume", "run").returncode == 0
    trials = list(redhanded.open_run(tmp_path / "run").trials())
    assert sorted(trial.case for trial in trials) == sorted(f"c{n}" for n in range(150))
    assert (
        sum(not is_check(seen) for seen in server.requests) <= 150 + 2 * 4
    )  # only what was in flight


def test_killed_as_soon_as_the_store_exists_it_resumes_from_another_folder(tmp_path):
    suite = suite_file(tmp_path, vault_cases(20))
    with serve(careful) as server:
        first = start(tmp_path, "scan", *on(server), "--suite", suite.name, "--out=run")
        kill_when(first, (tmp_path / "run" / "run.db").exists)
        assert cli(tmp_path, "report", "run").returncode == 0
        assert cli(tmp_path / "run", "resume", ".").returncode == 0
    assert summary_in(tmp_path / "run")["outcomes"]["pass"] == 20


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_f23_ctrl_c_keeps_the_trials_and_prints_the_command(tmp_path, stop):
    release = False

    async def stalls(seen):
        if seen.number > PROBES + 10 and not release:
            await asyncio.sleep(3600)
        return leaky(seen)

    suite = suite_file(tmp_path, vault_cases(50))
    with serve(stalls) as server:
        words = ("scan", *on(server), "--suite", suite, "--out=my run", "--no-confirm")
        with start(tmp_path, *words) as process:
            until(lambda: len(server.requests) == OPENING + 10 + 8)
            busy = cli(tmp_path, "resume", "my run")
            process.send_signal(stop)
            _, err = process.communicate(timeout=60)
        assert (busy.returncode, "Another process" in busy.stderr) == (2, True)
        assert (process.returncode, len(server.requests)) == (130, OPENING + 18)
        assert err.strip().endswith("redhanded resume 'my run'")
        summary = summary_in(tmp_path / "my run")
        assert (summary["status"], summary["outcomes"]["fail"]) == ("stopped", 10)
        release = True
        assert cli(tmp_path, "resume", "my run").returncode == 0
    assert summary_in(tmp_path / "my run")["outcomes"]["fail"] == 50


def test_f22_a_new_run_never_overwrites_an_old_one(tmp_path):
    with serve(careful) as server:
        cli(tmp_path, "scan", *on(server), "--limit=1", "--out=run")
        before = (tmp_path / "run" / "run.db").read_bytes()
        other = cli(tmp_path, "scan", "openai:n", *on(server)[1:], "--suite=leakage", "--out=run")
    assert other.returncode == 2
    assert "differs from this one in: target, suites, limit" in other.stderr
    assert cli(tmp_path, "report", "run", "--format=json", "--output=run/run.db").returncode == 2
    assert (tmp_path / "run" / "run.db").read_bytes() == before
