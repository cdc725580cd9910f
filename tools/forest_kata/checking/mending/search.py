"""Searches for a set of edits with which a function passes all its trials, the likeliest first.

A batch of edits is tried on two failing trials. Those that help there meet a few more, and the
best of them meet all. An attempt that does better than its parent is built on in its turn.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from forest_kata.checking.mending.candidates import candidates
from forest_kata.checking.mending.code import Code, Edit, Edits
from forest_kata.checking.mending.trial_runner import BudgetSpent, TrialRunner
from forest_kata.exercises.common.mending import Mending, Trial
from forest_kata.runner.program import Program
from forest_kata.runner.source import Place

MAX_EDITS = 5
BATCH, SHORTLIST, FOLLOWED = 40, 24, 2
ORDINARY = 2.5  # the rank up to which an edit is believed though other bugs remain
VERY_LIKELY = 1.5
RESERVE = 1500  # the budget for tidying up what has been found


@dataclass
class _Attempt:
    edits: Edits
    credits: list[float]
    ways: dict[str | tuple[Place, ...], int] = field(default_factory=dict)
    """Each kind of failure and each place of a crash, with the first trial that shows it."""
    untried: Iterator[Edit] = field(default_factory=lambda: iter(()))
    batches: int = 0
    doubt: float = 1
    """Grows with each edit that helped only a little, or spoilt something."""

    @property
    def score(self) -> float:
        return sum(self.credits) / len(self.credits)

    @property
    def cost(self) -> float:
        """Lowest first. Being nearly right counts for most, but no attempt keeps its turn."""
        return (2 + self.batches) * self.doubt * (1.15 - self.score) * (self.score < 1)

    @property
    def crashing(self) -> set[str]:
        return {place.text for way in self.ways if isinstance(way, tuple) for place in way}

    def spoils(self, other: "_Attempt") -> bool:
        return any(old == 1 > new for old, new in zip(other.credits, self.credits, strict=False))


class Search:
    def __init__(
        self, code: Code, program: Program, mending: Mending, extra: Sequence[Trial]
    ) -> None:
        self.trials = [
            t for t in (*mending.trials(), *extra) if t.case.call().function == code.function
        ]
        self._code, self._suspects = code, mending.suspects
        self._runner = TrialRunner(code, program, mending)
        self._edits = candidates(code, mending)
        self._kept: list[_Attempt] = []

    def complete_mends(self) -> Iterator[Edits]:
        """A trial may be added between one and the next."""
        with suppress(BudgetSpent):
            self._kept = [self._attempt(())] if self.trials else []
            waiting = list(self._kept)
            while waiting:
                waiting.remove(attempt := min(waiting, key=lambda each: each.cost))
                if len(attempt.credits) < len(self.trials):
                    waiting.append(self._attempt(attempt.edits))
                elif attempt.score == 1:
                    self._runner.budget += RESERVE
                    yield self._plainest(self._without_needless(attempt).edits)
                    if len(attempt.credits) < len(self.trials):
                        waiting.append(attempt)
                elif batch := list(islice(attempt.untried, BATCH)):
                    attempt.batches += 1
                    waiting += attempt, *self._improvements(attempt, batch)

    def partial_mends(self) -> list[Edits]:
        """The best set of ordinary edits that spoils no trial, and the sets that led up to it."""
        self._runner.budget = RESERVE
        harmless = [
            attempt
            for attempt in self._kept[1:]
            # Dropping a line can silence a crash by making another bug.
            if all(edit.rank <= ORDINARY and edit.bug != "needless_step" for edit in attempt.edits)
            and not attempt.spoils(self._kept[0])
        ]
        with suppress(BudgetSpent):
            if harmless:
                best = self._without_needless(max(harmless, key=lambda one: one.score)).edits
                return [best[:count] for count in range(len(best), 0, -1)]
        return []

    def crash_mends(self) -> list[Edit]:
        """Very likely edits, on a line that crashes, after which no trial crashes."""
        return [
            attempt.edits[0]
            for attempt in self._kept
            if len(attempt.edits) == 1
            and attempt.edits[0].rank <= VERY_LIKELY
            and self._code.lines[attempt.edits[0].line - 1].strip() in self._kept[0].crashing
            and not attempt.crashing
        ]

    def _improvements(self, parent: _Attempt, batch: list[Edit]) -> Iterator[_Attempt]:
        for edits in self._promising(parent, batch):
            child = self._attempt(edits)
            # Edits that behave alike are one idea, and the first to be tried was the likelier.
            if child.score > parent.score and all(
                child.credits != old.credits for old in self._kept
            ):
                cured = (child.score - parent.score) / (1 - parent.score)
                is_weak = cured < 0.1 and child.ways.keys() >= parent.ways.keys()
                child.doubt = (
                    parent.doubt
                    * (1 + edits[-1].rank / 8)
                    * (1 + 3 * is_weak)
                    * (1 + 2 * child.spoils(parent))
                )
                self._kept.append(child)
                yield child
                if child.score == 1:
                    return

    def _promising(self, attempt: _Attempt, batch: list[Edit]) -> list[Edits]:
        failing = [number for number, credit in enumerate(attempt.credits) if credit < 1]
        passing = [number for number, credit in enumerate(attempt.credits) if credit == 1]
        # Which way of failing is looked at changes from batch to batch.
        ways = [*dict.fromkeys([*attempt.ways.values(), failing[len(failing) // 2]])]
        first = [
            ways[0],
            *(ways[1:] * (1 + attempt.batches))[attempt.batches : attempt.batches + 1],
        ]
        first = first[: 1 if self.trials[first[0]].repeats > 1 else 2]
        helpful = self._ranked(
            attempt, batch, first, lambda changes: sum(max(0, c) for c in changes)
        )
        if len(helpful) > 1:
            wider = [*failing[:: len(failing) // 4 + 1], *passing[:: len(passing) // 5 + 1]]
            helpful = self._ranked(attempt, helpful[:SHORTLIST], wider, sum)
        return [(*attempt.edits, edit) for edit in helpful[:FOLLOWED]]

    def _ranked(
        self,
        attempt: _Attempt,
        edits: list[Edit],
        numbers: list[int],
        total: Callable[[list[float]], float],
    ) -> list[Edit]:
        """Those that gain credit on some trials: the most, for their rank, first."""
        trials = [self.trials[number] for number in numbers]
        results = self._runner.run([(*attempt.edits, edit) for edit in edits], trials)
        gains = [
            total(
                [
                    t.credit(r) - attempt.credits[n]
                    for t, r, n in zip(trials, own, numbers, strict=True)
                ]
            )
            / (6 + edit.rank)
            for edit, own in zip(edits, results, strict=True)
        ]
        order = sorted(range(len(edits)), key=lambda at: -gains[at])
        return [edits[at] for at in order if gains[at] > 1e-9]

    def _attempt(self, edits: Edits) -> _Attempt:
        [replies] = self._runner.run([edits], self.trials)
        attempt = _Attempt(edits, list(map(Trial.credit, self.trials, replies)))
        for number, (trial, (reply, *_)) in enumerate(zip(self.trials, replies, strict=True)):
            if attempt.credits[number] < 1:
                attempt.ways.setdefault(trial.way_of_failing(reply), number)
        if len(edits) < MAX_EDITS:
            attempt.untried = self._in_order(attempt)
        return attempt

    def _in_order(self, attempt: _Attempt) -> Iterator[Edit]:
        """The lines that crash, or that suit the way in which it fails, come first."""
        crashing = attempt.crashing
        patterns = [pattern for kind, pattern in self._suspects.items() if kind in attempt.ways]
        lines = {edit.line: self._code.lines[edit.line - 1].strip() for edit in self._edits}
        boosts = {
            number: 1.5 * (line in crashing) + any(re.search(pattern, line) for pattern in patterns)
            for number, line in lines.items()
        }
        for edit in sorted(self._edits, key=lambda edit: edit.rank - boosts[edit.line]):
            if not any(map(edit.clashes_with, attempt.edits)):
                yield edit

    def _without_needless(self, attempt: _Attempt) -> _Attempt:
        for edit in attempt.edits[:-1]:
            fewer = self._attempt(tuple(other for other in attempt.edits if other is not edit))
            attempt = fewer if fewer.score >= attempt.score else attempt
        return attempt

    def _plainest(self, edits: Edits) -> Edits:
        """The first mend found may work around a bug that a likelier edit corrects outright."""
        with suppress(BudgetSpent):
            for bug in dict.fromkeys(edit.bug for edit in edits):
                group = [edit for edit in edits if edit.bug == bug]
                rest = tuple(edit for edit in edits if edit.bug != bug)
                splices = [splice for edit in group for splice in edit.splices]
                extra = (len(group) - 1) * (0.5 + 2 * self._code.orphans(splices))
                rank = max(edit.rank for edit in group) + extra
                likelier = [
                    e for e in self._edits if e.rank < rank and not any(map(e.clashes_with, rest))
                ]
                if self._code.orphans(splices):
                    likelier.sort(key=lambda edit: not self._code.is_in_helper(edit.line))
                if rank > 1 and likelier and (without := self._attempt(rest)).score < 1:
                    others = self._promising(without, likelier[: 4 * BATCH])
                    edits = next(
                        (other for other in others if self._attempt(other).score == 1), edits
                    )
        return edits
