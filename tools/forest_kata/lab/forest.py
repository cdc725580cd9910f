"""Grows a forest with the learner's `grow` and collects its trees' predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.runner.calls import Call
from forest_kata.trees import Array

type Ask = Callable[[Sequence[Call]], list[Any]]
"""Makes calls to the learner's code and returns their values, or raises."""


@dataclass(frozen=True, eq=False)
class GrownForest:
    data: Dataset
    max_features: int
    trees: list[dict[str, Any]]
    out_of_bag: Array
    """Trees x training rows: True where the tree's sample missed the row."""
    oob_predictions: Array
    """Trees x training rows. Meaningful only where `out_of_bag` is True."""
    held_out_predictions: Array
    """Trees x held-out rows."""


def effort_for(X: Array) -> float:
    """Generous enough for the textbook `best_split`, which is quadratic, in plain Python."""
    return 1 + X.size / 200


def predict_call(tree: dict[str, Any], X: Array) -> Call:
    return Call("predict_tree", {"tree": tree, "x": X}, each_row=True, effort=effort_for(X))


def bootstrap(data: Dataset, seed: int, tree: int) -> tuple[Array, np.random.Generator]:
    """Tree number `tree` gets the same rows and generator however many trees there are."""
    rng = np.random.default_rng([seed, tree])
    return rng.integers(len(data.y), size=len(data.y)), rng


def grow_forest(
    ask: Ask, data: Dataset, max_features: int, numbers: range, seed: int, oob: bool = True
) -> GrownForest:
    """Without `oob`, no training row counts as out of bag, and so none is predicted."""
    samples = [bootstrap(data, seed, number) for number in numbers]
    trees = ask(
        [
            Call(
                "grow",
                {"X": data.X[rows], "y": data.y[rows], "max_depth": data.max_depth},
                {"max_features": max_features, "rng": rng},
                effort=effort_for(data.X),
            )
            for rows, rng in samples
        ]
    )
    missed = np.array([np.bincount(rows, minlength=len(data.y)) == 0 for rows, _ in samples]) & oob
    held_out = ask([predict_call(tree, data.held_out_X) for tree in trees])
    oob_predictions = np.zeros(missed.shape, dtype=data.y.dtype)
    if oob:
        answers = ask(list(map(predict_call, trees, (data.X[rows] for rows in missed))))
        oob_predictions[missed] = [label for labels in answers for label in labels]
    held_out_predictions = np.array(held_out, dtype=data.y.dtype)
    return GrownForest(data, max_features, trees, missed, oob_predictions, held_out_predictions)
