"""Spots the columns that would make a forest look better than it is."""

import re

import numpy as np

from forest_kata.lab.tables.cells import Numbers
from forest_kata.trees import Array

_ID = re.compile(r"(?i:(?:^|[\W_])id(?:$|[\W_]))|[a-z]I[Dd]$")
_LIKE_AN_ID = re.compile(r"(?:\b|_)(?:no|nr|num|number|index|row|key|code)\.?$|#", re.IGNORECASE)
ROWS_A_VALUE = 4
MAYBE_AN_ID, SURELY_AN_ID = 1, 2


def signs_of_an_id(numbers: Numbers) -> int:
    """Ids are often given out class by class, and then they tell the answer."""
    rows, known, name = len(numbers), numbers.dropna(), str(numbers.name)
    distinct = known.nunique()
    if distinct < 0.95 * rows or (known % 1).any():  # a few ids may be missing, or entered twice
        return 0
    # Measurements that lie close together repeat by chance, and ids do not.
    by_chance = rows**2 / (2 * np.ptp(known))
    absent_repeats = by_chance if len(known) - distinct <= by_chance / 10 else 0
    if _ID.search(name) or absent_repeats >= min(30, 0.45 * rows):  # 1 to n lacks n / 2
        return SURELY_AN_ID
    in_order = known.is_monotonic_increasing or known.is_monotonic_decreasing
    return sum([in_order, bool(absent_repeats >= 5), bool(_LIKE_AN_ID.search(name))])


def gives_away(features: list[Array], y: Array) -> bool:
    """Whether sorting by one column's features all but sorts the rows into their classes."""
    values = np.column_stack(features) @ np.arange(1, len(features) + 1)
    _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) <= len(y) / ROWS_A_VALUE:  # perhaps codes, whose own order means nothing
        values = (np.bincount(groups, y) / counts)[groups]
    # Shuffled first, so that ties do not keep the order of a file that is sorted by class.
    shuffled = np.random.default_rng(0).permutation(len(y))
    classes = y[shuffled[values[shuffled].argsort()]]
    changes, sizes = np.count_nonzero(np.diff(classes)), np.bincount(y)
    fewest, by_chance = len(sizes) - 1, len(y) - (sizes**2).sum() / len(y)
    return bool(changes - fewest <= (by_chance - fewest) / 10)
