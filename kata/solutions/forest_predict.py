"""Stage 4: let the trees vote."""

import numpy as np

from kata.given import Array, Label, Tree, majority

from .predict_tree import predict_tree


def forest_predict(trees: list[Tree], X: Array) -> list[Label] | Array:
    """Return one label for each row of `X`, in order, as a list or an array.

    Rules:
    - Every tree has one vote on every row: the label that predict_tree gives.
    - The label with the most votes wins. A tie goes to the smaller label.
    - Labels are any sortable values, of any number of classes. Return them as they are.
    - Do not change `trees` or `X`, and remember nothing between calls.

    >>> trees = [{"value": "oak"}, {"value": "elm"}, {"value": "oak"}]
    >>> print(*forest_predict(trees, np.array([[1.0], [2.0]])))
    oak oak
    """
    return np.array([majority([predict_tree(tree, x) for tree in trees]) for x in X])
