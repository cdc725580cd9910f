"""A model of `grow` in which each decision can be swapped for a wrong one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from forest_kata.exercises.common.rivals import Model
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.gains import Cuts, cuts_of
from forest_kata.trees import SIDES, Array, Tree, leaf, split, winner

MAX_SPLITS = 600
DIGITS = (1, 2, 3, 4, 5, 6, 8, 9)
SMALL = (0.2, 0.1, 0.05, 0.02, *(10.0**-digits for digits in DIGITS[1:]))


class BestCut(NamedTuple):
    """One feature's best cut. Without a gain it has no threshold, like `best_split`."""

    feature: int
    threshold: Any
    gain: float


@dataclass(frozen=True)
class Node:
    X: Array
    y: Array
    depth: int
    max_depth: int
    parent: "Node | None" = None
    used: tuple[int, ...] = ()
    """The features of the splits above."""

    @cached_property
    def labels(self) -> list[Any]:
        return list(self.y.tolist())

    @cached_property
    def cuts(self) -> Cuts:
        return cuts_of(self.X, np.unique(self.y, return_inverse=True)[1])

    @property
    def pure(self) -> bool:
        return len(set(self.labels)) <= 1

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self


def search(node: Node, j: int) -> BestCut:
    gain = node.cuts.best[j]
    return BestCut(j, node.cuts.midpoint(j, node.cuts.first_best(j)) if gain else None, gain)


def useful(options: list[BestCut]) -> list[BestCut]:
    return [option for option in options if option.threshold is not None]


def best(
    options: list[BestCut], key: Callable[[BestCut], Any] = lambda o: o.gain
) -> BestCut | None:
    return max(useful(options), key=key, default=None)


@dataclass
class _Progress:
    first_depth: int
    splits: int = 0


@dataclass(frozen=True, eq=False)
class GrowModel:
    """Each default is the right decision."""

    start: Callable[[Node], Node] = lambda node: node
    """The root, as the code sees it."""
    at_limit: Callable[[Node], bool] = lambda node: node.depth == node.max_depth
    settled: Callable[[Node], bool] = lambda node: node.pure
    """Whether to make a leaf without looking for a split."""
    label: Callable[[Node], Any] = lambda node: winner(node.labels)
    columns: Callable[[Node], Iterable[int]] = lambda node: range(node.X.shape[1])
    """The features that are searched."""
    search: Callable[[Node, int], BestCut] = search
    choose: Callable[[list[BestCut]], BestCut | None] = best
    """None makes a leaf."""
    sides: Callable[[Array, float], Any] = lambda x, t: (x <= t, x > t)
    """The rows that go left, and those that go right."""
    smallest_side: int = 0
    """With fewer rows on a side, the node is a leaf."""
    child: Callable[[Node, str], Node] = lambda node, side: node
    """What the recursive call is given."""
    store: Callable[[Tree, list[BestCut]], Tree] = lambda tree, options: tree
    """What is returned for a split."""
    shared_depth: tuple[str, ...] = ()
    """If set, the children are grown in this order, with one depth counter for the whole tree."""

    def __call__(self, case: GrowCase) -> Tree:
        root = self.start(Node(case.X, case.y, case.depth, case.max_depth))
        return self._grow(root, _Progress(root.depth))

    def _grow(self, node: Node, progress: _Progress) -> Tree:
        if self.shared_depth:
            node = replace(node, depth=progress.first_depth + progress.splits)
        if self.at_limit(node) or len(node.y) < 2 or self.settled(node):
            return leaf(self.label(node))
        options = [self.search(node, j) for j in self.columns(node)]
        if (choice := self.choose(options)) is None:
            return leaf(self.label(node))
        feature, threshold, _ = choice
        rows = dict(zip(SIDES, self.sides(node.X[:, feature], threshold), strict=True))
        if min(len(node.y[side]) for side in rows.values()) < self.smallest_side:
            return leaf(self.label(node))
        progress.splits += 1
        if progress.splits > MAX_SPLITS:
            raise RecursionError("this mistake makes the tree explode")
        children = {}
        for side in self.shared_depth or SIDES:
            X, y, used = node.X[rows[side]], node.y[rows[side]], (*node.used, feature)
            child = Node(X, y, node.depth + 1, node.max_depth, node, used)
            children[side] = self._grow(self.child(child, side), progress)
        return self.store(split(feature, threshold, **children), options)


def each(decision: str, *ways: Any, **others: Any) -> list[Model]:
    """One model for each way of making a decision."""
    return [GrowModel(**{decision: way}, **others) for way in ways]


def over(values: Iterable[Any], way: Callable[..., Any]) -> list[Any]:
    """`way` with its first argument fixed at each of the values in turn."""
    return [partial(way, value) for value in values]
