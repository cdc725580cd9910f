"""Bonus stage 9: boosting, where each tree corrects the ones before it."""

import numpy as np

from kata.given import Array, Tree

from .predict_tree import predict_tree


def fit_stump(X: Array, targets: Array) -> Tree:
    """Given to you: the one split that best fits `targets`, with their means in its leaves."""
    n, order = len(targets), X.argsort(axis=0, kind="stable")
    values = np.sort(X, axis=0)
    n_left = np.arange(1.0, n)[:, None]
    left_sums = (targets - targets.mean())[order].cumsum(axis=0)[:-1]
    # How far each cut lowers the squared error. There is no cut between equal values.
    gains = left_sums**2 / (n_left * (n - n_left)) * (values[:-1] < values[1:])
    if not gains.any():
        return {"value": float(targets.mean())}
    feature, cut = divmod(int(gains.T.argmax()), n - 1)
    left = X[:, feature] <= values[cut, feature]
    return {
        "feature": feature,
        "threshold": float(values[cut : cut + 2, feature].mean()),
        "left": {"value": float(targets[left].mean())},
        "right": {"value": float(targets[~left].mean())},
    }


def boost(X: Array, y: Array, rounds: int, eta: float) -> tuple[float, list[Tree]]:
    """Return (start, stumps): a model of the numbers `y`, built up in `rounds` steps.

    F holds the model's current prediction for every row. Rules:
    - F begins as `start`, the mean of `y`. `y` may hold integers, but F does not.
    - Each round, fit a stump to the residuals y - F with fit_stump.
    - Then F = F + eta * h, where h holds what predict_tree says for each row with that stump.
    - Return the stumps in order, just as fit_stump made them.
    - Do not change `X` or `y`.

    >>> start, stumps = boost(np.array([[1.0], [2.0]]), np.array([0.0, 4.0]), rounds=2, eta=0.5)
    >>> start, [stump["right"]["value"] for stump in stumps]
    (2.0, [2.0, 1.0])
    """
    start = float(y.mean())
    F = np.full(len(y), start)
    stumps = []
    for _ in range(rounds):
        stump = fit_stump(X, y - F)
        F += eta * np.array([predict_tree(stump, x) for x in X])
        stumps.append(stump)
    return start, stumps


def boost_predict(start: float, stumps: list[Tree], eta: float, X: Array) -> list[float] | Array:
    """Return the model's number for each row of `X`, as a list or an array.

    Rules:
    - It is `start`, plus `eta` times the sum of what the stumps predict. There may be no stumps.
    - Do not change the arguments.

    >>> boost_predict(2.0, [{"value": 2.0}, {"value": 1.0}], 0.5, np.array([[2.0]]))
    [3.5]
    """
    return [start + eta * sum(predict_tree(stump, x) for stump in stumps) for x in X]
