"""Stage 5: all three functions on data that hypothesis makes up.

Every node of every tree is checked against the rules. A failing example is then shrunk.
"""

import numpy as np
import pytest
from hypothesis import strategies as st

from forest_kata.judge.cases import GrowCase, PredictCase, VoteCase
from forest_kata.judge.designs import one_useful
from forest_kata.judge.generate import examples
from forest_kata.judge.trees import leaf, random_tree, split

pytestmark = pytest.mark.rule("any_data")

LABELS = [
    [0, 1],
    [False, True],
    [-1, 1],
    [0, 1, 2],
    [-7, -2, 0, 9, 10, 300],
    [2**53, 2**53 + 1, 2**53 + 2],
    [-0.5, 0.1, 0.100000001, 2.0],
    ["", "Oak", "elm", "maple", "10", "9"],
    list(range(20)),
]
VALUES = [
    [7.0],
    [0.0, 1.0],
    [-2.0, -1.0, 1.0, 2.0, 3.0],
    [step / 7 for step in range(-20, 20)],
    [step * 1e-9 for step in range(6)],
    [1e12 + step for step in range(6)],
    [-1e30, -1e6, 0.0, 1e6, 1e30],
]
label_sets, value_sets = st.sampled_from(LABELS), st.sampled_from(VALUES)
generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def datasets(draw, rows, columns, deepest):
    """Hypothesis chooses the shape, the kinds of column and the labels. NumPy deals the cells."""
    rng, n = draw(generators), draw(st.integers(*rows))
    kinds = draw(st.lists(value_sets, min_size=columns[0], max_size=columns[1]))
    X = np.column_stack([rng.choice(values, n) for values in kinds])
    y = rng.choice(draw(label_sets), n)
    if draw(st.booleans()):  # repeated rows, as in a bootstrap sample
        again = rng.integers(n, size=n)
        X, y = X[again], y[again]
    if draw(st.booleans()):  # a repeated column
        X[:, -1] = X[:, rng.integers(len(kinds))]
    depth = draw(st.sampled_from([0, 0, 2]))
    # An rng may be passed even though max_features is not, and must then make no difference.
    seed = draw(st.sampled_from([None, 1]))
    return GrowCase(X, y, depth + deepest - draw(st.integers(0, deepest - 1)), None, seed, depth)


@st.composite
def forests(draw):
    rng, labels, values = draw(generators), draw(label_sets), draw(value_sets)
    width, rows, trees = (draw(st.integers(1, most)) for most in (12, 8, 8))
    forest = [random_tree(rng, 3, width, values, labels) for _ in range(trees)]
    return VoteCase(forest, rng.choice(values, (rows, width)))


SMALL = datasets(rows=(3, 24), columns=(1, 5), deepest=6)
WIDE = datasets(rows=(4, 12), columns=(12, 40), deepest=3)
LONG = datasets(rows=(130, 400), columns=(1, 3), deepest=3)
FORESTS = forests()


def test_predict_tree(yours):
    """predict_tree follows any tree."""
    forests = examples(FORESTS, 40, yours.seed)
    yours.assert_right_on([PredictCase(f.trees[0], x) for f in forests for x in f.X])


def test_small_datasets(yours):
    """grow copes with repeats, constant columns, many classes and every type of label."""
    yours.assert_right_on(examples(SMALL, 80, yours.seed))


def test_wide_datasets(yours):
    """grow copes with more columns than rows."""
    only_the_last_helps = GrowCase(*one_useful(300, 299), max_depth=1)
    yours.assert_right_on([*examples(WIDE, 8, yours.seed), only_the_last_helps])


def test_long_datasets(yours):
    """grow uses every row, and every cut between them."""
    rng = np.random.default_rng(yours.seed)
    distinct = GrowCase(rng.normal(size=(300, 2)), rng.integers(2, size=300), max_depth=2)
    many = [
        GrowCase(rng.integers(9, size=(2500, 2)) / 2, rng.integers(3, size=2500), 1)
        for _ in range(5)
    ]
    yours.assert_right_on([*examples(LONG, 6, yours.seed), distinct, *many])


def test_forest_predict(yours):
    """forest_predict counts the votes of any forest, on any number of rows."""
    trees = [split(0, threshold, leaf(0), leaf(1)) for threshold in (-0.5, 0.0, 0.5)]
    long = VoteCase(trees, np.random.default_rng(yours.seed).normal(size=(1100, 1)))
    yours.assert_right_on([*examples(FORESTS, 40, yours.seed), long])
