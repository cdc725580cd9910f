"""Models of a permutation_importance with one bug."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forest_kata.exercises.common.numbers import About
from forest_kata.exercises.common.rivals import Lineup, Model
from forest_kata.exercises.importance.cases import ImportanceCase, importance_cases
from forest_kata.trees import Array


def _importance(change: Callable[[float, ImportanceCase], float], widen: float = 1) -> Model:
    def model(case: ImportanceCase) -> list[About]:
        slope = max(1, abs(change(1, case) - change(0, case)))
        return [About(change(r.value, case), r.tolerance * slope * widen) for r in case.rises]

    return model


def _left_shuffled(case: ImportanceCase) -> list[About]:
    """Right for these cases, whose forests lean on one feature each."""
    top = int(np.argmax([abs(rise.value) for rise in case.rises]))
    return case.rises[:top] + [About(case.rises[top].value, 0.35)] * (len(case.rises) - top)


def _flattened(fill: Callable[[Array], Any]) -> Model:
    def model(case: ImportanceCase) -> list[About]:
        blanked = (np.where(mask, fill(case.X), case.X) for mask in np.eye(case.X.shape[1]) == 1)
        return [About(case.errors(X).mean() - case.baseline) for X in blanked]

    return model


def _normalised(case: ImportanceCase) -> list[About]:
    total = sum(rise.value for rise in case.rises)
    return [About(rise.value / total if abs(total) > 1e-9 else 0) for rise in case.rises]


def _one_shuffle(outcome: float) -> Model:
    """With two rows, a single shuffle either changes nothing or makes every row wrong."""

    def model(case: ImportanceCase) -> list[About]:
        rises = [About(rise.value, 3 * rise.tolerance) for rise in case.rises]
        return [About(0), About(outcome)] if len(case.y) == 2 else rises

    return model


LINEUP = Lineup(
    lambda: list(importance_cases(0).values()),
    lambda case: case.rises,
    {
        "importance_sign": [_importance(lambda rise, case: -rise)],
        "importance_no_baseline": [_importance(lambda rise, case: rise + case.baseline)],
        "importance_not_a_mean": [
            _importance(lambda rise, case: rise * case.repeats),
            _importance(lambda rise, case: rise * len(case.y)),
            _importance(lambda rise, case: rise * 100),
        ],
        "importance_rescaled": [
            _importance(lambda rise, case: abs(rise)),
            _importance(lambda rise, case: max(rise, 0)),
            _normalised,
        ],
        "importance_left_shuffled": [_left_shuffled],
        "importance_column_blanked": [
            _flattened(lambda X: 0),
            _flattened(lambda X: X.mean(axis=0)),
        ],
        "importance_no_effect": [_importance(lambda rise, case: 0, widen=0)],
        "importance_one_shuffle": [_one_shuffle(0), _one_shuffle(1)],
    },
)

name_bug = LINEUP.name_bug
