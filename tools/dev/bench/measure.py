"""What every benchmark shares."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from forest_kata.course.paths import KIT
from forest_kata.course.stages import CORE
from forest_kata.course.stubs import solution_text
from forest_kata.course.workspace import create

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


def peak_megabytes(*command: str) -> float:
    """The most resident memory that a command and its children hold at one time."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{command} gave status {process.returncode}")
    return peak / 10**6
