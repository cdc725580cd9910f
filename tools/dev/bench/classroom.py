"""Grading a class: its throughput beside plain pytest's, and how it grows with the class."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from json import loads
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from forest_kata.course.stages import CORE
from forest_kata.course.stubs import solution_text
from forest_kata.runner.client import core_count

from .measure import CHECKER, PYTEST, Row, faster, seconds

MAX_MEGABYTES, MAX_GROWTH = 300, 11
# The audit remembers trees that it has seen, so the students must not all grow the same ones.
DRAWS = (
    "rng.choice(len(features), max_features, replace=False)",
    "rng.choice(len(features), max_features, replace=False, shuffle=False)",
    "rng.choice(features[::-1], max_features, replace=False)",
    "rng.permutation(len(features))[:max_features]",
    "rng.random(len(features)).argsort()[:max_features]",
)


def rows() -> list[Row]:
    with TemporaryDirectory() as scratch:
        files = _write_class(Path(scratch), 100)
        ours, _ = _grade(Path(scratch))
        start = time.perf_counter()
        with ThreadPoolExecutor(core_count()) as pool:  # what `xargs -P <cores>` does
            list(pool.map(lambda file: seconds(*PYTEST, f"--solution={file}"), files))
        baseline = time.perf_counter() - start
    return [faster("A class of 100 right solutions, confined", ours, baseline, 3)]


def large_rows() -> list[Row]:
    measured = []
    for size in (100, 1000):
        with TemporaryDirectory() as scratch:
            _write_class(Path(scratch), size)
            measured.append(_grade(Path(scratch)))
    (small, small_peak), (large, peak) = measured
    times = f"{large:.0f} s", f"{small:.0f} s", f"{large / small:.2f}x", f"at most {MAX_GROWTH}x"
    sizes = f"{peak:.0f} MB", f"{small_peak:.0f} MB", f"{peak:.0f} MB", f"under {MAX_MEGABYTES} MB"
    return [
        Row("A class of 1,000, against one of 100", *times, large <= MAX_GROWTH * small),
        Row("The largest process while grading them", *sizes, peak < MAX_MEGABYTES),
    ]


def _write_class(scratch: Path, size: int) -> list[Path]:
    """Right solutions, which run every test to its end. No two are alike, so none is reused."""
    code = "\n".join(map(solution_text, dict.fromkeys(stage.exercise for stage in CORE)))
    (scratch / "class").mkdir()
    files = [scratch / "class" / f"student{number}.py" for number in range(size)]
    for number, file in enumerate(files):
        own = code.replace("    left = X[", f"    _ = {number}\n    left = X[")
        assert DRAWS[0] in own
        own = own.replace(DRAWS[0], DRAWS[number % len(DRAWS)])
        file.write_text(own, encoding="utf-8")
    return files


def _grade(scratch: Path) -> tuple[float, float]:
    """The seconds that it took, and the most megabytes that any one process was seen to hold."""
    start, peak = time.perf_counter(), 0
    command = [*CHECKER, "check", "class", "--out", "out"]
    with psutil.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            with suppress(psutil.Error):
                family = [grader, *grader.children(recursive=True)]
                peak = max(peak, *(process.memory_info().rss for process in family))
            with suppress(psutil.TimeoutExpired):
                grader.wait(1)  # looking more often would take time from the grader
    elapsed = time.perf_counter() - start
    graded = loads((scratch / "out" / "grades.json").read_bytes())["submissions"]
    if not all(row["complete"] for row in graded):
        raise RuntimeError("A right solution failed, so the timing means nothing.")
    return elapsed, peak / 2**20
