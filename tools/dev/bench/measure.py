"""What every benchmark shares."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from forest_kata.course.paths import KIT
from forest_kata.course.stages import CORE
from forest_kata.course.stubs import solution_text
from forest_kata.course.workspace import create
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.executor import Executor

CHECKER = (sys.executable, str(KIT / "tools" / "checker.py"))
# Without the summary, which would add our own diagnosis to the baseline.
PYTEST = (sys.executable, "-m", "pytest", "-q", "--no-summary")


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    baseline: str
    result: str
    target: str = ""
    met: bool | None = None


def faster(work: str, ours: float, baseline: float, times: float) -> Row:
    """A row for two timings in seconds, where ours should be `times` as fast."""
    ratio = baseline / ours
    return Row(
        work, f"{ours:.3f} s", f"{baseline:.3f} s", f"{ratio:.2f}x", f"{times:g}x", ratio >= times
    )


def slower(work: str, ours: float, baseline: float, times: float) -> Row:
    """A row for two timings in seconds, where ours may take `times` as long."""
    ratio = ours / baseline
    figures = f"{ours:.3f} s", f"{baseline:.3f} s", f"{ratio:.2f}x as long", f"at most {times:g}x"
    return Row(work, *figures, ratio <= times)


def floor(work: str, least: float, baseline: float) -> Row:
    """A row for the part of a job that no change to the kit could spare."""
    return Row(
        f"  Floor: {work}", f"{least:.3f} s", f"{baseline:.3f} s", f"{baseline / least:.2f}x"
    )


def memory(work: str, megabytes: float, most: float) -> Row:
    return Row(work, "", "", f"{megabytes:.0f} MB", f"{most:g} MB", megabytes <= most)


class Stopwatch(Executor):
    """Makes each call once more, bare, to count the time spent inside the solution."""

    seconds = 0.0

    def answer(self, call: Call) -> Reply:
        if not call.load_only:
            function, bare = self.loader.function(call.function), deepcopy(call)
            arguments, start = [*bare.arguments.values()], time.perf_counter()
            if call.each_row:
                for row in arguments[1]:
                    function(arguments[0], row)
            else:
                function(*arguments, **bare.keywords)
            self.seconds += time.perf_counter() - start
        return super().answer(call)


@contextmanager
def solved_workspace() -> Iterator[Path]:
    """A throw-away workspace with the core finished, and its tests' bytecode compiled."""
    with tempfile.TemporaryDirectory() as folder:
        create(workspace := Path(folder))
        for stage in CORE:
            (workspace / "kata" / f"{stage.exercise}.py").write_text(solution_text(stage.exercise))
        seconds(*PYTEST, "--collect-only", cwd=workspace)
        yield workspace


def seconds(*command: str | Path, cwd: Path = KIT, status: int = 0) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode != status:
        raise RuntimeError(f"{command} gave status {done.returncode}: {done.stderr[-500:]!r}")
    return elapsed


def medians(*timings: Callable[[], float], repeats: int = 5) -> list[float]:
    """Take the timings in turn, so that a busy moment weighs on all of them alike."""
    rounds = [[timing() for timing in timings] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """The most resident memory that all its processes held at one time."""
    largest: float
    """The same for any one of them."""


def usage(*command: str | Path, cwd: Path = KIT, status: int = 0, interval: float = 0.02) -> Usage:
    start, peak, largest = time.perf_counter(), 0, 0
    with psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_info().rss for p in (process, *process.children(recursive=True))]
                peak, largest = max(peak, sum(sizes)), max(largest, *sizes)
            time.sleep(interval)
    if process.returncode != status:
        raise RuntimeError(f"{command} gave status {process.returncode}")
    return Usage(time.perf_counter() - start, peak / 10**6, largest / 10**6)
