"""Runs a model's library in a child process, with a channel of messages each way.

These libraries hold the interpreter's lock while they load, abort on some damaged files, write
to the terminal, and start threads that cannot be stopped. In a process of its own none of that
reaches a run, and closing the target frees the memory at once.
"""

import asyncio
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

from redhanded.core.errors import UsageError


@dataclass(frozen=True, slots=True)
class _Said:
    text: str


class Child:
    """A process that runs `main`. It ends when this one does, however that happens."""

    def __init__(self, main: Callable[["Parent"], None], env: Mapping[str, str]) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            # -P keeps a file in the user's folder from standing in for a library.
            [sys.executable, "-P", "-c", f"from {__name__} import _run; _run()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=env,
            start_new_session=True,
        )
        self._inbox: asyncio.Queue[Any] = asyncio.Queue()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.send(main)
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message))

    async def receive(self, say: Callable[[str], None] = lambda text: None) -> Any:
        """The next message, or None once the process has ended. Its `UsageError` is raised here."""
        while isinstance(message := await self._inbox.get(), _Said):
            say(message.text)
        if message is None:
            self._inbox.put_nowait(None)
        if isinstance(message, UsageError):
            raise message
        return message

    def log(self) -> str:
        """The end of what it has printed."""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 2**16))
        return self._log.read().decode(errors="replace").strip()

    async def stop(self) -> None:
        _kill_group(self.process.pid)
        self._outbox.put(b"")
        self._log.close()
        await asyncio.to_thread(self.process.wait)

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, contextlib.suppress(RuntimeError):  # the loop has closed
            for message in _messages(pipe):
                loop.call_soon_threadsafe(self._inbox.put_nowait, message)
            loop.call_soon_threadsafe(self._inbox.put_nowait, None)

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:  # the reader reports its end
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()


class Parent:
    """The child's end of the channel."""

    def __init__(self) -> None:
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # A library that asks a question gets no answer, and what it prints goes to the log.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: object) -> None:
        self._out.write(pickle.dumps(message))
        self._out.flush()

    def say(self, text: str) -> None:
        self.send(_Said(text))

    def _read(self) -> None:
        try:
            for message in _messages(self._in):
                self.inbox.put(message)
        except Exception as error:
            print(repr(error), file=sys.stderr, flush=True)
        _kill_group(os.getpid())


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _kill_group(pid: int) -> None:
    """End a child, and any process that its library started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def _run() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    parent = Parent()
    try:
        parent.inbox.get()(parent)
    except UsageError as error:
        parent.send(error)
    except BaseException as error:
        print(repr(error), file=sys.stderr, flush=True)
    _kill_group(os.getpid())
