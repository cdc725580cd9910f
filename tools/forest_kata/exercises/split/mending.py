"""How to look for the line of a bug in gini or best_split."""

import math
from functools import cache

import numpy as np

from forest_kata.exercises.common.mending import BEFORE, VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.grow.mending import REWRITES as GROW_REWRITES
from forest_kata.exercises.split import cases
from forest_kata.exercises.split.bugs import SplitModel, probes

_SHARED = ("threshold_not_midpoint", "children_unweighted", "rounding_taken_for_gain")
_AS = dict(zip(_SHARED, ("cut_at_a_value", "cut_unweighted", "noise_taken_for_gain"), strict=True))

REWRITES = [
    *(Rewrite(_AS[r.bug], r.rank, r.find, r.put, r.near) for r in GROW_REWRITES if r.bug in _AS),
    Rewrite("gini_is_purity", 1, VALUE, "1 - A", near="return"),
    Rewrite("gini_not_squared", 1, "sum(A)", "sum(np.square(list(A)))"),
    Rewrite("gini_not_squared", 1, "A * 2", "A**2"),
    Rewrite("gini_of_counts", 1.5, VALUE, "A / len(y)", near="count|sum|len"),
    Rewrite("gini_for_each_row", 1, "y", "np.unique(y)", near=r"\bfor\b"),
    Rewrite("gini_of_nothing", 1, BEFORE, "if len(y) == 0: return 0.0"),
    Rewrite("cut_between_equals", 0.8, "sorted(x)", "np.unique(x)"),
    Rewrite("cut_between_equals", 0.8, "np.sort(x)", "np.unique(x)"),
    Rewrite("cut_unsorted", 1, VALUE, "np.unique(A) | np.unique(x)", near=r"\bx\b"),
    Rewrite("cut_unsorted", 1, "x", "np.unique(x)", near=r"\bfor\b"),
    Rewrite("cut_tie_to_highest", 1, "A >= B", "A > B + 1e-12"),
    Rewrite("cut_at_a_value", 1.5, VALUE, "(A + N) / 2", near=r"= ?\w+$"),
    Rewrite("midpoint_rounds_up", 1, "(A + B) / 2", "min((A + B) / 2, np.nextafter(B, A))"),
    Rewrite("wrong_number", 1, "-A", "0.0"),
    Rewrite("wrong_number", 1, "float('-inf')", "0.0"),
    Rewrite("wrong_value", 2, VALUE, "None", near=r"= ?0|= ?x\[0\]"),
]


@cache
def _trials() -> list[Trial]:
    small = [case for case in cases.gini_cases(0) if len(case.y) < 10]
    tight = cases.SplitCase(
        np.array([above := math.nextafter(1, 2), math.nextafter(above, 2)]), np.arange(2)
    )
    columns = [
        *probes()[1:13],
        probes()[0],
        *cases.useless_cases()[:8],
        *cases.mirrored_cases()[16:32],
        tight,
    ]
    return [
        *map(Trial, [*small[::2], cases.GiniCase(np.array([]))]),
        *(Trial(case, SplitModel()(case)) for case in columns if isinstance(case, cases.SplitCase)),
    ]


MENDING = Mending(_trials, REWRITES, budget=9000)
