"""Every statistic of a forest, defined once for the checker, the lab and the page."""

from dataclasses import dataclass

import numpy as np

from forest_kata.lab.datasets import Array
from forest_kata.lab.forest import Forest


@dataclass(frozen=True)
class Statistics:
    max_features: int
    trees: int
    oob_error: float | None
    """None when no row is out of bag."""
    oob_rows: int
    training_rows: int
    held_out_error: float
    tree_error: float
    """The mean held-out error of single trees."""
    correlation: float | None
    """None unless at least two trees' predictions vary."""
    root_features: tuple[int, ...]
    """For each feature, how many trees split on it first."""


def statistics(forest: Forest) -> Statistics:
    data = forest.data
    covered = forest.out_of_bag.any(axis=0)
    oob_wrong = _vote(forest.oob_predictions, forest.out_of_bag) != data.y
    roots = [int(tree["feature"]) for tree in forest.trees if "value" not in tree]
    return Statistics(
        max_features=forest.max_features,
        trees=len(forest.trees),
        oob_error=float(oob_wrong[covered].mean()) if covered.any() else None,
        oob_rows=int(covered.sum()),
        training_rows=len(data.y),
        held_out_error=float((_vote(forest.held_out_predictions) != data.held_out_y).mean()),
        tree_error=float((forest.held_out_predictions != data.held_out_y).mean()),
        correlation=_mean_correlation(forest.held_out_predictions),
        root_features=tuple(roots.count(j) for j in range(len(data.features))),
    )


def _vote(predictions: Array, voting: Array | bool = True) -> Array:
    labels = np.unique(predictions)
    counts = [((predictions == label) & voting).sum(axis=0) for label in labels]
    winners: Array = labels[np.argmax(counts, axis=0)]
    return winners


def _mean_correlation(predictions: Array) -> float | None:
    """Pearson's correlation of one-hot predictions, so that it ignores how labels are numbered.

    For two classes it is the ordinary one. A constant tree has none and is left out.
    """
    one_hot = predictions[:, :, None] == np.unique(predictions)
    centred = (one_hot - one_hot.mean(axis=1, keepdims=True)).reshape(len(predictions), -1)
    lengths = np.linalg.norm(centred, axis=1)
    units = centred[lengths > 0] / lengths[lengths > 0, None]
    count = len(units)
    if count < 2:
        return None
    # The squared length of the sum is the sum over all pairs, each tree with itself included.
    return float(((units.sum(axis=0) ** 2).sum() - count) / (count * (count - 1)))
