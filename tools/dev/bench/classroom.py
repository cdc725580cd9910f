"""Grading a class of right solutions, beside plain pytest."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from json import loads
from pathlib import Path
from tempfile import TemporaryDirectory

from forest_kata.checking.stage import run_stages
from forest_kata.course.stages import CORE
from forest_kata.course.stubs import solution_text
from forest_kata.runner.client import core_count
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program

from .measure import CHECKER, PYTEST, Row, Stopwatch, faster, floor, seconds

STUDENTS = 100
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
        files = _write_class(Path(scratch), STUDENTS)
        ours = seconds(*CHECKER, "check", "class", "--out", "out", cwd=Path(scratch))
        graded = loads(Path(scratch, "out", "grades.json").read_bytes())["submissions"]
        assert all(row["complete"] for row in graded)
        start = time.perf_counter()
        with ThreadPoolExecutor(core_count()) as pool:  # what `xargs -P <cores>` does
            list(pool.map(lambda file: seconds(*PYTEST, f"--solution={file}"), files))
        baseline = time.perf_counter() - start
        with closing(Stopwatch()) as stopwatch:
            for file in files[: len(DRAWS)]:
                run_stages(CORE, Program(read_solution(file), [stopwatch]), seed=0)
    least = stopwatch.seconds / len(DRAWS) * STUDENTS / core_count()
    return [
        faster(f"A class of {STUDENTS} right solutions, confined", ours, baseline, 3),
        floor("the students' own code, on all cores", least, baseline),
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
