"""How to look for the line of a bug in the Forest class."""

from functools import cache

from forest_kata.exercises.common.mending import BEFORE, VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.forest.cases import FitCase, ForestPredictCase, SharesCase

_SAMPLE = "N.integers(len(y), size=len(y))"
_DRAWS = r"choice|integers|randint|permutation|range\(len|arange"

REWRITES = [
    Rewrite("fit_returns_nothing", 0.5, VALUE, "self", near="^return"),
    Rewrite("forest_keeps_old_trees", 1, BEFORE, "self.trees_ = []", near="^for"),
    Rewrite("forest_classes", 1, VALUE, "np.unique(y)", near=r"classes_ ?="),
    Rewrite("forest_tree_count", 1, "range(A)", "range(self.n_trees)"),
    Rewrite("forest_sample_unfair", 1, VALUE, _SAMPLE, near=_DRAWS),
    Rewrite("forest_labels_apart", 1, "grow(X[A], B, *R)", "grow(X[A], y[A], *R)"),
    Rewrite("forest_labels_apart", 1, "grow(X, y[A], *R)", "grow(X[A], y[A], *R)"),
    Rewrite("forest_no_bootstrap", 1, "grow(X, y, *R)", "grow(X[N], y[N], *R)"),
    Rewrite("forest_depth", 1, "grow(A, B, C, *R)", "grow(A, B, self.max_depth, *R)"),
    Rewrite("forest_max_features", 1.5, "grow(A, B, C, *R)", "grow(A, B, C, self.max_features, N)"),
    Rewrite("ignores_rng", 1, "A.default_rng(*R)", "A.default_rng(self.seed)"),
    Rewrite("forest_vote", 2, VALUE, "forest_predict(self.trees_, X)", near="^return"),
    Rewrite("shares_are_counts", 1, VALUE, "np.array(A) / self.n_trees", near="^return"),
    Rewrite("shares_are_counts", 1.5, "A / B", "A / len(self.trees_)"),
    Rewrite("shares_transposed", 1, VALUE, "np.array(A).T", near="^return"),
    Rewrite("shares_columns", 1, VALUE, "self.classes_", near=r"\bfor\b"),
    *(
        Rewrite("missing_self", 0.4, name, f"self.{name}")
        for name in ("n_trees", "max_depth", "max_features", "seed", "trees_", "classes_")
    ),
]


@cache
def _trials() -> list[Trial]:
    labels = ("oak", "ash", "elm", "fir")
    cases = [
        FitCase(labels, 2),
        FitCase(labels, 2, twice=True),
        FitCase(tuple(range(12)), 2, max_depth=2),
        ForestPredictCase(labels, 4),
        SharesCase(labels, 3),
        FitCase(labels[:3], 30, max_features=1),
    ]
    return [*map(Trial, cases), Trial(FitCase(labels, 4), repeats=4)]


MENDING = Mending(_trials, REWRITES, budget=1500, call_depth=60)
