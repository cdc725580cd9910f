"""The helpers that you are given. Read them; there is nothing to change here."""

from collections import Counter
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Label = Any  # anything sortable: 0, -3, 2.5, "oak"
Tree = dict[str, Any]  # a leaf or a split, as kata/predict_tree.py describes

NO_GAIN = 1e-12  # a gain this small counts as none


def gini(y: ArrayLike) -> float:
    """The Gini impurity 1 - sum(p * p), where p is each label's share. 0.0 is pure.

    >>> gini(["red", "red", "red", "blue"])
    0.375
    """
    counts = Counter(np.asarray(y).tolist()).values()
    return 1 - sum(c * c for c in counts) / sum(counts) ** 2 if counts else 0.0


def majority(y: ArrayLike) -> Label:
    """The most frequent label. A tie goes to the smaller label.

    >>> print(majority([7, 2, 7, 2, 9]))
    2
    """
    y = np.asarray(y)
    labels = y.tolist()
    if not labels:
        raise ValueError("majority() needs at least one label, and got none")
    counts = Counter(labels)
    return y[labels.index(max(sorted(counts), key=counts.__getitem__))]


def best_split(x: ArrayLike, y: ArrayLike) -> tuple[float | None, float]:
    """The best place to cut one column: (threshold, gain), or (None, 0.0) if no cut helps.

        gain = gini(all) - n_left / n * gini(left) - n_right / n * gini(right)

    The threshold lies midway between two neighbouring values. Of equal gains the lowest wins.

    >>> best_split([1, 2, 3, 3], ["red", "red", "red", "blue"])
    (2.5, 0.125)
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError(
            f"best_split() takes one column and its labels, not shapes {x.shape} and {y.shape}"
        )
    order = x.argsort()
    values, labels, n = x[order].tolist(), y[order].tolist(), len(x)
    if n and isnan(values[-1]):  # NaN sorts last
        raise ValueError("best_split() cannot cut a column that holds NaN")

    # Move the rows from the right side to the left, one by one. A side's Gini impurity is
    # 1 - squares / size**2, where squares is the sum of its squared label counts.
    total = Counter(labels)
    moved = dict.fromkeys(total, 0)
    squares = sum(c * c for c in total.values())
    left_squares, right_squares = 0, squares
    best_gain, best_cut = NO_GAIN, 0
    for cut, label in enumerate(labels[:-1], start=1):
        count = moved[label]
        moved[label] = count + 1
        left_squares += 2 * count + 1  # (c + 1)**2 - c**2
        right_squares -= 2 * (total[label] - count) - 1
        if values[cut - 1] < values[cut]:
            # Whole numbers and one division, so that equal gains are equal floats.
            sizes = cut * (n - cut)
            both = left_squares * (n - cut) + right_squares * cut
            gain = (both * n - squares * sizes) / (sizes * n * n)
            if gain > best_gain:
                best_gain, best_cut = gain, cut
    if not best_cut:
        return None, 0.0
    low, high = values[best_cut - 1], values[best_cut]
    middle = low / 2 + high / 2  # halving first cannot overflow
    return (middle if low <= middle < high else low), best_gain
