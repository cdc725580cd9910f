"""Rows and labels to grow a tree from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Failure, without_a_block
from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.grow.audit import audit, is_midpoint
from forest_kata.lab.forest import effort_for
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, leaf, split


@dataclass(frozen=True, eq=False)
class GrowCase(Case):
    X: Array
    y: Array
    max_depth: int
    max_features: int | None = None
    seed: int | None = None
    depth: int = 0
    exact: bool = False
    """The data is such that no way of computing its gains can round them apart."""

    @property
    def folder(self) -> str:
        return "subsets" if self.max_features else "grow"

    def call(self) -> Call:
        keywords: dict[str, Any] = {"max_features": self.max_features} if self.max_features else {}
        if self.seed is not None:
            keywords["rng"] = np.random.default_rng(self.seed)
        if self.depth:
            keywords["depth"] = self.depth
        arguments = {"X": self.X, "y": self.y, "max_depth": self.max_depth}
        return Call("grow", arguments, keywords, effort=effort_for(self.X))

    def fault(self, value: Any) -> Failure | None:
        levels = self.max_depth - self.depth
        return audit(value, self.X, self.y, levels, self.max_features, self.exact)

    def tidied(self, value: Any) -> Any:
        """Extra keys are dropped, and a threshold within rounding of the midpoint becomes it."""
        return value if misshapen(value, self.X.shape[1]) else _tidied(value, self.X)

    def ranked(self) -> "GrowCase":
        """The same case with each column's values numbered in order."""
        ranks = np.column_stack([_ranks(column) for column in self.X.T])
        return replace(self, X=ranks.astype(self.X.dtype))

    def smaller(self) -> Iterator[Case]:
        X, y = self.X, self.y
        for rows in without_a_block(len(y)):
            yield replace(self, X=X[rows], y=y[rows])
        for columns in without_a_block(X.shape[1]):
            yield replace(
                self,
                X=np.ascontiguousarray(X[:, columns]),
                max_features=self.max_features and min(self.max_features, len(columns)),
            )
        if self.depth:
            yield replace(self, depth=0, max_depth=self.max_depth - self.depth)
        for max_depth in range(self.depth + 1, min(self.max_depth, self.depth + 4)):
            yield replace(self, max_depth=max_depth)
        if not np.array_equal((ranked := self.ranked()).X, X):
            yield ranked
        if y.tolist() != _ranks(y).tolist():
            yield replace(self, y=_ranks(y))


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]


def _tidied(node: Tree, X: Array) -> Tree:
    if "value" in node:
        return leaf(node["value"])
    column, threshold = X[:, node["feature"]], node["threshold"]
    left = column <= threshold
    if left.any() and not left.all():
        low, high = float(column[left].max()), float(column[~left].min())
        threshold = (low + high) / 2 if is_midpoint(threshold, low, high) else threshold
    sides = _tidied(node["left"], X[left]), _tidied(node["right"], X[~left])
    return split(node["feature"], threshold, *sides)
