"""The known bugs in the feature subsets."""

import pytest

from grow_parts import ARRAYS, DRAW, LEFT, NUMPY, ONWARDS
from variants import first_bug

STEPPING = f"""{NUMPY}
def stepping(rng, width, size):
    drawn = set()
    for j in rng.integers(width, size=size):
        while j % width in drawn:
            j += 1
        drawn.add(j % width)
    return drawn
"""

# The stage that must fail, the bug's id, then pairs of old and new text of the reference.
# fmt: off
BUGS = [
    ("subsets", "max_features_ignored", DRAW, "features"),
    ("subsets", "with_replacement", "replace=False", "replace=True"),
    ("subsets", "first_features_only", "rng.choice(len(features),", "rng.choice(max_features,"),
    ("subsets", "tie_by_draw_order", DRAW, DRAW.replace("sorted", "list")),
    ("subsets", "subset_too_large", DRAW, "sorted(rng.permutation(features)[: max_features + 1])"),
    ("subsets", "draw_not_uniform", DRAW,
     "sorted(np.argsort(rng.random(len(features)) + 0.1 * np.array(features))[:max_features])"),
    ("subsets", "draw_not_uniform", DRAW, "sorted(stepping(rng, len(features), max_features))", NUMPY, STEPPING),
    ("subsets", "numpy_integer_ignored", "if max_features is not None", "if isinstance(max_features, int)"),
    ("subsets", "subset_position_stored", '"feature": feature', '"feature": features.index(feature)'),
    ("subsets", "falls_back", "    if threshold is None:\n",
     "    if threshold is None and max_features:\n        return grow(X, y, max_depth, depth=depth)\n"
     "    if threshold is None:\n"),
    ("subsets", "rng_not_used", "= sorted(rng.choice", "= sorted(np.random.choice"),
    ("subsets", "rng_reseeded", "= sorted(rng.choice", "= sorted(np.random.default_rng(1).choice"),
    ("subsets", "rng_not_advanced", ARRAYS, "import copy; rng = rng if depth else copy.deepcopy(rng)"),
    ("subsets", "rng_copied", NUMPY, f"import copy\n{NUMPY}", ONWARDS, "max_features, copy.deepcopy(rng), depth + 1)"),
    ("subsets", "rng_not_passed_down", ONWARDS, "max_features, np.random.default_rng(), depth + 1)"),
    ("subsets", "max_features_not_passed_down", LEFT, LEFT.replace("max_features", "None")),
    ("subsets", "subset_once_per_tree", "depth: int = 0,", "depth: int = 0, kept=None,", DRAW,
     f"kept or {DRAW}", "depth + 1)", "depth + 1, features)"),
    ("subsets", "numpy_integer_ignored", ARRAYS, "assert max_features is None or type(max_features) is int"),
]
# fmt: on


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_fails_where_it_is_taught_and_is_named(tmp_path, bug):
    stage, name, *edits = bug
    assert first_bug(tmp_path, "grow", edits) == (stage, name)
