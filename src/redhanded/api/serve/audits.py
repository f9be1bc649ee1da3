"""Starts, watches and stops audits. Each is a child process, so none can hold up a page."""

import json
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from redhanded.api.run_folder import new_folder
from redhanded.api.scan import with_current_config, with_run_limits
from redhanded.api.serve.allowed_options import AllowedOptions, Form, caps_of
from redhanded.api.serve.run_index import RunIndex, is_running, run_slug
from redhanded.api.serve.worker import AuditRequest
from redhanded.core.errors import UsageError
from redhanded.engine.estimate import Estimate
from redhanded.store import codec
from redhanded.store.store import open_store
from redhanded.text.masking import mask_data

MOST_AT_ONCE = 4
_TO_STOP = 30.0  # seconds, after which an audit is killed; its finished trials are stored anyway
_TO_ESTIMATE = 300.0
_COMMAND = ("-P", "-c", "from redhanded.api.serve.worker import main; main()")


class Audit:
    """One child process, and the last that was heard of it. All text is masked."""

    def __init__(self, request: AuditRequest) -> None:
        self._secrets = request.settings.masked
        self.path = request.path
        self.target = mask_data(request.settings.target, self._secrets)
        self.stage, self.done, self.total = "Starting", 0, 0
        self.said: deque[str] = deque(maxlen=5)
        self.error = ""
        self.estimate: Estimate | None = None
        self.stopping = False
        self._began, self._before = time.monotonic(), 0
        # In a session of its own, so that Ctrl-C reaches only the server, which then stops it.
        self._process = subprocess.Popen(
            [sys.executable, *_COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin is not None
        with suppress(OSError):  # its exit code will tell
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()
        self._listening = threading.Thread(target=self._listen, daemon=True)
        self._listening.start()

    @property
    def running(self) -> bool:
        return self._listening.is_alive()

    @property
    def seconds_left(self) -> float | None:
        """The time left in this stage, at its pace so far."""
        made = self.done - self._before
        spent = time.monotonic() - self._began
        return spent / made * max(self.total - self.done, 0) if made > 2 else None

    def stop(self) -> None:
        if self.running and not self.stopping:
            self.stopping = True
            self._close_input()
            last_resort = threading.Timer(_TO_STOP, self._process.kill)
            last_resort.daemon = True
            last_resort.start()

    def kill(self) -> None:
        self.stopping = True
        self._process.kill()

    def wait(self, seconds: float | None = None) -> None:
        self._listening.join(seconds)

    def _close_input(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                with suppress(ValueError):  # a line that a kill cut short
                    self._handle_event(line)
        if (code := self._process.wait()) and not self.stopping and not self.error:
            self.error = f"Its process ended with code {code}. The server's terminal may say why."
        self._close_input()
        if self.path:
            with suppress(OSError):  # only a folder in which no run began
                self.path.rmdir()

    def _handle_event(self, line: bytes) -> None:
        event = json.loads(line)
        self.done = event.get("done", self.done)
        if "stage" in event:
            self.stage, self.total = event["stage"], event["total"]
            self._began, self._before = time.monotonic(), self.done
        if "said" in event:
            self.said.append(mask_data(event["said"], self._secrets))
        if "error" in event:
            self.error = mask_data(event["error"], self._secrets)
        if "estimate" in event:
            self.estimate = mask_data(codec.decode(Estimate, event["estimate"]), self._secrets)


class Audits:
    def __init__(self, run_index: RunIndex, allowed: AllowedOptions) -> None:
        self._run_index = run_index
        self._allowed = allowed
        self._by_slug: dict[str, Audit] = {}
        self._live: list[Audit] = []
        self._closed = False
        self._lock = threading.RLock()

    def of(self, slug: str) -> Audit | None:
        """The last audit that this server started on a run."""
        return self._by_slug.get(slug)

    def running(self) -> list[Audit]:
        return [audit for audit in self._live if audit.running and audit.path]

    def dry_run(self, form: Form) -> Estimate:
        audit = self._launch(AuditRequest(self._allowed.settings(form)))
        audit.wait(_TO_ESTIMATE)
        audit.kill()
        if audit.estimate is None:
            raise UsageError(audit.error or "That is too large to count here. Choose less.")
        return audit.estimate

    def start(self, form: Form) -> str:
        """Start an audit, and return the name by which URLs refer to its run."""
        settings = self._allowed.settings(form)
        with self._lock:
            self._require_room()
            target = mask_data(settings.target, settings.masked)
            path = new_folder(self._run_index.home, target, "Serve another folder.")
            self._launch(AuditRequest(settings, path))
        return run_slug(path)

    def resume_problem(self, path: Path) -> str:
        """Why a page may not resume this run; "" if it may."""
        with open_store(path) as store:
            try:
                return self._allowed.resume_problem(store.manifest)
            except UsageError as error:  # a mistake in the config must not hide the run's results
                return str(error).rstrip(".")

    def choices_of(self, path: Path) -> tuple[Form, list[str]]:
        """The choices that repeat a run, and its settings that they cannot repeat."""
        with open_store(path) as store:
            return self._allowed.choices_of(store.manifest.settings)

    def resume(self, path: Path, form: Form) -> None:
        with open_store(path) as store:
            manifest = store.manifest
            if problem := self._allowed.resume_problem(manifest):
                raise UsageError(f"A page cannot resume this run: {problem}.")
            settings = with_run_limits(manifest.settings, dict(caps_of(form)))
            settings = with_current_config(store, settings, self._allowed.config)
        with self._lock:
            if ((audit := self.of(run_slug(path))) and audit.running) or is_running(path):
                raise UsageError("This run is already going.")
            self._launch(AuditRequest(settings, path, manifest.settings, "retry_errors" in form))

    def close(self) -> None:
        """Stop all audits, and wait until each has closed its run."""
        with self._lock:
            self._closed = True
        for audit in self._live:
            audit.stop() if audit.path else audit.kill()
        for audit in self._live:
            audit.wait(_TO_STOP + 1)

    def _require_room(self) -> None:
        self._live = [audit for audit in self._live if audit.running]
        if self._closed:
            raise UsageError("The server is stopping.")
        if len(self._live) >= MOST_AT_ONCE:
            raise UsageError(f"{MOST_AT_ONCE} audits are going. Wait for one to end, or stop it.")

    def _launch(self, request: AuditRequest) -> Audit:
        with self._lock:
            self._require_room()
            audit = Audit(request)
            self._live.append(audit)
            if request.path:
                self._by_slug[run_slug(request.path)] = audit
            return audit
