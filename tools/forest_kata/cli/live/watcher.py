"""Rechecks a workspace on every save.

The main thread checks. A second one minds the keys, the files and the clock, and cancels a run
that a save has outdated.
"""

import gc
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from forest_kata.checking.check import check
from forest_kata.checking.report import Report
from forest_kata.cli.check_one import report_on
from forest_kata.cli.live.keyboard import ReadKeys, keyboard
from forest_kata.cli.live.saves import Saves
from forest_kata.cli.target import one_target
from forest_kata.cli.workers import CHECK_WORKERS, workers
from forest_kata.course.stages import STAGES
from forest_kata.errors import KataError
from forest_kata.runner.calls import Cancelled
from forest_kata.runner.client import Worker
from forest_kata.ui.hints import next_hints
from forest_kata.ui.report import print_report
from forest_kata.ui.target import Target
from forest_kata.ui.watch import WatchScreen

POLL_SECONDS = 0.005
BUSY_SECONDS = 0.05  # looking as often during a check would slow the check


def is_interactive(console: Console) -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and not console.is_dumb_terminal


def check_once(console: Console, target: Target) -> int:
    print_report(console, report_on(target), target)
    return 0


class Watcher:
    def __init__(self, console: Console, target: Target) -> None:
        self._target, self._path = target, next(iter(target.paths), None)
        self.screen = WatchScreen(console, target)
        self._workspace = target.workspace or Path.cwd()
        self._saves = Saves(self._path or self._workspace, target.solution)
        self.settled: Report | None = None
        """The report of the last run that reached its verdict."""
        self._outdated = threading.Event()
        self._saved: set[str] = set()
        self._quitting = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with (
            suppress(KeyboardInterrupt),
            workers(CHECK_WORKERS, self._target.paths, self._target.unconfined) as started,
            keyboard() as read_keys,
            self.screen,
        ):
            self._outdated = started[0].cancel  # so that a save also stops the call under way
            poller = threading.Thread(target=self._poll, args=(read_keys,))
            poller.start()
            try:
                self._check_every_save(started)
            finally:
                self._quitting = True
                poller.join()

    def on_key(self, key: str) -> None:
        screen = self.screen
        bug = screen.report and screen.report.next_bug
        if key == "q":
            self._quitting = True
            self._outdated.set()
        elif key == "r":
            self._outdated.set()
        elif key == "h" and bug:
            hints, _ = next_hints(self._workspace, bug)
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

    def _poll(self, read_keys: ReadKeys) -> None:
        try:
            while not self._quitting:
                for key in read_keys(BUSY_SECONDS if self.screen.checking else POLL_SECONDS):
                    self.on_key(key)
                if saved := self._saves.changed():
                    self._saved = saved
                    self._outdated.set()
                self.on_tick()
        finally:
            self.on_key("q")

    def _check_every_save(self, started: list[Worker]) -> None:
        while True:
            self._outdated.clear()
            if self._quitting:
                return
            try:
                self._check(started)
            except (KataError, OSError) as error:
                self.screen.update(checking=False, error=str(error))
            except Cancelled:
                pass
            self._get_ready(started)
            while not self._outdated.wait(1):  # an endless wait would ignore Ctrl-C on Windows
                pass

    def _get_ready(self, started: list[Worker]) -> None:
        """Do now what the next save would have to wait for."""
        for worker in started:
            worker.restart()
        for worker in started:  # apart, as on Windows this waits until the process has started
            worker.load((self.settled or self._target).solution)  # it parses, and runs nothing
        gc.collect()

    def _check(self, started: list[Worker]) -> None:
        in_hand, report, passed = self._stage_in_hand(), None, []
        self.screen.update(checking=True, error="", hints=(), listing=False, scroll=0)
        try:
            for report in check(one_target(self._path).solution, started, in_hand=in_hand):
                passed = self._new_passes(report)
                self.screen.update(
                    report=self._with_earlier_results(report, in_hand), passed=passed
                )
        finally:
            # A save may cut the search for bugs short, but the verdict stands.
            if report and all(result.status != "waiting" for result in report.stages):
                self.on_run(report, passed)
        self.screen.update(checking=False)

    def _stage_in_hand(self) -> str | None:
        if self.settled is None:
            return None
        optional = (s.id for s in STAGES.values() if s.bonus and s.exercise in self._saved)
        if saved := next((s for s in optional if self.settled[s].status != "locked"), None):
            return saved
        unfinished = (result.id for result in self.settled.stages if result.failures)
        return next((stage for stage in unfinished if not STAGES[stage].bonus), None)

    def _new_passes(self, report: Report) -> list[str]:
        before = self.settled or report
        passed = [result.id for result in report.stages if result.status == "passed"]
        return [stage for stage in passed if before[stage].status != "passed"]

    def _with_earlier_results(self, report: Report, in_hand: str | None) -> Report:
        """Until their turn comes, the stages before the one in hand keep their last result."""
        if self.settled is None or in_hand is None:
            return report
        stages = tuple(
            old
            if new.status == "waiting" and STAGES[new.id].number < STAGES[in_hand].number
            else new
            for old, new in zip(self.settled.stages, report.stages, strict=True)
        )
        return replace(report, stages=stages)
