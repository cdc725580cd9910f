"""Wrong ways to score a column, and to choose between columns."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from forest_kata.exercises.grow.model import BestCut, GrowModel, Node, best, search, useful
from forest_kata.trees import Array

type Impurity = Callable[[Array], float]
type Weights = Callable[[float], tuple[float, float]]
type Choose = Callable[[list[BestCut]], BestCut | None]


def shares(y: Array) -> list[float]:
    return [count / len(y) for count in Counter(y.tolist()).values()]


def gini(y: Array) -> float:
    return 1 - sum(p * p for p in shares(y))


def entropy(y: Array) -> float:
    return -sum(p * math.log2(p) for p in shares(y))


def error_rate(y: Array) -> float:
    return 1 - max(shares(y))


def scoring(
    impurity: Impurity = gini, weights: Weights = lambda p: (p, 1 - p), floor: float = 0
) -> list[GrowModel]:
    """Models that use another score: for every cut, or only to compare `best_split`'s cuts."""

    def score(node: Node, j: int, threshold: float) -> float:
        left = node.X[:, j] <= threshold
        a, b = weights(float(left.mean()))
        return round(
            impurity(node.y) - a * impurity(node.y[left]) - b * impurity(node.y[~left]), 13
        )

    def own_search(node: Node, j: int) -> BestCut:
        values = np.unique(node.X[:, j])
        cuts = ((values[:-1] + values[1:]) / 2).tolist()
        found = best([BestCut(j, threshold, score(node, j, threshold)) for threshold in cuts])
        return found if found and found.gain > floor else BestCut(j, None, 0)

    def rescored(lowest: float) -> Callable[[Node, int], BestCut]:
        def rescore(node: Node, j: int) -> BestCut:
            threshold = search(node, j).threshold
            gain = 0 if threshold is None else score(node, j, threshold)
            return BestCut(j, threshold if gain > lowest else None, gain)

        return rescore

    return [GrowModel(search=one) for one in (own_search, rescored(floor), rescored(-math.inf))]


def cutting_at(place: Callable[[Array, float, float], float]) -> Callable[[Node, int], BestCut]:
    """A search that moves the threshold, given the column and the two values around the cut."""

    def moved(node: Node, j: int) -> BestCut:
        option = search(node, j)
        low, high = node.cuts.around(j, node.cuts.first_best(j))
        return option._replace(threshold=place(node.X[:, j], low, high)) if option.gain else option

    return moved


def last_best(node: Node, j: int) -> BestCut:
    option, gains = search(node, j), node.cuts.gains[:, j]
    cut = int(np.flatnonzero(gains == gains.max())[-1])
    return option._replace(threshold=node.cuts.midpoint(j, cut)) if option.gain else option


def only_at(place: Callable[[Array], Any]) -> Callable[[Node, int], BestCut]:
    """A search that tries a single cut."""

    def tried(node: Node, j: int) -> BestCut:
        threshold = float(place(node.X[:, j]))
        cut = int((node.X[:, j] <= threshold).sum()) - 1
        gain = float(node.cuts.gains[cut, j]) if cut < len(node.y) - 1 else 0
        return BestCut(j, threshold if gain else None, gain)

    return tried


def by(key: Callable[[BestCut], Any]) -> Choose:
    return lambda options: best(options, key)


def among(keep: Callable[[BestCut], Any]) -> Choose:
    return lambda options: best([option for option in useful(options) if keep(option)])


def unless(reject: Callable[[BestCut], Any]) -> Choose:
    return lambda options: None if (top := best(options)) is None or reject(top) else top


def at_least(gain: float) -> Choose:
    return among(lambda option: option.gain > gain)


def rounded(convert: Callable[[float], Any]) -> list[Choose]:
    def converted(options: list[BestCut]) -> list[BestCut]:
        return [option._replace(gain=convert(option.gain)) for option in options]

    return [
        lambda options: best(converted(options)),
        lambda options: at_least(0)(converted(options)),
    ]


def with_margin(margin: float) -> list[Choose]:
    def keep_unless_beaten(options: list[BestCut], start: float) -> BestCut | None:
        kept = None
        for option in useful(options):
            if option.gain > (kept.gain if kept else start) + margin:
                kept = option
        return kept

    return [lambda o: keep_unless_beaten(o, 0), lambda o: keep_unless_beaten(o, -1)]


def first_above(gain: float, options: list[BestCut]) -> BestCut | None:
    return next((option for option in options if option.gain >= gain), best(options))


def until_useless(options: list[BestCut]) -> BestCut | None:
    gains = [option.gain for option in options]
    return best(options[: gains.index(0)] if 0 in gains else options)


def beats_neighbour(options: list[BestCut]) -> BestCut | None:
    """Each gain is compared with the one before it, not with the best."""
    before = [0, *(option.gain for option in options)]
    return best([o for o, gain in zip(options, before, strict=False) if o.gain > gain][-1:])


def crashing_if(condition: Callable[[list[BestCut]], Any]) -> Choose:
    def choose(options: list[BestCut]) -> BestCut | None:
        if condition(options):
            raise TypeError("None is not a threshold")
        return best(options)

    return choose
