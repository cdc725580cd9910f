"""Stages 2, 3, 5 and 6: grow a tree from data."""

import numpy as np

from kata.given import Array, Tree, best_split, gini, majority


def grow(
    X: Array,
    y: Array,
    max_depth: int | None,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
    depth: int = 0,
) -> Tree:
    """Return a tree for the rows `X` (one column a feature) and their labels `y`.

    Return the leaf {"value": the majority label}, a tie going to the smaller label, when
    - `depth`, the number of splits above this node, equals `max_depth` (None is not tested); or
    - all labels are the same, or there are fewer than 2 rows; or
    - no feature that you consider has a gain above 0.

    Otherwise return the split {"feature": j, "threshold": t, "left": tree, "right": tree}.
    - best_split(X[:, j], y) gives feature j's (threshold, gain), or (None, 0.0).
      Of equally good thresholds it takes the lowest, and so must any search of your own.
    - The largest gain wins, however narrowly. A tie goes to the lowest feature index.
    - Keep the threshold unrounded. Rows with X[:, j] <= t go left, the rest go right.
    - Grow both sides by these same rules, one level deeper. A feature can be used again.

    Consider every feature when `max_features` is None. Otherwise (leave this until stage 6):
    - At every split, draw a fresh subset of `max_features` different features, each as likely
      as any other, with rng.choice. Consider those alone: if none of them gains, make a leaf.
    - A tie still goes to the lowest index, in whatever order you drew them.
    - All randomness comes from `rng`: the same seed gives the same tree.

    Labels are any sortable values, of any number of classes. Use every row, without resampling.
    Do not change `X` or `y`, and remember nothing between calls.

    >>> tree = grow(np.array([[1, 5], [2, 4], [3, 6], [4, 5]]), np.array([0, 0, 1, 1]), max_depth=2)
    >>> print(tree["feature"], tree["threshold"], tree["left"]["value"], tree["right"]["value"])
    0 2.5 0 1
    """
    raise NotImplementedError  # replace this line with your code
