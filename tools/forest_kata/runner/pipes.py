"""Talks to a worker's process without ever blocking, and ends it."""

import os
import pickle
import queue
import signal
import threading
from contextlib import suppress
from typing import IO

import psutil

from forest_kata.runner.sandbox import Sandbox
from forest_kata.runner.sandbox.scratch import make_scratch, remove_scratch

MAX_LINE_BYTES = 20_000_000


class Pipes:
    """Threads carry the bytes, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.scratch = make_scratch()
        self.process = sandbox.start(self.scratch)
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=500)
        self._unread = bytearray()
        self._ended = False
        for carry, pipe in ((self._write, self.process.stdin), (self._read, self.process.stdout)):
            threading.Thread(target=carry, args=(pipe,), daemon=True).start()
        self.send(sandbox.seal)

    def send(self, request: object) -> None:
        self._outbox.put(pickle.dumps(request))

    def line(self, timeout: float) -> bytes | None:
        """The next line, or None if it is not all here yet. EOFError if it never will be."""
        if b"\n" not in self._unread:
            try:
                chunk = self._inbox.get(timeout=timeout)
            except queue.Empty:
                return None
            if not chunk or len(self._unread) > MAX_LINE_BYTES:
                raise EOFError
            self._unread += chunk
        end = self._unread.find(b"\n") + 1
        line = bytes(self._unread[:end])
        del self._unread[:end]
        return line or None

    def end(self) -> None:
        """Kill the process and all that it started."""
        with suppress(psutil.Error):
            for descendant in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        if hasattr(os, "killpg"):  # this also finds those whose parent has already died
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        self._ended = True
        self._outbox.put(b"")
        with suppress(queue.Empty):
            while True:
                self._inbox.get_nowait()
        remove_scratch(self.scratch)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while request := self._outbox.get():
                pipe.write(request)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while not self._ended and (chunk := os.read(pipe.fileno(), 65536)):
                self._inbox.put(chunk)
        self._inbox.put(b"")
