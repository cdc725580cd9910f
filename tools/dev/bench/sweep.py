"""The lab's speed and memory."""

import shutil
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from forest_kata.cli.growing import growing
from forest_kata.cli.workers import workers
from forest_kata.course.paths import GIVEN, SOLUTIONS
from forest_kata.lab.datasets import shipped
from forest_kata.lab.experiments import sweep
from forest_kata.lab.forest import grow_forest
from forest_kata.runner.calls import Call
from forest_kata.runner.executor import Executor
from forest_kata.runner.finding import read_solution
from forest_kata.runner.solution import KIT_GIVEN
from forest_kata.runner.source import Source

from .measure import CHECKER, Row, faster, medians, peak_megabytes, seconds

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
TABLE_ROWS, TABLE_COLUMNS, MEGABYTES = 10_000, 20, 500


def rows() -> list[Row]:
    with TemporaryDirectory() as folder:
        return [*_sweep_rows(Path(folder)), _scaling_row(), _memory_row(Path(folder))]


def _sweep_rows(folder: Path) -> list[Row]:
    textbook = folder / "textbook.py"
    textbook.write_bytes(GIVEN.read_bytes() + TEXTBOOK.encode())
    shutil.copy(GIVEN, shutil.copytree(SOLUTIONS, folder / "kata"))
    floor, ours, scikit_learn, reference, own = medians(
        _floor_seconds,
        lambda: _sweep_seconds(GIVEN, processes=2),
        _scikit_learn_seconds,
        lambda: seconds(*CHECKER, "lab", "--solutions", "--sweep"),
        lambda: seconds(*CHECKER, "lab", "--sweep", cwd=folder),
    )
    baseline = _sweep_seconds(textbook, processes=1)

    def beside(work: str, time: float, other: float) -> Row:
        return Row(work, f"{time:.3f} s", f"{other:.3f} s", f"{other / time:.2f}x")

    return [
        faster("Sweep of 6 x 100 trees, against the textbook best_split", ours, baseline, 30),
        beside("Its floor: half the time spent inside the reference", floor, baseline),
        beside("The sweep, against scikit-learn on one core", ours, scikit_learn),
        beside("The whole `lab --solutions --sweep`, against the textbook", reference, baseline),
        faster("The whole `lab --sweep`, stages first, against the textbook", own, baseline, 20),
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
    spent = 0.0

    def ask(calls: Sequence[Call]) -> list[Any]:
        nonlocal spent
        start, answers = time.perf_counter(), list[Any]()
        for call in calls:
            function = executor.loader.function(call.function)
            arguments = [*call.arguments.values()]
            if call.each_row:
                answers.append([function(arguments[0], row) for row in arguments[1]])
            else:
                answers.append(function(*arguments, **call.keywords))
        spent += time.perf_counter() - start
        return answers

    with closing(Executor()) as executor:
        executor.load(read_solution(SOLUTIONS))
        for max_features in range(1, 7):
            grow_forest(ask, shipped("twins"), max_features, range(100), seed=0)
    return spent / 2


def _scikit_learn_seconds() -> float:
    data, start = shipped("twins"), time.perf_counter()
    for k in range(1, data.width + 1):
        forest = RandomForestClassifier(max_depth=data.max_depth, max_features=k, oob_score=True)
        forest.fit(data.X, data.y).predict(data.held_out_X)
    return time.perf_counter() - start


def _scaling_row() -> Row:
    lab = (*CHECKER, "lab", "--solutions", "--trees")
    many, few = medians(lambda: seconds(*lab, "1000"), lambda: seconds(*lab, "100"), repeats=3)
    ratio = many / few
    times = f"{many:.3f} s", f"{few:.3f} s", f"{ratio:.2f}x as long"
    return Row("`lab` with 1,000 trees, against 100", *times, "at most 11x", ratio <= 11)


def _memory_row(folder: Path) -> Row:
    X = np.random.default_rng(0).normal(size=(TABLE_ROWS, TABLE_COLUMNS + 1))
    X[:, -1] = X[:, 0] + X[:, 1] * X[:, 2] + X[:, -1] > 0
    table, header = folder / "table.csv", ",".join(f"c{j}" for j in range(TABLE_COLUMNS))
    np.savetxt(table, X, fmt="%.5f", delimiter=",", header=f"{header},label", comments="")
    peak = peak_megabytes(*CHECKER, "lab", "--solutions", "--data", str(table), "--target=label")
    work = f"Memory of all processes, on {TABLE_ROWS:,} rows x {TABLE_COLUMNS} features"
    return Row(work, f"{peak:.0f} MB", "", f"{peak:.0f} MB", f"{MEGABYTES} MB", peak < MEGABYTES)
