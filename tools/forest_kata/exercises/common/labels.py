"""Wrong ways to pick one label from many, which a leaf and a vote can both fall into."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case
from forest_kata.exercises.common.rivals import Cure
from forest_kata.trees import SIDES, Tree, leaf, nodes, winner

type Pick = Callable[[list[Any]], Any]
LABEL_SETS: list[list[Any]] = [
    [0, 1],
    [1, 2, 3],
    [0, 1, 2, 3],
    [1, 8, 9, 10],
    [-2, -1, 0, 5],
    [0.1, 0.5, 2.75],
    ["Oak", "elm", "maple"],
    ["10", "9", ""],
]
CONVERSIONS: list[Callable[[Any], Any]] = [int, float, str, bool, np.float32, np.int8]


def tied(labels: list[Any]) -> list[Any]:
    """The most frequent labels, in order of first appearance."""
    counts = Counter(labels)
    return [label for label in counts if counts[label] == max(counts.values())]


def _first_to_lead(labels: list[Any]) -> Any:
    top = labels.count(tied(labels)[0])
    return next(label for n, label in enumerate(labels) if labels[: n + 1].count(label) == top)


def _converted(convert: Callable[[Any], Any]) -> list[Pick]:
    return [lambda ls: convert(winner(ls)), lambda ls: winner([convert(label) for label in ls])]


def _over_half(otherwise: Pick) -> Pick:
    return lambda ls: winner(ls) if 2 * ls.count(winner(ls)) > len(ls) else otherwise(ls)


TIE_TO_FIRST: list[Pick] = [lambda ls: tied(ls)[0], _first_to_lead]
TIE_TO_LAST: list[Pick] = [
    lambda ls: tied(ls)[-1],
    lambda ls: tied(ls[::-1])[0],
    lambda ls: _first_to_lead(ls[::-1]),
]
TIE_TO_LARGER: list[Pick] = [lambda ls: max(tied(ls))]
TIE_AS_TEXT: list[Pick] = [
    lambda ls: min(tied(ls), key=str),
    lambda ls: min(tied(ls), key=lambda label: str(label).lower()),
]
EXTREME: list[Pick] = [min, max]
RAREST: list[Pick] = [
    lambda ls: min(sorted(ls), key=ls.count),
    lambda ls: min(ls, key=ls.count),
]
AVERAGE: list[Pick] = [
    lambda ls: sum(ls) / len(ls),
    lambda ls: round(sum(ls) / len(ls)),
    lambda ls: int(sum(ls) / len(ls)),
    lambda ls: int(sum(ls) / len(ls) + 0.5),
    lambda ls: int(sum(ls) / len(ls) > 0.5),
    lambda ls: int(sum(ls) / len(ls) >= 0.5),
    lambda ls: np.sign(sum(ls)),
    np.median,
    lambda ls: int(np.median(ls)),
    lambda ls: sorted(ls)[len(ls) // 2],
    lambda ls: sorted(ls)[(len(ls) - 1) // 2],
]
BINCOUNT: list[Pick] = [
    lambda ls: np.bincount(np.array(ls)).argmax(),
    lambda ls: np.bincount(np.array(ls).astype(int)).argmax(),
]
POSITION: list[Pick] = [lambda ls: sorted(set(ls)).index(winner(ls))]
COUNT: list[Pick] = [lambda ls: ls.count(winner(ls))]
CONVERTED: list[Pick] = [pick for convert in CONVERSIONS for pick in _converted(convert)]
OVER_HALF: list[Pick] = [
    _over_half(otherwise) for otherwise in (min, max, lambda ls: None, lambda ls: ls[0])
]


def label_cures(labels_of: Callable[[Any], set[Any]], renamed: Callable[..., Case]) -> list[Cure]:
    """The bugs that numbering the labels cures. `renamed` takes a case and a new name for each."""

    def numbered(start: int, case: Case) -> list[Case]:
        return [renamed(case, {old: n for n, old in enumerate(sorted(labels_of(case)), start)})]

    return [
        ("label_zero", lambda case: numbered(1, case) if 0 in labels_of(case) else []),
        ("label_type", partial(numbered, 0)),
        ("label_type", partial(numbered, 1)),
    ]


def labels_in(*trees: Tree) -> set[Any]:
    return {node["value"] for tree in trees for _, node in nodes(tree) if "value" in node}


def relabelled(tree: Tree, names: dict[Any, int]) -> Tree:
    if "value" in tree:
        return leaf(names[tree["value"]])
    return tree | {side: relabelled(tree[side], names) for side in SIDES}
