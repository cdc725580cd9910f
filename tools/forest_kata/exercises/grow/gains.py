"""Every cut of a set of rows, scored from whole-number counts and without kata/given.py."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from forest_kata.trees import Array

TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Cuts:
    """Cut i of a feature leaves its i + 1 smallest rows on the left."""

    order: Array
    """Rows x features: each feature's rows from smallest to largest."""
    values: Array
    gains: Array
    """Cuts x features. Zero where a cut would part equal values."""

    @cached_property
    def best(self) -> list[float]:
        """Each feature's largest gain."""
        return [gain * (gain > TOLERANCE) for gain in self.gains.max(axis=0).tolist()]

    def first_best(self, feature: int) -> int:
        return int(self.gains[:, feature].argmax())

    def around(self, feature: int, cut: int) -> tuple[float, float]:
        return float(self.values[cut, feature]), float(self.values[cut + 1, feature])

    def midpoint(self, feature: int, cut: int) -> float:
        return sum(self.around(feature, cut)) / 2


def cuts_of(X: Array, classes: Array) -> Cuts:
    """For two or more rows, whose `classes` are numbered from 0."""
    return _cuts(X.astype(float).tobytes(), classes.astype(np.int64).tobytes())


# Every solution meets the same nodes, so a checker that stays warm works each out once.
@lru_cache(maxsize=8192)
def _cuts(table: bytes, labels: bytes) -> Cuts:
    classes = np.frombuffer(labels, dtype=np.int64)
    n = len(classes)
    X = np.frombuffer(table).reshape(n, -1)
    order = X.argsort(axis=0, kind="stable")
    values = np.sort(X, axis=0)
    counts = (classes[order][:, :, None] == np.arange(classes.max() + 1)).cumsum(0, np.int64)
    n_left = np.arange(1, n, dtype=np.int64)[:, None]
    # The Gini gain is sum((n * left count - n_left * total count)**2) / (n_left * n_right * n**2).
    # Up to 10,000 rows both are exact, so only the one division rounds.
    surplus = n * counts[:-1] - n_left[:, :, None] * counts[-1]
    gains = (surplus**2).sum(axis=2) / (n_left * (n - n_left) * n**2)
    return Cuts(order, values, gains * (values[:-1] < values[1:]))
