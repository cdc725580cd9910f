"""Checks that a value is a tree at all."""

from typing import Any

from forest_kata.exercises.common.case import Failure, is_label
from forest_kata.runner.flattening import CYCLE, Opaque
from forest_kata.trees import SIDES, Way, place
from forest_kata.wording import brief

_LEAF = '{"value": label}'
_SPLIT = '{"feature": j, "threshold": t, "left": tree, "right": tree}'


def misshapen(node: Any, width: int, way: Way = ()) -> Failure | None:
    """The first node that is no leaf or split over `width` features."""
    if fault := _fault(node, width):
        kind, text, expected = fault
        return Failure(kind, f"{place(way).capitalize()} {text}.", brief(node), expected)
    if "value" in node:
        return None
    left = misshapen(node["left"], width, (*way, "left"))
    return left or misshapen(node["right"], width, (*way, "right"))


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
