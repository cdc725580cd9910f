"""Puts the formula for the variance of an average, ρσ² + (1 − ρ)σ²/T, to the test.

It is about the share of trees that vote for a class at a fixed row, as the training set is drawn
again and again. So it needs a recipe, and its ρ is not the tree correlation of statistics.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.experiments import fresh_draws
from forest_kata.lab.grower import Grower, Plan
from forest_kata.trees import Array

TRAINING_SETS, ROWS = 16, 100
# The formula gets its ρ and σ² from other trees than those measured, or it could not be wrong.
ESTIMATING_TREES, MEASURED_TREES = 12, 20


@dataclass(frozen=True)
class Variance:
    single: float
    """σ², the variance of one tree's vote."""
    floor: float
    """ρσ², the covariance of two trees that were grown from the same training set."""
    measured: list[float]
    """The variance of the share of the vote among 1 tree, 2 trees, and so on."""

    def predicted(self, trees: int) -> float:
        return self.floor + (self.single - self.floor) / trees


def variances(grower: Grower, data: Dataset, tried: Sequence[int]) -> list[Variance]:
    draws = [
        replace(draw, held_out_X=data.held_out_X[:ROWS], held_out_y=data.held_out_y[:ROWS])
        for draw in fresh_draws(data, TRAINING_SETS, grower.seed)
    ]
    trees = ESTIMATING_TREES + MEASURED_TREES
    plans = [Plan(draw, k, trees, n * trees) for k in tried for n, draw in enumerate(draws)]
    batches = grower.batches("Redrawing the training set", plans)
    votes = np.vstack([batch.held_out_predictions == 1 for _, batch in batches])
    return [variance_of(each) for each in votes.reshape(len(tried), len(draws), trees, ROWS)]


def variance_of(votes: Array) -> Variance:
    """`votes` is training sets x trees x rows. Each figure is a mean over the rows."""
    estimating, measured = votes[:, :ESTIMATING_TREES], votes[:, ESTIMATING_TREES:]
    single = _across_sets(estimating)
    within_a_set = float(estimating.var(axis=1, ddof=1).mean())
    shares = [measured[:, :count].mean(axis=1) for count in range(1, measured.shape[1] + 1)]
    return Variance(single, single - within_a_set, [_across_sets(share) for share in shares])


def _across_sets(values: Array) -> float:
    return float(values.var(axis=0, ddof=1).mean())
