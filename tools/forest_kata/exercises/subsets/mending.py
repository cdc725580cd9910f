"""How to look for the line of a bug in the feature subsets."""

from functools import cache

import numpy as np

from forest_kata.exercises.common.mending import TEST, VALUE, Mending, Rewrite, Trial
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.datasets import graded
from forest_kata.exercises.grow.mending import ONWARDS
from forest_kata.exercises.grow.mending import REWRITES as GENERAL_REWRITES
from forest_kata.exercises.grow.mending import trials as general_trials
from forest_kata.trees import Array

_DRAWS = r"rng|random|max_features|choice|sample"
_DRAW = "sorted(rng.choice(X.shape[1], max_features, replace=False))"

REWRITES = [
    Rewrite("with_replacement", 1, "A.choice(*R)", "A.choice(*R, replace=False)"),
    Rewrite("wrong_draw", 1, "A.choice(*R)", "sorted(A.choice(*R)) | rng.choice(*R)"),
    Rewrite("wrong_draw", 1.5, "A.choice(B, *R)", "A.choice(X.shape[1], *R)"),
    Rewrite("wrong_draw", 1.8, "A.choice(B, *R)", "A.choice(B, max_features, replace=False)"),
    Rewrite("wrong_draw", 1, "A.sample(B, C)", "rng.choice(B, C, replace=False)"),
    Rewrite("wrong_draw", 1, "A.integers(B, C, D)", "rng.choice(C, D, replace=False)"),
    Rewrite("wrong_draw", 1, "A.integers(B, C, size=D)", "rng.choice(C, D, replace=False)"),
    Rewrite("wrong_draw", 1, "A.integers(B, size=C)", "rng.choice(B, C, replace=False)"),
    Rewrite("wrong_draw", 2, VALUE, "sorted(A)", near=_DRAWS),
    Rewrite("wrong_draw", 2, VALUE, _DRAW, near=r"^(?!.*grow).*(rng|random|max_features)"),
    Rewrite("wrong_draw", 3.5, VALUE, _DRAW, near="range"),
    Rewrite("rng_copied", 1, "F(rng)", "rng"),
    Rewrite("wrong_value", 1, "np.random", "rng"),
    Rewrite("wrong_value", 1, "random", "rng"),
    Rewrite("wrong_value", 1.5, "A.default_rng(*R)", "rng"),
    Rewrite("wrong_value", 1.5, "A.RandomState(*R)", "rng"),
    Rewrite(
        "wrong_value",
        0.5,
        VALUE,
        "max_features",
        near=r"^\w+ ?= ?.*(sqrt|//|\*\*|max_features [-+])",
    ),
    Rewrite(
        "wrong_condition",
        2,
        TEST,
        "max_features is not None | max_features is None",
        near=_DRAWS + "|None",
    ),
    Rewrite(
        "position_for_item",
        1,
        VALUE,
        "N[A]",
        near=r"argmax|index\(|feature.?\]? ?[:=]|^\w+ ?= ?\w+$",
    ),
    Rewrite("position_for_item", 2, "X[:, A]", "X[:, N[A]]"),
    Rewrite("max_features_not_passed_down", 1, "grow(*R)", "grow(*R, max_features=max_features)"),
    Rewrite("rng_not_passed_down", 1, "grow(*R)", "grow(*R, rng=rng)"),
    Rewrite("wrong_arguments", 1.5, "grow(A, B, *R)", ONWARDS),
    *(rewrite for rewrite in GENERAL_REWRITES if rewrite.bug == "missing_stop"),
]


def _case(data: tuple[Array, Array], max_features: int, max_depth: int = 1) -> GrowCase:
    return GrowCase(*data, max_depth, max_features, seed=0)


@cache
def _trials() -> list[Trial]:
    X, y = graded([1, 2, 3])
    spread = X + np.array([0, 10, 20]), y  # a threshold then tells which column it came from
    steps = np.array([0, 1, 1, 2, 2, 3])
    three_splits = np.tile(steps[:, None] / 1, 2), steps
    return [
        Trial(_case(spread, 3), repeats=8),
        Trial(_case(graded([2, 2, 2]), 3), repeats=8),
        Trial(_case(spread, 1), repeats=20, variety=3),
        Trial(_case(spread, 2), repeats=20, variety=2),
        Trial(_case(graded([0, 2]), 1), repeats=12, variety=2),
        Trial(_case(three_splits, 1, max_depth=3), repeats=20, variety=5),
        *general_trials()[::3],
    ]


MENDING = Mending(
    _trials,
    REWRITES,
    subject=("max_features", "rng"),
    not_begun="max_features_ignored",
    budget=8000,
)
