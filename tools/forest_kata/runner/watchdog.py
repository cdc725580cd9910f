"""Ends a worker's process, and with it our wait, when a call passes a limit or is cancelled.

It is a thread because Windows cannot wait on a pipe with a time limit. The bytes themselves pass
through no thread, since each hand-over would cost more than a small call.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from forest_kata.runner.calls import Crash
from forest_kata.runner.meter import LOOK_SECONDS, Meter
from forest_kata.runner.pipes import Pipes

LAST_WORDS_SECONDS = 0.3


class Watchdog:
    def __init__(self, pipes: Pipes, cancel: threading.Event) -> None:
        self._pipes, self._cancel = pipes, cancel
        self.meter: Meter | None = None
        """None until the process is ready."""
        self._lock = threading.Lock()
        self._is_watching = False
        self._effort = 1.0
        self._exceeded: Crash | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def watching(self, effort: float = 1.0) -> Iterator[None]:
        """Around all that waits on the pipes. Each call in it gets the time for this effort."""
        self._effort = effort
        self.end_call()
        self._is_watching = True
        try:
            yield
        finally:
            self._is_watching = False

    def end_call(self) -> Crash | None:
        """The limit that the call has passed, if any. The next call's clock starts here."""
        with self._lock:
            if self.meter:
                self.meter.start(self._effort)
            return self._exceeded

    def _watch(self) -> None:
        while not self._pipes.ended.wait(LOOK_SECONDS):
            if self._is_watching and self._must_end():
                break
        if self._exceeded:
            # In a thread, as it has to wait for any request that the process is refusing to read.
            threading.Thread(target=self._pipes.hang_up, daemon=True).start()
        if not self._pipes.ended.wait(LAST_WORDS_SECONDS if self._exceeded else 0):
            self._pipes.kill()

    def _must_end(self) -> bool:
        with self._lock:
            try:
                self._exceeded = self.meter.exceeded() if self.meter else None
            except psutil.Error:  # it has died, but a process of its own may hold the pipe open
                return True
            return self._exceeded is not None or self._cancel.is_set()
