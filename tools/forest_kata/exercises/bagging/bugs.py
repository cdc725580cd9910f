"""Models of an oob_error with one bug. The other two functions' failures speak for themselves."""

from collections.abc import Callable

import numpy as np

from forest_kata.exercises.bagging.cases import OobCase, oob_cases
from forest_kata.exercises.boosting.cases import predictions
from forest_kata.exercises.common import labels
from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.numbers import About
from forest_kata.exercises.common.rivals import Lineup, Model
from forest_kata.runner.program import Program
from forest_kata.trees import Array, winner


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


LINEUP = Lineup(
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


def name_bug(program: Program, failure: Failure) -> str | None:
    return LINEUP.name_bug(program, failure) if isinstance(failure.case, OobCase) else None
