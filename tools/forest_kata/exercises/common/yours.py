"""The `yours` fixture, through which a test calls the learner's functions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from forest_kata.exercises.common.case import Case, Failure, PlainCase, TextTable, failure_on
from forest_kata.exercises.grow.cases import GrowCase
from forest_kata.exercises.predict.cases import PredictCase
from forest_kata.exercises.vote.cases import VoteCase
from forest_kata.lab.datasets import Dataset
from forest_kata.lab.statistics import Statistics
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.program import Program
from forest_kata.trees import Tree

SHRINK_PATIENCE = 80  # failed attempts in a row, after which an example counts as small enough


class Crashed(Exception):
    """The learner's function gave no answer."""


class Yours:
    """It passes no verdict: a test's assertions do. It keeps each reply, to explain a failure."""

    def __init__(self, program: Program, seed: int) -> None:
        self.program = program
        self.seed = seed
        self.replies: list[tuple[Case, Reply]] = []
        self.evidence: Failure | None = None
        """What a helper has found, where looking at the replies one by one would not."""
        self.statistics: list[Statistics] = []
        self.picture: tuple[Dataset, dict[str, list[Tree]]] | None = None
        self.findings: list[TextTable] = []
        """Figures, a picture and tables to show once the stage has passed."""

    def predict_tree(self, tree: Tree, x: ArrayLike) -> Any:
        return self.answer(PredictCase(tree, np.array(x)))

    def grow(self, X: ArrayLike, y: ArrayLike, max_depth: int, **options: Any) -> Any:
        """`options` are the other fields of GrowCase."""
        return self.answer(GrowCase(np.array(X, dtype=float), np.array(y), max_depth, **options))

    def forest_predict(self, trees: list[Tree], X: ArrayLike) -> Any:
        return self.answer(VoteCase(trees, np.array(X, dtype=float)))

    def call(self, function: str, **arguments: Any) -> Any:
        return self.answer(PlainCase(Call(function, arguments)))

    def answer(self, case: Case) -> Any:
        return self.answers([case])[0]

    def answers(self, cases: Sequence[Case], in_place: bool = False) -> list[Any]:
        """With `in_place`, later cases arrive in the very objects that the first one came in."""
        calls = [case.call() for case in cases]
        if in_place:
            calls[1:] = [replace(call, in_place=True) for call in calls[1:]]
        values = self.keep(cases, self.program.run(calls))
        return [case.tidied(value) for case, value in zip(cases, values, strict=True)]

    def keep(self, cases: Sequence[Case], replies: Sequence[Reply]) -> list[Any]:
        """Note some replies and give their values, or raise if one is a crash."""
        self.replies += zip(cases, replies, strict=False)
        if replies[-1].crash:
            raise Crashed(cases[len(replies) - 1].failure(replies[-1]))
        return [reply.value for reply in replies]

    @property
    def changed_arguments(self) -> list[str]:
        """The names of those that any call in this test has changed."""
        return [name for _, reply in self.replies for name in reply.changed]

    @property
    def reused_a_result(self) -> bool:
        return any(reply.shared for _, reply in self.replies)

    def broken_rule(self, cases: Sequence[Case]) -> Failure | None:
        """The first thing that goes against the docstring, on the smallest case that shows it."""
        # Hypothesis repeats a failing example, and need not wait for it again.
        if self.evidence is None and (failure := failure_on(self.program, cases)):
            self.evidence = self._shrunk(self._underlying(failure))
        return self.evidence

    def broken_rule_so_far(self) -> Failure | None:
        """The same for the calls that this test has already made."""
        if self.evidence:
            return self.evidence
        failures = (case.failure(reply) for case, reply in self.replies)
        failure = next(filter(None, failures), None)
        return failure and self._underlying(failure)

    def _underlying(self, failure: Failure) -> Failure:
        """A failure of a function that the failing one builds on is the one to fix."""
        cases = failure.case.cases_it_builds_on() if failure.case else []
        if cases and cases[0].call().function in self.program.solution.homes:
            return failure_on(self.program, cases) or failure
        return failure

    def _shrunk(self, failure: Failure) -> Failure:
        if failure.case is None or (failure.crash and failure.crash.fatal):
            return failure
        candidates = islice(failure.case.smaller(), SHRINK_PATIENCE)
        while (case := next(candidates, None)) is not None:
            found = failure_on(self.program, [case])
            if found and found.kind == failure.kind:
                failure, candidates = found, islice(case.smaller(), SHRINK_PATIENCE)
            elif found and found.crash and found.crash.fatal:
                break
        return failure
