"""Stands between the tests and one submission's process, for the whole of its grading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forest_kata.learner.calls import Call, Reply, Runner
from forest_kata.learner.solution import Solution

# A function that hangs, or kills its process, this many times running is not called again.
MAX_FATAL_IN_A_ROW = 4


class Proctor:
    def __init__(self, process: Runner) -> None:
        self._process = process
        self._fatal_in_a_row: Counter[str] = Counter()
        self._given_up: dict[str, Reply] = {}
        self.overlooks_side_effects = False
        """Judge the answers alone, though a call changed its arguments or reused a result."""
        self.asked_for_subsets = False
        self.drew_subsets = False

    def load(self, solution: Solution) -> None:
        self._process.load(solution)

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        first = calls[0]
        if first.imports_only:
            return self._process.run(calls)
        if first.function in self._given_up:
            return [self._given_up[first.function]]
        rng = first.keywords.get("rng") if "max_features" in first.keywords else None
        before = rng and rng.bit_generator.state
        replies = self._process.run([*map(_apart, calls)] if self.overlooks_side_effects else calls)
        if rng:
            self.asked_for_subsets = True
            self.drew_subsets |= rng.bit_generator.state != before
        self._count_fatal(first.function, replies)
        if self.overlooks_side_effects:
            return [replace(reply, changed=(), shared=False) for reply in replies]
        return replies

    def forgive(self, function: str) -> None:
        """The function has been replaced, so its past says nothing."""
        self._given_up.pop(function, None)

    def _count_fatal(self, function: str, replies: list[Reply]) -> None:
        fatal = bool(replies[-1].accident and replies[-1].accident.fatal)
        earlier = self._fatal_in_a_row[function] if fatal and len(replies) == 1 else 0
        self._fatal_in_a_row[function] = earlier + fatal
        if self._fatal_in_a_row[function] >= MAX_FATAL_IN_A_ROW:
            self._given_up[function] = replies[-1]


def _apart(call: Call) -> Call:
    """With arrays of its own, so that changing them cannot spoil another call of the batch."""
    copies = {k: v.copy() for k, v in call.arguments.items() if isinstance(v, np.ndarray)}
    return replace(call, arguments=call.arguments | copies)
