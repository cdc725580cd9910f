"""Labels new rows with the learner's `grow` and `predict_tree`."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.forest import grow_forest, predict_call
from forest_kata.lab.grower import Grower
from forest_kata.trees import Array


@dataclass(frozen=True)
class Predictions:
    """What was written to a file."""

    path: Path
    counts: dict[str, int]
    """The rows of each predicted class."""
    notes: list[str]


def predict(grower: Grower, data: Dataset, max_features: int, trees: int, X: Array) -> list[str]:
    """The class of each row of `X`. This forest is not scored, so no row is held out of it."""
    whole = replace(
        data,
        X=np.vstack([data.X, data.held_out_X]),
        y=np.concatenate([data.y, data.held_out_y]),
        held_out_X=data.X[:0],
        held_out_y=data.y[:0],
    )

    def ballot(number: int) -> Array:
        forest = grow_forest(
            grower.ask, whole, max_features, range(number, number + 1), grower.seed
        )
        [labels] = grower.ask([predict_call(forest.trees[0], X)])
        return np.array(labels, dtype=int)

    votes = np.zeros((len(X), len(data.classes)), dtype=int)
    for done, labels in enumerate(grower.pool.map(ballot, range(trees))):
        grower.progress("Predicting the new rows", done / trees)
        votes[np.arange(len(X)), labels] += 1
    return [data.classes[label] for label in votes.argmax(axis=1)]  # a tie: the smaller label
