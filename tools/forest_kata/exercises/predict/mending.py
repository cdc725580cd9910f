"""How to look for the line of a bug in predict_tree."""

from functools import cache

from forest_kata.exercises.common.mending import BEFORE, TEST, VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.predict.bugs import LINEUP
from forest_kata.runner.flattening import TREE_KEYS

REWRITES = [
    Rewrite("label_zero", 1, "A.get('value')", "'value' in A"),
    Rewrite("label_zero", 1, "not A.get('value')", "'value' not in A"),
    Rewrite(
        "wrong_leaf_test",
        2,
        TEST,
        "'value' in N | 'value' not in N",
        near=r"value|left|right|feature|isinst|type|len",
    ),
    Rewrite("predict_returns_leaf", 1, VALUE, "A['value']", near="return"),
    Rewrite("wrong_value", 2, "A['feature']", "x[A['feature']]"),
    Rewrite("wrong_value", 2, "x[A]", "x[N['feature']]"),
    Rewrite("wrong_value", 3, "A <= B", "A[N] <= B | A[N['feature']] <= B | x[A] <= B"),
    Rewrite("wrong_value", 3, "A > B", "A[N] > B | A[N['feature']] > B | x[A] > B"),
    Rewrite("predict_inexact", 2, "A < B or C", "A <= B"),
    Rewrite("predict_stops_short", 2, "A['value']", "predict_tree(A, x)"),
    Rewrite("predict_root_leaf", 2, BEFORE, "if 'value' in tree: return tree['value']"),
    Rewrite("wrong_arguments", 1, "F(A)", "F(A, x)"),
    Rewrite("wrong_value", 2, VALUE, "predict_tree(A, x)", near="return"),
    *(Rewrite("key_as_attribute", 1, f"A.{key}", f"A['{key}']") for key in TREE_KEYS),
]


@cache
def _trials() -> list[Trial]:
    cases = sorted(LINEUP.probes(), key=lambda case: len(repr(case)))
    return [Trial(case, LINEUP.right(case)) for case in cases]


MENDING = Mending(_trials, REWRITES, budget=5000, call_depth=200)
