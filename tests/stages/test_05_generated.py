"""Stage 5: all three functions on data that hypothesis makes up.

These tests cannot spell out the answers, so they state a property: no rule is broken.
`yours.broken_rule` checks every node of every tree against the docstring, and that the arguments
were left alone. It shrinks a failing case until it can be worked by hand.
"""

from functools import cache

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from forest_kata.testing import (
    GrowCase,
    PredictCase,
    VoteCase,
    leaf,
    one_useful,
    random_tree,
    rule,
    split,
)

pytestmark = rule("any_data")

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
# Each number stays below 100. In a wider range hypothesis would mix in numbers from whatever
# code is loaded, and one seed would no longer give everybody the same data.
seeds = st.tuples(*[st.integers(0, 99)] * 4)


def batches(count):
    """An example is a batch of cases, because calls to your code are much quicker in batches."""
    unhurried = {"deadline": None, "suppress_health_check": list(HealthCheck)}
    return settings(max_examples=count, phases=[Phase.generate], database=None, **unhurried)


def table(rng, rows, columns, labels):
    X = np.column_stack([rng.choice(VALUES[kind], rows) for kind in rng.integers(7, size=columns)])
    y = rng.choice(labels, rows)
    if rng.random() < 0.5:  # repeated rows, as in a bootstrap sample
        again = rng.integers(rows, size=rows)
        X, y = X[again], y[again]
    if rng.random() < 0.5:  # a repeated column
        X[:, -1] = X[:, rng.integers(columns)]
    return X, y


@cache  # the same seeds come up on every save
def datasets(seed, rows, columns, levels, depth=0, your_seed=None):
    """One for each kind of label, of about this shape."""
    rng = np.random.default_rng(seed)
    shapes = zip(rng.integers(*rows, len(LABELS)), rng.integers(*columns, len(LABELS)), strict=True)
    tables = [table(rng, *shape, labels) for shape, labels in zip(shapes, LABELS, strict=True)]
    return [GrowCase(X, y, depth + levels, seed=your_seed, depth=depth) for X, y in tables]


@cache
def forests(seed, trees):
    """One for each kind of label, with some rows for it."""
    rng, cases = np.random.default_rng(seed), []
    for labels in LABELS:
        values, width = VALUES[rng.integers(7)], rng.integers(1, 13)
        forest = [random_tree(rng, 3, width, values, labels) for _ in range(trees)]
        cases.append(VoteCase(forest, rng.choice(values, (rng.integers(1, 9), width))))
    return cases


@batches(4)
@given(seed=seeds)
def test_predict_tree(yours, seed):
    """predict_tree follows any tree."""
    cases = [PredictCase(one.trees[0], x) for one in forests(seed, trees=1) for x in one.X]
    assert yours.broken_rule(cases) is None


@batches(9)
@given(
    seed=seeds,
    levels=st.sampled_from([6, 4, 3, 2, 1]),
    depth=st.sampled_from([0, 2]),
    your_seed=st.sampled_from([1, None]),  # without max_features, an rng must make no difference
)
def test_small_datasets(yours, seed, levels, depth, your_seed):
    """grow copes with repeats, constant columns, many classes and every type of label."""
    assert yours.broken_rule(datasets(seed, (3, 25), (1, 6), levels, depth, your_seed)) is None


def test_wide_datasets(yours):
    """grow copes with more columns than rows."""
    wide = datasets(yours.seed, (4, 13), (12, 41), levels=2)
    only_the_last_helps = GrowCase(*one_useful(300, 299), max_depth=1)
    assert yours.broken_rule([*wide, only_the_last_helps]) is None


def test_long_datasets(yours):
    """grow uses every row, and every cut between them."""
    rng = np.random.default_rng(yours.seed)
    distinct = GrowCase(rng.normal(size=(300, 2)), rng.integers(2, size=300), max_depth=2)
    many = [
        GrowCase(rng.integers(9, size=(2500, 2)) / 2, rng.integers(3, size=2500), 1)
        for _ in range(5)
    ]
    long = datasets(yours.seed, (130, 400), (1, 3), levels=2)
    assert yours.broken_rule([*long, distinct, *many]) is None


@batches(4)
@given(seed=seeds, trees=st.sampled_from([4, 2, 3, 5, 8]))
def test_forest_predict(yours, seed, trees):
    """forest_predict counts the votes of any forest."""
    assert yours.broken_rule(forests(seed, trees)) is None


def test_many_rows(yours):
    """forest_predict answers any number of rows."""
    trees = [split(0, threshold, leaf(0), leaf(1)) for threshold in (-0.5, 0.0, 0.5)]
    rows = np.random.default_rng(yours.seed).normal(size=(1100, 1))
    assert yours.broken_rule([VoteCase(trees, rows)]) is None
