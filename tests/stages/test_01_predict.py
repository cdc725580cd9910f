"""Stage 1: predict_tree on trees built by hand.

In every stage, `yours` calls your function and hands back its answer. A test passes when its
assertions hold.
"""

import math

import numpy as np
import pytest

from forest_kata.testing import PredictCase, leaf, rule, split

STUMP = split(0, 2.5, leaf(1), leaf(2))
TALL = split(
    2,
    10.0,
    split(0, 1.5, leaf(1), split(1, -4.0, leaf(2), leaf(3))),
    split(1, 7.0, split(2, 20.0, leaf(4), leaf(5)), leaf(6)),
)


@rule("reach_leaf")
def test_a_single_leaf(yours):
    """A leaf gives its label, whatever the row."""
    assert yours.predict_tree(leaf(7), [1.0, 2.0]) == 7


@rule("reach_leaf")
def test_one_split(yours):
    """A value below the threshold goes left, and one above it goes right."""
    assert yours.predict_tree(STUMP, [1.0, 9.0]) == 1
    assert yours.predict_tree(STUMP, [4.0, 0.5]) == 2


@rule("reach_leaf")
def test_the_feature_picks_the_column(yours):
    """A split looks at the entry of the row that its feature names."""
    tree = split(1, 2.5, leaf(1), leaf(2))
    assert yours.predict_tree(tree, [9.0, 1.0, 9.0]) == 1
    assert yours.predict_tree(tree, [1.0, 9.0, 1.0]) == 2


@rule("reach_leaf")
def test_every_leaf_of_a_taller_tree(yours):
    """Each split on the way asks its own question."""
    assert yours.predict_tree(TALL, [1.0, 8.0, 5.0]) == 1
    assert yours.predict_tree(TALL, [2.0, -5.0, 5.0]) == 2
    assert yours.predict_tree(TALL, [2.0, -3.0, -15.0]) == 3
    assert yours.predict_tree(TALL, [9.0, 6.0, 15.0]) == 4
    assert yours.predict_tree(TALL, [9.0, 6.0, 25.0]) == 5
    assert yours.predict_tree(TALL, [1.0, 8.0, 15.0]) == 6


@rule("reach_leaf")
def test_a_very_tall_tree(yours):
    """A tree can have any depth."""
    tree = leaf(1)
    for level in range(120):
        tree = split(0, level + 0.5, tree, leaf(level + 2))
    assert yours.predict_tree(tree, [0.0, 0.0]) == 1


@rule("reach_leaf")
def test_keys_in_another_order(yours):
    """The order of a dict's keys means nothing."""
    tree = {"right": leaf(2), "threshold": 2.5, "left": leaf(1), "feature": 0}
    assert yours.predict_tree(tree, [1.0, 9.0]) == 1


@rule("boundary")
def test_on_the_threshold(yours):
    """A value equal to the threshold goes left."""
    assert yours.predict_tree(STUMP, [2.5, 9.0]) == 1
    assert yours.predict_tree(TALL, [2.0, -4.0, 10.0]) == 2
    assert yours.predict_tree(TALL, [2.0, 7.0, 20.0]) == 4


@rule("boundary")
@pytest.mark.parametrize("threshold", [2.5, 0.0, -1.5, 0.1])
def test_close_to_the_threshold(yours, threshold):
    """Above the threshold is right, however little above."""
    tree = split(0, threshold, leaf(1), leaf(2))
    for above in (threshold + 0.25, threshold + 1e-9, math.nextafter(threshold, math.inf)):
        assert yours.predict_tree(tree, [above, 9.0]) == 2
    assert yours.predict_tree(tree, [threshold - 1e-9, 9.0]) == 1


@rule("boundary")
def test_a_row_of_whole_numbers(yours):
    """A row may hold integers, while the thresholds lie between them."""
    tree = split(0, -1.5, leaf(1), split(1, 1.5, leaf(2), leaf(3)))
    assert [yours.predict_tree(tree, row) for row in ([-2, 0], [-1, 1], [-1, 2])] == [1, 2, 3]


@rule("leaf_labels")
@pytest.mark.parametrize("label", [0, -1, 2.5, "oak", "7", "", 2**53 + 1])
def test_any_label(yours, label):
    """A label comes back as it is, even if it is 0, negative, a float or a string."""
    assert yours.predict_tree(leaf(label), [1.0, 2.0]) == label
    other = leaf("ash" if isinstance(label, str) else 9)
    assert yours.predict_tree(split(0, 2.5, leaf(label), other), [1.0, 2.0]) == label
    assert yours.predict_tree(split(0, 2.5, other, leaf(label)), [4.0, 2.0]) == label


@rule("predict_purity")
def test_nothing_is_changed_or_remembered(yours):
    """The answer depends on what the tree and the row hold now, and not on earlier calls."""
    mirrored = split(0, 2.5, leaf(2), leaf(1))
    asked = [(STUMP, [1.0, 9.0]), (STUMP, [4.0, 9.0]), (mirrored, [4.0, 9.0])]
    cases = [PredictCase(dict(tree), np.array(x)) for tree, x in asked]
    assert yours.answers(cases, in_place=True) == [1, 2, 1]
    assert yours.changed_arguments == []
