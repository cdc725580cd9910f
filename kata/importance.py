"""Bonus stage 10: which features does a forest lean on?"""

import numpy as np

from kata.given import Array, Tree
from kata.forest_predict import forest_predict


def permutation_importance(
    trees: list[Tree], X: Array, y: Array, repeats: int, rng: np.random.Generator
) -> list[float] | Array:
    """Return, for each feature, how much the forest's error rises when that column is shuffled.

    The error is the share of rows on which the forest's vote is not the label. Rules:
    - Shuffle one column at a time. The other columns, and `y`, stay as they were.
    - A shuffle keeps the column's values and puts them in a random order.
    - Shuffle afresh `repeats` times. Take the mean error, minus the error before shuffling.
    - The result can be negative. Do not rescale it.
    - All randomness comes from `rng`. Do not change the arguments.

    >>> X, y = np.array([[1.0, 5.0], [2.0, 6.0]]), np.array([0, 1])
    >>> permutation_importance([{"value": 0}], X, y, repeats=3, rng=np.random.default_rng(0))
    [0.0, 0.0]
    """
    raise NotImplementedError  # replace this line with your code
