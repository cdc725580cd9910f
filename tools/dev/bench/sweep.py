"""The lab's sweep, against the textbook's way to find a split."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from forest_kata.cli.growing import growing
from forest_kata.cli.workers import workers
from forest_kata.course.paths import GIVEN, SOLUTIONS
from forest_kata.lab.datasets import shipped
from forest_kata.lab.experiments import sweep
from forest_kata.lab.forest import grow_forest
from forest_kata.runner.calls import Call
from forest_kata.runner.finding import read_solution
from forest_kata.runner.solution import KIT_GIVEN
from forest_kata.runner.source import Source

from .measure import (
    CHECKER,
    Row,
    Stopwatch,
    faster,
    floor,
    medians,
    seconds,
    slower,
    solved_workspace,
)

TEXTBOOK = """

def best_split(x, y):
    x, y = np.asarray(x), np.asarray(y)
    values, parent, best = np.unique(x), gini(y), (None, 0.0)
    for threshold in (values[:-1] + values[1:]) / 2:
        left, right = y[x <= threshold], y[x > threshold]
        gain = parent - len(left) / len(y) * gini(left) - len(right) / len(y) * gini(right)
        if gain > best[1] + NO_GAIN:
            best = float(threshold), gain
    return best


def gini(y):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return float(1 - (shares**2).sum())
"""


def rows() -> list[Row]:
    with solved_workspace() as workspace:
        textbook = workspace / "textbook.py"
        textbook.write_bytes(GIVEN.read_bytes() + TEXTBOOK.encode())

        def command_on_new_code() -> float:
            with (workspace / "kata" / "grow.py").open("a") as file:
                file.write("\n")
            return command()

        command = partial(seconds, *CHECKER, "lab", "--sweep", cwd=workspace)
        ours = partial(_sweep_seconds, GIVEN, processes=2)
        least, sweeping, first, again = medians(_floor_seconds, ours, command_on_new_code, command)
        baseline = _sweep_seconds(textbook, processes=1)
    lab = partial(seconds, *CHECKER, "lab", "--solutions", "--trees")
    many, few = medians(partial(lab, "1000"), partial(lab, "100"), repeats=3)
    return [
        faster("Sweep of 6 x 100 trees, against the textbook best_split", sweeping, baseline, 30),
        faster("The whole `lab --sweep` on new code, stages first", first, baseline, 20),
        faster("The whole `lab --sweep` on the same code again", again, baseline, 20),
        floor("the reference's own code, on two cores", least, baseline),
        slower("`lab` with 1,000 trees, against 100", many, few, 11),
    ]


def _sweep_seconds(given: Path, processes: int) -> float:
    """From starting the processes to having every statistic."""
    start = time.perf_counter()
    solution = read_solution(SOLUTIONS)
    solution = replace(solution, modules=solution.modules | {KIT_GIVEN: Source.read(given)})
    with workers(processes) as started, growing(solution, started) as grower:
        sweep(grower, shipped("twins"), max_features=2, trees=100)
    return time.perf_counter() - start


def _floor_seconds() -> float:
    """What two cores would take if starting, messages and statistics cost nothing."""
    with closing(Stopwatch()) as stopwatch:
        stopwatch.load(read_solution(SOLUTIONS))

        def ask(calls: Sequence[Call]) -> list[Any]:
            return [reply.value for reply in stopwatch.run(calls)]

        for max_features in range(1, 7):
            grow_forest(ask, shipped("twins"), max_features, range(100), seed=0)
    return stopwatch.seconds / 2
