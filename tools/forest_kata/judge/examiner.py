"""`Examiner`, the `yours` fixture: calls the learner's functions and checks all that they do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from forest_kata.judge.cases import Case, GrowCase, PredictCase, VoteCase
from forest_kata.judge.flaw import Flaw
from forest_kata.judge.results import Table
from forest_kata.judge.trees import Tree
from forest_kata.lab.statistics import Statistics
from forest_kata.learner.calls import Call, Reply
from forest_kata.learner.learner import Learner

SHRINK_PATIENCE = 80  # failed attempts in a row, after which an example counts as small enough


@dataclass(eq=False)
class Mistake(AssertionError):
    """A call that went wrong: it had an accident, or else there is a flaw in what it did."""

    call: Call
    reply: Reply
    flaw: Flaw | None = None
    case: Case | None = None
    repeats: int = 1
    """How often the call has to be made, with one `rng`, to see it."""

    @property
    def kind(self) -> str:
        if accident := self.reply.accident:
            return f"{accident.kind} {accident.detail.partition(':')[0]}"
        return self.flaw.kind if self.flaw else ""

    def __str__(self) -> str:
        return self.flaw.message if self.flaw else self.kind


def accept(call: Call, reply: Reply, case: Case | None = None) -> Any:
    """The value of a call that broke no rule. Otherwise raise a Mistake."""
    if reply.accident:
        raise Mistake(call, reply, case=case)
    try:
        if reply.changed:
            names = " and ".join(reply.changed)
            raise Flaw("changes_arguments", f"{call.function} changed its argument {names}.")
        value = case.examine(reply.value) if case else reply.value
        if reply.shared:
            raise Flaw("shares_results", "Two calls returned the very same list or dict.")
    except Flaw as flaw:
        raise Mistake(call, reply, flaw, case) from None
    return value


class Examiner:
    def __init__(self, learner: Learner, seed: int) -> None:
        self.learner = learner
        self.seed = seed
        self.statistics: list[Statistics] = []
        self.findings: list[Table] = []

    def predict_tree(self, tree: Tree, x: ArrayLike) -> Any:
        return self.answer(PredictCase(tree, np.array(x)))

    def grow(self, X: ArrayLike, y: ArrayLike, max_depth: int, **options: Any) -> Tree:
        """`options` are the other fields of GrowCase."""
        case = GrowCase(np.array(X, dtype=float), np.array(y), max_depth, **options)
        tree: Tree = self.answer(case)
        return tree

    def forest_predict(self, trees: list[Tree], X: ArrayLike) -> list[Any]:
        return list(self.answer(VoteCase(trees, np.array(X, dtype=float))))

    def call(self, function: str, **arguments: Any) -> Any:
        """For a function that has no Case: the test itself judges the value."""
        call = Call(function, arguments)
        return accept(call, self.learner.call(call))

    def answer(self, case: Case) -> Any:
        return self.answers([case])[0]

    def answers(self, cases: Sequence[Case], in_place: bool = False) -> list[Any]:
        """With `in_place`, later cases arrive in the very objects that the first one came in."""
        calls = [case.call() for case in cases]
        if in_place:
            calls[1:] = [replace(call, in_place=True) for call in calls[1:]]
        try:
            return self._values(cases, calls)
        except Mistake as mistake:
            raise self._underlying(mistake) or mistake from None

    def assert_right_on(self, cases: Sequence[Case]) -> None:
        """Like `answers`, but a failing case is first shrunk until it can be worked by hand."""
        try:
            self.answers(cases)
        except Mistake as mistake:
            raise self._shrunk(mistake) from None

    def mistake_on(self, *cases: Case) -> Mistake | None:
        try:
            self._values(cases, [case.call() for case in cases])
        except Mistake as mistake:
            return mistake
        return None

    def _values(self, cases: Sequence[Case], calls: Sequence[Call]) -> list[Any]:
        # Replies end early only at an accident, and `accept` raises there.
        return list(map(accept, calls, self.learner.run(calls), cases))

    def _underlying(self, mistake: Mistake) -> Mistake | None:
        """A mistake in a function that the failing one builds on, which is then the one to fix."""
        cases = mistake.case.groundwork() if mistake.case else []
        if cases and cases[0].call().function in self.learner.solution.homes:
            return self.mistake_on(*cases)
        return None

    def _shrunk(self, mistake: Mistake) -> Mistake:
        if mistake.case is None or (mistake.reply.accident and mistake.reply.accident.fatal):
            return mistake
        candidates = islice(mistake.case.smaller(), SHRINK_PATIENCE)
        while (case := next(candidates, None)) is not None:
            found = self.mistake_on(case)
            if found and found.kind == mistake.kind:
                mistake, candidates = found, islice(case.smaller(), SHRINK_PATIENCE)
            elif found and found.reply.accident and found.reply.accident.fatal:
                break
        return mistake
