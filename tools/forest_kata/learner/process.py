"""Runs a solution in a process of its own, within limits, and survives whatever it does."""

import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Self

import psutil

from forest_kata.errors import KataError
from forest_kata.learner.calls import Accident, Call, Reply
from forest_kata.learner.limits import Limits, Meter
from forest_kata.learner.solution import Solution
from forest_kata.learner.subprocesses import RoomMaker, Subprocess, open_room

TICK = 0.02
LAST_WORDS_SECONDS = 0.3
SMALL_ANSWER_BYTES = 16_000  # enough for a tree and all that its call may print


class Cancelled(BaseException):
    """The run was abandoned on request."""


class LearnerProcess:
    """It starts at once, so that NumPy loads there while the caller does its own imports."""

    def __init__(
        self,
        limits: Limits | None = None,
        make_room: RoomMaker = open_room,
        cancel: threading.Event | None = None,
    ) -> None:
        self._limits = limits or Limits()
        self._make_room = make_room
        self.cancel = cancel or threading.Event()
        self._solution: Solution | None = None
        self._meter: Meter | None = None
        self._spent_before = 0.0
        self._bytes_left = self._limits.answer_bytes
        self._child = Subprocess(make_room)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._child.end()

    def restart(self) -> None:
        """Swap the process for a new one, which shares nothing with the old."""
        self._child.end()
        self._spent_before = self._seconds_spent()
        self._child, self._meter = Subprocess(self._make_room), None
        if self._solution:
            self._child.send(self._solution)

    def load(self, solution: Solution) -> None:
        self._solution = solution
        self._child.send(solution)

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """After `Cancelled`, restart before running more."""
        if overdue := self._overdue():
            return [overdue]
        if self._meter is None:
            self._meter = Meter(self._wait_until_ready(), self._limits, self._child.scratch)
        self._child.send(list(calls))
        self._bytes_left = self._limits.answer_bytes
        replies = []
        # Quick answers are held back for a while, so the call that we wait for may be a later one.
        effort = max(call.effort for call in calls)
        for call in calls:
            self._meter.start(effort)
            replies.append(self._overdue() or self._reply(call, self._meter))
            if accident := replies[-1].accident:
                if accident.fatal:
                    self.restart()
                break
        return replies

    def _seconds_spent(self) -> float:
        return self._spent_before + (self._meter.total if self._meter else 0)

    def _overdue(self) -> Reply | None:
        if self._seconds_spent() <= self._limits.total_seconds:
            return None
        detail = f"the code had used {self._limits.total_seconds:g} seconds in all"
        return Reply(accident=Accident("quota", detail))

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
        from forest_kata.learner.wire import decode  # NumPy: not needed until now

        try:
            while True:
                line = self._line()
                if limit := meter.exceeded(TICK):
                    words = decode(self._last_words(limit), call)
                    frames = words.accident.frames if words.accident else ()
                    return Reply(accident=replace(limit, frames=frames), printed=words.printed)
                if line:
                    self._bytes_left -= max(0, len(line) - SMALL_ANSWER_BYTES)
                    if self._bytes_left < 0:
                        return Reply(accident=Accident("quota", "its answers are far too large"))
                    return decode(line, call)
        except (EOFError, psutil.Error):
            with suppress(subprocess.TimeoutExpired):
                self._child.popen.wait(LAST_WORDS_SECONDS)
            return Reply(accident=Accident("died", f"exit status {self._child.popen.returncode}"))

    def _line(self) -> bytes | None:
        if self.cancel.is_set():
            raise Cancelled
        return self._child.line(TICK)

    def _last_words(self, limit: Accident) -> bytes:
        """Ask the process where it is stuck and what it printed. It may be past answering."""
        self._child.send(limit)
        deadline = time.monotonic() + LAST_WORDS_SECONDS
        last = b""
        with suppress(EOFError):
            while time.monotonic() < deadline:
                last = self._line() or last
        return last
