"""Chooses two features to draw a forest on, and gives the others a value at each spot."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.trees import Array

MAX_CLASSES = 10  # more cannot be told apart by colour
MAX_POINTS = 300
BINS, MANY_VALUES, FOLLOWS_FROM = 5, 10, 0.7


class Axis(NamedTuple):
    feature: int
    centres: list[float]
    """The feature's value in the middle of each cell."""


class Point(NamedTuple):
    """A training row. Its place is a share of the picture's width, and of its height."""

    across: float
    up: float
    label: int


@dataclass(frozen=True)
class Plane:
    axes: tuple[Axis, Axis]
    """Across and up."""
    values: list[tuple[int, list[float]]]
    """For each feature, the axis that it moves with, and its value in each cell along that."""
    points: list[Point]


def choose_plane(data: Dataset, columns: int, rows: int) -> Plane | None:
    """None where no picture can be drawn. It depends on the data alone, so forests can share it."""
    if data.width < 2 or len(data.classes) > MAX_CLASSES:
        return None
    rng = np.random.default_rng(0)
    shown = rng.permutation(len(data.y))[:MAX_POINTS]
    axes, places = [], []
    for feature, cells in zip(_telling_pair(data), (columns, rows), strict=True):
        column = data.X[:, feature]
        step = min(np.diff(np.unique(column)), default=1.0)
        low = np.quantile(column, 0.01, method="lower") - step / 2
        high = np.quantile(column, 0.99, method="higher") + step / 2
        span = (high - low) or step  # beside huge values, half a step is lost in rounding
        axes.append(Axis(feature, (low + span * (np.arange(cells) + 0.5) / cells).tolist()))
        # Rows with equal values would hide each other. This little nudge crosses no threshold.
        nudged = column[shown] + step * rng.uniform(-0.4, 0.4, len(shown))
        places.append(np.clip((nudged - low) / span, 0, 1).tolist())
    across, up = axes
    values = [_typical(data, feature, (across, up)) for feature in range(data.width)]
    return Plane((across, up), values, list(map(Point, *places, data.y[shown].tolist())))


def _telling_pair(data: Dataset) -> tuple[int, int]:
    """The feature that says most about the class, and the one that adds most to it."""
    classes = np.eye(len(data.classes))[data.y]
    first = _most_telling(data.X, list(range(data.width)), classes)
    rest = classes - _means_by_bin(data.X[:, first], classes)
    others = [j for j in range(data.width) if j != first]
    if len(np.unique(data.X[:, first])) > MANY_VALUES:
        return first, _most_telling(data.X, others, rest)
    # Two features with few values would make a picture of a few blocks.
    varied = [j for j in others if len(np.unique(data.X[:, j])) > MANY_VALUES]
    return _most_telling(data.X, varied or others, rest), first


def _most_telling(X: Array, features: list[int], classes: Array) -> int:
    return max(features, key=lambda j: float(_means_by_bin(X[:, j], classes).var(axis=0).sum()))


def _means_by_bin(column: Array, classes: Array) -> Array:
    """For each row, the mean of `classes` over the rows that are about as high in `column`."""
    bins = np.searchsorted(np.sort(column), column) * BINS // len(column)
    bins[column == column.max()] = BINS - 1  # or a rare "no" would share a bin with "yes"
    means = np.zeros_like(classes)
    for number in np.unique(bins):
        means[bins == number] = classes[bins == number].mean(axis=0)
    return means


def _typical(data: Dataset, feature: int, axes: tuple[Axis, Axis]) -> tuple[int, list[float]]:
    """A feature stays at its median, unless it is so like an axis that no real row would."""
    for number, axis in enumerate(axes):
        if feature == axis.feature:
            return number, axis.centres
    column = data.X[:, feature]
    for number, axis in enumerate(axes):
        leader = data.X[:, axis.feature]
        covariance = ((column - column.mean()) * (leader - leader.mean())).mean()
        if np.ptp(column) and abs(covariance) > FOLLOWS_FROM * column.std() * leader.std():
            along = np.array(axis.centres) - leader.mean()
            return number, (column.mean() + covariance / leader.var() * along).tolist()
    return 0, [float(np.median(column))] * len(axes[0].centres)
