"""Building, walking and checking the shape of trees."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from forest_kata.judge.flaw import Flaw, brief, is_label
from forest_kata.judge.results import Evidence
from forest_kata.learner.plain import CYCLE, Opaque

Tree = dict[str, Any]
Way = tuple[str, ...]
SIDES = ("left", "right")
_LEAF = '{"value": label}'
_SPLIT = '{"feature": j, "threshold": t, "left": tree, "right": tree}'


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


def check_shape(node: Any, width: int, way: Way = ()) -> None:
    """Raise a Flaw unless this is a tree at all, over `width` features."""
    if fault := _fault(node, width):
        kind, text, expected = fault
        message = f"{place(way).capitalize()} {text}."
        raise Flaw(kind, message, Evidence(brief(node), expected))
    if "value" not in node:
        for side in SIDES:
            check_shape(node[side], width, (*way, side))


def _fault(node: Any, width: int) -> tuple[str, str, str] | None:
    if not isinstance(node, dict):
        either = f"{_LEAF} or {_SPLIT}"
        if node is None:
            return "node_is_none", "is None instead of a leaf or a split", either
        if node == Opaque(CYCLE):
            return "cyclic_tree", "leads back to a node above it, so the tree has no end", either
        if is_label(node):
            return "bare_label", f"is the bare value {brief(node)} instead of a dict", _LEAF
        return "node_not_dict", "is not a dict", either
    if "value" in node:
        if any(isinstance(node.get(side), dict) for side in SIDES):
            return "split_has_value", 'has both children and a "value"', _SPLIT
        if not is_label(node["value"]):
            return "leaf_not_label", 'has a "value" that is not a single label', _LEAF
        return None
    missing = [key for key in ("feature", "threshold", *SIDES) if key not in node]
    if missing:
        wanted = '"value"' if len(missing) == 4 else " or ".join(f'"{key}"' for key in missing)
        text = f"has no key {wanted}; its keys are {brief(list(node))}"
        return "wrong_keys", text, f"{_LEAF} or {_SPLIT}" if len(missing) == 4 else _SPLIT
    feature, threshold = node["feature"], node["threshold"]
    if type(feature) is not int:
        return "feature_not_int", f"has the feature {brief(feature)}, not an int", _SPLIT
    if not 0 <= feature < width:
        return "feature", f"uses feature {feature}, but X has features 0 to {width - 1}", _SPLIT
    if type(threshold) not in (int, float):
        return "threshold", f"has the threshold {brief(threshold)}, not a number", _SPLIT
    return None
