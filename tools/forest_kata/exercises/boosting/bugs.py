"""Models of boost and boost_predict with one bug."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from forest_kata.exercises.boosting.cases import (
    BoostCase,
    best_stump,
    boost_cases,
    predictions,
    roughly,
    sum_cases,
)
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.numbers import About
from forest_kata.exercises.common.rivals import Lineup, Model
from forest_kata.runner.program import Program
from forest_kata.trees import Array


def _boost(
    start: Callable[[Array], float] = lambda y: float(y.mean()),
    targets: Callable[[Array, Array], Array] = np.subtract,
    update: Callable[[Array, Array, BoostCase], Array] = lambda F, h, case: F + case.eta * h,
    extra_rounds: int = 0,
    scaled: bool = False,
) -> Model:
    def model(case: BoostCase) -> Any:
        F, stumps = np.full(len(case.y), start(case.y)), []
        for _ in range(case.rounds + extra_rounds):
            wanted = targets(case.y, F)
            stumps.append(roughly(best_stump(case.X, wanted * (case.eta if scaled else 1))))
            F = update(F, predictions(best_stump(case.X, wanted), case.X), case)
        return [About(start(case.y)), stumps]

    return model


BOOST = Lineup(
    lambda: boost_cases(0),
    _boost(),
    {
        "boost_fits_labels": [_boost(targets=lambda y, F: y)],
        "boost_never_updates": [_boost(update=lambda F, h, case: F)],
        "boost_wrong_sign": [
            _boost(targets=lambda y, F: F - y),
            _boost(targets=lambda y, F: F - y, update=lambda F, h, case: F - case.eta * h),
            _boost(update=lambda F, h, case: F - case.eta * h),
        ],
        "boost_full_steps": [_boost(update=lambda F, h, case: F + h)],
        "boost_forgets": [
            _boost(update=lambda F, h, case: case.eta * h),
            _boost(update=lambda F, h, case: case.y.mean() + case.eta * h),
            _boost(update=lambda F, h, case: (1 - case.eta) * F + case.eta * h),
        ],
        "boost_start": [_boost(start=lambda y: 0.0), _boost(start=lambda y: float(np.median(y)))],
        "boost_round_count": [_boost(extra_rounds=1), _boost(extra_rounds=-1)],
        "boost_scales_stumps": [_boost(scaled=True)],
    },
    cures=[("boost_integers", lambda case: [replace(case, y=case.y / 1)])],
)


def _sum(total: Callable[[float, float, Array], Any]) -> Model:
    return lambda case: [About(total(case.start, case.eta, terms)) for terms in case.terms().T]


def _no_stumps_aside(total: Callable[[float, float, Array], Any]) -> list[Model]:
    return [_sum(total), _sum(lambda start, eta, h: total(start, eta, h) if len(h) else start)]


SUM = Lineup(
    lambda: sum_cases(0),
    _sum(lambda start, eta, h: start + eta * h.sum()),
    {
        "sum_without_start": [_sum(lambda start, eta, h: eta * h.sum())],
        "sum_eta_misplaced": [
            _sum(lambda start, eta, h: start + h.sum()),
            _sum(lambda start, eta, h: eta * (start + h.sum())),
        ],
        "sum_averaged": _no_stumps_aside(lambda start, eta, h: start + eta * sum(h) / len(h)),
        "sum_of_one_stump": _no_stumps_aside(lambda start, eta, h: start + eta * h[-1])
        + _no_stumps_aside(lambda start, eta, h: start + eta * h[0]),
    },
)


def name_bug(program: Program, failure: Failure) -> str | None:
    return (BOOST if isinstance(failure.case, BoostCase) else SUM).name_bug(program, failure)
