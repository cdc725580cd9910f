"""Bonus stage 8: score a forest without a test set, and use that to tune it."""

import numpy as np

from kata.given import Array, Tree, majority
from kata.grow import grow
from kata.predict_tree import predict_tree


def bootstrap(n: int, rng: np.random.Generator) -> Array:
    """Return a bootstrap sample of `n` rows: `n` row numbers from 0 to n - 1.

    Rules:
    - Draw with replacement, each row as likely as any other.
    - All randomness comes from `rng`.

    >>> len(bootstrap(5, np.random.default_rng(0)))
    5
    """
    raise NotImplementedError  # replace this line with your code


def oob_error(trees: list[Tree], samples: list[Array], X: Array, y: Array) -> float:
    """Return the out-of-bag error. `samples[t]` holds the rows that `trees[t]` was grown on.

    Rules:
    - Each row is voted on by just the trees whose sample does not hold it.
    - The most votes win, and a tie goes to the smaller label.
    - A row that is in every sample is left out. At least one row is not.
    - Return the share of the voted-on rows whose winner is not their label.
    - Do not change the arguments.

    >>> trees, samples = [{"value": 1}, {"value": 0}], [np.array([0, 0, 1]), np.array([0, 2, 2])]
    >>> oob_error(trees, samples, np.zeros((3, 1)), np.array([1, 1, 1]))
    0.5
    """
    raise NotImplementedError  # replace this line with your code


def choose_max_features(
    X: Array,
    y: Array,
    candidates: list[int],
    n_trees: int,
    max_depth: int,
    rng: np.random.Generator,
) -> tuple[int, list[float]]:
    """Return the best of the `candidates` for max_features, and the OOB error of each, in order.

    Rules:
    - For each candidate, grow `n_trees` trees of `max_depth`, each on its own bootstrap sample.
    - The best has the lowest OOB error. A tie goes to the smaller candidate.
    - All randomness comes from `rng`. Do not change the arguments.

    >>> X, y = np.array([[0, 0], [1, 1]] * 10), np.array([0, 1] * 10)
    >>> choose_max_features(X, y, [2, 1], n_trees=9, max_depth=1, rng=np.random.default_rng(0))
    (1, [0.0, 0.0])
    """
    raise NotImplementedError  # replace this line with your code
