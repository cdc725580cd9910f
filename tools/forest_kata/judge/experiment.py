"""Grows and scores a whole forest with the learner's functions, checking them on the way."""

from collections.abc import Sequence
from typing import Any

from forest_kata.judge.audit import winner
from forest_kata.judge.cases import GrowCase, PredictCase, VoteCase
from forest_kata.judge.examiner import Examiner, accept
from forest_kata.judge.trees import route
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.forest import Forest, grow_forest
from forest_kata.lab.statistics import Tally
from forest_kata.learner.calls import Call, Reply

# Every tree is audited. Of their predictions a sample is retraced, and the rest must be labels.
RETRACE_EVERY = 25


def checked_forest(yours: Examiner, data: Dataset, max_features: int, trees: int) -> Forest:
    labels = set(data.y.tolist())

    def ask(calls: Sequence[Call]) -> list[Any]:
        replies = yours.learner.spread(calls)
        for number, (call, reply) in enumerate(zip(calls, replies, strict=False), start=1):
            if call.function == "grow":
                _check_tree(call, reply)
            else:
                _check_predictions(call, reply, labels, retraced=number % RETRACE_EVERY == 0)
        return [reply.value for reply in replies]

    return grow_forest(ask, data, max_features, range(trees), yours.seed)


def assert_votes_as_its_trees_do(yours: Examiner, forest: Forest) -> None:
    X = forest.data.held_out_X
    halves = [VoteCase(forest.trees, rows) for rows in (X[: len(X) // 2], X[len(X) // 2 :])]
    calls = [case.call() for case in halves]
    votes = list(map(accept, calls, yours.learner.spread(calls)))
    expected = [winner(ballots) for ballots in forest.held_out_predictions.T.tolist()]
    if votes != [expected[: len(X) // 2], expected[len(X) // 2 :]]:
        yours.assert_right_on(halves)  # finds out which function is at fault
        raise AssertionError("The forest's votes differ from its trees' own predictions.")


def error_by_size(forest: Forest, sizes: Sequence[int]) -> list[float]:
    growing = list(Tally(forest.data, forest.max_features).add(forest))
    return [growing[size - 1].held_out_error for size in sizes]


def _check_tree(call: Call, reply: Reply) -> None:
    case = GrowCase(**call.arguments, max_features=call.keywords["max_features"], seed=0)
    accept(call, reply, case)


def _check_predictions(call: Call, reply: Reply, labels: set[Any], retraced: bool) -> None:
    tree, X = call.arguments.values()
    predictions = accept(call, reply)
    if retraced or sum(map(predictions.count, labels)) < len(predictions):
        for x, label in zip(X, predictions, strict=True):
            if label != route(tree, x.tolist())[1]:
                case = PredictCase(tree, x)
                accept(case.call(), Reply(label), case)
