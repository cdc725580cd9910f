"""Cases for boost and boost_predict."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Failure
from forest_kata.exercises.common.numbers import About, numbers_in, wrong
from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.vote.cases import walking_effort
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, leaf, route, split
from forest_kata.wording import brief, plural


def predictions(stump: Tree, X: Array) -> Array:
    return np.array([route(stump, x)[1] for x in X.tolist()])


def best_stump(X: Array, targets: Array) -> Tree:
    """By trying every cut. The cases have no two equally good ones."""
    if np.ptp(targets) < 1e-12:
        return leaf(float(targets.mean()))
    options = []
    for j, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in ((values[:-1] + values[1:]) / 2).tolist():
            sides = targets[column <= threshold], targets[column > threshold]
            error = sum(side.var() * len(side) for side in sides)
            options.append((round(error, 10), j, threshold, [float(side.mean()) for side in sides]))
    _, j, threshold, means = min(options)
    return split(j, threshold, *map(leaf, means))


def roughly(tree: Tree) -> Tree:
    if "value" in tree:
        return leaf(About(tree["value"]))
    sides = {side: roughly(tree[side]) for side in ("left", "right")}
    return tree | sides | {"threshold": About(tree["threshold"])}


@dataclass(frozen=True, eq=False)
class BoostCase(Case):
    X: Array
    y: Array
    rounds: int
    eta: float
    audited: bool = True
    """False for data that is too large for that, or that may hold ties."""

    def call(self) -> Call:
        arguments = {"X": self.X, "y": self.y, "rounds": self.rounds, "eta": self.eta}
        return Call("boost", arguments, effort=walking_effort(self.rounds, len(self.y)))

    def fault(self, value: Any) -> Failure | None:
        if not (isinstance(value, list) and len(value) == 2 and isinstance(value[1], list)):
            message = "The answer is not a number followed by a list of stumps."
            return wrong("boost_shape", message, value, "(start, stumps)")
        start, stumps = value
        if start != About(self.y.mean()):
            return wrong("start", "start is not the mean of y.", start, f"{self.y.mean():.6g}")
        if len(stumps) != self.rounds:
            message = f"{plural(self.rounds, 'round')} gave {plural(len(stumps), 'stump')}."
            return wrong("rounds", message, len(stumps), str(self.rounds))
        F = np.full(len(self.y), float(start))
        for number, stump in enumerate(stumps, start=1):
            if failure := misshapen(stump, self.X.shape[1]):
                return failure
            if self.audited:
                if failure := self._check_round(number, stump, F):
                    return failure
                F += self.eta * predictions(stump, self.X)
        return None

    def _check_round(self, number: int, stump: Tree, F: Array) -> Failure | None:
        right = best_stump(self.X, self.y - F)
        if {key: stump.get(key) for key in right} != roughly(right):
            working = tuple(
                f"{name} should be {brief(values.round(4).tolist())}"
                for name, values in (("By then, F", F), ("and y - F", self.y - F))
            )
            message = f"Stump {number} is not the fit to that round's residuals."
            return wrong("stump", message, stump, brief(roughly(right)), working=working)
        return None


@dataclass(frozen=True, eq=False)
class SumCase(Case):
    start: float
    stumps: list[Tree]
    eta: float
    X: Array

    def call(self) -> Call:
        effort = walking_effort(len(self.stumps), len(self.X))
        return Call("boost_predict", vars(self).copy(), effort=effort)

    def terms(self) -> Array:
        """Stumps x rows."""
        return np.array([predictions(s, self.X) for s in self.stumps]).reshape(-1, len(self.X))

    def fault(self, value: Any) -> Failure | None:
        terms = self.terms()
        right = [About(total) for total in (self.start + self.eta * terms.sum(axis=0)).tolist()]
        if numbers_in(value, len(right)) and value == right:
            return None
        sum_ = " + ".join(f"{term:.4g}" for term in terms[:8, 0]) or "0"
        working = (f"Row 0: {self.start:.4g} + {self.eta:g} * ({sum_}) = {right[0]}",)
        return wrong(
            "sum", "These are not the model's numbers.", value, brief(right), working=working
        )


@cache
def boost_cases(seed: int) -> list[BoostCase]:
    rng = np.random.default_rng(seed)
    settings = [(3, 0.5), (1, 0.3), (5, 0.1), (0, 0.5), (4, 0.8), (6, 0.25)]
    cases = [BoostCase(rng.normal(size=(7, 1)), rng.normal(3, size=7), *both) for both in settings]
    whole_numbers = np.array([3, 14, 159, 26, 5, 358])
    repeats = rng.integers(4, size=(40, 3)) / 2
    large = rng.normal(100 * repeats.sum(axis=1), 100)
    cases.append(BoostCase(repeats, large, rounds=8, eta=0.7))
    return [*cases, BoostCase(np.arange(6.0)[:, None], whole_numbers, rounds=3, eta=0.3)]


@cache
def sum_cases(seed: int) -> list[SumCase]:
    rng = np.random.default_rng(seed)

    def stump() -> Tree:
        return split(int(rng.integers(2)), 0.0, *map(leaf, rng.normal(size=2).tolist()))

    return [
        SumCase(1.5 + count, [stump() for _ in range(count)], 0.3, rng.integers(-2, 3, (4, 2)))
        for count in (2, 3, 1, 0, 6)
    ]
