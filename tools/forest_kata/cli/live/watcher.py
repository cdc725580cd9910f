"""Rechecks a workspace on every save.

The main thread judges. A second one minds the keys, the files and the clock, and cancels a run
that a save has outdated.
"""

import signal
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from forest_kata.cli.live.keyboard import ReadKeys, keyboard
from forest_kata.cli.live.saves import Saves
from forest_kata.course.hints import next_hints
from forest_kata.course.stages import STAGES
from forest_kata.errors import KataError
from forest_kata.judge.progress import check
from forest_kata.judge.results import Report
from forest_kata.judge.session import Judge, with_judge
from forest_kata.learner.learner import Learner
from forest_kata.learner.process import Cancelled, LearnerProcess
from forest_kata.learner.solution import read_workspace
from forest_kata.views.watch import WatchScreen

POLL_SECONDS = 0.02


class Watcher:
    def __init__(
        self, workspace: Path, processes: Sequence[LearnerProcess], screen: WatchScreen
    ) -> None:
        self.screen = screen
        self.settled: Report | None = None
        """The report of the last run that finished."""
        self._workspace = workspace
        self._processes = processes
        self._outdated = processes[0].cancel
        self._saves = Saves(workspace / "kata")
        self._saved: set[str] = set()
        self._quitting = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), keyboard() as read_keys, self.screen:
            minder = threading.Thread(target=self._mind, args=(read_keys,))
            minder.start()
            try:
                with_judge(self._judge_every_save)
            finally:
                self._quitting = True
                minder.join()

    def on_key(self, key: str) -> None:
        screen = self.screen
        current = screen.report and screen.report.current
        if key == "q":
            self._quitting = True
            self._outdated.set()
        elif key == "r":
            self._outdated.set()
        elif key == "h" and current and current.problem:
            hints = next_hints(self._workspace, current.problem.hint_topic)
            screen.update(hints=hints, listing=False, scroll=0)
        elif key == "l":
            screen.update(listing=not screen.listing, scroll=0)
        elif key in ("down", "j", " ", "up", "k"):
            screen.scroll_by(-3 if key in ("up", "k") else 3)

    def on_tick(self) -> None:
        self.screen.fit()

    def on_run(self, report: Report, passed: list[str]) -> None:
        """A run has finished, and these stages pass that did not before."""
        self.settled = report

    def _mind(self, read_keys: ReadKeys) -> None:
        try:
            while not self._quitting:
                for key in read_keys(POLL_SECONDS):
                    self.on_key(key)
                if saved := self._saves.changed():
                    self._saved = saved
                    self._outdated.set()
                self.on_tick()
        finally:
            self.on_key("q")

    def _judge_every_save(self, judge: Judge) -> None:
        while True:
            self._outdated.clear()
            if self._quitting:
                return
            try:
                self._check(judge)
            except (KataError, OSError) as error:
                self.screen.update(checking=False, error=str(error))
            except Cancelled:
                pass
            # Now, so that fresh processes are waiting when the next save comes.
            for process in self._processes:
                process.restart()
            while not self._outdated.wait(1):  # an endless wait would ignore Ctrl-C on Windows
                pass

    def _check(self, judge: Judge) -> None:
        first = self._stage_in_hand()
        self.screen.update(checking=True, error="", hints=(), listing=False, scroll=0)
        learner = Learner(read_workspace(self._workspace), self._processes)

        def show(report: Report) -> None:
            self.screen.update(
                report=self._steadied(report, first), passed=self._new_passes(report)
            )

        report = check(judge, learner, first=first, show=show)
        passed = self._new_passes(report)
        self.on_run(report, passed)
        self.screen.update(report=report, passed=passed, checking=False)

    def _stage_in_hand(self) -> str | None:
        if self.settled is None:
            return None
        if self.settled.complete:
            return next(
                (s.id for s in STAGES.values() if s.bonus and s.exercise in self._saved), None
            )
        return self.settled.current.id if self.settled.current else None

    def _new_passes(self, report: Report) -> list[str]:
        before = self.settled or report
        passed = [result.id for result in report.stages if result.status == "passed"]
        return [stage for stage in passed if before[stage].status != "passed"]

    def _steadied(self, report: Report, first: str | None) -> Report:
        """Until their turn comes, the stages before the one in hand keep their last result."""
        if self.settled is None or first is None:
            return report
        stages = tuple(
            old if new.status == "waiting" and STAGES[new.id].number < STAGES[first].number else new
            for old, new in zip(self.settled.stages, report.stages, strict=True)
        )
        return replace(report, stages=stages)
