"""Every statistic of a forest, defined once for the checker, the lab and the page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.forest import GrownForest
from forest_kata.lab.votes import Votes
from forest_kata.trees import Array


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


def statistics(forest: GrownForest) -> Statistics:
    *_, whole = Tally(forest.data, forest.max_features).adding(forest)
    return whole.so_far()


class Tally:
    """Running totals, so that each tree costs the same however many came before it."""

    def __init__(self, data: Dataset, max_features: int) -> None:
        self._data, self._max_features = data, max_features
        self._labels = np.arange(len(data.classes))
        self._oob_votes = Votes(len(data.y), len(self._labels))
        self._covered = np.zeros(len(data.y), dtype=bool)
        self._votes = Votes(len(data.held_out_y), len(self._labels))
        self._direction_sum = np.zeros(len(data.held_out_y) * len(self._labels))
        self._roots = [0] * data.width
        self._trees = self._varying_trees = self._tree_mistakes = 0

    def add(self, forest: GrownForest) -> list[Statistics]:
        """Count more trees in, and give the statistics so far after each."""
        return [tally.so_far() for tally in self.adding(forest)]

    def adding(self, forest: GrownForest) -> Iterator[Self]:
        mistakes = (forest.held_out_predictions != self._data.held_out_y).sum(axis=1).tolist()
        directions, varies = _directions(_one_hot(forest.held_out_predictions, self._labels))
        for number, tree in enumerate(forest.trees):
            self._trees += 1
            missed = forest.out_of_bag[number].nonzero()[0]
            self._oob_votes.add(forest.oob_predictions[number, missed], missed)
            self._covered[missed] = True
            self._votes.add(forest.held_out_predictions[number])
            self._tree_mistakes += mistakes[number]
            self._direction_sum += directions[number]
            self._varying_trees += bool(varies[number])
            if "value" not in tree:
                self._roots[int(tree["feature"])] += 1
            yield self

    def so_far(self) -> Statistics:
        data, held_out_rows = self._data, len(self._data.held_out_y)
        oob_rows = _count(self._covered)
        oob_mistakes = _count((self._oob_votes.winners() != data.y) & self._covered)
        return Statistics(
            max_features=self._max_features,
            trees=self._trees,
            oob_error=oob_mistakes / oob_rows if oob_rows else None,
            oob_rows=oob_rows,
            training_rows=len(data.y),
            held_out_error=_count(self._votes.winners() != data.held_out_y) / held_out_rows,
            tree_error=self._tree_mistakes / (self._trees * held_out_rows),
            correlation=self._mean_correlation(),
            root_features=tuple(self._roots),
        )

    def _mean_correlation(self) -> float | None:
        count = self._varying_trees
        if count < 2:
            return None
        # The squared length of the sum is the sum over all pairs, each tree with itself included.
        return (float(self._direction_sum @ self._direction_sum) - count) / (count * (count - 1))


def correlations(predictions: Array) -> list[list[float | None]]:
    """The correlation of each pair of trees, given one row of predictions a tree."""
    directions, varies = _directions(_one_hot(predictions, np.unique(predictions)))
    pairs = (directions @ directions.T).astype(object)
    pairs[~np.outer(varies, varies)] = None
    return list(pairs.tolist())


def _one_hot(predictions: Array, labels: Array) -> Array:
    return np.stack([predictions == label for label in labels], axis=-1)


def _directions(ballots: Array) -> tuple[Array, Array]:
    """A unit vector for each tree, such that the dot product of two is their correlation.

    It is Pearson's correlation of one-hot predictions, which ignores how labels are numbered and
    for two classes is the ordinary one. A constant tree has none: it gets zeros and False.
    """
    centred = (ballots - ballots.mean(axis=1, keepdims=True)).reshape(len(ballots), -1)
    lengths = np.linalg.norm(centred, axis=1)
    varies = lengths > 0
    return centred / np.where(varies, lengths, 1)[:, None], varies


def _count(flags: Array) -> int:
    return int(np.count_nonzero(flags))
