"""Some rows, a forest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from forest_kata.exercises.common.case import Case, Failure, TextTable, is_label, without_a_block
from forest_kata.exercises.predict.cases import PredictCase
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, pruned, route, winner
from forest_kata.wording import brief, plural


@dataclass(frozen=True, eq=False)
class VoteCase(Case):
    trees: list[Tree]
    X: Array

    def call(self) -> Call:
        effort = walking_effort(len(self.trees), len(self.X))
        return Call("forest_predict", {"trees": self.trees, "X": self.X}, effort=effort)

    @cached_property
    def ballots(self) -> list[list[Any]]:
        return [[route(tree, x)[1] for tree in self.trees] for x in self.X.tolist()]

    @cached_property
    def winners(self) -> list[Any]:
        return [winner(votes) for votes in self.ballots]

    def fault(self, value: Any) -> Failure | None:
        if value == self.winners:
            return None
        both, rows = (brief(value), brief(self.winners)), plural(len(self.X), "row")
        if not isinstance(value, list):
            return Failure("not_a_list", f"X has {rows}, but no list or array came back.", *both)
        if len(value) != len(self.X):
            message = f"X has {rows}, but {plural(len(value), 'answer')} came back."
            return Failure("answer_count", message, *both)
        row = next(i for i, label in enumerate(self.winners) if value[i] != label)
        got, right, counts = value[row], self.winners[row], Counter(self.ballots[row])
        tied = is_label(got) and counts[got] == counts[right]
        marks = {right: "correct"} | ({got: "yours"} if is_label(got) else {})
        tally = [(brief(k), str(n), marks.get(k, "")) for k, n in sorted(counts.items())[:8]]
        reason = "the smaller of the tied labels" if tied else "the label with the most votes"
        return Failure(
            "vote_tie" if tied else "vote",
            f"For row {row} you gave {brief(got)}, but {reason} is {right!r}.",
            *both,
            tables=(TextTable(("label", "votes", ""), tuple(tally), f"Tally for row {row}"),),
            working=(f"The trees' votes on row {row}: {brief(self.ballots[row])}",),
        )

    def smaller(self) -> Iterator[Case]:
        for rows in without_a_block(len(self.X)):
            yield replace(self, X=self.X[rows])
        for kept in without_a_block(len(self.trees)):
            yield replace(self, trees=[self.trees[i] for i in kept])
        for i, tree in enumerate(self.trees):
            for smaller in pruned(tree):
                yield replace(self, trees=[*self.trees[:i], smaller, *self.trees[i + 1 :]])

    def cases_it_builds_on(self) -> list[Case]:
        return [PredictCase(tree, x) for tree in self.trees[:20] for x in self.X[:20]]


def walking_effort(trees: int, rows: int) -> float:
    return 1 + trees * rows / 5000
