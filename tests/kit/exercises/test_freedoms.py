"""Each of these uses one of the freedoms that a right solution has."""

import sys

import pytest

from grow_parts import ARRAYS, DRAW, GAIN, LEAF, ONWARDS, searching
from variants import edited, judged, write_kata

ANSWERS = "np.array([majority([predict_tree(tree, x) for tree in trees]) for x in X])"
# fmt: off
RIGHT = {
    "a draw by permutation": ("grow", DRAW, "sorted(rng.permutation(features)[:max_features])"),
    "spawned generators": ("grow", ONWARDS, "max_features, rng and rng.spawn(1)[0], depth + 1)"),
    "wasted draws": ("grow", ARRAYS, "rng and rng.random(3)"),
    "extra keys": ("grow", '"feature": feature,', '"rows": X, "feature": feature, "node": object(),'),
    "empty keys on a leaf": ("grow", LEAF, '{"value": majority(y).item(), "left": None, "feature": None}'),
    "a threshold off by rounding": ("grow", '"threshold": threshold',
        '"threshold": (lambda a, b: a + (b - a) / 2)(X[left, feature].max(), X[~left, feature].min())'),
    "the textbook search": ("grow", *searching(GAIN)),
    "prints and a demo": ("grow", ARRAYS, "print(X.shape, y.tolist())", "    }\n",
        "    }\nX = np.eye(2)\nprint(grow(X, np.arange(2), 1))\n"),
    "imports as a script would": ("forest_predict", "from kata.given", "from given", "from kata.pred", "from pred"),
    "an array of objects": ("forest_predict", ANSWERS, f"{ANSWERS}.astype(object)"),
    "a tuple": ("forest_predict", ANSWERS, f"tuple({ANSWERS})"),
    "other parameter names": ("forest_predict", "X: Array)", "rows: Array)", "in X]", "in rows]"),
}
if sys.version_info >= (3, 15):
    RIGHT["shared leaves that cannot change"] = ("grow", LEAF, "leaf(majority(y))", "def grow(",
        "from functools import lru_cache\nleaf = lru_cache(typed=True)(lambda v: frozendict(value=v))\ndef grow(")
# fmt: on


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_solution_passes(tmp_path, style):
    exercise, *edits = RIGHT[style]
    report = judged(write_kata(tmp_path, **{exercise: edited(exercise, *edits)}), seed=len(style))
    assert report.problem is None
    assert report.complete
