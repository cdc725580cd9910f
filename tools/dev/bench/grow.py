"""The reference `grow` on long tables, against scikit-learn's tree."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from kata.solutions.grow import grow

from .measure import Row, medians, slower

FEATURES, DEPTH = 16, 6
MOST_TIMES = {2000: 4, 20_000: 2.5, 80_000: 1.5}


def rows() -> list[Row]:
    found = []
    for size, most in MOST_TIMES.items():
        X = np.random.default_rng(size).normal(size=(size, FEATURES + 1))
        X, y = X[:, 1:].copy(), (X[:, 0] + X[:, 1] + X[:, 2] * X[:, 3] > 0).astype(int)
        theirs = partial(DecisionTreeClassifier(max_depth=DEPTH).fit, X, y)
        a, b = medians(
            partial(_seconds, partial(grow, X, y, DEPTH)), partial(_seconds, theirs), repeats=3
        )
        found.append(slower(f"grow on {size:,} rows, against scikit-learn", a, b, most))
    return found


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
