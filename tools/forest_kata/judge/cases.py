"""A case is one call to a learner's function, with the means to judge its answer."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forest_kata.judge.audit import audit, winner
from forest_kata.judge.flaw import Flaw, brief, is_label, plural
from forest_kata.judge.node_evidence import number
from forest_kata.judge.results import Drawing, Evidence, Table
from forest_kata.judge.trees import SIDES, Tree, route
from forest_kata.lab.datasets import Array
from forest_kata.lab.forest import effort_for
from forest_kata.learner.calls import Call


class Case(ABC):
    @abstractmethod
    def call(self) -> Call: ...

    @abstractmethod
    def examine(self, value: Any) -> Any:
        """Raise a Flaw, or return the value in the form that tests compare."""

    def smaller(self) -> Iterator["Case"]:
        """Simpler cases that might fail in the same way, the boldest first."""
        return iter(())

    def groundwork(self) -> list["Case"]:
        """Cases for the functions that this one builds on, which get the blame if they fail."""
        return []


@dataclass(frozen=True, eq=False)
class PredictCase(Case):
    tree: Tree
    x: Array

    def call(self) -> Call:
        return Call("predict_tree", {"tree": self.tree, "x": self.x})

    def examine(self, value: Any) -> Any:
        x = self.x.tolist()
        way, label = route(self.tree, x)
        if is_label(value) and value == label:
            return label
        node, working = self.tree, []
        for side in way:
            j, sign = node["feature"], "<=" if side == "left" else ">"
            working.append(f"x[{j}] = {number(x[j])} {sign} {number(node['threshold'])}: go {side}")
            node = node[side]
        drawing = Drawing(self.tree, way, "x ends here")
        evidence = Evidence(brief(value), repr(label), drawing, working=tuple(working[-6:]))
        message = f"The row reaches the leaf {label!r}, but predict_tree gave {brief(value)}."
        raise Flaw("prediction", message, evidence)

    def smaller(self) -> Iterator[Case]:
        return (replace(self, tree=tree) for tree in _pruned(self.tree))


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

    def call(self) -> Call:
        keywords: dict[str, Any] = {"max_features": self.max_features} if self.max_features else {}
        if self.seed is not None:
            keywords["rng"] = np.random.default_rng(self.seed)
        if self.depth:
            keywords["depth"] = self.depth
        arguments = {"X": self.X, "y": self.y, "max_depth": self.max_depth}
        return Call("grow", arguments, keywords, effort=effort_for(self.X))

    def examine(self, value: Any) -> Tree:
        return audit(
            value, self.X, self.y, self.max_depth - self.depth, self.max_features, self.exact
        )

    def ranked(self) -> "GrowCase":
        """The same case with each column's values numbered in order."""
        ranks = np.column_stack([_ranks(column) for column in self.X.T])
        return replace(self, X=ranks.astype(self.X.dtype))

    def smaller(self) -> Iterator[Case]:
        X, y = self.X, self.y
        for rows in _without_a_block(len(y)):
            yield replace(self, X=X[rows], y=y[rows])
        for columns in _without_a_block(X.shape[1]):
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


@dataclass(frozen=True, eq=False)
class VoteCase(Case):
    trees: list[Tree]
    X: Array

    def call(self) -> Call:
        effort = walking_effort(len(self.trees), len(self.X))
        return Call("forest_predict", {"trees": self.trees, "X": self.X}, effort=effort)

    @cached_property
    def ballots(self) -> list[list[Any]]:
        return [[route(tree, x)[1] for tree in self.trees] for x in self.X.tolist()]

    @cached_property
    def winners(self) -> list[Any]:
        return [winner(votes) for votes in self.ballots]

    def examine(self, value: Any) -> list[Any]:
        if value == self.winners:
            return self.winners
        evidence = Evidence(brief(value), brief(self.winners))
        rows = plural(len(self.X), "row")
        if not isinstance(value, list):
            raise Flaw("not_a_list", f"X has {rows}, but no list or array came back.", evidence)
        if len(value) != len(self.X):
            message = f"X has {rows}, but {plural(len(value), 'answer')} came back."
            raise Flaw("answer_count", message, evidence)
        row = next(i for i, label in enumerate(self.winners) if value[i] != label)
        got, right, counts = value[row], self.winners[row], Counter(self.ballots[row])
        tied = is_label(got) and counts[got] == counts[right]
        marks = {right: "correct"} | ({got: "yours"} if is_label(got) else {})
        tally = [(brief(k), str(n), marks.get(k, "")) for k, n in sorted(counts.items())[:8]]
        evidence = replace(
            evidence,
            tables=(Table(("label", "votes", ""), tuple(tally), f"Tally for row {row}"),),
            working=(f"The trees' votes on row {row}: {brief(self.ballots[row])}",),
        )
        reason = "the smaller of the tied labels" if tied else "the label with the most votes"
        message = f"For row {row} you gave {brief(got)}, but {reason} is {right!r}."
        raise Flaw("vote_tie" if tied else "vote", message, evidence)

    def smaller(self) -> Iterator[Case]:
        for rows in _without_a_block(len(self.X)):
            yield replace(self, X=self.X[rows])
        for kept in _without_a_block(len(self.trees)):
            yield replace(self, trees=[self.trees[i] for i in kept])
        for i, tree in enumerate(self.trees):
            for pruned in _pruned(tree):
                yield replace(self, trees=[*self.trees[:i], pruned, *self.trees[i + 1 :]])

    def groundwork(self) -> list[Case]:
        return [PredictCase(tree, x) for tree in self.trees[:20] for x in self.X[:20]]


def walking_effort(trees: int, rows: int) -> float:
    return 1 + trees * rows / 5000


def _without_a_block(count: int) -> Iterator[Array]:
    """What is left of range(count) without a half, then a quarter, down to a single item."""
    size, everything = count // 2, np.arange(count)
    while size:
        for start in range(0, count, size):
            yield np.delete(everything, slice(start, start + size))
        size //= 2


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]


def _pruned(tree: Tree) -> Iterator[Tree]:
    if "value" in tree:
        return
    yield from (tree[side] for side in SIDES)
    for side in SIDES:
        yield from ({**tree, side: child} for child in _pruned(tree[side]))
