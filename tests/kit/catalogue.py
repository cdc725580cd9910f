"""Wrong and right solutions, each as a small edit of the reference."""

WALK = 'goes_left = x[tree["feature"]] <= tree["threshold"]'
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
VOTES = "[predict_tree(tree, x) for tree in trees]"
VOTE = f"majority({VOTES})"
ANSWERS = f"np.array([{VOTE} for x in X])"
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


def voting(pick):
    return VOTE, f"(lambda v: {pick})({VOTES})"


STEPPING = f"""{NUMPY}
def stepping(rng, width, size):
    drawn = set()
    for j in rng.integers(width, size=size):
        while j % width in drawn:
            j += 1
        drawn.add(j % width)
    return drawn
"""
GAIN = "gini(y) - p * gini(a) - (1 - p) * gini(b)"

# (the stage that must fail, the diagnosis, the edits), by exercise.
# fmt: off
MISTAKES = {
    "predict_tree": [
        ("predict", "predict_equal_goes_right", WALK, WALK.replace("<=", "<")),
        ("predict", "predict_sides_swapped", WALK, WALK.replace("<=", ">")),
        ("predict", "predict_inexact", WALK, WALK + " + 1e-9"),
        ("predict", "predict_inexact", '<= tree["threshold"]', '<= x.dtype.type(tree["threshold"])'),
        ("predict", "predict_wrong_column", 'x[tree["feature"]]', "x[0]"),
        ("predict", "label_zero", '"value" not in tree', 'not tree.get("value")'),
        ("predict", "predict_stops_short", "while ", "if "),
        ("predict", "key_not_in_node", 'tree["threshold"]', 'tree["treshold"]'),
        ("predict", "predict_returns_child", 'tree = tree["left"] if', 'return tree["left"] if'),
        ("predict", "predict_returns_leaf", 'return tree["value"]', "return tree"),
        ("predict", "label_converted", 'return tree["value"]', 'return float(tree["value"])'),
        ("predict", "returns_nothing", 'return tree["value"]', 'print(tree["value"])'),
        ("predict", "changes_arguments", 'return tree["value"]', 'return tree.pop("value")'),
        ("predict", "changed_signature", "x: Array)", "x: Array, depth)"),
        ("predict", "remembers", "x: Array)", "x: Array, seen={})", 'return tree["value"]',
         'return seen.setdefault(tuple(x), tree["value"])'),
    ],
    "grow": [
        ("grow", "one_level_short", "depth >= max_depth", "depth + 1 >= max_depth"),
        ("grow", "one_level_over", "depth >= max_depth", "depth > max_depth"),
        ("grow", "max_depth_zero", "max_depth is not None", "max_depth"),
        ("grow", "depth_not_increased", LEFT, LEFT.replace(" + 1", "")),
        ("grow", "depth_counted_twice", "max_depth, max_features, rng", "max_depth - 1, max_features, rng"),
        ("grow", "own_depth_limit", STOP, STOP + " or depth == 10"),
        ("grow", "two_rows_not_split", STOP, STOP + " or len(y) <= 2"),
        ("grow", "nearly_pure_stops", "gini(y) == 0", "gini(y) < 0.01"),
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
    ],
    "forest_predict": [
        ("vote", "vote_tie_to_first", *voting("max(v, key=v.count)")),
        ("vote", "vote_tie_to_larger", *voting("max(v, key=lambda k: (v.count(k), k))")),
        ("vote", "vote_tie_not_smaller", *voting("max(set(v), key=v.count)")),
        ("vote", "vote_averaged", *voting("round(np.mean(v))")),
        ("vote", "vote_labels_as_positions", *voting("np.bincount(v).argmax()")),
        ("vote", "vote_labels_converted", ANSWERS, f"{ANSWERS}.astype(float)"),
        ("vote", "only_first_tree", "for tree in trees", "for tree in trees[:1]"),
        ("vote", "skips_trees", "for tree in trees", "for tree in trees[:100]"),
        ("vote", "only_one_row", "for x in X", "for x in X[:1]"),
        ("vote", "one_answer_per_tree", ANSWERS, "[majority([predict_tree(t, x) for x in X]) for t in trees]"),
        ("vote", "answers_not_a_list", ANSWERS, f"({VOTE} for x in X)"),
        ("vote", "changes_arguments", "    return np", "    trees.reverse()\n    return np"),
        ("generated", "rows_interfere", "for x in X", "for x in X[:1024]"),
    ],
    "bagging": [
        ("bagging", "sample_no_repeats", "rng.integers(n, size=n)", "rng.permutation(n)"),
        ("bagging", "sample_range", "rng.integers(n, size=n)", "rng.integers(max(n - 1, 1), size=n)"),
        ("bagging", "ignores_rng", "rng.integers(n,", "np.random.randint(n,"),
        ("bagging", "oob_in_bag_trees_vote", "row not in bag", "row in bag"),
        ("bagging", "oob_all_trees_vote", "row not in bag", "True"),
        ("bagging", "oob_uncovered_rows_count", "np.mean(mistakes)", "sum(mistakes) / len(y)"),
        ("bagging", "oob_empty_jury", "if votes:", "if True:"),
        ("bagging", "oob_tie", "majority(votes)", "max(votes, key=votes.count)"),
        ("bagging", "tuning_choice", "min(zip(", "max(zip("),
        ("bagging", "tuning_order", "return best, errors", "return best, sorted(errors)"),
        ("bagging", "tuning_tie", "return best,", "return candidates[np.argmin(errors)],"),
        ("bagging", "tuning_candidate", "max_depth, max_features, rng)", "max_depth)"),
        ("bagging", "tuning_forest", "[bootstrap(len(y), rng) for _ in range(n_trees)]",
         "[bootstrap(len(y), rng) for _ in range(n_trees)]; max_depth = 5"),
        ("bagging", "tuning_leak", "grow(X[rows], y[rows],", "grow(X, y,"),
    ],
    "boosting": [
        ("boosting", "boost_fits_labels", "fit_stump(X, y - F)", "fit_stump(X, y)"),
        ("boosting", "boost_wrong_sign", "fit_stump(X, y - F)", "fit_stump(X, F - y)"),
        ("boosting", "boost_full_steps", "F += eta * ", "F += "),
        ("boosting", "boost_forgets", "F += eta", "F = start + eta"),
        ("boosting", "boost_integers", "np.full(len(y), start)", "np.full_like(y, start)", "F += eta", "F = F + eta"),
        ("boosting", "boost_start", "start = float(y.mean())", "start = 0.0"),
        ("boosting", "sum_without_start", "[start + eta", "[eta"),
        ("boosting", "sum_averaged", "in stumps) for", "in stumps) / len(stumps) for"),
    ],
    "importance": [
        ("importance", "importance_no_baseline", " - baseline)", ")"),
        ("importance", "importance_sign", "float(np.mean(rises))", "-float(np.mean(rises))"),
        ("importance", "importance_rescaled", "float(np.mean(rises))", "abs(np.mean(rises))"),
        ("importance", "importance_not_a_mean", "np.mean(rises)", "sum(rises)"),
        ("importance", "importance_column_blanked", "rng.permutation(X[:, j])", "0"),
        ("importance", "importance_one_shuffle", "range(repeats)", "range(1)"),
        ("importance", "importance_left_shuffled", "shuffled = X.copy()", "shuffled = shuffled if j else X.copy()"),
        ("importance", "changes_arguments", "X.copy()", "X"),
    ],
}

# Each uses one of the freedoms that a solution has.
RIGHT = {
    "a draw by permutation": ("grow", DRAW, "sorted(rng.permutation(features)[:max_features])"),
    "spawned generators": ("grow", ONWARDS, "max_features, rng and rng.spawn(1)[0], depth + 1)"),
    "wasted draws": ("grow", ARRAYS, "rng and rng.random(3)"),
    "extra keys": ("grow", '"feature": feature,', '"rows": X, "feature": feature, "node": object(),'),
    "empty keys on a leaf": ("grow", LEAF, '{"value": majority(y).item(), "left": None, "feature": None}'),
    "a threshold off by rounding": ("grow", '"threshold": threshold',
        '"threshold": (lambda a, b: a + (b - a) / 2)(X[left, feature].max(), X[~left, feature].min())'),
    "the textbook search": ("grow", *searching(GAIN)),
    "prints and a demo": ("grow", ARRAYS, "print(X, y)", "    }\n",
        "    }\nX = np.eye(2)\nprint(grow(X, np.arange(2), 1))\n"),
    "imports as a script would": ("forest_predict", "from kata.given", "from given", "from kata.pred", "from pred"),
    "an array of objects": ("forest_predict", ANSWERS, f"{ANSWERS}.astype(object)"),
    "a tuple": ("forest_predict", ANSWERS, f"tuple({ANSWERS})"),
    "other parameter names": ("forest_predict", "X: Array)", "rows: Array)", "in X]", "in rows]"),
}
# fmt: on
