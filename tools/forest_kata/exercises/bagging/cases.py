"""Cases for bootstrap, oob_error and choose_max_features."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from forest_kata.exercises.common.case import Case, Failure, TextTable
from forest_kata.exercises.common.chance import FAILING_SURPRISE, surprise
from forest_kata.exercises.common.numbers import About, numbers_in, wrong
from forest_kata.exercises.common.yours import Yours
from forest_kata.lab.forest import effort_for
from forest_kata.runner.calls import Call
from forest_kata.trees import Array, Tree, random_tree, route, winner
from forest_kata.wording import brief


@dataclass(frozen=True)
class BootstrapCase(Case):
    n: int
    seed: int

    def call(self) -> Call:
        return Call("bootstrap", {"n": self.n, "rng": np.random.default_rng(self.seed)})

    def fault(self, value: Any) -> Failure | None:
        n, expected = self.n, f"{self.n} whole numbers from 0 to {self.n - 1}"
        if not isinstance(value, list) or any(type(row) is not int for row in value):
            return wrong("sample_not_rows", "This is not a list of row numbers.", value, expected)
        if len(value) != n:
            return wrong("sample_size", f"The sample has {len(value)} rows.", value, expected)
        if not all(0 <= row < n for row in value):
            return wrong(
                "sample_range", "The sample names a row that is not there.", value, expected
            )
        if n >= 30 and len(set(value)) == n:
            return wrong("sample_no_repeats", "No row was drawn twice.", value, "some repeats")
        return None


def unfair_row(yours: Yours, n: int, count: int) -> Failure | None:
    """Each row must be missed, and drawn once, twice and so on, as often as chance has it."""
    cases = [BootstrapCase(n, yours.seed + number) for number in range(count)]
    tallies = [Counter(sample) for sample in yours.answers(cases)]
    for row in range(n):
        for times, chance in enumerate([(1 - 1 / n) ** n, (1 - 1 / n) ** (n - 1)]):
            seen = sum(tally[row] == times for tally in tallies)
            if surprise(seen, count, chance) > FAILING_SURPRISE:
                message = f"Row {row} was {('missed', 'drawn just once')[times]} in {seen} of "
                message += f"{count} samples. Chance gives about {round(chance * count)}."
                never = not all(any(tally[r] for tally in tallies) for r in range(n))
                kind = "sample_range" if never else "sample_unfair"
                yours.evidence = Failure(kind, message, case=cases[0], repeats=count)
                return yours.evidence
    return None


@dataclass(frozen=True, eq=False)
class OobCase(Case):
    trees: list[Tree]
    samples: list[Array]
    X: Array
    y: Array

    def call(self) -> Call:
        return Call("oob_error", vars(self).copy())

    def juries(self, votes: Callable[[int, Array], bool] = lambda r, s: r not in s) -> list[Any]:
        pairs = list(zip(self.trees, self.samples, strict=True))
        rows = enumerate(self.X.tolist())
        return [[route(t, x)[1] for t, sample in pairs if votes(row, sample)] for row, x in rows]

    def fault(self, value: Any) -> Failure | None:
        pairs = list(zip(self.juries(), self.y.tolist(), strict=True))
        verdicts = [
            ("right", "wrong")[winner(v) != label] if v else "left out" for v, label in pairs
        ]
        errors, covered = verdicts.count("wrong"), len(pairs) - verdicts.count("left out")
        if value == About(errors / covered):
            return None
        rows = tuple(
            (str(row), brief(votes), brief(label), verdicts[row])
            for row, (votes, label) in enumerate(pairs[:10])
        )
        table = TextTable(("row", "out-of-bag votes", "label", ""), rows, "Row by row")
        message = f"{errors} of the {covered} rows that have votes come out wrong."
        return wrong("oob", message, value, f"{errors / covered:.4g}", tables=(table,))


@cache
def oob_cases(seed: int) -> list[OobCase]:
    rng, cases = np.random.default_rng(seed), []
    label_sets: list[list[Any]] = [[0, 1], [0, 1, 2], [-1, 8, 1], ["elm", "maple", "ash"]]
    for number, labels in enumerate(label_sets * 8):
        rows, trees = 5 + number % 5, 2 + number % 7
        forest = [random_tree(rng, 1, 2, [0.5], labels) for _ in range(trees)]
        samples = [rng.integers(rows, size=rows) for _ in forest]
        samples[0][0] = samples[0][1]  # a repeat, so that at least one row is out of bag
        cases.append(
            OobCase(forest, samples, rng.random((rows, 2)).round(1), rng.choice(labels, rows))
        )
    return cases


@dataclass(frozen=True, eq=False)
class TuningCase(Case):
    X: Array
    y: Array
    candidates: list[int]
    n_trees: int
    max_depth: int
    seed: int
    bounds: Sequence[tuple[float, float]] = ()
    """Where each candidate's error lies for practically every order of draws."""
    otherwise: str = "error"
    """The bug that an error out of bounds points to."""

    def call(self) -> Call:
        arguments = {"X": self.X, "y": self.y, "candidates": self.candidates}
        rest = {"n_trees": self.n_trees, "max_depth": self.max_depth}
        effort = effort_for(self.X) * len(self.candidates) * max(1, self.n_trees / 20)
        rng = np.random.default_rng(self.seed)
        return Call("choose_max_features", arguments | rest | {"rng": rng}, effort=effort)

    def fault(self, value: Any) -> Failure | None:
        count = len(self.candidates)
        if not (isinstance(value, list) and len(value) == 2 and numbers_in(value[1], count)):
            message = "The answer is not a candidate followed by a list of errors."
            return wrong("tuning_shape", message, value, f"(best, [{count} errors])")
        best, errors = value
        for k, error, (low, high) in zip(self.candidates, errors, self.bounds, strict=False):
            if not low - 1e-9 <= error <= high + 1e-9:
                expected = f"{low:g}" if low == high else f"from {low:g} to {high:g}"
                return wrong(
                    self._explanation(errors),
                    f"The error for max_features={k} cannot be right.",
                    error,
                    expected,
                )
        lowest, right = min(zip(errors, self.candidates, strict=True))
        if best != right:
            tied = best in self.candidates and errors[self.candidates.index(best)] == lowest
            message = f"By your own errors, {brief(errors)}, the best candidate is {right}."
            return wrong("tuning_tie" if tied else "tuning_choice", message, best, str(right))
        return None

    def _explanation(self, errors: list[float]) -> str:
        readings = {
            "tuning_order": errors[::-1],
            "oob_accuracy": [1 - error for error in errors] if len(errors) > 1 else errors,
            "oob_not_a_share": [error / 100 for error in errors] if max(errors) > 1 else errors,
        }
        for name, reading in readings.items():
            pairs = zip(reading, self.bounds, strict=True)
            if all(low - 1e-9 <= error <= high + 1e-9 for error, (low, high) in pairs):
                return name
        return self.otherwise if 0 <= min(errors) <= max(errors) <= 1 else "error"


def never_unlucky(yours: Yours, seeded: Callable[[int], TuningCase]) -> Failure | None:
    cases = [seeded(yours.seed + number) for number in range(60)]
    if all(errors[0] < 0.1 for _, errors in yours.answers(cases)):
        message = "With n_trees=1, 60 seeds never met an unlucky tree."
        yours.evidence = Failure("tuning_tree_count", message, case=cases[0])
    return yours.evidence
