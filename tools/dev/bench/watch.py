"""From a save to its verdict in `watch`, seen through a pseudo-terminal."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pexpect
import psutil

from forest_kata.checking.stage import run_stage
from forest_kata.course.stages import CORE, Stage
from forest_kata.course.stubs import solution_text
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import read_solution
from forest_kata.runner.program import Program

from .measure import CHECKER, PYTEST, Row, faster, floor, medians, seconds, solved_workspace

HAND_EXAMPLES = ("predict", "grow", "gini", "vote")
# For each stage, an edit of the reference that fails there first.
MISTAKES = {
    "predict": ("<= tree", "< tree"),
    "grow": ("depth >= max_depth", "depth > max_depth"),
    "gini": ("splits[j][1])", "(splits[j][1], j))"),
    "vote": ("in trees]", "in trees[:1]]"),
    "generated": ("range(X.shape[1])", "range(min(16, X.shape[1]))"),
    "subsets": ("replace=False", "replace=True"),
    "experiment": ("gini(y) == 0", "gini(y) == 0 or (max_features == 6 and X.shape == (150, 6))"),
}


@contextmanager
def watching(workspace: Path) -> Iterator[Any]:
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    command = [*CHECKER[1:], "watch"]
    terminal = pexpect.spawn(CHECKER[0], command, cwd=str(workspace), env=env | {"TERM": "xterm"})
    terminal.setwinsize(60, 80)
    try:
        terminal.expect("Save to recheck")
        yield terminal
    finally:
        terminal.close(force=True)


def save(terminal: Any, path: Path, text: str, verdict: str, pause: float = 0.5) -> float:
    time.sleep(pause)  # nobody saves again at once
    start = time.perf_counter()
    path.write_text(text, encoding="utf-8")
    terminal.expect(verdict)
    elapsed = time.perf_counter() - start
    terminal.expect("Save to recheck")
    return elapsed


def _stage_rows(workspace: Path, terminal: Any, stage: Stage) -> list[Row]:
    path, right = workspace / "kata" / f"{stage.exercise}.py", solution_text(stage.exercise)
    wrong = right.replace(*MISTAKES[stage.id])
    cold = partial(
        seconds, *PYTEST, "-x", stage.tests.relative_to(stage.tests.parents[2]), cwd=workspace
    )

    def fail_again() -> float:
        save(terminal, path, wrong, f"{stage.id}: failed")
        # The old verdict stays up until there is a new one, so wait for its line number to move.
        return save(terminal, path, "\n" * 100 + wrong, r"\.py:1\d\d")

    def tests_alone() -> float:
        with closing(Executor()) as executor:
            program, start = Program(read_solution(workspace), [executor]), time.perf_counter()
            run_stage(stage, program, seed=0)
            return time.perf_counter() - start

    failing, cold_failing, passing, cold_passing, least = medians(
        fail_again,
        lambda: cold(status=1),
        lambda: save(terminal, path, right, "You passed"),
        cold,
        tests_alone,
    )
    target = 10 if stage.id in HAND_EXAMPLES else 4
    return [
        faster(f"Save to verdict: {stage.id} fails", failing, cold_failing, target),
        faster(f"Save to verdict: {stage.id} passes", passing, cold_passing, target),
        floor("its tests in one warm process", least, cold_passing),
    ]


def rows() -> list[Row]:
    with solved_workspace() as workspace, watching(workspace) as terminal:
        return [row for stage in CORE for row in _stage_rows(workspace, terminal, stage)]


def memory_rows() -> list[Row]:
    with solved_workspace() as workspace, watching(workspace) as terminal:
        path, megabytes = workspace / "kata" / "grow.py", []
        for number in range(500):
            wrong = solution_text("grow").replace(*MISTAKES[("grow", "gini")[number % 2]])
            save(terminal, path, f"{wrong}# {number}\n", "Checking", pause=0)
            megabytes.append(psutil.Process(terminal.pid).memory_info().rss / 2**20)
    early, late = megabytes[49], megabytes[-1]
    figures = f"{late:.0f} MB", f"{early:.0f} MB", f"{late - early:+.1f} MB"
    return [Row("Memory of watch, save 500 against save 50", *figures, "flat", late < 1.05 * early)]
