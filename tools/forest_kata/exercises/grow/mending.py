"""How to look for the line of a bug in grow."""

from dataclasses import replace
from functools import cache

from forest_kata.exercises.common.mending import BEFORE, TEST, VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.common.rewrites import BY_BINCOUNT, PICKING_A_LABEL
from forest_kata.exercises.grow.model import GrowModel
from forest_kata.exercises.grow.probes import probes

LEAF = "{'value': majority(y)}"
ONWARDS = "grow(A, B, max_depth, max_features, rng, depth + 1)"
_CHOICE = r"\b(max|min|sorted)\("

REWRITES = [
    *(replace(rewrite, rank=rewrite.rank + 1) for rewrite in PICKING_A_LABEL),
    *(Rewrite("leaf_labels_as_positions", 0.9, find, "majority(A)") for find in BY_BINCOUNT),
    Rewrite("not_the_majority", 1, "{'value': A}", LEAF),
    Rewrite("bare_label", 1, VALUE, "{'value': A}", near="return"),
    Rewrite("wrong_value", 1.5, VALUE, LEAF, near="return"),
    Rewrite("split_has_value", 1.5, "A.update(*R)", "A = dict(*R)"),
    Rewrite(
        "split_has_value", 2, BEFORE, "del N['value']", near=r"^return \w+$|\[.(feature|left).\] ?="
    ),
    Rewrite("wrong_number", 1, "-A", "0", near=r"= ?-|inf"),
    Rewrite("wrong_number", 1, "float('-inf')", "0"),
    Rewrite("wrong_mask", 2, "1 - A", "A == 0"),
    Rewrite("missing_stop", 1.5, BEFORE, f"if N is None: return {LEAF}", near=r"<|>"),
    Rewrite("missing_stop", 4, BEFORE, f"if N <= 0: return {LEAF}", near=r"<|>"),
    Rewrite("missing_stop", 3, BEFORE, f"if not N: return {LEAF}", near=r"max\(|min\(|sort|\[0\]"),
    Rewrite("missing_stop", 3, BEFORE, "if N is None: continue", near=r"<|>"),
    Rewrite("missing_stop", 2, TEST, "A or depth == max_depth", near=r"len|gini|all|pure"),
    Rewrite("missing_stop", 3, BEFORE, f"if depth == max_depth: return {LEAF}", near="^(if|for)"),
    Rewrite("wrong_condition", 2, TEST, "depth == max_depth", near="depth"),
    Rewrite("wrong_condition", 2, VALUE, "len(set(y)) == 1", near=r"==|all\("),
    Rewrite("wrong_condition", 2, TEST, "len(set(y)) == 1", near=r"len|gini|all|sum|pure|\[0\]"),
    Rewrite("wrong_condition", 3, TEST, "N is None", near=r"None|<|==|not"),
    Rewrite("rounding_taken_for_gain", 2, "A > B", "A > B + 1e-12"),
    Rewrite("rounding_taken_for_gain", 3, "A < B", "A < B - 1e-12"),
    Rewrite("rounding_taken_for_gain", 3, "A <= 0", "A <= 1e-12"),
    Rewrite("grow_equal_goes_right", 0.9, "A[:, B] < C", "A[:, B] <= C"),
    Rewrite("rng_without_subsets", 0.9, TEST, "max_features is not None", near="rng"),
    Rewrite(
        "draws_without_max_features",
        1.5,
        VALUE,
        "range(X.shape[1]) if max_features is None else A",
        near=r"^(?!.*grow).*(rng|random)\.",
    ),
    Rewrite("pair_misread", 1, "best_split(*R)", "best_split(*R)[0] | best_split(*R)[1]"),
    Rewrite("not_a_column", 1, "A[B]", "A[:, B]", near=r"X|<|>|split"),
    Rewrite("not_a_column", 1, "A[:][B]", "A[:, B]"),
    Rewrite("not_a_column", 1, "A[B, :]", "A[:, B]"),
    Rewrite("not_a_column", 2, "A[:, B]", "A[B]"),
    Rewrite(
        "threshold_of_other_feature", 2.5, BEFORE, "M = best_split(X[:, N], y)[0]", near=r"\] ?<"
    ),
    Rewrite("not_a_column", 2, "best_split(A, B)", "best_split(A[:, N], B)"),
    Rewrite("not_a_column", 3, "A <= B", "A[:, N] <= B | A[N] <= B"),
    Rewrite("depth_in_wrong_place", 1, "grow(A, B, C, D)", "grow(A, B, C, depth=D)"),
    Rewrite(
        "depth_in_wrong_place",
        0.8,
        "grow(A, B, C, depth + 1, D, *R)",
        "grow(A, B, C, max_features, rng, depth + 1)",
    ),
    Rewrite("depth_in_wrong_place", 0.8, "grow(A, B, C, D, depth + 1)", ONWARDS),
    Rewrite("depth_not_increased", 1, "grow(*R)", "grow(*R, depth=depth + 1)"),
    Rewrite("wrong_arguments", 2.5, "grow(A, B, *R)", ONWARDS),
    Rewrite("wrong_arguments", 3, "grow(A, B, *R)", "grow(A, B[N], *R) | grow(A[N], B, *R)"),
    Rewrite("off_by_one", 1, "depth", "depth + 1", near=r"\w\(|^\w+ ?= ?depth$"),
    Rewrite("wrong_value", 2, "F(X.shape)", "X.shape[1]"),
    Rewrite("wrong_value", 2, VALUE, "depth + 1", near=r"^\w*depth\w* ?="),
    Rewrite("children_get_lists", 2, "grow(A, B, *R)", "grow(np.array(A), np.array(B), *R)"),
    Rewrite(
        "wrong_ranking",
        2,
        "max(A)",
        "max(A, key=lambda s: s[0]) | max(A, key=lambda s: s[1]) | max(A, key=lambda s: s[2])",
    ),
    Rewrite("wrong_ranking", 2, "lambda A: (B, C)", "lambda A: (B, -C) | lambda A: B"),
    Rewrite(
        "wrong_ranking",
        3,
        "lambda A: B",
        "lambda A: (B, -A[0]) | lambda A: (B, A[0]) | lambda A: -B",
        near=_CHOICE + "|key",
    ),
    Rewrite("wrong_ranking", 2, "sorted(A, reverse=True)", "sorted(A, key=lambda s: -s[0])"),
    Rewrite("wrong_ranking", 2, "A.sort(reverse=True)", "A.sort(key=lambda s: -s[0])"),
    Rewrite("wrong_ranking", 2, "(A, B, C)", "(A, -B, C)"),
    Rewrite("wrong_ranking", 2, "np.argsort(A)[-1]", "np.argmax(A)"),
    Rewrite("wrong_ranking", 2, "np.argsort(A)[::-1]", "np.argsort(-np.array(A), kind='stable')"),
    Rewrite("wrong_ranking", 2, "sorted(A, key=B)[-1]", "max(A, key=B)"),
    Rewrite(
        "wrong_ranking",
        3,
        "A[-1]",
        "max(A, key=lambda s: s[0]) | max(A, key=lambda s: s[1]) | max(A, key=lambda s: s[2])",
    ),
    Rewrite("wrong_value", 3, VALUE, "best_split(X[:, N], y)[0]", near="mean|median"),
    Rewrite("threshold_not_midpoint", 1.5, VALUE, "(A + N) / 2", near=r"^\w+ ?= ?\w+$"),
    Rewrite(
        "threshold_not_midpoint",
        2,
        "A[B]",
        "(A[B] + A[B + 1]) / 2 | (A[B - 1] + A[B]) / 2",
        near=r"^\w+ ?= ?\w+\[[^\]]*\]$",
    ),
    Rewrite("threshold_not_midpoint", 3, "A[:-1]", "(A[:-1] + A[1:]) / 2"),
    Rewrite(
        "threshold_not_midpoint",
        2,
        "np.unique(A)",
        "np.convolve(np.unique(A), [0.5, 0.5], 'valid')",
    ),
    Rewrite(
        "children_unweighted",
        1,
        "(F(A) + F(B)) / 2",
        "(len(A) * F(A) + len(B) * F(B)) / (len(A) + len(B))",
    ),
    Rewrite(
        "children_unweighted",
        1,
        "F(A) + F(B)",
        "(len(A) * F(A) + len(B) * F(B)) / (len(A) + len(B))",
    ),
    Rewrite(
        "children_unweighted",
        1,
        "C - F(A) - F(B)",
        "C - (len(A) * F(A) + len(B) * F(B)) / (len(A) + len(B))",
    ),
    Rewrite("wrong_arithmetic", 3, VALUE, "gini(N) | 1 - np.sum(N**2)", near=r"\*|sum|log"),
]

_LEAVES, _RANKING = r"value|label|count|major|common|leaf", r"gain|best|max\(|min\(|sort|arg"
SUSPECTS = {
    "too_deep": r"depth|level",
    "early_leaf": r"^(el)?if |depth|range|return \w+ [=<>]",
    "needless_split": r"^(el)?if |gain",
    "midpoint": r"/ ?2|thr|\bt\b|round",
    "threshold": r"thr|\bt\b|gini|range",
    **dict.fromkeys(["leaf_label", "leaf_tie", "leaf_not_label", "split_has_value"], _LEAVES),
    **dict.fromkeys(["bare_label", "node_is_none", "wrong_keys"], r"return|\{"),
    **dict.fromkeys(["feature", "feature_tie"], _RANKING),
}


@cache
def trials() -> list[Trial]:
    small = [case for case in probes() if len(case.y) < 50]
    return [Trial(case, GrowModel()(case)) for case in sorted(small, key=lambda case: case.X.size)]


MENDING = Mending(
    trials,
    REWRITES,
    later_work=("max_features", "rng"),
    suspects=SUSPECTS,
    stages=("grow", "gini"),
    budget=9000,
)
