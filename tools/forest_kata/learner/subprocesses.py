"""Starts the learner's process, talks to it without ever blocking, and ends it."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import psutil

from forest_kata.course.paths import PACKAGE
from forest_kata.learner.forking import Forked, Template

MAX_LINE_BYTES = 20_000_000
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
}


def _command(module: str) -> list[str]:
    """Runs a module's `main` from this very copy of the package, installed or not."""
    boot = (
        "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv.pop()); import forest_kata; "
        f"del sys.path[0]; from forest_kata.learner.{module} import main; main()"
    )
    return [sys.executable, "-P", "-c", boot, str(PACKAGE.parent)]


_TEMPLATE = Template(_command("forking"))


@dataclass(frozen=True)
class Room:
    """The surroundings of one process. The default is the user's own, with no confinement."""

    wrapper: tuple[str, ...] = ()
    """A command that the interpreter is run through."""
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ)
    folder: Path | None = None
    """A scratch folder to work in, whose size is limited."""
    seal: Callable[[], None] | None = None
    """Pickled, and called in the process while it has one thread and none of the solution."""


RoomMaker = Callable[[], AbstractContextManager[Room]]


def open_room() -> AbstractContextManager[Room]:
    return nullcontext(Room())


def _start(room: Room) -> subprocess.Popen[bytes] | Forked:
    environment = {**room.environment, **_ENVIRONMENT}
    if room.seal:  # Linux, where a class needs a new process every second or so
        return Forked(_TEMPLATE, environment, room.folder)
    return subprocess.Popen(
        [*room.wrapper, *_command("child")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment,
        cwd=room.folder,
        start_new_session=True,
    )


class Subprocess:
    """Threads carry the bytes, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, make_room: RoomMaker) -> None:
        self._cleanup = ExitStack()
        room = self._cleanup.enter_context(make_room())
        self.scratch = room.folder
        self.popen = _start(room)
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=500)
        self._unread = bytearray()
        self._ended = False
        for carry, pipe in ((self._write, self.popen.stdin), (self._read, self.popen.stdout)):
            threading.Thread(target=carry, args=(pipe,), daemon=True).start()
        self.send(room.seal)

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
            for descendant in psutil.Process(self.popen.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        if hasattr(os, "killpg"):  # this also finds those whose parent has already died
            with suppress(OSError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.kill()
        self.popen.wait()
        self._ended = True
        self._outbox.put(b"")
        with suppress(queue.Empty):
            while True:
                self._inbox.get_nowait()
        self._cleanup.close()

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
