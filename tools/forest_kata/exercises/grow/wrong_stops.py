"""Models of a `grow` that stops in the wrong place, or labels its leaves wrongly."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from forest_kata.exercises.common import labels
from forest_kata.exercises.common.rivals import Model
from forest_kata.exercises.grow import wrong_choices as choices
from forest_kata.exercises.grow.model import (
    SMALL,
    BestCut,
    GrowModel,
    Node,
    best,
    each,
    over,
    useful,
)
from forest_kata.exercises.grow.wrong_choices import among, scoring, unless
from forest_kata.trees import SIDES, Tree, winner

DEPTHS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 25, 30, 32)
EITHER_SIDE = (("left",), ("right",), SIDES)


def leaves(picks: list[labels.Pick]) -> list[Model]:
    return each("label", *over(picks, lambda pick, node: pick(node.labels)))


def stepping(step: Callable[[Node], int], *sides: tuple[str, ...]) -> list[Model]:
    """The children on some sides get another depth. Learners test depth with == or with >=."""
    ways = over(
        sides, lambda on, node, side: replace(node, depth=step(node)) if side in on else node
    )
    return each("child", *ways) + each("child", *ways, at_limit=_reached)


def _reached(node: Node) -> bool:
    return node.depth >= node.max_depth


def _merged(tree: Tree, options: list[BestCut]) -> Tree:
    return tree["left"] if "value" in tree["left"] and tree["left"] == tree["right"] else tree


def _with_rows(most: int, node: Node) -> bool:
    return node.pure or len(node.y) <= most


STOPPING: dict[str, Sequence[Model]] = {
    "never_splits": each("settled", lambda node: True),
    "children_not_grown": each("at_limit", lambda node: _reached(node) or bool(node.used))
    + stepping(lambda node: node.max_depth, *EITHER_SIDE[:2]),
    "one_level_short": each(
        "at_limit", lambda n: n.depth + 1 >= n.max_depth, lambda n: n.depth + 1 == n.max_depth
    ),
    "one_level_over": each("at_limit", lambda node: node.depth > node.max_depth),
    "max_depth_ignored": each("at_limit", lambda node: False),
    "depth_compared_with_is": each("at_limit", lambda node: node.depth == node.max_depth <= 1024),
    "max_depth_zero": each("at_limit", lambda node: bool(node.max_depth) and _reached(node)),
    "depth_not_increased": stepping(lambda node: node.depth - 1, *EITHER_SIDE)
    + stepping(lambda node: 0, *EITHER_SIDE)
    + stepping(lambda node: 1, SIDES),
    "depth_counted_twice": stepping(lambda node: node.depth + 1, *EITHER_SIDE),
    "depth_argument_ignored": each("start", lambda node: replace(node, depth=0)),
    "shared_depth_counter": each("shared_depth", SIDES, SIDES[::-1])
    + each("shared_depth", SIDES, SIDES[::-1], at_limit=_reached),
    "own_depth_limit": each(
        "at_limit",
        *over(DEPTHS, lambda most, node: _reached(node) or node.depth >= most),
        *over(DEPTHS, lambda most, node: _reached(node) or node.depth == most),
    ),
    "two_rows_not_split": each("settled", partial(_with_rows, 2)),
    "small_nodes_not_split": each("settled", *over((3, 4, 5, 9, 10), _with_rows))
    + each("smallest_side", 2, 3, 5),
    "nearly_pure_stops": each(
        "settled",
        *over((0.2, 0.1, 0.05, 0.01, 0.005), lambda low, node: choices.gini(node.y) < low),
        *over((0.9, 0.95, 0.99), lambda high, node: max(choices.shares(node.y)) >= high),
    ),
    "purity_from_two_rows": each(
        "settled",
        lambda node: node.labels[0] == node.labels[-1],
        lambda node: node.labels[0] == node.labels[1],
    ),
    "purity_from_truth": each("settled", lambda node: node.pure or all(node.labels)),
    "minimum_gain": each("choose", *map(choices.at_least, (*SMALL, 1e-10))),
    "splits_without_gain": [
        replace(scoring(floor=-1)[0], settled=settled)
        for settled in (GrowModel.settled, lambda node: False)
    ],
    "no_gain_not_handled": each("choose", choices.crashing_if(lambda o: not useful(o))),
    "useless_column_not_handled": each("choose", choices.crashing_if(lambda o: useful(o) != o)),
    "useless_column_ends_search": each(
        "choose",
        choices.until_useless,
        lambda options: best(options) if useful(options) == options else None,
        lambda options: best(options) if options[-1].gain else None,
        lambda options: best(options) if options[0].gain else None,
    ),
    "threshold_zero": each(
        "choose", among(lambda o: o.threshold), unless(lambda o: not o.threshold)
    ),
    "threshold_must_be_positive": each(
        "choose",
        among(lambda o: o.threshold > 0),
        among(lambda o: o.threshold >= 0),
        unless(lambda o: o.threshold <= 0),
        unless(lambda o: o.threshold < 0),
    ),
    "feature_zero": each("choose", unless(lambda option: option.feature == 0)),
    "equal_leaves_merged": each("store", _merged),
}

LEAVES: dict[str, Sequence[Model]] = {
    "leaf_tie_to_first": leaves(labels.TIE_TO_FIRST),
    "leaf_tie_to_last": leaves(labels.TIE_TO_LAST),
    "leaf_tie_to_larger": leaves(labels.TIE_TO_LARGER),
    "leaf_tie_not_smaller": leaves(labels.TIE_AS_TEXT),
    "leaf_takes_one_row": leaves([lambda ls: ls[0], lambda ls: ls[-1]])
    + each(
        "label",
        lambda n: winner(n.labels) if _reached(n) else n.labels[0],
        lambda n: n.labels[0] if _reached(n) else winner(n.labels),
    ),
    "leaf_not_majority": leaves(labels.EXTREME + labels.RAREST + labels.OVER_HALF),
    "leaf_averaged": leaves(labels.AVERAGE),
    "leaf_labels_as_positions": leaves(labels.BINCOUNT),
    "leaf_holds_position": leaves(labels.POSITION)
    + each("label", lambda node: sorted(set(node.root.labels)).index(winner(node.labels))),
    "leaf_holds_count": leaves(labels.COUNT),
    "leaf_label_converted": leaves(labels.CONVERTED),
    "leaf_from_other_rows": each(
        "label",
        lambda node: winner((node.parent or node).labels),
        lambda node: winner(node.root.labels),
        lambda node: winner((node if node.pure else node.parent or node).labels),
        lambda node: winner((node if node.pure else node.root).labels),
    ),
}
