"""Which columns a forest leans on: how far its held-out error rises when each is shuffled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.votes import Votes
from forest_kata.trees import Array, Tree

# Few held-out rows are each tried with several shuffles, and of many only a sample is tried.
MAX_ROWS, MAX_CELLS = 2000, 200_000


class Importance(NamedTuple):
    column: str
    rise: float


class Shuffles:
    """Counts votes as trees arrive, so that no tree need be kept.

    The features of a text column are shuffled together, or a row could get two values at once.
    """

    def __init__(self, data: Dataset, seed: int) -> None:
        self._data = data
        self._names = list({source.number: source.name for source in data.sources}.values())
        rng, count = np.random.default_rng(seed), min(MAX_ROWS, MAX_CELLS // len(self._names))
        rows = np.resize(rng.permutation(len(data.held_out_y)), count)
        # One copy of the rows for each column to shuffle, and a last one with none shuffled.
        copies = len(self._names) + 1
        self._shuffled_column = np.repeat(np.arange(copies), count)
        self._rows, self._donors = np.tile(rows, copies), np.tile(rng.permutation(rows), copies)
        self._votes = Votes(len(self._rows), len(data.classes))

    def add(self, trees: Sequence[Tree]) -> None:
        for tree in trees:
            self._vote(tree, np.arange(len(self._rows)))

    def importances(self) -> list[Importance]:
        """The largest first."""
        wrong = self._votes.winners() != self._data.held_out_y[self._rows]
        *errors, usual = wrong.reshape(len(self._names) + 1, -1).mean(axis=1).tolist()
        rises = (error - usual for error in errors)
        return sorted(map(Importance, self._names, rises), key=lambda each: -each.rise)

    def _vote(self, node: Tree, arrived: Array) -> None:
        if "value" in node:
            self._votes.add(int(node["value"]), arrived)
        elif len(arrived):
            feature = node["feature"]
            shuffled = self._shuffled_column[arrived] == self._data.sources[feature].number
            rows = np.where(shuffled, self._donors[arrived], self._rows[arrived])
            left = self._data.held_out_X[:, feature][rows] <= node["threshold"]
            self._vote(node["left"], arrived[left])
            self._vote(node["right"], arrived[~left])
