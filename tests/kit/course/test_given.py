"""The helpers and the reference, against independent computations."""

import doctest
import math
from fractions import Fraction
from importlib import import_module
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forest_kata.course.stages import EXERCISES
from kata.given import best_split, gini, majority
from kata.solutions.boosting import fit_stump
from kata.solutions.forest_predict import forest_predict
from kata.solutions.grow import grow
from kata.solutions.predict_tree import predict_tree


def exact_gini(labels):
    return 1 - sum(Fraction(labels.count(label), len(labels)) ** 2 for label in set(labels))


def exact_best_split(x, y):
    rows, expected, most = list(zip(x, y, strict=True)), (None, 0.0), 0
    for low, high in pairwise(sorted(set(x))):
        sides = [b for a, b in rows if a <= low], [b for a, b in rows if a > low]
        gain = exact_gini(y) - sum(Fraction(len(s), len(y)) * exact_gini(s) for s in sides)
        if gain > most:
            expected, most = ((low + high) / 2, float(gain)), gain
    return expected


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.tuples(st.integers(-4, 4), st.sampled_from("abc")), min_size=1, max_size=25))
def test_best_split_is_the_definition_in_exact_arithmetic(rows):
    x, y = map(list, zip(*rows, strict=True))
    assert best_split(x, y) == exact_best_split(x, y)
    assert gini(y) == pytest.approx(float(exact_gini(y)))
    assert majority(y) == min(y, key=lambda label: (-y.count(label), label))


@pytest.mark.parametrize("seed", range(12))
def test_long_columns_are_cut_as_exactly_as_short_ones(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers([3, 12, 500][seed % 3], size=200).tolist()
    y = rng.choice([["a", "b"], [0.5, 2, -1], list(range(40)), [7]][seed % 4], 200).tolist()
    assert best_split(x, y) == exact_best_split(x, y)


def test_ties_stay_exact_at_100_000_rows():
    half = np.random.default_rng(0).random(50_000) < np.linspace(0.2, 0.8, 50_000)
    y = np.concatenate([half, half[::-1]])  # so every cut ties with its mirror image
    x = np.arange(len(y))
    threshold, gain = best_split(x, y)
    assert threshold < 50_000
    assert best_split(x > threshold, y) == best_split(x > 99_999 - threshold, y) == (0.5, gain)


@pytest.mark.parametrize(
    ("low", "high"),
    [(1 + 2**-52, 1 + 2**-51), (1e308, 1.7e308), (0, 5e-324), (-math.inf, math.inf), (1, math.inf)],
)
def test_a_threshold_always_separates(low, high):
    assert low <= best_split([low, high], [0, 1])[0] < high


def test_edge_cases_of_the_helpers():
    assert (gini([]), type(gini(np.array([1, 2])))) == (0.0, float)
    assert best_split([], []) == (None, 0.0)
    with pytest.raises(ValueError, match="NaN"):
        best_split([1, math.nan, 2], [0, 1, 1])


def test_the_reference_is_sensible_outside_the_rules():
    X, y = [[1], [2]], [0, 1]
    assert grow(X, y, None)["threshold"] == 1.5
    assert grow(X, y, 1, depth=2) == {"value": 0}
    for options in ({"max_features": 1}, {"max_features": 0, "rng": np.random.default_rng(0)}):
        with pytest.raises(ValueError, match="max_features"):
            grow(X, y, 1, **options)
    with pytest.raises(ValueError, match="at least one"):
        forest_predict([], X)


@pytest.mark.parametrize("seed", range(8))
def test_the_reference_grows_scikit_learns_tree(seed):
    """They differ only on ties, which large nodes of continuous data practically never have."""
    rng = np.random.default_rng(seed)
    X, unseen = rng.normal(size=(2, 600, 4)).astype(np.float32).astype(float)
    y = np.digitize(X[:, 0] + X[:, 1] + rng.normal(size=600), [-1, 1])
    ours, theirs = grow(X, y, max_depth=2), DecisionTreeClassifier(max_depth=2).fit(X, y)
    assert [predict_tree(ours, x) for x in unseen] == theirs.predict(unseen).tolist()
    stump, theirs = fit_stump(X, y / 1), DecisionTreeRegressor(max_depth=1).fit(X, y)
    assert [predict_tree(stump, x) for x in unseen] == pytest.approx(theirs.predict(unseen))


@pytest.mark.parametrize("name", ["given", *(f"solutions.{name}" for name in EXERCISES)])
def test_the_examples_in_the_docstrings(name):
    failed, attempted = doctest.testmod(import_module(f"kata.{name}"))
    assert (failed, attempted > 0) == (0, True)
