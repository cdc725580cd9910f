"""Talks to a worker's process, and ends it."""

import os
import pickle
import signal
import threading
from contextlib import suppress

import psutil

from forest_kata.runner.sandbox import Sandbox
from forest_kata.runner.sandbox.scratch import make_scratch, remove_scratch

MAX_LINE_BYTES = 20_000_000
_CLOSED = (OSError, ValueError)  # at the other end, or at ours by another thread


class Pipes:
    """Sending and reading block for as long as the process lives: see `Watchdog`."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.scratch = make_scratch()
        self.process = sandbox.start(self.scratch)
        assert self.process.stdin
        assert self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self.ended = threading.Event()
        self.send(sandbox.seal)

    def send(self, request: object) -> None:
        data = pickle.dumps(request)
        with suppress(*_CLOSED):
            self._requests.write(data)
            self._requests.flush()

    def line(self) -> bytes:
        """The next line, or b"" if none will come."""
        try:
            line = self._replies.readline(MAX_LINE_BYTES)
        except _CLOSED:
            return b""
        return line if line.endswith(b"\n") else b""

    def hang_up(self) -> None:
        """The process then says where it was stuck, if it still can, and ends itself."""
        with suppress(*_CLOSED):
            self._requests.close()

    def kill(self) -> None:
        """The process and all that it started."""
        with suppress(psutil.Error):
            for descendant in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        if hasattr(os, "killpg"):  # this also finds those whose parent has already died
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        with suppress(OSError):
            self.process.kill()

    def end(self) -> None:
        self.ended.set()
        self.kill()
        self.process.wait()
        self.hang_up()
        self._replies.close()
        remove_scratch(self.scratch)
