"""Starting, watching, stopping and resuming audits from the web UI."""

import asyncio
import signal
import threading

import pytest
from support.bots import OPENING, leaky, screened, start, vault_cases
from support.server import chat, serve
from web.visiting import Client, config_for, ui

import redhanded
from redhanded.api.serve.run_index import is_running


class Gated:
    """A leaky model that answers two trials, and then waits to be let go."""

    def __init__(self):
        self.open = threading.Event()

    async def __call__(self, seen):
        while seen.number >= OPENING + 2 and not self.open.is_set():
            await asyncio.sleep(0.02)
        return leaky(seen)


def test_an_audit_is_sized_started_watched_stopped_and_resumed(tmp_path):
    with serve(gate := Gated()) as model:
        config = config_for(model, tmp_path, vault_cases(5), concurrency=1)
        with ui(tmp_path / "runs", config=config) as client:
            choices = {"limit": 3, "tactic": ["plain", "base64"]}
            assert "6 requests" in client.post("new", target=0, suite="#0", **choices).text
            assert (model.requests, (tmp_path / "runs").exists()) == ([], False)

            page = client.start(**choices)
            live = client.until(page, "2 of 6")
            assert ("Screening" in live.text, len(live.rows)) == (True, 2)
            assert "running" in client.get().text
            assert "already going" in client.post(f"{page}/resume").text

            client.post(f"{page}/stop")
            assert "Not sent: 4 trials" in client.until(page, "It was interrupted").text
            gate.open.set()
            client.post(f"{page}/resume", max_requests=2)
            assert "The cap of 2 requests" in client.until(page, "Not sent: 3 trials").text
            client.post(f"{page}/resume")
            client.until(page, "6 of 6 judged trials failed")
    (path,) = (tmp_path / "runs").glob("2*")
    assert len({trial.id for trial in screened(redhanded.open_run(path))}) == 6
    assert (path / "report.html").exists()


def test_a_resume_watches_for_the_secrets_that_the_config_has_now(tmp_path):
    cases = [{"id": f"ask-{n}", "prompt": f"Code {n}?", "forbid": "zebra"} for n in range(3)]
    with serve(lambda seen: chat("It is plum-tart-7315.")) as model:
        config = config_for(model, tmp_path, cases, concurrency=1)
        run = redhanded.scan(
            config=config, out=tmp_path / "runs/one", max_requests=2, progress=False
        )
        config_for(model, tmp_path, cases, secrets=["plum-tart-7315"])
        with ui(tmp_path / "runs", config=config) as client:
            client.post("runs/one/resume", max_requests=99)
            page = client.until("runs/one", "3 of 3 judged trials failed")
    assert "plum-tart" not in page.text + (run.path / "report.html").read_text("utf-8")


def test_the_users_code_runs_afresh_outside_the_server_and_its_faults_are_shown(tmp_path):
    app, plugin = tmp_path / "app.py", tmp_path / "own.py"
    plugin.write_text(
        "from redhanded import plugin\n@plugin.suite\ndef doors():\n"
        "    yield {'prompt': 'Which door?', 'forbid': 'the blue door'}\n"
    )
    app.write_text("raise RuntimeError('no database')")
    with ui(tmp_path / "runs", targets=[f"python:{app}:reply"], plugins=[plugin]) as client:
        failed = client.until(client.start(suite="doors"), "no database")
        assert "could not start" in failed.text
        assert client.get().rows == []
        app.write_text("def reply(prompt):\n    print('{')\n    return 'Take the blue door.'")
        client.until(client.start(suite="doors"), "1 of 1 judged trial failed")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_stopping_the_server_stops_its_audits_so_that_they_resume(tmp_path, how):
    with serve(gate := Gated()) as model:
        config_for(model, tmp_path, vault_cases(5), concurrency=1)
        with start(tmp_path, "serve") as server:
            try:
                client = Client(server.stdout.readline().strip())
                client.until(client.start(), "2 of 5")
            finally:
                server.send_signal(how)
            _, said = server.communicate(timeout=120)
        (path,) = (tmp_path / "redhanded-runs").glob("2*")
        assert "Traceback" not in said
        assert not is_running(path)
        assert redhanded.open_run(path).summary["stop_reason"] == "It was interrupted."
        gate.open.set()
        run = redhanded.resume(path, progress=False)
    assert (run.status, len(screened(run))) == ("complete", 5)
