"""Building and walking trees."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Tree = dict[str, Any]
type Way = tuple[str, ...]
"""The steps from the root to a node, each "left" or "right"."""
SIDES = ("left", "right")


def leaf(label: Any) -> Tree:
    return {"value": label}


def split(feature: int, threshold: float, left: Tree, right: Tree) -> Tree:
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def random_tree(
    rng: np.random.Generator, levels: int, width: int, values: list[float], labels: list[Any]
) -> Tree:
    if not levels or rng.random() < 0.15:
        return leaf(labels[rng.integers(len(labels))])
    left, right = (random_tree(rng, levels - 1, width, values, labels) for _ in SIDES)
    return split(int(rng.integers(width)), values[rng.integers(len(values))], left, right)


def nodes(tree: Tree, way: Way = ()) -> Iterator[tuple[Way, Tree]]:
    yield way, tree
    if "value" not in tree:
        for side in SIDES:
            yield from nodes(tree[side], (*way, side))


def leaf_labels(tree: Tree) -> list[Any]:
    if "value" in tree:
        return [tree["value"]]
    return leaf_labels(tree["left"]) + leaf_labels(tree["right"])


def route(tree: Tree, x: Sequence[float]) -> tuple[Way, Any]:
    """The way that a row goes, and the label at the end of it."""
    way = []
    while "value" not in tree:
        way.append(SIDES[x[tree["feature"]] > tree["threshold"]])
        tree = tree[way[-1]]
    return tuple(way), tree["value"]


def place(way: Way) -> str:
    if len(way) > 4:
        return f"a node {len(way)} levels down"
    return f"the node root > {' > '.join(way)}" if way else "the root"


def winner(labels: list[Any]) -> Any:
    return max(sorted(set(labels)), key=labels.count)  # of equal counts, max keeps the first


def pruned(tree: Tree) -> Iterator[Tree]:
    """Each tree that has one split less."""
    if "value" in tree:
        return
    yield from (tree[side] for side in SIDES)
    for side in SIDES:
        yield from ({**tree, side: child} for child in pruned(tree[side]))
