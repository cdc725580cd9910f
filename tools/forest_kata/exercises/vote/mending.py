"""How to look for the line of a bug in forest_predict."""

from functools import cache

from forest_kata.exercises.common.mending import VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.common.rewrites import BY_BINCOUNT, PICKING_A_LABEL
from forest_kata.exercises.vote.bugs import LINEUP

REWRITES = [
    *PICKING_A_LABEL,
    *(Rewrite("vote_labels_as_positions", 1, find, "majority(A)") for find in BY_BINCOUNT),
    Rewrite("wrong_axis", 2, VALUE, "list(zip(*A))", near=r"\bfor\b"),
    Rewrite("wrong_axis", 2, "A.T", "A"),
    Rewrite("wrong_axis", 2, "A.reshape(*R)", "A.T"),
    Rewrite("wrong_axis", 2, "A[B]", "A[:, B]"),
    Rewrite("wrong_axis", 2, "A[:, B]", "A[B]"),
    Rewrite(
        "wrong_value", 3, "predict_tree(A, B)", "predict_tree(A, B[N]) | predict_tree(A[N], B)"
    ),
    Rewrite(
        "not_the_majority",
        3,
        VALUE,
        "[majority(votes) for votes in N] | [majority(votes) for votes in zip(*N)]",
        near=r"axis|mode|mean|round",
    ),
    Rewrite("position_for_item", 3, VALUE, "N[A]", near="append|return"),
]


@cache
def _trials() -> list[Trial]:
    small = [case for case in LINEUP.probes() if len(repr(case)) < 3000]
    return [Trial(case, LINEUP.right(case)) for case in sorted(small, key=lambda c: len(repr(c)))]


MENDING = Mending(_trials, REWRITES, budget=4000)
