"""Pieces of the reference `grow`, for tests that edit it."""

STOP = "(max_depth is not None and depth >= max_depth) or gini(y) == 0"
LEAF = '{"value": majority(y)}'
ALL = "features = list(range(X.shape[1]))"
DRAW = "sorted(rng.choice(len(features), max_features, replace=False).tolist())"
CHOOSE = "max(features, key=lambda j: splits[j][1])"
SEARCH = "best_split(X[:, j], y) for j in features"
ARRAYS = "X, y = np.asarray(X), np.asarray(y)"
LEFT = "grow(X[left], y[left], max_depth, max_features, rng, depth + 1)"
ONWARDS = "max_features, rng, depth + 1)"
MASK = "X[:, feature] <= threshold"
NUMPY = "import numpy as np"


def own_search(score, floor="1e-12", beats=">"):
    """A textbook best_split of the learner's own, with another score."""
    return f"""{NUMPY}
def search(x, y):
    best = (None, {floor})
    values = np.unique(x)
    for t in (values[:-1] + values[1:]) / 2:
        a, b, p = y[x <= t], y[x > t], np.mean(x <= t)
        if (gain := {score}) {beats} best[1]:
            best = (t, gain)
    return best
"""


def searching(*arguments, **options):
    return NUMPY, own_search(*arguments, **options), SEARCH, SEARCH.replace("best_split", "search")


GAIN = "gini(y) - p * gini(a) - (1 - p) * gini(b)"
