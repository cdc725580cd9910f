"""`watch` with a clock that rotates the seats, and a memory of every run."""

import time

from rich.console import Console

from forest_kata.checking.report import Report
from forest_kata.cli.live.watcher import Watcher
from forest_kata.course.dojo import Dojo
from forest_kata.ui.dojo import VOTE_FIRST, dojo_banner
from forest_kata.ui.target import Target


class DojoWatcher(Watcher):
    def __init__(self, console: Console, target: Target, dojo: Dojo, notice: str) -> None:
        super().__init__(console, target)
        self.screen.keys = f"n next  p pause  {self.screen.keys}"
        self.screen.instead_of_result = VOTE_FIRST
        self._dojo, self._notice = dojo, notice
        self._clock = time.monotonic()
        self._given: set[str] = set()

    def on_key(self, key: str) -> None:
        if key == "n":
            self._dojo.next_turn()
        elif key == "v" and self.settled and self.settled.complete:
            self.screen.update(instead_of_result="")
        elif key == "p":
            self._dojo.paused = not self._dojo.paused
        else:
            self._notice = ""  # it has been read, and a hint needs the room
            super().on_key(key)

    def on_tick(self) -> None:
        super().on_tick()
        before, self._clock = self._clock, time.monotonic()
        if self._dojo.advance(self._clock - before):
            self.screen.console.bell()
        self.screen.update(banner=dojo_banner(self.screen.console, self._dojo, self._notice))

    def on_run(self, report: Report, passed: list[str]) -> None:
        dojo, problem = self._dojo, report.problem
        if self.settled:  # the first run shows where the group starts, and is not theirs
            self._notice = ""
            if passed or problem is None:
                dojo.lights.append("green")
            else:
                crashed = problem.failure.crash and not problem.failure.not_started
                dojo.lights.append("amber" if crashed else "red")
                dojo.mistakes.update([problem.known.name] if problem.known else [])
            dojo.passed_at = dict.fromkeys(set(passed) - self._given, dojo.elapsed) | dojo.passed_at
        else:
            self._given = {result.id for result in report.stages if result.status == "passed"}
        super().on_run(report, passed)
