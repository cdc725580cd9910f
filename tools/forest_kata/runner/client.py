"""`Worker`: our end of a process that runs a solution. It survives whatever the code does."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace

import psutil

from forest_kata.errors import KataError
from forest_kata.runner.calls import Call, Cancelled, Crash, Limits, Reply
from forest_kata.runner.meter import Meter
from forest_kata.runner.pipes import Pipes
from forest_kata.runner.sandbox import Sandbox
from forest_kata.runner.solution import Solution

TICK = 0.02
LAST_WORDS_SECONDS = 0.3
SMALL_ANSWER_BYTES = 16_000  # enough for a tree and all that its call may print


class Worker:
    def __init__(
        self, sandbox: Sandbox, limits: Limits, cancel: threading.Event | None = None
    ) -> None:
        self._sandbox, self._limits = sandbox, limits
        self.cancel = cancel or threading.Event()
        self.solution: Solution | None = None
        self._meter: Meter | None = None
        self._spent_before = 0.0
        self._bytes_left = limits.answer_bytes
        self._pipes = Pipes(sandbox)

    def close(self) -> None:
        self._pipes.end()

    def restart(self) -> None:
        """Swap the process for a new one, which shares nothing with the old."""
        self._pipes.end()
        self._spent_before = self._seconds_spent()
        self._pipes, self._meter, self.solution = Pipes(self._sandbox), None, None

    def load(self, solution: Solution) -> None:
        self.solution = solution
        self._pipes.send(solution)

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """After `Cancelled`, restart before running more. After a fatal crash, load again."""
        if overdue := self._overdue():
            return [overdue]
        if self._meter is None:
            self._meter = Meter(self._wait_until_ready(), self._limits, self._pipes.scratch)
        self._pipes.send(list(calls))
        self._bytes_left = self._limits.answer_bytes
        replies = []
        # Quick answers are held back for a while, so the call that we wait for may be a later one.
        effort = max(call.effort for call in calls)
        for call in calls:
            self._meter.start(effort)
            replies.append(reply := self._overdue() or self._reply(call, self._meter))
            if reply.crash and reply.crash.fatal:
                self.restart()
            if reply.ends_batch(call):
                break
        return replies

    def _seconds_spent(self) -> float:
        return self._spent_before + (self._meter.total if self._meter else 0)

    def _overdue(self) -> Reply | None:
        if self._seconds_spent() <= self._limits.total_seconds:
            return None
        detail = f"the code had used {self._limits.total_seconds:g} seconds in all"
        return Reply(crash=Crash("quota", detail))

    def _wait_until_ready(self) -> int:
        """The id of the interpreter, which on Windows is not that of the process we started."""
        said = b""
        with suppress(EOFError):
            while not (line := self._line() or b"").strip().isdigit():
                said += line
            return int(line)
        reason = said.decode(errors="replace").strip().rpartition("\n")[2]
        raise KataError(f"Could not start a Python process to run the code in. {reason}")

    def _reply(self, call: Call, meter: Meter) -> Reply:
        from forest_kata.runner.wire import decode  # NumPy: not needed until now

        try:
            while True:
                line = self._line()
                if limit := meter.exceeded(TICK):
                    words = decode(self._last_words(limit), call)
                    frames = words.crash.frames if words.crash else ()
                    return Reply(crash=replace(limit, frames=frames), printed=words.printed)
                if line:
                    self._bytes_left -= max(0, len(line) - SMALL_ANSWER_BYTES)
                    if self._bytes_left < 0:
                        return Reply(crash=Crash("quota", "its answers are far too large"))
                    return decode(line, call)
        except (EOFError, psutil.Error):
            self._stop_if_cancelled()
            with suppress(subprocess.TimeoutExpired):
                self._pipes.process.wait(LAST_WORDS_SECONDS)
            return Reply(crash=Crash("died", f"exit status {self._pipes.process.returncode}"))

    def _line(self) -> bytes | None:
        self._stop_if_cancelled()
        return self._pipes.line(TICK)

    def _stop_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def _last_words(self, limit: Crash) -> bytes:
        """Ask the process where it is stuck and what it printed. It may be past answering."""
        self._pipes.send(limit)
        deadline = time.monotonic() + LAST_WORDS_SECONDS
        last = b""
        with suppress(EOFError):
            while time.monotonic() < deadline:
                last = self._line() or last
        return last


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
