"""Stage 3: grow takes the split with the largest Gini gain.

Three reds and a blue have an impurity of 1 - (3/4)**2 - (1/4)**2 = 0.375. Splitting them into
{red, red} and {red, blue} leaves 2/4 * 0 + 2/4 * 0.5 = 0.25, which is a gain of 0.125.
"""

import math

import numpy as np
import pytest

from forest_kata.testing import leaf, rule, split, two_kinds

COLOURS = ["red", "red", "red", "blue"]
WORKED = [1, 2, 3, 3]


def table(*columns):
    return np.column_stack(columns)


def assert_prefers(yours, reds, blues, better, worse):
    """Each column is given as the (reds, blues) that it sends left. Try them in both orders."""
    assert yours.grow(*two_kinds(reds, blues, better, worse), max_depth=1)["feature"] == 0
    assert yours.grow(*two_kinds(reds, blues, worse, better), max_depth=1)["feature"] == 1


@rule("best_gain")
def test_the_worked_example(yours):
    """The column [1, 2, 3, 3] is best cut at 2.5, for a gain of 0.125."""
    tree = yours.grow(table(WORKED), COLOURS, max_depth=5)
    assert tree == split(0, 2.5, leaf("red"), leaf("blue"))


@rule("best_gain")
def test_the_worked_example_against_rivals(yours):
    """A gain of 0.125 beats one of 0.042, and loses to one of 0.375."""
    weaker, stronger = [5, 9, 9, 9], [0, 0, 0, 1]
    assert yours.grow(table(weaker, WORKED, weaker), COLOURS, max_depth=1)["feature"] == 1
    assert yours.grow(table(WORKED, stronger, WORKED), COLOURS, max_depth=1)["feature"] == 1
    assert yours.grow(table(stronger, weaker, WORKED), COLOURS, max_depth=1)["feature"] == 0


@rule("best_gain")
def test_a_little_more_and_a_little_less(yours):
    """Six copies of the worked example still gain 0.125: more than 0.106, less than 0.148."""
    assert_prefers(yours, 18, 6, better=(12, 0), worse=(11, 0))
    assert_prefers(yours, 18, 6, better=(13, 0), worse=(12, 0))


@rule("best_gain")
def test_children_are_weighted_by_size(yours):
    """One pure row on its own is worth less than a large, fairly pure half."""
    assert_prefers(yours, 4, 4, better=(3, 1), worse=(1, 0))


@rule("best_gain")
def test_the_measure_is_gini(yours):
    """Entropy, or the number of errors, would rank these the other way round."""
    assert_prefers(yours, 5, 7, better=(1, 5), worse=(0, 3))
    assert_prefers(yours, 5, 7, better=(0, 3), worse=(1, 0))


@rule("best_gain")
@pytest.mark.parametrize(
    ("reds", "blues", "better", "worse"),
    [
        (5, 7, (0, 2), (1, 4)),  # the gains differ by 2e-3
        (11, 12, (0, 3), (1, 5)),  # by 9e-5
        (31, 43, (4, 19), (2, 15)),  # by 2e-6
        (151, 173, (36, 124), (65, 6)),  # by 4e-10
    ],
)
def test_a_narrow_win_is_a_win(yours, reds, blues, better, worse):
    """The larger gain wins, however small its lead."""
    assert_prefers(yours, reds, blues, better, worse)


@rule("best_gain")
def test_nearly_perfect_is_not_good_enough(yours):
    """A split that misplaces one row in a thousand still loses to a perfect one."""
    assert_prefers(yours, 500, 500, better=(500, 0), worse=(500, 1))


@rule("feature_ties")
def test_a_tie_between_features(yours):
    """Of features with equal gains, the lowest index wins."""
    column = np.array(WORKED)
    assert yours.grow(table(column, column), COLOURS, max_depth=1)["feature"] == 0
    assert yours.grow(table([5, 9, 9, 9], *[column] * 11), COLOURS, max_depth=1)["feature"] == 1


@rule("feature_ties")
@pytest.mark.parametrize("width", [6, 20, 70, 300])
def test_many_tied_features(yours, width):
    """However many features tie, and wherever they stand, the lowest index wins."""
    for tied in np.random.default_rng(width).random((4, width)) < 0.6:
        X = table(*(WORKED if strong else [5, 9, 9, 9] for strong in tied))
        assert yours.grow(X, COLOURS, max_depth=1)["feature"] == tied.argmax()


@rule("feature_ties")
@pytest.mark.parametrize(("scale", "shift"), [(1, 10), (1, -10), (10, 0), (0.5, 0)])
def test_the_threshold_does_not_break_a_tie(yours, scale, shift):
    """The lowest index wins a tie, whichever feature has the larger threshold."""
    column = np.array(WORKED)
    assert yours.grow(table(column, scale * column + shift), COLOURS, max_depth=1)["feature"] == 0


@rule("feature_ties")
def test_a_tie_between_thresholds(yours):
    """Of two cuts that are mirror images of each other, the lower wins."""
    tree = yours.grow(table([1, 2, 3, 4, 5]), [1, 2, 2, 2, 1], max_depth=1, exact=True)
    assert tree == split(0, 1.5, leaf(1), leaf(2))


@rule("exact_threshold")
@pytest.mark.parametrize(("low", "high"), [(0.1, 1 / 3), (1e-15, 2e-15), (2**40, 2**40 + 1)])
def test_the_threshold_is_not_rounded(yours, low, high):
    """The threshold is the midpoint, to the last digit."""
    tree = yours.grow(table([low, low, high, high]), [1, 1, 2, 2], max_depth=5)
    assert tree == split(0, (low + high) / 2, leaf(1), leaf(2))


@rule("exact_threshold")
def test_a_row_on_the_threshold_goes_left(yours):
    """No float lies between these two values, so the threshold is the lower one itself."""
    above = math.nextafter(1.0, 2.0)
    tree = yours.grow(table([1.0, 1.0, above, above]), [2, 2, 1, 1], max_depth=5)
    assert tree == split(0, 1.0, leaf(2), leaf(1))
    # Here, a row that went to both sides would tip the vote on the right.
    tree = yours.grow(table([1.0, 1.0, 1.0, above]), [1, 1, 1, 2], max_depth=1)
    assert tree == split(0, 1.0, leaf(1), leaf(2))
