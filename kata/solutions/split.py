"""Optional stage 11: write the two helpers that choose a split.

Once they pass, your grow can use them: in grow.py, import them from kata.split.
"""

from itertools import pairwise

import numpy as np

from kata.given import NO_GAIN, Array


def gini(y: Array) -> float:
    """Return the Gini impurity of the labels `y`: 1 - sum(p * p), where p is each label's share.

    Rules:
    - Labels are any sortable values, of any number of classes.
    - No labels at all have an impurity of 0.
    - Do not round the answer, and do not change `y`.

    >>> print(gini(np.array(["red", "red", "red", "blue"])))
    0.375
    """
    if len(y) == 0:
        return 0.0
    _, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return float(1 - (shares * shares).sum())


def best_split(x: Array, y: Array) -> tuple[float | None, float]:
    """Return (threshold, gain) for the best cut of the column `x`, whose rows have the labels `y`.

    Rules:
    - The candidates are the midpoints between neighbouring distinct values of `x`, once sorted.
    - Rows with x <= threshold go left, and the others go right.
    - gain = gini(y) - n_left / n * gini(left labels) - n_right / n * gini(right labels)
    - The largest gain wins. Of equal gains, the lowest threshold wins.
    - If no cut gains anything, return (None, 0.0).
    - Do not round the answer, and do not change `x` or `y`.

    Floats are not exact, so:
    - A gain has to beat 0, or the best so far, by more than NO_GAIN (1e-12).
    - If a midpoint comes out equal to the higher value, use the lower value instead.

    >>> print(*best_split(np.array([1, 2, 3, 3]), np.array(["red", "red", "red", "blue"])))
    2.5 0.125
    """
    best_threshold, best_gain = None, 0.0
    impurity = gini(y)
    for low, high in pairwise(np.unique(x).tolist()):
        threshold = (low + high) / 2
        if threshold == high:
            threshold = low
        left, right = y[x <= threshold], y[x > threshold]
        gain = impurity - len(left) / len(y) * gini(left) - len(right) / len(y) * gini(right)
        if gain > best_gain + NO_GAIN:
            best_threshold, best_gain = threshold, gain
    return best_threshold, best_gain
