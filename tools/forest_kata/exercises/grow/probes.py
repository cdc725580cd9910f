"""Datasets on which the ways of getting `grow` wrong come apart."""

import math
from functools import cache
from typing import Any

import numpy as np

from forest_kata.exercises.common.labels import LABEL_SETS
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.datasets import two_kinds


def _case(columns: list[list[float]], y: list[Any], max_depth: int = 9) -> GrowCase:
    return GrowCase(np.array(columns, dtype=float).T, np.array(y), max_depth)


@cache
def probes() -> list[GrowCase]:
    rng = np.random.default_rng(0)
    cases = []
    for n, labels in enumerate(LABEL_SETS * 4):
        rows, width, depth = 3 + n % 11, 1 + n % 5, (n % 7 == 3) + 2 * (n % 7 == 5)
        X = rng.integers(-3, 5, (rows, width)) / [1, 3, 0.5, 1, 1][:width]
        max_depth = depth + [9, 2, 1, 3, 2, 9, 0, 1, 4][n % 9]
        cases.append(GrowCase(X, rng.choice(labels, rows), max_depth, depth=depth))
    worked, colours = [1.0, 2, 3, 3], [1, 1, 1, 2]
    steps = [1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4]
    above = math.nextafter(1, 2)
    cases += [
        *(
            _case([[7] * len(y)], y)
            for y in ([2, 1], [1, 2], [3, 2, 2, 3, 1], [10, 9], [2, 3, 2, 3])
        ),
        *(_case([[7] * len(y)], y) for y in ([5, 2, 3, 3, 9], [1, 1, 2, 3, 4], ["elm", "Oak"])),
        *(_case([list(range(12))], steps, max_depth) for max_depth in (1, 2, 3)),
        *(
            _case([worked, [k * v + s for v in worked]], colours)
            for k, s in [(1, 0), (2, 9), (1, -9)]
        ),
        _case([worked] * 5, colours),
        _case([[7] * 4, worked, [7] * 4], colours),
        _case([worked, [7] * 4, [0, 0, 0, 1]], colours),
        _case([worked], [1] * 4),
        _case([[1, 1, 2, 2], [1, 2, 1, 2]], [1, 2, 2, 1]),
        _case([[0, 0, 1, 1, 0, 0], [0, 1, 0, 1, 0, 1]], [1, 2, 2, 1, 1, 1]),
        _case([[-1, 1]], [1, 2]),
        _case([[-1, -1, 1, 1], worked], [1, 1, 2, 2]),
        _case([[1, 1, above, above]], [2, 2, 1, 1]),
        _case([[1, 1, 1, above]], colours, 1),
        _case([[0, 1, 1, above]], colours, 1),
        _case([[0, 0, 1, 1, 1, above]], [2, 1, 1, 1, 1, 2], 1),
        _case([[1e-15, 1e-15, 2e-15, 2e-15]], [1, 1, 2, 2]),
        _case([[0.1, 0.1, 1 / 3, 1 / 3]], [1, 1, 2, 2]),
        GrowCase(np.arange(12.0)[:, None], np.array(steps), 10_000, depth=9999),
        GrowCase(np.arange(5.0)[:, None], np.array([1, 2, 2, 2, 1]), 1, exact=True),
        GrowCase(np.array([[1], [2], [3], [4]]), np.array([1, 1, 2, 2]), 9),
    ]
    counted: list[Any] = [
        *((2 * n + 1, 2 * n - 1, (n, n - 1)) for n in (2, 10, 60, 250)),
        (400, 1, (400, 0)),
        (100, 100, (100, 1), (100, 0)),
        (15, 1, (15, 0)),
        (4, 4, (1, 0), (3, 1)),
        (5, 7, (0, 3), (1, 5)),
        (5, 7, (1, 0), (0, 3)),
        (5, 7, (1, 4), (0, 2)),
        (11, 12, (1, 5), (0, 3)),
        (11, 12, (0, 3), (1, 5)),
        (31, 43, (2, 15), (4, 19)),
        (151, 173, (65, 6), (36, 124)),
    ]
    for reds, blues, *columns in counted:
        X, y = two_kinds(reds, blues, *columns)
        cases.append(GrowCase(X, (y == "red") + 1, max_depth=1))
    return cases
