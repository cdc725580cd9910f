"""Grows and scores a whole forest with the learner's functions."""

from collections.abc import Sequence
from typing import Any

from forest_kata.exercises.common.shape import misshapen
from forest_kata.exercises.common.yours import Yours
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.predict.cases import PredictCase
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.forest import GrownForest, grow_forest
from forest_kata.lab.statistics import Tally
from forest_kata.runner.calls import Call, Reply
from forest_kata.trees import Array, Tree, route

RETRACE_EVERY = 25  # following every tree's predictions again would double the stage's time


def your_forest(yours: Yours, data: Dataset, max_features: int, trees: int) -> GrownForest:
    """Every tree is kept for `broken_rule_so_far`, and so are predictions that look wrong."""
    labels = set(data.y.tolist())

    def ask(calls: Sequence[Call]) -> list[Any]:
        replies = yours.program.spread(calls)
        for count, (call, reply) in enumerate(zip(calls, replies, strict=False), start=1):
            if call.function == "grow":
                yours.keep([GrowCase(**call.arguments, max_features=max_features, seed=0)], [reply])
                continue
            tree, X = call.arguments.values()
            odd = reply.crash or reply.changed or sum(map(reply.value.count, labels)) < len(X)
            if odd or (count % RETRACE_EVERY == 0 and reply.value != _retraced(tree, X)):
                each = (
                    [reply] if reply.crash else [Reply(v, None, reply.changed) for v in reply.value]
                )
                yours.keep([PredictCase(tree, x) for x in X], each)
        return [reply.value for reply in replies]

    return grow_forest(ask, data, max_features, range(trees), yours.seed)


def _retraced(tree: Tree, X: Array) -> list[Any] | None:
    return None if misshapen(tree, X.shape[1]) else [route(tree, x)[1] for x in X.tolist()]


def your_votes(yours: Yours, forests: Sequence[GrownForest]) -> list[Any]:
    """For each forest, what forest_predict says of the held-out rows."""
    cases = [VoteCase(forest.trees, forest.data.held_out_X) for forest in forests]
    return yours.keep(cases, yours.program.spread([case.call() for case in cases]))


def error_by_size(forest: GrownForest, sizes: Sequence[int]) -> list[float]:
    growing = Tally(forest.data, forest.max_features).add(forest)
    return [growing[size - 1].held_out_error for size in sizes]
