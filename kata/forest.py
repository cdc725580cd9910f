"""Optional stage 12: put your functions together as a model."""

from typing import Self

import numpy as np

from kata.given import Array
from kata.forest_predict import forest_predict
from kata.grow import grow
from kata.predict_tree import predict_tree


class Forest:
    """A random forest, with the methods that scikit-learn expects of a classifier.

    >>> X, y = np.array([[1], [2], [3], [7], [8], [9]]), np.array(["elm"] * 3 + ["oak"] * 3)
    >>> print(*Forest(seed=0).fit(X, y).predict(np.array([[0], [10]])))
    elm oak
    """

    def __init__(
        self,
        n_trees: int = 100,
        max_depth: int = 6,
        max_features: int | None = None,
        seed: int | None = None,
    ) -> None:
        # Only stored, as scikit-learn copies a model by reading them back.
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.max_features = max_features
        self.seed = seed

    def fit(self, X: Array, y: Array) -> Self:
        """Grow the forest on the rows `X` and their labels `y`, and return self.

        Rules:
        - Set self.classes_ to the distinct labels in `y`, sorted.
        - Set self.trees_ to a list of n_trees trees, each from grow with max_depth and
          max_features.
        - Each tree gets a bootstrap sample of its own: len(y) rows, drawn with replacement.
        - All randomness comes from one np.random.default_rng(self.seed), made in this method.
        - A second fit starts afresh. Do not change `X`, `y` or the four settings.
        """
        raise NotImplementedError  # replace this line with your code

    def predict(self, X: Array) -> Array:
        """Return a label for each row of `X`: the trees' vote, as forest_predict takes it."""
        raise NotImplementedError  # replace this line with your code

    def predict_proba(self, X: Array) -> Array:
        """Return a table with a row for each row of `X`, and a column for each of self.classes_.

        Each entry is the share of the trees that vote for that class, so a row adds up to 1.
        """
        raise NotImplementedError  # replace this line with your code
