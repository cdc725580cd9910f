"""Labels new rows with the learner's `grow` and `predict_tree`."""

from dataclasses import dataclass, replace

import numpy as np

from forest_kata.lab.datasets import Dataset
from forest_kata.lab.grower import Grower, Plan
from forest_kata.lab.votes import Votes
from forest_kata.trees import Array


@dataclass(frozen=True)
class Predictions:
    """What was written to a file."""

    file: str
    counts: dict[str, int]
    """The rows of each predicted class."""
    notes: list[str]


def predict(grower: Grower, data: Dataset, max_features: int, trees: int, X: Array) -> list[str]:
    """The class of each row of `X`. This forest is not scored, so no row is held out of it."""
    whole = replace(
        data,
        X=np.vstack([data.X, data.held_out_X]),
        y=np.concatenate([data.y, data.held_out_y]),
        # The new rows stand where held-out ones would. Their labels are never looked at.
        held_out_X=X,
        held_out_y=np.zeros(len(X), dtype=int),
    )
    votes, plan = Votes(len(X), len(data.classes)), Plan(whole, max_features, trees, oob=False)
    for _, batch in grower.batches("Predicting the new rows", [plan]):
        for labels in batch.held_out_predictions:
            votes.add(labels)
    return [data.classes[label] for label in votes.winners()]
