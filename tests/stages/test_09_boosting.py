"""Bonus stage 9: boosting, and how it differs from bagging."""

import numpy as np
import pytest

from forest_kata.testing import (
    BoostCase,
    SumCase,
    TextTable,
    boost_cases,
    error_by_size,
    leaf,
    rule,
    shipped,
    sum_cases,
    your_forest,
)


@rule("boost_rounds")
def test_two_rounds_by_hand(yours):
    """Half of each correction is applied, so the residuals halve in every round."""
    case = BoostCase(np.array([[1.0], [2.0]]), np.array([0.0, 4.0]), rounds=2, eta=0.5)
    start, stumps = yours.answer(case)
    assert [start, *(stump["right"]["value"] for stump in stumps)] == pytest.approx([2, 2, 1])


@rule("boost_rounds")
def test_any_rounds_and_eta(yours):
    """Every stump is fitted to what all the earlier ones, together, still get wrong."""
    assert yours.broken_rule(boost_cases(yours.seed)) is None


@rule("boost_sum")
def test_a_sum_by_hand(yours):
    """A prediction is start plus eta times the sum of the stumps."""
    case = SumCase(2.0, [leaf(2.0), leaf(1.0)], 0.5, np.array([[2.0]]))
    assert yours.answer(case) == pytest.approx([3.5])


@rule("boost_sum")
def test_any_sum(yours):
    """Each row has its own sum, over any number of stumps."""
    assert yours.broken_rule(sum_cases(yours.seed)) is None


@rule("boost_rounds")
@pytest.mark.timeout(300)
def test_three_ensembles_side_by_side(yours):
    """More rounds keep fitting the training rows more closely."""
    data, sizes, eta = shipped("twins"), [1, 10, 30, 100], 1.0
    start, stumps = yours.answer(BoostCase(data.X, data.y / 1, sizes[-1], eta, audited=False))

    def boosted(X, y):
        scores = yours.answers([SumCase(start, stumps[:size], eta, X) for size in sizes])
        return [np.mean((np.array(score) > 0.5) != y) for score in scores]

    training = boosted(data.X, data.y)
    assert training[-1] < training[0]
    assert yours.broken_rule_so_far() is None

    forests = [your_forest(yours, data, k, trees=sizes[-1]) for k in (6, 1)]
    columns = [error_by_size(forest, sizes) for forest in forests]
    columns += [boosted(data.held_out_X, data.held_out_y), training]
    rows = tuple(
        (str(size), *(f"{errors[n]:.1%}" for errors in columns)) for n, size in enumerate(sizes)
    )
    headers = ("trees", "bagging", "random forest", "boosting", "boosting, on its training rows")
    note = (
        "Averaged trees are independent tries, so more of them level off. Boosted trees chase "
        "what is still wrong, so with too many they learn the noise."
    )
    yours.findings.append(TextTable(headers, rows, "Your three ensembles: held-out error", note))
