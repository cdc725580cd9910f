"""The helpers that you are given. Read their docstrings; there is nothing to change here.

The code is tuned for speed. In the stage `split` you can write plain versions of your own.
"""

from collections import Counter
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Label = Any  # anything sortable: 0, -3, 2.5, "oak"
Tree = dict[str, Any]  # a leaf or a split, as kata/predict_tree.py describes

NO_GAIN = 1e-12  # a gain this small counts as none
_LONG, _FEW_LABELS = 125, 32  # from this many rows on, with no more labels, NumPy is the quicker


def gini(y: ArrayLike) -> float:
    """The Gini impurity 1 - sum(p * p), where p is each label's share. 0.0 is pure.

    >>> gini(["red", "red", "red", "blue"])
    0.375
    """
    labels = np.asarray(y).tolist()
    if not labels or labels.count(labels[0]) == len(labels):
        return 0.0
    return 1 - sum(c * c for c in Counter(labels).values()) / len(labels) ** 2


def majority(y: ArrayLike) -> Label:
    """The most frequent label. A tie goes to the smaller label.

    >>> print(majority([7, 2, 7, 2, 9]))
    2
    """
    y = np.asarray(y)
    labels = y.tolist()
    if not labels:
        raise ValueError("majority() needs at least one label, and got none")
    if labels.count(labels[0]) == len(labels):  # as in most leaves
        return y[0]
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
    values, labels, n = x[order], y[order], len(x)
    if n and isnan(values[-1]):  # NaN sorts last
        raise ValueError("best_split() cannot cut a column that holds NaN")
    if n >= _LONG and len(kinds := np.unique(labels)) <= _FEW_LABELS:
        squares, cuts = _best_cuts_at_once(values, labels, kinds)
    else:
        squares, cuts = _best_cuts_in_turn(values.tolist(), labels.tolist())

    best_gain, best_cut = NO_GAIN, 0
    for cut, left, right in cuts:
        # Whole numbers and one division, so that equal gains are equal floats.
        sizes = cut * (n - cut)
        gain = ((left * (n - cut) + right * cut) * n - squares * sizes) / (sizes * n * n)
        if gain > best_gain:
            best_gain, best_cut = gain, cut
    if not best_cut:
        return None, 0.0
    low, high = values.item(best_cut - 1), values.item(best_cut)
    middle = low / 2 + high / 2  # halving first cannot overflow
    return (middle if low <= middle < high else low), best_gain


# A side's impurity is 1 - squares / size**2, where squares is the sum of its squared label counts.
# So the best cut has the largest purity, left / cut + right / (n - cut), in the sides' squares.
# Both searches give the whole's squares, and (cut, left, right) for each cut within rounding of it.
_Cuts = tuple[int, list[tuple[int, int, int]]]
_WITHIN_ROUNDING = 1 - 1e-14


def _best_cuts_in_turn(values: list[float], labels: list[Label]) -> _Cuts:
    """Moves the rows from the right side to the left, one by one."""
    total, n = Counter(labels), len(labels)
    moved = dict.fromkeys(total, 0)
    squares = sum(c * c for c in total.values())
    left, right, best, cuts = 0, squares, 0.0, []
    for cut in range(1, n):
        count = moved[label := labels[cut - 1]]
        moved[label] = count + 1
        left += 2 * count + 1  # (c + 1)**2 - c**2
        right -= 2 * (total[label] - count) - 1
        if values[cut - 1] < values[cut]:
            purity = left / cut + right / (n - cut)
            if purity * _WITHIN_ROUNDING > best:
                best, cuts = purity, [(cut, left, right)]
            elif purity > best * _WITHIN_ROUNDING:
                cuts.append((cut, left, right))
    return squares, cuts


def _best_cuts_at_once(values: Array, labels: Array, kinds: Array) -> _Cuts:
    n = len(labels)
    counts = (labels == kinds[:, None]).cumsum(axis=1, dtype=np.int64)
    moved, total, cut = counts[:, :-1], counts[:, -1:], np.arange(1, n)
    left, right = (moved**2).sum(axis=0), ((total - moved) ** 2).sum(axis=0)
    purity = (left / cut + right / (n - cut)) * (values[:-1] < values[1:])
    best = np.flatnonzero(purity > purity.max() * _WITHIN_ROUNDING).tolist()
    return int((total**2).sum()), [(at + 1, left.item(at), right.item(at)) for at in best]
