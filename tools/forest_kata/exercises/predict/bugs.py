"""Models of a predict_tree with one bug."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Failure
from forest_kata.exercises.common.labels import (
    CONVERSIONS,
    LABEL_SETS,
    label_cures,
    labels_in,
    relabelled,
)
from forest_kata.exercises.common.rivals import NO_NAME, Lineup
from forest_kata.exercises.predict.cases import PredictCase
from forest_kata.runner.program import Program
from forest_kata.trees import Tree, leaf, random_tree, split


@dataclass(frozen=True, eq=False)
class Walker:
    """The right walk, with each of its decisions open to replacement."""

    is_leaf: Callable[[Tree, int], Any] = lambda node, depth: "value" in node
    feature: Callable[[list[Tree]], int] = lambda path: path[-1]["feature"]
    threshold: Callable[[list[Tree]], float] = lambda path: path[-1]["threshold"]
    goes_left: Callable[[float, float], Any] = operator.le
    answer: Callable[[Tree], Any] = lambda node: node["value"]
    loses_answer: tuple[str, ...] = ()

    def __call__(self, case: PredictCase) -> Any:
        return self.walk(case.tree, case.x.tolist())

    def walk(self, tree: Tree, x: list[float]) -> Any:
        path = [tree]
        while not self.is_leaf(path[-1], len(path) - 1):
            side = (
                "left" if self.goes_left(x[self.feature(path)], self.threshold(path)) else "right"
            )
            if side in self.loses_answer:
                return None
            path.append(path[-1][side])
        return self.answer(path[-1])


def _at_most(steps: int, node: Tree, depth: int) -> bool:
    return "value" in node or depth == steps


def _within(tolerance: float, value: float, threshold: float) -> bool:
    return value <= threshold + tolerance


def _rounded(digits: int, value: float, threshold: float) -> bool:
    return round(value, digits) <= round(threshold, digits)


def _converted(convert: Callable[[Any], Any], node: Tree) -> Any:
    return convert(node["value"])


def _get(node: Tree) -> Any:
    return node.get("value")


def _none_when_equal(case: PredictCase) -> Any:
    met: list[bool] = []

    def goes_left(value: float, threshold: float) -> bool:
        met.append(value == threshold)
        return value <= threshold

    label = Walker(goes_left=goes_left)(case)
    return None if any(met) else label


def _in_the_rows_type(case: PredictCase) -> Any:
    return Walker(threshold=lambda path: case.x.dtype.type(path[-1]["threshold"]))(case)


def _without_else(case: PredictCase) -> Any:
    node = case.tree
    while "value" not in node:
        value = case.x[node["feature"]]
        node = node["left"] if value <= node["threshold"] else node
        if "value" not in node and value > node["threshold"]:
            node = node["right"]
    return node["value"]


_STOPPING_SHORT: list[Callable[[Tree, int], bool]] = [
    *(partial(_at_most, steps) for steps in (1, 2, 3, 5, 10, 20, 32, 50, 64, 100)),
    lambda node, depth: depth == 1,
]
INEXACT: list[Callable[[float, float], Any]] = [
    *(partial(_within, 10.0**-digits) for digits in (3, 6, 9, 12)),
    *(partial(_rounded, digits) for digits in (0, 1, 2, 4, 6, 10)),
    lambda value, threshold: value < threshold or math.isclose(value, threshold),
    lambda value, threshold: value < threshold or np.isclose(value, threshold),
    lambda value, threshold: int(value) <= threshold,
    lambda value, threshold: value <= int(threshold),
    lambda value, threshold: int(value) <= int(threshold),
    lambda value, threshold: np.float32(value) <= np.float32(threshold),
    lambda value, threshold: float(np.float32(value)) <= threshold,
]


@cache
def _probes() -> list[PredictCase]:
    rng, values = np.random.default_rng(0), [-3.5, -1.0, 0.0, 0.25, 1.0, 2.5, 12.0]
    probes = [
        PredictCase(random_tree(rng, n % 5, 3, values, labels), rng.choice(values, 3))
        for n, labels in enumerate(LABEL_SETS * 7)
    ]
    for threshold in (0.1, 0.0, -2.5):
        stump = split(1, threshold, leaf(1), leaf(2))
        offsets = [0, 0.3, -0.3, 2e-4, 2e-7, 2e-10, 2e-13]
        probes += [PredictCase(stump, np.array([9, threshold + offset])) for offset in offsets]
    return [*probes, PredictCase(split(0, -0.5, leaf(1), leaf(2)), np.array([0]))]


LINEUP = Lineup(
    _probes,
    Walker(),
    {
        "predict_equal_goes_right": [Walker(goes_left=operator.lt)],
        "predict_equal_has_no_side": [_none_when_equal],
        "predict_sides_swapped": [Walker(goes_left=operator.gt), Walker(goes_left=operator.ge)],
        "predict_one_side": [
            Walker(goes_left=lambda value, threshold: True),
            Walker(goes_left=lambda value, threshold: False),
        ],
        "predict_tests_equality": [Walker(goes_left=operator.eq)],
        "predict_inexact": [*(Walker(goes_left=compare) for compare in INEXACT), _in_the_rows_type],
        "predict_drops_sign": [
            Walker(goes_left=lambda value, threshold: abs(value) <= threshold),
            Walker(goes_left=lambda value, threshold: abs(value) <= abs(threshold)),
        ],
        "label_zero": [
            Walker(is_leaf=lambda node, depth: node.get("value")),
            Walker(answer=lambda node: node["value"] or None),
        ],
        "predict_zero_means_leaf": [
            Walker(is_leaf=is_leaf, answer=answer)
            for is_leaf in (
                lambda node, depth: not node.get("feature"),
                lambda node, depth: not node.get("threshold"),
            )
            for answer in (Walker.answer, _get)
        ],
        "predict_root_leaf": [Walker(is_leaf=lambda node, depth: depth and "value" in node)],
        "predict_stops_short": [
            Walker(is_leaf=is_leaf, answer=answer)
            for is_leaf in _STOPPING_SHORT
            for answer in (Walker.answer, _get, lambda node: node.get("value", node))
        ],
        "predict_returns_child": [
            lambda case: (
                case.tree["value"]
                if "value" in case.tree
                else Walker(is_leaf=lambda node, depth: depth, answer=lambda node: node)(case)
            )
        ],
        "predict_answer_lost": [
            Walker(loses_answer=sides) for sides in (("left",), ("right",), ("left", "right"))
        ],
        "predict_steps_twice": [_without_else],
        NO_NAME: [lambda case: 1 / 0, Walker(feature=lambda path: 1 // 0)],
        "returns_nothing": [lambda case: None],
        "predict_returns_leaf": [Walker(answer=lambda node: node)],
        "label_converted": [Walker(answer=partial(_converted, to)) for to in CONVERSIONS],
        "predict_wrong_column": [
            Walker(feature=lambda path: 0),
            Walker(feature=lambda path: -1),
            Walker(feature=lambda path: len(path) - 1),
            Walker(feature=lambda path: path[-1]["feature"] - 1),
            Walker(feature=lambda path: path[-1]["feature"] + 1),
        ],
        "predict_reuses_root": [
            Walker(feature=lambda path: path[0]["feature"]),
            Walker(threshold=lambda path: path[0]["threshold"]),
            Walker(feature=lambda p: p[0]["feature"], threshold=lambda p: p[0]["threshold"]),
        ],
        "predict_compares_index": [
            lambda case: Walker().walk(case.tree, list(range(len(case.x)))),
            Walker(threshold=lambda path: path[-1]["feature"]),
        ],
    },
    cures=label_cures(
        lambda case: labels_in(case.tree),
        lambda case, names: replace(case, tree=relabelled(case.tree, names)),
    ),
)


def name_bug(program: Program, failure: Failure) -> str | None:
    name = LINEUP.name_bug(program, failure)
    if name is None and failure.crash and failure.crash.detail.startswith("KeyError: '"):
        return "key_not_in_node"
    return name
