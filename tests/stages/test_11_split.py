"""Optional stage 11: your own gini and best_split.

`yours.broken_rule` works out every cut of a column exactly, and shrinks a column that fails.
"""

import math

import numpy as np
import pytest

from forest_kata.testing import (
    GiniCase,
    SplitCase,
    TextTable,
    gini_cases,
    mirrored_cases,
    rule,
    split_cases,
    useless_cases,
)

COLOURS = ["red", "red", "red", "blue"]


def gini(yours, y):
    return yours.answer(GiniCase(np.array(y)))


def best_split(yours, x, y):
    return yours.answer(SplitCase(np.array(x), np.array(y)))


@rule("impurity")
def test_impurity_by_hand(yours):
    """Three reds and a blue have an impurity of 0.375, and a pure node has none."""
    assert gini(yours, COLOURS) == pytest.approx(0.375)
    assert gini(yours, [7, 7, 7]) == pytest.approx(0)


@rule("impurity")
def test_any_labels(yours):
    """Each class has a term of its own, whatever its label."""
    assert yours.broken_rule(gini_cases(yours.seed)) is None


@rule("impurity")
def test_no_labels(yours):
    """No labels at all have an impurity of 0."""
    assert gini(yours, []) == 0


@rule("best_cut")
def test_the_worked_example(yours):
    """The column [1, 2, 3, 3] is best cut at 2.5, for a gain of 0.125."""
    assert best_split(yours, [1, 2, 3, 3], COLOURS) == pytest.approx([2.5, 0.125])


@rule("best_cut")
def test_any_cut_can_be_the_best(yours):
    """The rows come in any order, and the best cut may be the first, the last, or at 0."""
    assert best_split(yours, [4, 2, 3, 1], COLOURS) == pytest.approx([1.5, 0.375])
    assert best_split(yours, [3, 1, 2, 6], COLOURS) == pytest.approx([4.5, 0.375])
    assert best_split(yours, [-1, -3, -2, 1], COLOURS) == pytest.approx([0, 0.375])


@rule("cut_gain")
def test_sides_are_weighted_by_size(yours):
    """A side counts in proportion to its rows: 1/4 * 0 + 3/4 * 4/9 is left, a gain of 1/24."""
    assert best_split(yours, [1, 2, 2, 2], COLOURS) == pytest.approx([1.5, 1 / 24])


@rule("no_cut")
def test_no_cut_gains(yours):
    """One row, one value, one label, or sides as mixed as the whole: the answer is (None, 0.0)."""
    assert best_split(yours, [5], [1]) == [None, 0]
    assert best_split(yours, [5, 5, 5, 5], COLOURS) == [None, 0]
    assert best_split(yours, [1, 2, 3], [1, 1, 1]) == [None, 0]
    assert best_split(yours, [1, 1, 2, 2], [1, 2, 1, 2]) == [None, 0]


@rule("cut_ties")
def test_a_tie(yours):
    """Of two cuts with equal gains, the lower wins."""
    assert best_split(yours, [4, 3, 2, 1], [1, 2, 2, 1]) == pytest.approx([1.5, 1 / 6])


@rule("cut_rounding")
def test_rounding_is_no_gain(yours):
    """A gain of 1e-17 is only rounding, and makes no cut."""
    assert yours.broken_rule(useless_cases()) is None


@rule("cut_rounding")
def test_rounding_breaks_no_tie(yours):
    """Gains that are equal on paper are equal, even if their floats differ in the last digit."""
    assert yours.broken_rule(mirrored_cases()) is None


@rule("cut_rounding")
def test_neighbouring_floats(yours):
    """Where the midpoint rounds up to the higher value, the threshold is the lower one."""
    low = math.nextafter(1.0, 2.0)
    threshold, gain = best_split(yours, [low, low, math.nextafter(low, 2.0)], [1, 2, 2])
    assert threshold == low
    assert gain == pytest.approx(1 / 9)


@rule("best_cut")
def test_the_smallest_gain_counts(yours):
    """A gain of 1e-9 is still a gain."""
    x, y = np.repeat([1, 2, 1, 2], [100, 101, 99, 100]), np.repeat([1, 2], [201, 199])
    assert yours.broken_rule([SplitCase(x, y)]) is None


@rule("best_cut")
def test_generated_columns(yours):
    """best_split copes with repeats, many classes, and values that are tiny or huge."""
    assert yours.broken_rule(split_cases(yours.seed)) is None
    note = "To grow your trees with them, import both from kata.split instead of kata.given."
    yours.findings.append(TextTable((), (), "Your own gini and best_split work", note))
