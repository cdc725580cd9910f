"""Stage 2: grow on examples that you can work by hand.

`yours.grow` drops any extra keys of yours, and rounding noise in a threshold, so == can compare.
"""

import numpy as np
import pytest

from forest_kata.testing import GrowCase, leaf, nodes, rule, split, two_kinds

X = [[1, 5], [2, 4], [3, 6], [4, 5]]
# Each side of the first split needs a second one.
STEPS = [[1], [2], [3], [4], [5], [6], [7], [8], [9], [10], [11], [12]]
STEP_LABELS = [1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4]
TWO_LEVELS = split(0, 6.5, split(0, 2.5, leaf(1), leaf(2)), split(0, 10.5, leaf(3), leaf(4)))


@rule("stopping")
def test_a_pure_node(yours):
    """Rows that all have one label make a leaf."""
    assert yours.grow(X, [1, 1, 1, 1], max_depth=5) == leaf(1)


@rule("split")
def test_the_example_in_the_docstring(yours):
    """One split separates these labels."""
    assert yours.grow(X, [0, 0, 1, 1], max_depth=2) == split(0, 2.5, leaf(0), leaf(1))


@rule("split")
def test_the_useful_column_can_be_anywhere(yours):
    """Every column is considered, and the rows may come in any order."""
    rows = [[1, 1, 8], [2, 2, 3], [1, 1, 2], [2, 2, 7]]
    assert yours.grow(rows, [1, 2, 2, 1], max_depth=5) == split(2, 5.0, leaf(2), leaf(1))


@rule("split")
def test_both_sides_are_grown(yours):
    """Each side is grown from its own rows, and may use the same feature again."""
    assert yours.grow(STEPS, STEP_LABELS, max_depth=9) == TWO_LEVELS


@rule("split")
def test_a_child_chooses_its_own_feature(yours):
    """The best feature for a child need not be its parent's."""
    rows = [[1, 1], [1, 1], [1, 4], [1, 4], [3, 1], [3, 1], [3, 4], [3, 4], [3, 4]]
    tree = yours.grow(rows, [1, 1, 2, 2, 3, 3, 3, 3, 3], max_depth=9)
    assert tree == split(0, 2.0, split(1, 2.5, leaf(1), leaf(2)), leaf(3))


@rule("split")
def test_a_useless_feature_can_become_useful(yours):
    """A feature that gains nothing at the root is tried again further down."""
    rows = [[0, 0], [0, 1], [0, 0], [0, 1], [1, 0], [1, 1]]
    tree = yours.grow(rows, [1, 1, 1, 2, 2, 1], max_depth=9)
    assert tree["right"] == split(1, 0.5, leaf(2), leaf(1))


@rule("split")
def test_whole_numbers(yours):
    """X may hold integers, while a threshold lies between them."""
    case = GrowCase(np.array([[-1], [-2], [-3], [-4]]), np.array([1, 1, 2, 2]), max_depth=5)
    assert yours.answer(case) == split(0, -2.5, leaf(2), leaf(1))


@rule("majority_leaf")
def test_a_leaf_takes_the_majority(yours):
    """A leaf has the most frequent label of its rows."""
    assert yours.grow([[7]] * 7, [5, 2, 3, 3, 3, 9, 8], max_depth=0) == leaf(3)
    assert yours.grow([[7]] * 4, [2, 5, 5, 1], max_depth=5) == leaf(5)


@rule("majority_leaf")
@pytest.mark.parametrize(
    "labels", [[2, 1], [1, 2], [8, 1, 8, 1], [0, -1], [9, 10], [3, 2, 1, 3, 2]]
)
def test_a_tied_leaf(yours, labels):
    """Of equally frequent labels a leaf takes the smaller."""
    tied = [label for label in labels if labels.count(label) == max(map(labels.count, labels))]
    assert yours.grow([[7]] * len(labels), labels, max_depth=0) == leaf(min(tied))
    assert yours.grow([[7]] * len(labels), labels, max_depth=5) == leaf(min(tied))


@rule("majority_leaf")
@pytest.mark.parametrize(("a", "b"), [(3, 7), (-1, 0), (0.5, 1.5), ("oak", "maple")])
def test_any_labels(yours, a, b):
    """A leaf holds the label itself, whatever its type."""
    assert yours.grow(X, [a, a, b, b], max_depth=5) == split(0, 2.5, leaf(a), leaf(b))


@rule("stopping")
def test_one_row_and_two(yours):
    """One row is a leaf, but two can be split."""
    assert yours.grow([[3]], [4], max_depth=5) == leaf(4)
    assert yours.grow([[1], [2]], [1, 2], max_depth=5) == split(0, 1.5, leaf(1), leaf(2))


@rule("stopping")
def test_no_gain_makes_a_leaf(yours):
    """If each side would be just as mixed as the whole, there is no split."""
    assert yours.grow([[1, 1], [1, 2], [2, 1], [2, 2]], [1, 2, 2, 1], max_depth=5) == leaf(1)
    # Computed in floats, some of these zero gains come out as 1e-17 or so.
    for left, right in [(1, 2), (1, 4), (2, 3), (3, 4), (1, 6)]:
        for mix in ([1, 1, 2], [1, 1, 1, 2, 2], [1, 1, 2, 3]):
            rows = [[1]] * (left * len(mix)) + [[2]] * (right * len(mix))
            assert yours.grow(rows, mix * (left + right), max_depth=5) == leaf(1)


@rule("stopping")
def test_a_useless_column_is_skipped(yours):
    """One column that cannot help does not stop the search."""
    rows = [[7, 1, 7], [7, 2, 7], [7, 3, 7], [7, 4, 7]]
    assert yours.grow(rows, [1, 1, 2, 2], max_depth=5) == split(1, 2.5, leaf(1), leaf(2))


@rule("stopping")
def test_thresholds_of_zero_and_below(yours):
    """Zero is a threshold like any other."""
    rows = np.array([[-2], [-1], [1], [2]])
    assert yours.grow(rows, [1, 1, 2, 2], max_depth=5) == split(0, 0.0, leaf(1), leaf(2))
    assert yours.grow(rows - 5, [1, 1, 2, 2], max_depth=5) == split(0, -5.0, leaf(1), leaf(2))


@rule("stopping")
@pytest.mark.parametrize("size", [2, 10, 60, 250])
def test_any_gain_is_enough(yours, size):
    """The smallest gain is worth a split, even if both leaves get the same label."""
    rows, labels = two_kinds(2 * size + 1, 2 * size - 1, (size, size - 1))
    assert yours.grow(rows, labels, max_depth=5) == split(0, 0.5, leaf("red"), leaf("red"))


@rule("stopping")
def test_nearly_pure_is_not_pure(yours):
    """A single odd row is still split off."""
    rows, labels = two_kinds(400, 1, (400, 0))
    assert yours.grow(rows, labels, max_depth=5) == split(0, 0.5, leaf("red"), leaf("blue"))


@rule("depth")
def test_max_depth(yours):
    """max_depth is the number of splits allowed on the way to any leaf."""
    assert yours.grow(STEPS, STEP_LABELS, max_depth=1) == split(0, 6.5, leaf(2), leaf(3))
    assert yours.grow(STEPS, STEP_LABELS, max_depth=2) == TWO_LEVELS
    assert yours.grow(X, [1, 1, 1, 2], max_depth=0) == leaf(1)


@rule("depth")
@pytest.mark.parametrize("max_depth", [2, 3, 40])
def test_max_depth_on_either_side(yours, max_depth):
    """The limit holds on the left and on the right, however large it is."""
    column = np.arange(45)[:, None]
    labels = np.arange(45) % 2
    labels[:2] = 0  # so that the best cut is always at one end
    for sign in (1, -1):
        tree = yours.grow(sign * column, labels, max_depth)
        assert max(len(way) for way, _ in nodes(tree)) == max_depth


@rule("depth")
def test_the_depth_argument(yours):
    """A call can start part of the way down a tree."""
    assert yours.grow(X, [1, 1, 1, 2], max_depth=3, depth=3) == leaf(1)
    for depth in (2, 9999):
        tree = yours.grow(STEPS, STEP_LABELS, max_depth=depth + 1, depth=depth)
        assert tree == split(0, 6.5, leaf(2), leaf(3))


@rule("grow_purity")
@pytest.mark.parametrize("max_depth", [0, 5])
def test_the_data_is_left_alone(yours, max_depth):
    """X and y are the same after the call as before."""
    yours.grow([[4, 9], [1, 7], [3, 8], [2, 9]], [7, 3, 7, 3], max_depth)
    assert yours.changed_arguments == []


@rule("grow_purity")
def test_nothing_is_remembered(yours):
    """Each call builds a new tree from what X and y hold now."""
    asked = [([1, 2], [1, 2]), ([1, 2], [1, 2]), ([1, 2], [2, 1]), ([3, 4], [2, 1])]
    cases = [GrowCase(np.array([x], dtype=float).T, np.array(y), max_depth=5) for x, y in asked]
    trees = yours.answers(cases, in_place=True)
    assert trees[:2] == [split(0, 1.5, leaf(1), leaf(2))] * 2
    assert trees[2:] == [split(0, 1.5, leaf(2), leaf(1)), split(0, 3.5, leaf(2), leaf(1))]
    assert not yours.reused_a_result
