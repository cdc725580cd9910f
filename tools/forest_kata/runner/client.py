"""`Worker`: our end of a process that runs a solution. It survives whatever the code does."""

import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import replace

from forest_kata.errors import KataError
from forest_kata.runner.calls import Call, Cancelled, Crash, Limits, Reply
from forest_kata.runner.meter import Meter
from forest_kata.runner.pipes import Pipes
from forest_kata.runner.sandbox import Sandbox
from forest_kata.runner.solution import Solution
from forest_kata.runner.watchdog import LAST_WORDS_SECONDS, Watchdog

SMALL_ANSWER_BYTES = 16_000  # enough for a tree and all that its call may print


class Worker:
    def __init__(
        self, sandbox: Sandbox, limits: Limits, cancel: threading.Event | None = None
    ) -> None:
        self._sandbox, self._limits = sandbox, limits
        self.cancel = cancel or threading.Event()
        self._spent_before = 0.0
        self._bytes_left = limits.answer_bytes
        self._start()

    def close(self) -> None:
        self._pipes.end()

    def restart(self) -> None:
        """Swap the process for a new one, which shares nothing with the old."""
        self._pipes.end()
        self._spent_before = self._seconds_spent()
        self._start()

    def load(self, solution: Solution) -> None:
        self.solution: Solution | None = solution
        # A process that has run no code is sure to read this, and is no part of a cancelled run.
        with self._watchdog.watching() if self._watchdog.meter else nullcontext():
            self._pipes.send(solution)

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """After `Cancelled`, restart before running more. After a fatal crash, load again."""
        if overdue := self._overdue():
            return [overdue]
        self._bytes_left = self._limits.answer_bytes
        replies = []
        if self._watchdog.meter is None:
            with self._watchdog.watching():
                self._watchdog.meter = Meter(self._ready_pid(), self._limits, self._pipes.scratch)
        # Quick answers are held back for a while, so the call that we wait for may be a later one.
        with self._watchdog.watching(max(call.effort for call in calls)):
            self._pipes.send(list(calls))
            for call in calls:
                replies.append(reply := self._overdue() or self._reply(call))
                if reply.ends_batch(call):
                    break
        if reply.crash and reply.crash.fatal:
            self.restart()
        return replies

    def _start(self) -> None:
        self._pipes, self.solution = Pipes(self._sandbox), None
        self._watchdog = Watchdog(self._pipes, self.cancel)

    def _seconds_spent(self) -> float:
        return self._spent_before + (meter.total if (meter := self._watchdog.meter) else 0)

    def _overdue(self) -> Reply | None:
        if self._seconds_spent() <= self._limits.total_seconds:
            return None
        detail = f"the code had used {self._limits.total_seconds:g} seconds in all"
        return Reply(crash=Crash("quota", detail))

    def _ready_pid(self) -> int:
        """Wait for the interpreter's id, which on Windows is not that of the process we started."""
        said = b""
        for line in iter(self._line, b""):
            if line.strip().isdigit():
                return int(line)
            said = line
        reason = said.decode(errors="replace").strip()
        raise KataError(f"Could not start a Python process to run the code in. {reason}")

    def _reply(self, call: Call) -> Reply:
        from forest_kata.runner.wire import decode  # NumPy: not needed until now

        line = self._line()
        if limit := self._watchdog.end_call():
            for later in iter(self._line, b""):
                line = later
            last_words = decode(line, call)
            frames = last_words.crash.frames if last_words.crash else ()
            return Reply(crash=replace(limit, frames=frames), printed=last_words.printed)
        if not line:
            with suppress(subprocess.TimeoutExpired):
                self._pipes.process.wait(LAST_WORDS_SECONDS)
            return Reply(crash=Crash("died", f"exit status {self._pipes.process.returncode}"))
        self._bytes_left -= max(0, len(line) - SMALL_ANSWER_BYTES)
        if self._bytes_left < 0:
            return Reply(crash=Crash("quota", "its answers are far too large"))
        return decode(line, call)

    def _line(self) -> bytes:
        line = self._pipes.line()
        if self.cancel.is_set():
            raise Cancelled
        return line


def core_count() -> int:
    return os.process_cpu_count() or 1


@contextmanager
def start_workers(count: int, sandbox: Sandbox, limits: Limits) -> Iterator[list[Worker]]:
    """Workers that share one `cancel` event, and that all end with the block."""
    cancel = threading.Event()
    with ExitStack() as stack:
        workers = [
            stack.enter_context(closing(Worker(sandbox, limits, cancel))) for _ in range(count)
        ]
        stack.callback(cancel.set)  # or a thread that still waits on one would restart it
        yield workers
