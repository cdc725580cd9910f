"""Models of the bonus functions with one mistake."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forest_kata.judge.audit import winner
from forest_kata.judge.bonus.bagging import OobCase, oob_cases
from forest_kata.judge.bonus.boosting import (
    BoostCase,
    SumCase,
    best_stump,
    boost_cases,
    predictions,
    roughly,
    sum_cases,
)
from forest_kata.judge.bonus.importance import ImportanceCase, importance_cases
from forest_kata.judge.bonus.numbers import About
from forest_kata.judge.cases import Case
from forest_kata.judge.diagnosis import labels
from forest_kata.judge.diagnosis.rivals import Lineup, Model
from forest_kata.lab.datasets import Array


def _oob(
    votes: Callable[[int, Array], bool] = lambda row, sample: row not in sample,
    pick: labels.Pick = winner,
    skips: bool = True,
    total: Callable[[int, int, int], float] = lambda wrong, covered, rows: wrong / covered,
) -> Model:
    def model(case: OobCase) -> About:
        pairs = zip(case.juries(votes), case.y.tolist(), strict=True)
        wrong = [pick(jury) != label for jury, label in pairs if jury or not skips]
        return About(total(sum(wrong), len(wrong), len(case.y)))

    return model


def _tree_by_tree(case: OobCase) -> list[Array]:
    """For each tree, which of its out-of-bag rows it gets wrong."""
    wrong = [predictions(tree, case.X) != case.y for tree in case.trees]
    return [np.delete(rows, sample) for rows, sample in zip(wrong, case.samples, strict=True)]


OOB = Lineup(
    lambda: oob_cases(0),
    _oob(),
    {
        "oob_all_trees_vote": [_oob(votes=lambda row, sample: True)],
        "oob_in_bag_trees_vote": [_oob(votes=lambda row, sample: row in sample)],
        "oob_uncovered_rows_count": [
            _oob(total=lambda wrong, covered, rows: wrong / rows),
            _oob(total=lambda wrong, covered, rows: (wrong + rows - covered) / rows),
        ],
        "oob_empty_jury": [_oob(skips=False)],
        "oob_accuracy": [_oob(total=lambda wrong, covered, rows: 1 - wrong / covered)],
        "oob_not_a_share": [
            _oob(total=lambda wrong, covered, rows: wrong),
            _oob(total=lambda wrong, covered, rows: 100 * wrong / covered),
        ],
        "oob_tie": [
            _oob(pick=pick)
            for pick in labels.TIE_TO_FIRST + labels.TIE_TO_LAST + labels.TIE_TO_LARGER
        ],
        "oob_no_vote": [
            lambda case: About(np.concatenate(_tree_by_tree(case)).mean()),
            lambda case: About(float(np.mean([w.mean() for w in _tree_by_tree(case) if len(w)]))),
            _oob(pick=lambda jury: jury[0]),
            _oob(pick=lambda jury: jury[-1]),
        ],
    },
)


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


IMPORTANCE = Lineup(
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

LINEUPS: dict[type[Case], Lineup] = {
    OobCase: OOB,
    BoostCase: BOOST,
    SumCase: SUM,
    ImportanceCase: IMPORTANCE,
}
