"""The known bugs of grow, without subsets."""

import pytest

from grow_parts import ARRAYS, CHOOSE, GAIN, LEAF, LEFT, MASK, NUMPY, STOP, searching
from variants import first_bug

# The stage that must fail, the bug's id, then pairs of old and new text of the reference.
# fmt: off
BUGS = [
    ("grow", "depth_compared_with_is", "depth >= max_depth", "depth is max_depth"),
    ("grow", "one_level_short", "depth >= max_depth", "depth + 1 >= max_depth"),
    ("grow", "one_level_over", "depth >= max_depth", "depth > max_depth"),
    ("grow", "max_depth_zero", "max_depth is not None", "max_depth"),
    ("grow", "depth_not_increased", LEFT, LEFT.replace(" + 1", "")),
    ("grow", "depth_counted_twice", "max_depth, max_features, rng", "max_depth - 1, max_features, rng"),
    ("grow", "own_depth_limit", STOP, STOP + " or depth == 10"),
    ("grow", "two_rows_not_split", STOP, STOP + " or len(y) <= 2"),
    ("grow", "nearly_pure_stops", "gini(y) == 0", "gini(y) < 0.01"),
    ("grow", "purity_from_truth", "gini(y) == 0", "all(y) or not any(y)"),
    ("grow", "minimum_gain", "threshold is None", "splits[feature][1] < 1e-7"),
    ("grow", "threshold_zero", "threshold is None", "not threshold"),
    ("grow", "feature_zero", "threshold is None", "threshold is None or not feature"),
    ("grow", "no_gain_not_handled", "threshold is None", "False"),
    ("grow", "splits_without_gain", *searching(GAIN, floor="-1")),
    ("grow", "leaf_tie_to_first", LEAF, '{"value": max(y, key=list(y).count)}'),
    ("grow", "leaf_tie_not_smaller", LEAF, '{"value": max(set(y.tolist()), key=list(y).count)}'),
    ("grow", "leaf_takes_one_row", LEAF, '{"value": y[0]}'),
    ("grow", "leaf_labels_as_positions", LEAF, '{"value": np.bincount(y).argmax()}'),
    ("grow", "leaf_holds_position", LEAF, '{"value": np.unique(y, return_counts=True)[1].argmax()}'),
    ("grow", "leaf_label_converted", LEAF, '{"value": int(majority(y))}'),
    ("grow", "bare_label", LEAF, "majority(y)"),
    ("grow", "node_is_none", f"None:\n        return {LEAF}", "None:\n        return"),
    ("grow", "wrong_keys", '"threshold": threshold', '"cut": threshold'),
    ("grow", "split_has_value", '"feature": feature,', '"feature": feature, "value": 0,'),
    ("grow", "cyclic_tree", "    return {\n", "    node = {\n", "    }\n",
     '    }\n    node["left"] = node\n    return node\n'),
    ("grow", "not_a_column", "best_split(X[:, j], y) for", "best_split(X[j], y) for"),
    ("grow", "grow_sides_swapped", MASK, MASK.replace("<=", ">")),
    ("grow", "skips_last_feature", "range(X.shape[1])", "range(X.shape[1] - 1)", CHOOSE,
     f"{CHOOSE[:-1]}, default=0)", "splits[feature]", "splits.get(feature, (None, 0))"),
    ("grow", "draws_without_max_features", "if max_features is not None:", "if True:", "if rng is None or max_features < 1", "if False"),
    ("grow", "divided_by_other_column", MASK, "X[:, -1] <= threshold"),
    ("grow", "fixed_width", "range(X.shape[1])", "range(2)"),
    ("grow", "last_useful_feature", CHOOSE, "max(features, key=lambda j: (splits[j][1] > 0, j))"),
    ("grow", "changes_arguments", ARRAYS, "X.sort(axis=0)"),
    ("grow", "shares_results", NUMPY, f"{NUMPY}\nLEAVES = {{}}", LEAF,
     f"LEAVES.setdefault(majority(y), {LEAF})"),
    ("grow", "random_answers", ARRAYS, "rows = np.random.randint(len(y), size=len(y)); X, y = X[rows], y[rows]"),
    ("gini", "first_useful_feature", CHOOSE, "max(features, key=lambda j: splits[j][1] > 0)"),
    ("gini", "good_enough_ends_search", CHOOSE, "max(features, key=lambda j: min(splits[j][1], 0.49))"),
    ("gini", "tie_to_highest", CHOOSE, "max(features, key=lambda j: (splits[j][1], j))"),
    ("gini", "tie_by_threshold", CHOOSE, "max(features, key=lambda j: (splits[j][1], splits[j][0] or 0))"),
    ("gini", "gains_rounded", CHOOSE, "max(features, key=lambda j: round(splits[j][1], 6))"),
    ("grow", "children_unweighted", *searching("gini(y) - (gini(a) + gini(b)) / 2")),
    ("gini", "threshold_tie_to_highest", *searching(GAIN, beats=">=")),
    ("gini", "threshold_rounded", '"threshold": threshold', '"threshold": round(threshold, 8)'),
    ("gini", "data_converted", ARRAYS, "X = X.astype(np.float32)"),
    ("gini", "grow_equal_goes_right", MASK, MASK.replace("<=", "<")),
    ("generated", "only_leading_features", "range(X.shape[1])", "range(min(X.shape[1], 16))"),
    ("generated", "rng_without_subsets", ARRAYS,
     "X = X[:, rng.permutation(X.shape[1])] if rng and not max_features else X"),
]
# fmt: on


@pytest.mark.parametrize("bug", BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_fails_where_it_is_taught_and_is_named(tmp_path, bug):
    stage, name, *edits = bug
    assert first_bug(tmp_path, "grow", edits) == (stage, name)
