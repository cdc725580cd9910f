"""What a dataset is, and the ones that are made from a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forest_kata.trees import Array

TRAINING_ROWS, HELD_OUT_ROWS = 150, 400
TABLE_DEPTH = 12  # real tables have more rows and classes than six levels can tell apart


class SourceColumn(NamedTuple):
    """The column of a table that a feature was made of."""

    number: int
    name: str
    is_text: bool = False
    """Then the feature is 1 for one of the column's values, and 0 for the others."""


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    features: tuple[str, ...]
    X: Array
    y: Array
    held_out_X: Array
    held_out_y: Array
    max_depth: int = 6
    classes: tuple[str, ...] = ("0", "1")
    """The name of each label. The labels themselves count up from 0."""
    notes: tuple[str, ...] = ()
    """What was done to a table to make it fit."""
    target: str | None = None
    """The name of a table's predicted column."""
    sources: tuple[SourceColumn, ...] = ()
    """One for each feature. The recipes have none."""

    @property
    def width(self) -> int:
        return len(self.features)

    def is_yes_or_no(self, feature: int) -> bool:
        return bool(self.sources) and self.sources[feature].is_text


def held_out_rows(y: Array, seed: int) -> Array:
    """Marks a random quarter of the rows of each class."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[y[shuffled].argsort(kind="stable")]
    return np.isin(np.arange(len(y)), by_class[3::4])


def from_table(
    name: str, features: Sequence[str], classes: Sequence[str], X: Array, y: Array, held: Array
) -> Dataset:
    parts = X[~held], y[~held], X[held], y[held]
    sources = tuple(SourceColumn(number, feature) for number, feature in enumerate(features))
    return Dataset(name, tuple(features), *parts, TABLE_DEPTH, tuple(classes), sources=sources)


def divided(name: str, X: Array, y: Array) -> Dataset:
    features = tuple(f"f{j}" for j in range(X.shape[1]))
    y, n = y.astype(int), TRAINING_ROWS
    return Dataset(name, features, X[:n], y[:n], X[n:], y[n:])


def draw_twins(seed: int) -> Dataset:
    """f0 and f1 are near-copies of the strongest signal, f2 is a second one, the rest is noise."""
    rng, rows = np.random.default_rng(seed), TRAINING_ROWS + HELD_OUT_ROWS
    signal = rng.normal(size=rows)
    X = rng.normal(size=(rows, 6))
    X[:, :2] = signal[:, None] + 0.3 * X[:, :2]
    return divided("twins", X, signal + 0.6 * X[:, 2] + 0.9 * rng.normal(size=rows) > 0)


def draw_sparse(seed: int) -> Dataset:
    """Two of 30 features carry the signal."""
    rng, rows = np.random.default_rng(seed), TRAINING_ROWS + HELD_OUT_ROWS
    X = rng.normal(size=(rows, 30))
    return divided("sparse", X, X[:, 0] + 0.6 * X[:, 1] + 0.4 * rng.normal(size=rows) > 0)


RECIPES = {"twins": draw_twins, "sparse": draw_sparse}


@cache
def shipped(name: str) -> Dataset:
    """A draw that is kept as a file, because NumPy does not promise stable random streams.

    "twins" is draw 252, picked because it shows the effect well. "sparse" is draw 6.
    """
    table = np.loadtxt(Path(__file__).parent / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    return divided(name, table[:, :-1], table[:, -1])
