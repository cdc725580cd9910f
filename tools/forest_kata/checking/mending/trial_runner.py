"""Runs edited versions of a function on trials, in the worker, until its budget is spent."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from forest_kata.checking.mending.code import Code, Edits
from forest_kata.exercises.common.mending import Mending, Trial
from forest_kata.runner.calls import Call, Reply
from forest_kata.runner.program import Program

MAX_HANGS = 2


class BudgetSpent(Exception):
    pass


class TrialRunner:
    """The budget is a count of calls and never a time, so a search always finds the same."""

    def __init__(self, code: Code, program: Program, mending: Mending) -> None:
        self._code, self._program, self._call_depth = code, program, mending.call_depth
        self.budget = mending.budget
        self._hangs = 0

    def run(self, versions: Sequence[Edits], trials: Sequence[Trial]) -> list[list[list[Reply]]]:
        """For each version, each trial's replies."""
        self.budget -= len(versions) * sum(trial.weight for trial in trials)
        if self.budget < 0:
            raise BudgetSpent
        patches = [self._code.patch(edits, self._call_depth) for edits in versions]
        groups = [
            [replace(call, patch=patch) for call in trial.calls()]
            for patch in patches
            for trial in trials
        ]
        replies = iter(self._replies([call for group in groups for call in group]))
        by_trial = iter([list(islice(replies, len(group))) for group in groups])
        return [
            [[_unshifted(reply, edits) for reply in own] for own in islice(by_trial, len(trials))]
            for edits in versions
        ]

    def _replies(self, calls: list[Call]) -> list[Reply]:
        replies: list[Reply] = []
        while len(replies) < len(calls):
            replies += self._program.run(calls[len(replies) :])
            if (crash := replies[-1].crash) and (crash.fatal or crash.loading):
                self._hangs += 1
                if self._hangs > MAX_HANGS:
                    raise BudgetSpent
                hung = calls[len(replies) - 1].patch
                replies += [replies[-1] for call in calls[len(replies) :] if call.patch is hung]
        return replies


def _unshifted(reply: Reply, edits: Edits) -> Reply:
    """A crash on a later line earns credit, but not if lines were only added above it."""
    added = reply.crash and sum(s.text.count("\n") for edit in edits for s in edit.splices)
    if not (reply.crash and added):
        return reply
    frames = tuple(frame._replace(line=max(1, frame.line - added)) for frame in reply.crash.frames)
    return replace(reply, crash=replace(reply.crash, frames=frames))
