"""Recognises a bug of `grow`, by models that choose or make their splits wrongly."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Failure, failure_on
from forest_kata.exercises.common.labels import label_cures
from forest_kata.exercises.common.observe import observe
from forest_kata.exercises.common.rivals import NO_NAME, Lineup, Model
from forest_kata.exercises.grow import wrong_choices as choices
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.grow.model import (
    DIGITS,
    SMALL,
    BestCut,
    GrowModel,
    Node,
    best,
    each,
    over,
    search,
    useful,
)
from forest_kata.exercises.grow.probes import probes
from forest_kata.exercises.grow.wrong_choices import by, cutting_at, scoring
from forest_kata.exercises.grow.wrong_stops import LEAVES, STOPPING
from forest_kata.runner.program import Program
from forest_kata.trees import Tree


def thresholds(*changes: Callable[[float], Any]) -> list[Model]:
    """The threshold is changed only in the tree, or before the rows are divided."""
    stored = over(changes, lambda f, tree, options: tree | {"threshold": f(tree["threshold"])})
    early = [cutting_at(partial(lambda f, x, a, b: f((a + b) / 2), change)) for change in changes]
    return each("store", *stored) + each("search", *early) + each("search", *early, smallest_side=1)


def _without_repeats(node: Node) -> Node:
    rows = [(*x, label) for x, label in zip(node.X.tolist(), node.labels, strict=True)]
    kept = [rows.index(row) for row in dict.fromkeys(rows)]
    return replace(node, X=node.X[kept], y=node.y[kept])


def _first_labels(node: Node, side: str) -> Node:
    assert node.parent is not None
    y = node.parent.y
    return replace(node, y=y[: len(node.y)] if side == "left" else y[len(y) - len(node.y) :])


def _sorted_apart(node: Node) -> Node:
    return replace(node, X=np.sort(node.X, axis=0), y=np.sort(node.y))


def _useful_so_far(node: Node) -> list[int]:
    if node.parent is None:
        return list(range(node.X.shape[1]))
    return [j for j in _useful_so_far(node.parent) if node.parent.cuts.best[j]]


def _mixing(part: str, source: Callable[[list[BestCut]], BestCut]) -> list[Model]:
    """One part of the split comes from a column that did not win."""

    def choose(options: list[BestCut]) -> BestCut | None:
        top = best(options)
        return top and top._replace(**{part: getattr(source(options), part)})

    def store(tree: Tree, options: list[BestCut]) -> Tree:
        return tree | {part: getattr(source(options), part)}

    return [
        GrowModel(choose=choose),
        GrowModel(choose=choose, smallest_side=1),
        GrowModel(store=store),
    ]


def _own_gain(node: Node, j: int) -> BestCut:
    """`gain, threshold = best_split(...)`: the two are taken for each other."""
    _, threshold, gain = search(node, j)
    return BestCut(j, gain, threshold)


_CHOOSING: dict[str, Sequence[Model]] = {
    "tie_to_highest": each("choose", by(lambda o: (o.gain, o.feature))),
    "tie_by_threshold": each(
        "choose",
        by(lambda o: (o.gain, o.threshold)),
        by(lambda o: (o.gain, o.threshold, o.feature)),
        by(lambda o: (o.gain, -o.threshold)),
    ),
    "threshold_tie_to_highest": each("search", choices.last_best),
    "last_useful_feature": each("choose", by(lambda option: option.feature)),
    "first_useful_feature": each("choose", by(lambda option: -option.feature)),
    "compares_with_previous": each("choose", choices.beats_neighbour),
    "smallest_gain": each(
        "choose",
        by(lambda option: -option.gain),
        lambda o: by(lambda option: -option.gain)(o) if useful(o) == o else None,
    ),
    "compares_thresholds": each(
        "choose", by(lambda o: (o.threshold, o.gain)), by(lambda o: o.threshold)
    ),
    "threshold_and_gain_swapped": each("search", _own_gain)
    + each("search", _own_gain, choose=choices.among(lambda option: (option.gain or 0) > 0))
    + each("store", lambda tree, options: tree | {"threshold": max(o.gain for o in options)}),
    "gains_rounded": each(
        "choose",
        *(way for n in DIGITS for way in choices.rounded(partial(round, ndigits=n))),
        *choices.rounded(np.float32),
        *choices.rounded(np.float16),
        *(way for margin in SMALL for way in choices.with_margin(margin)),
    ),
    "children_unweighted": scoring(weights=lambda p: (0.5, 0.5))
    + scoring(weights=lambda p: (1, 1))
    + scoring(weights=lambda p: (0.5, 0.5), floor=-math.inf)
    + scoring(weights=lambda p: (1, 1), floor=-math.inf),
    "weights_swapped": scoring(weights=lambda p: (1 - p, p)),
    "not_gini": scoring(choices.entropy) + scoring(choices.error_rate),
    "only_first_feature": each("columns", lambda node: [0]),
    "only_last_feature": each("columns", lambda node: [node.X.shape[1] - 1]),
    "skips_first_feature": each("columns", lambda node: range(1, node.X.shape[1])),
    "skips_last_feature": each("columns", lambda node: range(node.X.shape[1] - 1)),
    "fixed_width": each("columns", *over(range(2, 6), lambda width, node: range(width))),
    "only_leading_features": each(
        "columns",
        *over(
            (2, 3, 4, 5, 8, 10, 16, 20, 32), lambda most, node: range(min(most, node.X.shape[1]))
        ),
        lambda node: range(min(node.X.shape)),
        lambda node: range(math.isqrt(node.X.shape[1])),
    ),
    "rows_counted_as_columns": each("columns", lambda node: range(len(node.X))),
    "searches_all_rows": each("search", lambda node, j: search(node.root, j)),
    "labels_sorted_alone": each(
        "search",
        lambda node, j: search(_sorted_apart(node), j),
        lambda node, j: search(replace(node, y=np.sort(node.y)), j),
        lambda node, j: search(replace(node, X=np.sort(node.X, axis=0)), j),
    ),
    "useless_features_dropped": each("columns", _useful_so_far),
    "good_enough_ends_search": each(
        "choose", *over((0.3, 0.4, 0.45, 0.475, 0.49), choices.first_above)
    ),
    "feature_used_once": each(
        "columns",
        lambda node: [j for j in range(node.X.shape[1]) if j not in node.used],
        lambda node: [j for j in range(node.X.shape[1]) if j not in node.used[-1:]],
    ),
    "one_feature_per_tree": each("columns", lambda node: node.used[:1] or range(node.X.shape[1])),
}

_SPLITTING: dict[str, Sequence[Model]] = {
    "grow_equal_goes_right": each("sides", lambda x, t: (x < t, x >= t))
    + each("sides", lambda x, t: (x < t, x >= t), smallest_side=1),
    "grow_equal_not_one_side": each(
        "sides", lambda x, t: (x <= t, x >= t), lambda x, t: (x < t, x > t)
    ),
    "grow_sides_swapped": each("sides", lambda x, t: (x > t, x <= t), lambda x, t: (x >= t, x < t)),
    "same_rows_both_sides": each(
        "sides",
        lambda x, t: (x <= t, x <= t),
        lambda x, t: (x > t, x > t),
        lambda x, t: (slice(None), slice(None)),
    ),
    "labels_left_behind": each("child", _first_labels),
    "threshold_rounded": thresholds(
        *(partial(round, ndigits=n) for n in (0, *DIGITS, 12)),
        int,
        math.floor,
        np.float32,
        np.float16,
    ),
    "threshold_not_midpoint": each(
        "search", cutting_at(lambda x, low, high: low), cutting_at(lambda x, low, high: high)
    ),
    "threshold_from_average": each(
        "search",
        choices.only_at(np.mean),
        choices.only_at(np.median),
        cutting_at(lambda x, low, high: float(np.mean(x))),
        cutting_at(lambda x, low, high: float(np.median(x))),
    ),
    "data_converted": each(
        "start",
        *over(
            (int, np.float32, np.float16), lambda kind, node: replace(node, X=node.X.astype(kind))
        ),
    ),
    "repeated_rows_dropped": each("start", _without_repeats),
    "threshold_of_other_feature": _mixing("threshold", lambda options: options[-1])
    + _mixing("threshold", lambda options: useful(options)[-1])
    + _mixing("threshold", lambda options: useful(options)[0]),
    "divided_by_other_column": [
        GrowModel(
            choose=lambda options: (
                (top := best(options)) and top._replace(feature=len(options) - 1)
            ),
            store=lambda tree, options: (
                tree | {"feature": max(options, key=lambda o: o.gain).feature}
            ),
        )
    ],
    "feature_of_other_column": _mixing("feature", lambda options: options[-1])
    + _mixing("feature", lambda options: options[0])
    + each(
        "store",
        lambda tree, options: tree | {"feature": tree["feature"] + 1},
        lambda tree, options: tree | {"feature": useful(options).index(options[tree["feature"]])},
    ),
}

_CRASHING: dict[str, Sequence[Model]] = {
    NO_NAME: [
        model
        for step in ("start", "label", "search", "sides")
        for model in each(step, lambda *arguments: 1 / 0)
    ]
}

LINEUP = Lineup(
    probes,
    GrowModel(),
    _CRASHING | STOPPING | LEAVES | _CHOOSING | _SPLITTING,
    symptoms={
        "leaf_tie": "leaf_tie_not_smaller",
        "feature_tie": "tie_not_lowest",
        "midpoint": "threshold_not_midpoint",
        "needless_split": "splits_without_gain",
        "too_deep": "passes_max_depth",
    },
    cures=[
        *label_cures(
            lambda case: set(case.y.tolist()),
            lambda case, names: replace(case, y=np.array([names[old] for old in case.y.tolist()])),
        ),
        ("integer_data", lambda case: [replace(case, X=case.X.astype(float))]),
        ("depends_on_values", lambda case: [case.ranked()]),
    ],
)


def name_bug(program: Program, failure: Failure) -> str | None:
    case = failure.case
    assert isinstance(case, GrowCase)
    if case.seed is not None:
        seen = observe(program, [case, replace(case, seed=None)] * 8)
        if [bool(one.wrong) for one in seen] == [True, False] * 8:
            return "rng_without_subsets"
    elif failure.crash and not failure_on(
        program, [replace(case, seed=0, max_features=case.X.shape[1])]
    ):
        return "draws_without_max_features"
    return LINEUP.name_bug(program, failure)
