"""`watch` with a clock that rotates the seats, and a memory of every run."""

import time
from collections.abc import Sequence
from pathlib import Path

from forest_kata.cli.live.watcher import Watcher
from forest_kata.course.dojo import Dojo
from forest_kata.judge.results import Report
from forest_kata.learner.process import LearnerProcess
from forest_kata.views.dojo import dojo_banner
from forest_kata.views.watch import WatchScreen


class DojoWatcher(Watcher):
    def __init__(
        self,
        workspace: Path,
        processes: Sequence[LearnerProcess],
        screen: WatchScreen,
        dojo: Dojo,
        notice: str,
    ) -> None:
        super().__init__(workspace, processes, screen)
        screen.keys = f"n next  p pause  {screen.keys}"
        self._dojo, self._notice = dojo, notice
        self._clock = time.monotonic()
        self._given: set[str] = set()

    def on_key(self, key: str) -> None:
        if key == "n":
            self._dojo.next_turn()
        elif key == "p":
            self._dojo.paused = not self._dojo.paused
        else:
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
            if passed or problem is None:
                dojo.lights.append("green")
            else:
                dojo.lights.append(
                    "amber" if problem.crashed and not problem.not_started else "red"
                )
                dojo.mistakes.update([problem.diagnosis.name] if problem.diagnosis else [])
            dojo.passed_at = dict.fromkeys(set(passed) - self._given, dojo.elapsed) | dojo.passed_at
        else:
            self._given = {result.id for result in report.stages if result.status == "passed"}
        super().on_run(report, passed)
