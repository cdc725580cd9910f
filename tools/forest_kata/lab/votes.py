"""Counts trees' votes on many rows at once."""

import numpy as np

from forest_kata.trees import Array


class Votes:
    """The labels count up from 0."""

    def __init__(self, rows: int, labels: int) -> None:
        self._counts = np.zeros((rows, labels), dtype=np.int32)
        self._every_row = np.arange(rows)

    def add(self, labels: Array | int, rows: Array | None = None) -> None:
        """One tree's votes, on these rows or on all."""
        self._counts[self._every_row if rows is None else rows, labels] += 1

    def winners(self) -> Array:
        """A tie goes to the smaller label."""
        winners: Array = self._counts.argmax(axis=1)
        return winners
