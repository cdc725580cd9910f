"""Models of gini and best_split with one bug."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Failure, failure_on
from forest_kata.exercises.common.numbers import About
from forest_kata.exercises.common.rivals import Lineup, Model
from forest_kata.exercises.grow.evidence import impurity
from forest_kata.exercises.split.cases import GiniCase, SplitCase, gini_cases, split_cases
from forest_kata.runner.program import Program
from forest_kata.trees import Array


def _gini(formula: Callable[[list[float], int], float]) -> Model:
    """`formula` takes the shares, in the order of their labels, and the number of rows."""

    def model(case: GiniCase) -> About:
        counts = sorted(Counter(case.y.tolist()).items())
        return About(formula([count / len(case.y) for _, count in counts], len(case.y)))

    return model


def _squares(shares: list[float]) -> float:
    return sum(p * p for p in shares)


GINI = Lineup(
    lambda: gini_cases(0),
    _gini(lambda ps, n: 1 - _squares(ps)),
    {
        "gini_is_purity": [_gini(lambda ps, n: _squares(ps))],
        "gini_not_squared": [_gini(lambda ps, n: 0), _gini(lambda ps, n: 1 - 2 * sum(ps))],
        "gini_of_counts": [
            _gini(lambda ps, n: 1 - _squares(ps) * n * n),
            _gini(lambda ps, n: 1 - _squares(ps) * n),
        ],
        "gini_for_each_row": [_gini(lambda ps, n: 1 - sum(p * n * p * p for p in ps))],
        "gini_of_two_classes": [
            _gini(lambda ps, n: 2 * ps[0] * (1 - ps[0])),
            _gini(lambda ps, n: 2 * ps[-1] * (1 - ps[-1])),
            _gini(lambda ps, n: 2 * max(ps) * (1 - max(ps))),
        ],
        "gini_is_another_measure": [
            _gini(lambda ps, n: 1 - max(ps)),
            _gini(lambda ps, n: -sum(p * math.log2(p) for p in ps)),
            _gini(lambda ps, n: -sum(p * math.log(p) for p in ps)),
        ],
    },
    cures=[("label_type", lambda case: [GiniCase(np.unique(case.y, return_inverse=True)[1])])],
)


def _weighted(left: Array, right: Array) -> float:
    return (len(left) * impurity(left) + len(right) * impurity(right)) / (len(left) + len(right))


@dataclass(frozen=True)
class SplitModel:
    values: Callable[[Array], Any] = np.unique
    place: Callable[[float, float], float] = lambda low, high: (low + high) / 2
    labels: Callable[[SplitCase], Array] = lambda case: case.y
    after: Callable[[Array, Array], float] = _weighted
    """The impurity that is left."""
    margin: float = 1e-12
    takes_first: bool = False
    answer: Callable[[Any, float, float], Any] = lambda threshold, gain, whole: (threshold, gain)

    def __call__(self, case: SplitCase) -> Any:
        x, y, best, most = case.x, self.labels(case), None, 0.0
        for low, high in pairwise(self.values(x).tolist()):
            threshold = self.place(low, high)
            gain = impurity(y) - self.after(y[x <= threshold], y[x > threshold])
            if gain > max(1e-12, most + self.margin) and not (self.takes_first and most):
                best, most = threshold, gain
        pair = self.answer(best, most, impurity(y))
        return [each and About(each, 1e-11 * max(1, abs(each))) for each in pair]


@cache
def probes() -> list[Case]:
    """Without those in which rounding or a gain of nothing could decide."""
    mirrored = SplitCase(np.arange(5.0), np.array([1, 2, 2, 2, 1]))
    return [
        mirrored,
        *(case for case in split_cases(0) if 5 < len(case.y) < 50 and _is_clear(case)),
    ]


def _is_clear(case: SplitCase) -> bool:
    lowest, highest = SplitModel()(case), SplitModel(margin=-1e-12)(case)
    return lowest[0] is not None and lowest == highest


SPLIT = Lineup(
    probes,
    SplitModel(),
    {
        "cut_unweighted": [
            SplitModel(after=lambda a, b: (impurity(a) + impurity(b)) / 2),
            SplitModel(after=lambda a, b: impurity(a) + impurity(b)),
        ],
        "cut_weights_swapped": [
            SplitModel(
                after=lambda a, b: np.average([impurity(a), impurity(b)], weights=[len(b), len(a)])
            )
        ],
        "cut_at_a_value": [
            SplitModel(place=min),
            SplitModel(place=lambda low, high: (low + high) // 2),
        ],
        "cut_unsorted": [
            SplitModel(values=np.array),
            SplitModel(labels=lambda case: case.y[case.x.argsort(kind="stable").argsort()]),
        ],
        "cut_skipped": [
            SplitModel(values=lambda x: np.unique(x)[1:]),
            SplitModel(values=lambda x: np.unique(x)[:-1]),
        ],
        "cut_tie_to_highest": [SplitModel(margin=-1e-12)],
        "cut_first_that_gains": [SplitModel(takes_first=True)],
        "cut_pair_swapped": [SplitModel(answer=lambda threshold, gain, whole: (gain, threshold))],
        "cut_gives_impurity": [
            SplitModel(answer=lambda t, gain, whole: (t, gain and whole - gain))
        ],
    },
)


def name_bug(program: Program, failure: Failure) -> str | None:
    if isinstance(failure.case, GiniCase):
        return GINI.name_bug(program, failure) if len(failure.case.y) else "gini_of_nothing"
    if failure.kind == "cut_tie" and not failure_on(program, probes()):
        return "cut_tie_by_rounding"
    return SPLIT.name_bug(program, failure)
